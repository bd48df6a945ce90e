#!/bin/bash
# `fleck` is the Windows program, and $NATIVE this machine's.
set -euxo pipefail
gallery=$(dirname "$PROGRAM")/share/fleck/effects

same() {
  fleck "$@" >windows.txt
  "$NATIVE" "$@" >native.txt
  [[ -s native.txt ]]
  cmp windows.txt native.txt
}

# The pictures differ by less than a part in 500, and are not blank.
alike() {
  [[ $(convert "$1[-1]" "$2[-1]" -alpha off -compose difference -composite -format '%[fx:mean<0.002]' info:) == 1 ]]
  (($(identify -format %k "$1[-1]") > 50))
}

for name in campfire fireball fireworks ice_spikes lightning logo slash starlings; do
  same sim "$gallery/$name.fleck.json" --time 0.9 --hash
done

fleck new 焚き火 --from campfire
same sim 焚き火.fleck.json --time 1
fleck sim 焚き火.fleck.json --time 1 --count --save 状態
same sim 焚き火.fleck.json --time 2 --hash --resume 状態
fleck check '*.fleck.json' | grep 焚き火

mkdir 形
printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n' >形/三角.obj
convert -size 8x8 gradient:red-blue 形/色.tiff
echo '{"emitters": [{"emission": {"rate": 9}, "shape": {"type": "mesh", "file": "形/三角.obj"},
  "render": {"texture": "形\\色.tiff"}}]}' >mesh.fleck.json
same sim mesh.fleck.json --time 1
fleck pack mesh.fleck.json -o '形\包み.pack'
"$NATIVE" pack mesh.fleck.json -o native.pack
cmp 形/包み.pack native.pack

look=(--size 96x96 --background '#102030' --bloom 0.4)
fleck render 焚き火.fleck.json --time 2 "${look[@]}" -o 絵.png
"$NATIVE" render 焚き火.fleck.json --time 2 "${look[@]}" -o native.png
alike 絵.png native.png
for kind in gif webp; do
  fleck bake 焚き火.fleck.json --start 1 --frames 1 "${look[@]}" -o "動画.$kind"
  "$NATIVE" bake 焚き火.fleck.json --start 1 --frames 1 "${look[@]}" -o "native.$kind"
  alike "動画.$kind" "native.$kind"
done

# An input is known by any spelling of its path.
if fleck pack mesh.fleck.json -o '形\..\MESH.fleck.json' 2>refusal; then exit 1; fi
grep -i 'mesh.fleck.json' refusal
"$NATIVE" check mesh.fleck.json
