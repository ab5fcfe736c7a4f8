# shellcheck shell=bash
# Stryker's schema, a validator, and the library with which its viewer scores a report.
# PIT itself is fetched through Maven by the tests that run it.

export TESTSIFT_STRYKER=$TESTSIFT_TOOLS/stryker
[[ -d $TESTSIFT_STRYKER/node_modules/mutation-testing-metrics ]] ||
    npm install --silent --no-audit --no-fund --prefix "$TESTSIFT_STRYKER" \
        ajv@8.17.1 mutation-testing-report-schema@3.9.0 mutation-testing-metrics@3.9.0
