# shellcheck shell=bash
venv_install python-lint python3 ruff mypy pytest
git ls-files -z '*.py' ':!examples' ':!testdata' | xargs -0 -r "$TESTSIFT_TOOLS/python-lint/bin/ruff" check
git ls-files -z 'crates/*.py' | xargs -0 -r -n 1 "$TESTSIFT_TOOLS/python-lint/bin/mypy" --strict
