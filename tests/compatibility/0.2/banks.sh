#!/bin/sh
# banks.sh FLECK: `pack` makes banks, with or without textures, and BANK:NAME names an effect.
set -eu
here=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
echo '{"emitters": [{"emission": {"bursts": [{"count": 3}]}}]}' >"$work/three.fleck.json"

"$1" pack "$here/sparks.bank:spark" "$work/three.fleck.json" -o "$work/all.bank"
test "$("$1" sim "$work/all.bank:spark" --time 0.1 --count)" = 1
"$1" check "$work/all.bank"
"$1" pack "$work/all.bank" --no-textures -o "$work/bare.bank"
test "$("$1" sim "$work/bare.bank:three" --time 0.1 --count)" = 3
