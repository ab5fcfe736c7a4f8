#!/usr/bin/env bash
# Runs a one-node Slurm until standard input closes. Needs root, and Debian's slurmctld, slurmd,
# slurm-client, munge and iproute2.
#
#   unshare --net --uts bash one-node-slurm.sh FOLDER
#
# It prints "ready" once the node is idle. Only its own network namespace can reach it, so clients
# run as: SLURM_CONF=FOLDER/slurm.conf nsenter --net --uts --target PID COMMAND
set -euo pipefail
folder=$1
PATH=$PATH:/usr/sbin:/sbin

if [[ $(readlink /proc/self/ns/uts) == "$(readlink /proc/$PPID/ns/uts)" ||
    $(readlink /proc/self/ns/net) == "$(readlink /proc/$PPID/ns/net)" ]]; then
    echo "this changes the host name and the network: start it under unshare --net --uts" >&2
    exit 2
fi
hostname localhost
ip link set lo up
# With 127.0.0.1 alone, Slurm resolves no address.
ip address add 127.0.0.2/8 dev lo

mkdir -p "$folder/state" "$folder/spool"
(umask 277 && head -c 1024 /dev/urandom >"$folder/munge.key")
export SLURM_CONF=$folder/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
AuthInfo=socket=$folder/munge.sock
SlurmUser=root
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
MessageTimeout=60
MaxArraySize=3
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=p Nodes=localhost Default=YES State=UP
END

# eventually COMMAND...: waits up to a minute for it to succeed.
eventually() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        ((SECONDS < deadline)) || return 1
        sleep 0.1
    done
}
node_is_idle() { [[ $(sinfo --noheader --format=%T) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }

daemons=()
trap 'kill "${daemons[@]}"; wait' EXIT
munged --foreground --force --key-file="$folder/munge.key" --socket="$folder/munge.sock" \
    --pid-file="$folder/munge.pid" --seed-file="$folder/munge.seed" &>"$folder/munged.log" &
daemons+=($!)
eventually test -S "$folder/munge.sock"
slurmctld -D &>"$folder/slurmctld.log" &
daemons+=($!)
slurmd -D -N localhost &>"$folder/slurmd.log" &
daemons+=($!)
eventually node_is_idle || { tail "$folder"/*.log >&2 && exit 1; }

echo ready
cat >/dev/null
scancel --partition=p
eventually queue_is_empty
