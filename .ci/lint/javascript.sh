# shellcheck shell=bash
npm_install javascript-lint @biomejs/biome@2.6.11 typescript@7.1.2 @types/node@20.19.0
modules=$TESTSIFT_TOOLS/javascript-lint/node_modules
git ls-files -z '*.js' '*.cjs' '*.mjs' '*.css' ':!examples' ':!testdata' |
    xargs -0 -r "$modules/.bin/biome" lint --error-on-warnings --skip=style/noDescendingSpecificity
git ls-files -z 'crates/*/jsconfig.json' |
    xargs -0 -r -n 1 "$modules/.bin/tsc" --typeRoots "$modules/@types" --project
