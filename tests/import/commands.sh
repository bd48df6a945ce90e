#!/bin/sh
# `fleck import` and `fleck pack`, as a user runs them. Arguments: the command, and a C compiler.
set -eux
fleck=$1
compiler=$2
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"

cat >'2 "é".pex' <<'END'
<particleEmitterConfig>
  <maxParticles value="50"/><particleLifeSpan value="1"/><speed value="9"/><angleVariance value="90"/>
</particleEmitterConfig>
END
hash=$("$fleck" sim '2 "é".pex' --time 1 --hash)

# It names no texture: a warning, which --strict makes an error that writes nothing.
status=0
"$fleck" import '2 "é".pex' -o out.json --strict 2>messages || status=$?
test $status = 1
test ! -e out.json
"$fleck" import '2 "é".pex' -o out.json 2>messages
test "$(grep -c 'texture: warning' messages)" = 1
test "$("$fleck" sim out.json --time 1 --hash)" = "$hash"

"$fleck" pack out.json -o out.pack
test "$("$fleck" sim out.pack --time 1 --hash)" = "$hash"

# The array is valid C whatever the file is called, and holds the same bytes.
"$fleck" pack out.json -o '2 é*.h'
cp '2 é*.h' array.h
cat >dump.c <<'END'
#include "array.h"
#include <stdio.h>
int main(void)
{
    return !fwrite(effect_2_____pack, sizeof effect_2_____pack, 1, stdout);
}
END
"$compiler" -std=c89 -Wall -Werror dump.c -o dump
./dump | cmp - out.pack
