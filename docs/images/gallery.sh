#!/usr/bin/env bash
# Remakes the gallery's pictures and the README's banner. Needs build/fleck and ImageMagick.
#   gallery.sh [EFFECT]...
set -euo pipefail
cd "$(dirname "$0")/../.."
mkdir -p docs/images/gallery
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The logo that dissolves.
convert -size 600x200 gradient:'#ffd24a-#ff4a2a' \( -size 600x200 xc:black -fill white \
  -font "$(fc-match -f '%{file}' Inter:black)" -pointsize 200 -gravity center -annotate 0 Fleck \) \
  -alpha off -compose CopyOpacity -composite -depth 8 -strip effects/logo.png

# Each effect's moment, and its camera or any other flags.
while read -r name time flags; do
  [[ $# == 0 || " $* " == *" $name "* ]] || continue
  [[ $flags == *--background* ]] || flags+=' --background #0b0d12'
  [[ $flags == *--ortho* ]] || flags+=' --bloom 0.4 --tone-map'
  read -ra words <<<"$flags"
  build/fleck render "effects/$name.fleck.json" --time "$time" --size 480x360 --supersample 2 \
    "${words[@]}" -o "$work/picture.png"
  convert "$work/picture.png" -strip -quality 90 -sampling-factor 1x1 "docs/images/gallery/$name.jpg"
done <<'LIST'
campfire 3 --eye 0,1.3,3.6 --target 0,0.9,0 --fov 40
torch 2 --eye 0,0.3,1.3 --target 0,0.28,0 --fov 40
smoke_column 1 --eye 2,4,17 --target 2,4.6,0 --fov 40
explosion 0.5 --eye 0,2.5,10 --target 0,0.4,0 --fov 40
fireworks 3.1 --eye 3.2,8,24 --target 3.2,8,0 --fov 40
sparks 3 --eye 0.2,1.2,4.2 --target 0.2,0.6,0 --fov 40
muzzle_flash 0.255 --eye 1.3,0.5,4.6 --target 1.4,0,0 --fov 40
rain 3 --eye 0,1.6,5 --target 0,0.8,0 --fov 40
snow 1 --eye 0,0,6.5 --target 0,0,0 --fov 40
waterfall 1 --eye 3.2,2.6,8 --target 0,1.8,0.8 --fov 40
fountain 1 --eye 0,2.2,6.2 --target 0,1.4,0 --fov 40
portal 1 --eye 1.2,0.2,4.2 --target 0,0,0 --fov 40
healing_aura 3 --eye 0,2,4.6 --target 0,0.8,0 --fov 40
tornado 1 --eye 0,3,13.5 --target 0,3.6,0 --fov 40
confetti 1 --eye 0,2,6.5 --target 0,2,0 --fov 40
leaves 1 --eye 0,2.2,7.5 --target 0,1.8,0 --fov 40
debris 0.45 --eye 0,2,6 --target 0,1,0 --fov 40
sword_ribbon 0.33 --eye 0,0.3,4 --target 0,0.3,0 --fov 40
lightning 1.01 --eye 2,0.4,5.4 --target 2.1,0.3,0 --fov 40
rocket_trail 1.75 --eye 3.4,2.2,9.5 --target 3.4,2.2,0 --fov 40
fireflies 1 --eye 0,1.3,5 --target 0,1.1,0 --fov 40
starlings 3 --eye 4,-2,22 --target 4,-0.5,0 --fov 40
galaxy 1 --eye 0,12,15 --target 0,-0.8,0 --fov 40
flame_2d 2 --ortho 280 --target 0,85,0
logo 1.75 --ortho 500 --target 20,30,0
shatter 0.09 --ortho 260 --target 0,10,0
coins 1.15 --ortho 560 --target 170,150,0
LIST

cd docs/images/gallery
montage {campfire,fireworks,portal,galaxy,lightning,explosion,tornado,logo}.jpg -tile 4x \
  -geometry 320x240+0+0 -quality 90 ../banner.jpg
