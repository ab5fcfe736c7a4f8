# shellcheck shell=bash
# genhtml 2, which checks a tracefile far more strictly than version 1. Debian 12 has only
# version 1, so Debian 13's package, which is plain Perl, is unpacked beside the other tools.

apt_install libcapture-tiny-perl libdatetime-perl libtimedate-perl libjson-xs-perl
lcov=$TESTSIFT_TOOLS/lcov
if [[ ! -x $lcov/usr/bin/genhtml ]]; then
    mkdir -p "$lcov/lists/partial"
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
    echo "deb $mirror trixie main" >"$lcov/sources.list"
    trixie=(-qq -o "Dir::Etc::SourceList=$lcov/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$lcov/lists" -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache=)
    apt-get "${trixie[@]}" update
    (cd "$lcov" && apt-get "${trixie[@]}" download lcov=2.3.1-1 && dpkg-deb -x lcov_*.deb . && rm -r lists)
fi
export TESTSIFT_LCOV=$lcov/usr
