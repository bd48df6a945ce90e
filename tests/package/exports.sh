#!/usr/bin/env bash
# Each function that a public header declares or defines must be in a library, or other languages
# cannot call it. fleck/sdl.h is a header by design.   exports.sh LIBRARY...
set -euo pipefail
cd "$(dirname "$0")/../../include/fleck"

# At the start of a line and outside a typedef, a name before a bracket is a function's.
left_out=(! -name sdl.h)
for name in vulkan sdl_gpu glslang; do
  [[ $* == *fleck_$name.* ]] || left_out+=(! -name "*$name.h")
done
mapfile -t headers < <(find . -name '*.h' "${left_out[@]}")
public=$(grep -hP '^(?!typedef)\w' "${headers[@]}" | grep -oP '^[^(/]*?\K\bfleck_\w+(?=\()' | sort -u)
grep -qx fleck_at <<<"$public"

exported=$(readelf --syms --wide "$@" | awk '$4 == "FUNC" && $5 == "GLOBAL" && $6 == "DEFAULT" &&
  $(NF - 1) != "UND" { print $NF }' | sort -u)
missing=$(comm -23 <(echo "$public") <(echo "$exported"))
if [[ -n $missing ]]; then
  echo "No library exports these; an inline one needs FLECK_INLINE_API:" $missing
  exit 1
fi
