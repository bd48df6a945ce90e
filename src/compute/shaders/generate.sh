#!/usr/bin/env bash
# Compiles the compute shaders that are written by hand to SPIR-V, with glslang.
#   generate.sh           into generated/
#   generate.sh --check   fails if that is out of date
set -euo pipefail
cd "$(dirname "$0")"
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

for shader in *.comp; do
  { echo '#version 450' && cat "$shader"; } |
    glslangValidator --quiet -V -g0 --stdin -S comp -o "$out/$shader.spv"
done

if [[ ${1:-} == --check ]]; then
  diff -rq generated "$out" || { echo "run $PWD/generate.sh" >&2 && exit 1; }
else
  mkdir -p generated
  cp "$out"/* generated
fi
