#!/usr/bin/env bash
# Writes the shaders as SPIR-V, GLSL 3.30, ESSL 3.00, MSL and HLSL, with glslang and SPIRV-Cross.
#   generate.sh             into generated/
#   generate.sh --check     fails if that is out of date
#   generate.sh FILE.frag   a game's shader, as FILE.frag.spv, .metal and .hlsl
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
out=$work/generated
mkdir "$out"

# The variant becomes the macro FLECK_VARIANT, and a function of the game's only a declaration.
common='s/SPIRV_CROSS_CONSTANT_ID_0/FLECK_VARIANT/g'
open_to_game='/^(highp )?vec4 fleck_(hook|material)\(.*\)$/,/^}/{
  s/^.*vec4 fleck_([a-z]+)\(.*/#ifdef FLECK_\U\1\E\n&;\n#else\n&/
  s/^}/&\n#endif/
}'
# Metal takes a macro in place of a function constant, and only the outputs that have a target.
metal='/VARIANT_tmp \[\[function_constant/c #ifndef FLECK_VARIANT\n#define FLECK_VARIANT 0\n#endif
s/= is_function_constant_defined\(VARIANT_tmp\).*/= FLECK_VARIANT;/
s/.*results_[12].*/#if FLECK_VARIANT \& 16\n&\n#endif/'

# translate SOURCE STEM: writes STEM.spv, STEM.metal and STEM.hlsl, and leaves named.spv.
translate() {
  glslangValidator --quiet -V -g0 -I"$here" "$1" -o "$2.spv"
  glslangValidator --quiet -V -DOUTPUTS=3 -I"$here" "$1" -o "$work/named.spv"
  spirv-cross "$work/named.spv" --msl --msl-decoration-binding | sed -E -e "$metal" >"$2.metal"
  spirv-cross "$work/named.spv" --hlsl --shader-model 51 | sed -E -e "$common" >"$2.hlsl"

  # glslang reads HLSL too, which is all the check that it gets here.
  glslangValidator --quiet -V -D -e main -S "${1##*.}" "$2.hlsl" -o "$work/hlsl.spv"
}

if [[ ${1:-} == *.frag ]]; then
  translate "$1" "$1"
  exit
elif [[ -n ${1:-} && $1 != --check ]]; then
  echo "usage: generate.sh [--check | FILE.frag]" >&2
  exit 2
fi

cd "$here"
for shader in particle.vert particle.frag screen.vert screen.frag; do
  translate "$shader" "$out/$shader"
  gl=(spirv-cross "$work/named.spv" --no-420pack-extension --flatten-ubo)
  "${gl[@]}" --version 330 --no-es | sed -E -e "$common" -e "$open_to_game" >"$out/$shader.glsl"
  "${gl[@]}" --version 300 --es | sed -E -e "$common" -e "$open_to_game" \
    -e 's/^flat //; s/^precision mediump/precision highp/' >"$out/$shader.essl"
done
glslangValidator --quiet -V -g0 samples.frag -o "$out/samples.frag.spv"

if [[ ${1:-} == --check ]]; then
  diff -rq generated "$out" || { echo "run $PWD/generate.sh" >&2 && exit 1; }
else
  rm -rf generated
  cp -r "$out" generated
fi
