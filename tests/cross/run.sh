#!/usr/bin/env bash
# Builds replay.c for other compilers and machines, and compares what it prints with hashes.txt.
#   run.sh BUILD LEG...     BUILD holds fleck, cross_replay and the two-file core
#   run.sh BUILD --record   writes hashes.txt anew
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
build=$(cd "$1" && pwd)
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Every leg loads the packs and the snapshots that this machine's own build wrote.
scenes=()
for path in "$here"/scenes/*.fleck.json; do
  scenes+=("$(basename "$path" .fleck.json)")
  "$build/fleck" pack "$path" -o "${scenes[-1]}.pack" >log 2>&1 || { cat log && exit 1; }
done
"$build/tests/cross/cross_replay" save . "${scenes[@]}" >saved

# compile COMPILER FLAG...: with no flag that a game would not pass, so the pragmas are on trial.
compile() {
  "$@" -Wall -Wextra -Werror -I"$build/single" "$here/replay.c" "$build/single/fleck.c" -lm
}

# check SET COMMAND...: SET is an instruction set that the run must have used.
check() {
  "${@:2}" resume . "${scenes[@]}" | tr -d '\r' >printed
  grep -v ^sets: printed | diff "$here/hashes.txt" - || {
    echo "$leg: other bits than hashes.txt. If every leg changed on purpose: ./dev cross --record"
    exit 1
  }
  grep -q "^sets:.* $1" printed || { echo "$leg: $1 was not run"; exit 1; }
  echo "$leg: the same bits, with$(sed -n 's/^sets://p' printed)"
}

# Windows keeps the stack aligned to 16 bytes only, where gcc may assume 32 or 64.
check_windows() {
  x86_64-w64-mingw32-objdump -d ./*.exe ./*.dll >code 2>/dev/null || test -s code
  if grep -E 'vmov(ap[sd]|dqa(32|64)?) .*[yz]mm' code | grep -m1 -F '('; then
    echo "$leg: an aligned move of a wide register to or from memory"
    exit 1
  fi
  export WINEPREFIX=$build/wine WINEDEBUG=-all
  check sse2 wine replay.exe
  rm -f ./*.exe ./*.dll
}

for leg in "$@"; do
  case $leg in
  --record) grep -v ^sets: saved >"$here/hashes.txt" ;;
  native) check scalar "$build/tests/cross/cross_replay" ;;
  gcc-O? | clang-O?)
    # With the machine's own instructions allowed everywhere, fused multiply-adds included.
    compile "${leg%-*}" "-${leg#*-}" -march=native -pthread -o replay
    check scalar ./replay
    ;;
  aarch64)
    compile aarch64-linux-gnu-gcc -O2 -static -pthread -o replay
    check neon qemu-aarch64 ./replay
    ;;
  windows)
    compile x86_64-w64-mingw32-gcc -O2 -o replay.exe
    check_windows
    ;;
  windows-dll)
    cmake -S "$here/../.." -B dll -G Ninja --log-level=WARNING -DCMAKE_SYSTEM_NAME=Windows \
      -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc -DBUILD_SHARED_LIBS=ON -DFLECK_WERROR=ON \
      -DFLECK_{FILE,COMMAND,TESTS}=OFF >/dev/null
    cmake --build dll -- --quiet
    cp dll/src/core/*.dll .
    x86_64-w64-mingw32-gcc -DFLECK_SHARED -I"$build/single" "$here/replay.c" ./*.dll -o replay.exe
    check_windows
    ;;
  wasm)
    export NODE_PATH=/usr/share/nodejs # where Debian keeps emcc's modules, whichever node runs it
    compile emcc -O2 -msimd128 -sNODERAWFS -sALLOW_MEMORY_GROWTH -sEXIT_RUNTIME \
      -sWASM_ASYNC_COMPILATION=0 -o replay.js
    check wasm node replay.js
    ;;
  *) echo "there is no leg called $leg" >&2 && exit 2 ;;
  esac
done
