# shellcheck shell=bash
# Chromium and a driver for the HTML page; the SARIF schema and a validator; a Markdown renderer.

command -v chromium >/dev/null || apt_install chromium
npm_install outputs playwright-core@1.66.1 @microsoft/jest-sarif@1.0.0-beta.0 ajv@6.12.6 markdown-it@14.1.0
export TESTSIFT_OUTPUT_TOOLS=$TESTSIFT_TOOLS/outputs/node_modules
export TESTSIFT_CHROMIUM=${TESTSIFT_CHROMIUM:-$(command -v chromium)}
