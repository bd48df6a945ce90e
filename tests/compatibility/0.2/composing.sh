#!/bin/sh
# composing.sh FLECK: `effects`, an effect's `scale`, `speed`, `tint` and `hue`, expressions, meshes
# made from numbers, `follow` and `branches` keep their meanings: in files, in a pack of this
# release, and in a new pack and a new bank. An inner file is an input, which no output may replace.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$here/composed" "$work"
cd "$work"

check() {
  "$fleck" sim "$1" --time 0.5 --set power=3 | awk -F, '
    function near(a, b) { return (a - b) ^ 2 < 1e-5 }
    $1 == "left/head" { right += near($5, 2) && near($6, 2) && near($11, 6) && near($15, 0.5) }
    $1 == "left/glow" { right += near($5, 2) && near($6, 2) }
    $1 == "beam" { thin += near($11, 1) }
    END { exit !(right == 2 && thin == 8) }'
}

fleck=$1
check composed/whole.fleck.json
"$fleck" pack composed/whole.fleck.json -o new.pack
"$fleck" pack composed/whole.fleck.json composed/parts/shot.fleck.json -o new.bank
if "$fleck" pack composed/whole.fleck.json -o composed/parts/shot.fleck.json; then exit 1; fi
rm -r composed/parts
for effect in composed/whole.pack new.pack new.bank:whole; do
  check $effect
done
