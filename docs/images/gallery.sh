#!/usr/bin/env bash
# Remakes the gallery's animations and the README's banner. Needs build/fleck and ImageMagick.
#   gallery.sh [EFFECT]...
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The logo that dissolves.
convert -size 600x200 gradient:'#ffd24a-#ff4a2a' \( -size 600x200 xc:black -fill white \
  -font "$(fc-match -f '%{file}' Inter:black)" -pointsize 200 -gravity center -annotate 0 Fleck \) \
  -alpha off -compose CopyOpacity -composite -depth 8 -strip effects/logo.png

banner=(slash summoning_circle explosion shield campfire portal ice_spikes laser)
declare -A backgrounds=([night]='#0b0d12' [day]='#86b3e0')
stills=()

while read -r name sky time frames flags; do
  [[ $flags == *--ortho* ]] || flags+=' --fov 40 --bloom 0.4 --tone-map'
  read -ra words <<<"--background ${backgrounds[$sky]} --supersample 2 $flags"
  if [[ " ${banner[*]} " == *" $name "* ]]; then
    build/fleck render "effects/$name.fleck.json" --time "$time" --size 320x240 \
      "${words[@]/#--loop/--tone-map}" -o "$work/$name.png"
  fi
  if [[ $# == 0 || " $* " == *" $name "* ]]; then
    build/fleck bake "effects/$name.fleck.json" --frames "$frames" --fps 20 --size 256x192 --quality 55 \
      "${words[@]}" -o "docs/images/gallery/$name.webp"
  fi
done < <(grep -v '^#' docs/images/views.txt)

for name in "${banner[@]}"; do
  stills+=("$work/$name.png")
done
montage "${stills[@]}" -tile 4x -geometry +0+0 -quality 90 docs/images/banner.jpg
