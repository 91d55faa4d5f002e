#!/usr/bin/env bash
# Installs the last commit as a user would, and runs every front end from outside the checkout.
# usage: tests/installed.sh "wheel sdist git" PYTHON...
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export PRAGMACC_CACHE_DIR=$work/cache PIP_QUIET=1 PIP_DISABLE_PIP_VERSION_CHECK=1
ways=$1
shift

# The wheel comes of the sdist, so a file that the sdist lacks shows in both.
git clone --quiet "$root" source
cp -r source/examples .
(cd source && "$root/.venv/bin/python" -c \
  'from setuptools import build_meta; build_meta.build_sdist("../dist")' >/dev/null)
"$root/.venv/bin/pip" wheel --no-deps --no-build-isolation --wheel-dir dist dist/*.tar.gz
declare -A package=([wheel]=$(echo dist/*.whl) [sdist]=$(echo dist/*.tar.gz)
  [git]="git+file://$work/source")

says() { # TEXT COMMAND...
  local output
  output=$("${@:2}" 2>&1) || true
  [[ $output == *"$1"* ]] || { echo "${*:2}: expected '$1' in: $output" >&2 && exit 1; }
}

for python in "$@"; do
  for way in $ways; do
    "$python" -m venv --clear env
    env/bin/pip install "${package[$way]}"
    says "pip install 'pragmacc[c]'" env/bin/pragmacc run examples/heat.c
    says "pip install 'pragmacc[cuda]'" env/bin/pragmacc emit source/tests/programs/gpu/math.mlir --stage ptx
    env/bin/pip install 'pragmacc[c]'
    says "on multicore" env/bin/python examples/heat.py --size 32
    says "mean temperature" env/bin/python examples/heat_mlir.py
    for device in multicore sim; do
      for file in heat.c heat.f90; do
        says "3.1756 degrees" env/bin/pragmacc run "examples/$file" --device "$device"
      done
    done
    echo "$way works on $(env/bin/python --version)"
  done
done
