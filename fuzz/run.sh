#!/usr/bin/env bash
# Fuzzes each named target, or all of them, starting from small samples.
#   fuzz/run.sh SECONDS [TARGET...]
# Needs cargo-fuzz and a nightly toolchain. There is no sanitizer, as the crates have no unsafe code.
set -euo pipefail
cd "$(dirname "$0")"
seconds=$1
shift
testdata=../testdata
samples=$testdata/coverage

# The files of a folder in the order of their names, each ended by a NUL.
joined() {
    find "$1" -type f | LC_ALL=C sort | while read -r file; do
        cat "$file" && printf '\0'
    done
}

gcov_samples() (
    cd "$1"
    echo 'int main(int n, char **v) { if (n > 1) return 1; return 0; }' | cc --coverage -x c - -o sample
    ./sample && rm sample
)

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
        gzoltar) joined $samples/stored/gzoltar >"$corpus/seed" ;;
        lcov) cp $samples/runs/lcov.info $samples/stored/fares.info "$corpus" ;;
        outcomes) cp $samples/{reports,go-test}/* $samples/fares/junit.xml "$corpus" ;;
        campaign_results) cp $testdata/campaign/sample/Shop_*_Line.txt \
            $testdata/campaign/stored/experiments/trials/*/*/*/1s-1/trial.json "$corpus" ;;
        ctest_dataset) joined $testdata/prioritize/dataset >"$corpus/seed" ;;
        ctest_results) cp $testdata/prioritize/results/* "$corpus" ;;
        judy_log) joined seeds/judy_log >"$corpus/seed" ;;
        major) joined $testdata/mutation/reports/major >"$corpus/seed" ;;
        mutation_report) cp $testdata/mutation/reports/*.* seeds/judy_log/result.json "$corpus" ;;
        runner_output) gcov_samples "$corpus" ;;
        settings) cp $testdata/prioritize/suite/*.{json,properties} $testdata/campaign/*.toml "$corpus" ;;
        sources) find ../examples -type f -regex '.*\.\(rs\|py\|java\|js\|c\)' -not -path '*/.testsift/*' \
            -exec cp --backup=numbered -t "$corpus" {} + ;;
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
