#!/bin/sh
# Makes a folder that LÖVE runs, from the two-file core.   prepare.sh BUILD FOLDER; love FOLDER
set -eu
here=$(dirname "$0")
build=$1
game=$2
mkdir -p "$game"
cp "$here"/*.lua "$game"

# shellcheck disable=SC2086 # CFLAGS is a list of words
cc ${CFLAGS:--O2} -shared -fPIC "$build/single/fleck.c" -o "$game/libfleck.so" -lm -pthread

# LuaJIT reads C once the preprocessor has been over it. It knows the standard types, and skips the
# bodies of the inline functions, which the library exports.
grep -v '^#include <' "$build/single/fleck.h" |
  cc -E -P -DFLECK_API= -DFLECK_INLINE_API= - >"$game/fleck.cdef"

"$build/fleck" pack "$here/../../effects/campfire.fleck.json" -o "$game/effects.bank"
