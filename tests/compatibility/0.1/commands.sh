#!/bin/bash
# commands.sh FLECK: the stored files, and every command and flag that needs no window.
set -euxo pipefail
fleck=$1
here=$(cd "$(dirname "$0")" && pwd)
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"
flat=$here/flat.fleck.json

# holds NAME FILE FLAGS...: after a second, the particles are as NAME.expected says.
holds() { "$fleck" sim "${@:2}" --time 1 | awk -f "$here/particles.awk" "$here/$1.expected" -; }
has() { [[ $("$fleck" "${@:2}") == *"$1"* ]]; }
png_size() { od -An -tu1 -j16 -N8 "$1" | awk '{ print $3 * 256 + $4 "x" $7 * 256 + $8 }'; }

for name in motion shapes flat; do
    holds $name "$here/$name.fleck.json"
done
holds flat "$here/flat.pack"
holds flat "$flat" --resume "$here/flat.snapshot"

has 'fleck ' --version
has bake --help
has --hash help sim
has '"emitters"' schema
has emitters reference
"$fleck" check "$flat" "$here/shapes.fleck.json"
"$fleck" new mine --from campfire
"$fleck" check mine.fleck.json
"$fleck" pack "$flat" -o flat.h
grep -q flat_pack flat.h
"$fleck" pack "$flat" -o flat.pack
"$fleck" import flat.pack -o back.fleck.json --strict
holds flat back.fleck.json

run=(--fps 30 --seed 2 --set heat=2 --move 1,0,0 --threads 2 --simd scalar)
[[ $("$fleck" sim "$flat" --time 0.5 --count --save half "${run[@]}") == 9 ]]
has "$("$fleck" sim "$flat" --time 1 --hash "${run[@]}")" sim "$flat" --time 1 --hash --resume half "${run[@]}"
has '"ring"' profile "$flat" --time 0.1 --frames 1 --instances 2 --gl --json "${run[@]}"

look=(--size 16x8 --background '#102030' --transparency oit --eye 0,0,9 --target 0,1,0
    --supersample 2 --bloom 0.5 --tone-map --exposure 2)
"$fleck" render "$flat" --time 1 -o one.png --fov 50 "${look[@]}" "${run[@]}"
[[ $(png_size one.png) == 16x8 ]]
"$fleck" bake "$flat" -o sheet.png --start 0.5 --frames 4 --columns 4 --ortho 9 "${look[@]}" "${run[@]}"
[[ $(png_size sheet.png) == 64x8 && -s sheet.json ]]
"$fleck" bake "$flat" -o f%d.png --frames 4 --shard 1/2 --size 8x8 --overdraw
[[ $(ls f?.png | wc -l) == 2 ]]
"$fleck" bake mine.fleck.json -o a.webp --frames 2 --loop --quality 80 --size 8x8
[[ $(head -c 4 a.webp) == RIFF ]]
"$fleck" bake "$flat" -o a.gif --frames 2 --size 8x8
[[ $(head -c 6 a.gif) == GIF89a ]]

# Bad input gives 1, and wrong use 2.
"$fleck" check absent.json && exit 1 || [[ $? == 1 ]]
"$fleck" sim "$flat" --absent && exit 1 || [[ $? == 2 ]]
