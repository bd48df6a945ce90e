#!/usr/bin/env bash
# Remakes the picture of the built-in textures. Needs build/fleck and ImageMagick.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

tiles=()
for name in $(build/fleck reference | grep '^Textures:' | grep -oP ' `\K\w+(?=`)'); do
  [[ $name != fireball_* ]] || continue # they are like the billow's
  cat >"$work/one.fleck.json" <<JSON
{"emitters": [{"emission": {"bursts": [{"count": 1}]}, "render": {"texture": "builtin:$name"}}]}
JSON
  build/fleck render "$work/one.fleck.json" --time 0.1 --ortho 1 --size 104x104 --supersample 2 \
    --background '#232833' -o "$work/$name.png"
  tiles+=(-label "$name" "$work/$name.png")
done
montage -font "$(fc-match -f '%{file}' Inter)" -pointsize 12 -fill '#d8dce4' -background '#0b0d12' \
  "${tiles[@]}" -tile 8x -geometry +4+4 -depth 8 -strip docs/images/textures.png
