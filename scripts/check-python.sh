#!/usr/bin/env bash
# Lints and type-checks the Python that Hive injects into other programs.
set -euo pipefail
cd "$(dirname "$0")/.."

tools=.tools/python-checks
[ -d $tools ] || python3 -m venv $tools
$tools/bin/pip install --quiet --disable-pip-version-check ruff==0.17.8 mypy==2.5.0

$tools/bin/ruff check
$tools/bin/ruff format --check
find src -path '*/injected/*' -name '*.py' -exec $tools/bin/mypy {} +
