#!/usr/bin/env bash
# Checks the direction of includes: a folder may include only itself and those named beside it.
#   check.sh [ROOT]
set -euo pipefail
cd "${1:-$(dirname "$0")/../..}"

declare -A allowed
below=''
for layer in base description effect particles kernels world draw; do
  below+=" src/core/$layer/"
  allowed[src/core/$layer]=$below
done
allowed[include]=''
allowed[src/file]='src/core/base/ src/core/description/ src/file/'
allowed[src/import]='src/core/base/ src/file/ src/import/'
allowed[src/render]='src/core/base/ src/render/'
allowed[src/gl]='src/core/base/ src/gl/'
allowed[src/vulkan]='src/core/base/ src/vulkan/'
allowed[src/compute]='src/core/ src/compute/ src/vulkan/resources.h'
allowed[src/sdl_gpu]='src/core/base/ src/sdl_gpu/'
allowed[src/glslang]='src/core/base/'
allowed[apps]='src/core/base/ src/file/internal.h apps/'

faults=0
for folder in "${!allowed[@]}"; do
  while IFS=: read -r file line name; do
    # What is found nowhere is written by the build.
    for base in "${file%/*}" src include; do
      [[ -e $base/$name ]] || continue
      target=$(realpath --relative-to=. "$base/$name")
      for prefix in include/ ${allowed[$folder]}; do
        [[ $target != "$prefix"* ]] || continue 3
      done
      echo "$file:$line: $folder may not include $target"
      faults=1
      break
    done
  done < <(grep -rnoP '^#include "\K[^"]+' "$folder")
done
exit $faults
