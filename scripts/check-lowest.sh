#!/bin/sh
# Usage: check-lowest.sh UV
# Runs the tests with each dependency at the lower bound that pyproject.toml gives it.
set -eu
cd "$(dirname "$0")/.."
uv=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The oldest Python, since old packages have no wheels for new ones.
"$uv" venv --quiet --python 3.11 "$work"
export VIRTUAL_ENV="$work"
"$uv" pip install --quiet --resolution lowest-direct --editable ".[voice]"
"$uv" pip freeze --quiet --exclude-editable >"$work/lowest.txt"
"$uv" pip install --quiet --constraint "$work/lowest.txt" --editable ".[dev]"
"$work/bin/pytest" -n auto
