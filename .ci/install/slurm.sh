# shellcheck shell=bash
# Slurm. The tests start a cluster of their own, with testdata/campaign/one-node-slurm.sh.

apt_install slurmctld slurmd slurm-client munge iproute2
