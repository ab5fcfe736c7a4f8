#!/usr/bin/env bash
# Fuzzes each named target, or all of them, starting from small samples.
#   fuzz/run.sh SECONDS [TARGET...]
# Needs cargo-fuzz and a nightly toolchain. There is no sanitizer, as the crates have no unsafe code.
set -euo pipefail
cd "$(dirname "$0")"
seconds=$1
shift
samples=../testdata/coverage

seed() {
    local corpus=corpus/$1
    mkdir -p "$corpus"
    [[ ! -d seeds/$1 ]] || cp "seeds/$1"/* "$corpus"
    case $1 in
        cobertura) cp $samples/runs/cobertura.xml $samples/stored/cobertura/test_senior.xml "$corpus" ;;
        coveragepy) cp $samples/fares/contexts.sqlite "$corpus" ;;
        csv | sift | tcm) cp "$samples/stored/fares.$1" "$corpus" ;;
        detect) cp $samples/{runs,reports}/* $samples/stored/fares.* $samples/fares/*.* "$corpus" ;;
        gcov | go | istanbul | jacoco | llvm_cov) cp "$samples/runs/${1/_/-}".* "$corpus" ;;
        gzoltar) for part in matrix.txt spectra.csv tests.csv; do
            cat $samples/stored/gzoltar/$part && printf '\0'
        done >"$corpus/fares" ;;
        lcov) cp $samples/runs/lcov.info $samples/stored/fares.info "$corpus" ;;
        outcomes) cp $samples/reports/* $samples/fares/junit.xml "$corpus" ;;
    esac
}

# Most targets write each input to a file.
TMPDIR=$(mktemp -d)
export TMPDIR
trap 'rm -rf "$TMPDIR"' EXIT
for target in ${*:-$(cargo +nightly fuzz list)}; do
    seed "$target"
    cargo +nightly fuzz run --sanitizer none --codegen-units 16 "$target" -- \
        -max_total_time="$seconds" -max_len=8192 -print_final_stats=1
done
