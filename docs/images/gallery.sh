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

# Each effect's background, the moment for a still, its frames, and its camera or any other flags.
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
done <<'LIST'
slash night 0.3 20 --eye 0,0.3,5 --target 0,0,0
hit day 0.12 16 --eye 0,0.3,4.5 --target 0,0,0
fireball night 1.2 60 --eye 2.6,1.2,8 --target 2.6,0.3,0
fireball_cast night 0.4 22 --eye 0.3,0.3,4 --target 0.3,0,0
fireball_flight day 0.4 24 --eye 2.3,0.5,6 --target 2.3,0,0
fireball_impact night 0.2 40 --eye 0,1,6.5 --target 0,0.4,0
shield night 1.2 66 --eye 0,1.9,4.6 --target 0,0.8,0
ice_spikes night 0.9 56 --eye 1.5,2.2,6.8 --target 2.5,0.6,0
summoning_circle night 1.9 70 --eye 0,3.2,5.6 --target 0,0.8,0
laser night 1 46 --eye 1.8,1,8 --target 2.9,0,0
toon_explosion day 0.35 36 --eye 0,2,9.5 --target 0,1.4,0
poison_cloud day 2 40 --eye 0,2.2,6 --target 0,0.7,0 --loop
splash day 0.4 36 --eye 0,2,5.2 --target 0,0.8,0
level_up night 0.8 48 --eye 0,2.2,6.4 --target 0,1.4,0
healing_aura night 3 40 --eye 0,2,4.6 --target 0,0.8,0 --loop
lightning night 1 30 --eye 2,0.4,5.4 --target 2.1,0.3,0 --loop
portal night 1 30 --eye 1.2,0.2,4.2 --target 0,0,0 --loop
sword_ribbon night 0.33 24 --eye 0,0.3,4 --target 0,0.3,0
explosion night 0.4 64 --eye 0,2.5,11 --target 0,1.3,0
muzzle_flash night 0.25 24 --eye 1.3,0.5,4.6 --target 1.4,0,0
debris day 0.45 50 --eye 0,2,6 --target 0,1,0
rocket_trail night 1.75 60 --eye 3.4,2.2,9.5 --target 3.4,2.2,0
sparks night 3 30 --eye 0.2,1.2,4.2 --target 0.2,0.6,0 --loop
fireworks night 3.1 60 --eye 3.2,8,24 --target 3.2,8,0 --start 1.5
campfire night 3 40 --eye 0,1.3,3.6 --target 0,0.9,0 --loop
torch night 2 30 --eye 0,0.3,1.3 --target 0,0.28,0 --loop
smoke_column day 1 50 --eye 2,4,17 --target 2,4.6,0 --loop
fountain night 1 30 --eye 0,2.2,6.2 --target 0,1.4,0 --loop
waterfall night 1 30 --eye 3.2,2.6,8 --target 0,1.8,0.8 --loop
tornado day 1 40 --eye 0,3,13.5 --target 0,3.6,0 --loop
rain night 3 20 --eye 0,1.6,5 --target 0,0.8,0 --loop
snow night 1 40 --eye 0,0,6.5 --target 0,0,0 --loop
leaves day 1 50 --eye 0,2.2,7.5 --target 0,1.8,0 --loop
fireflies night 1 50 --eye 0,1.3,5 --target 0,1.1,0 --loop
starlings night 3 40 --eye 4,-2,22 --target 4,-0.5,0 --start 2
galaxy night 1 20 --eye 0,12,15 --target 0,-0.8,0 --start 1
gpu_silk night 4 24 --eye 0,2.6,7.4 --target 0,2.1,0 --start 3
confetti night 1 50 --eye 0,2,6.5 --target 0,2,0
flame_2d night 2 30 --ortho 280 --target 0,85,0 --loop
coins day 1.15 44 --ortho 560 --target 170,150,0
shatter night 0.09 22 --ortho 260 --target 0,10,0
logo night 1.75 70 --ortho 500 --target 20,30,0
pixel_explosion day 0.2 24 --ortho 384 --target 0,16,0
pixel_fire night 1 30 --ortho 192 --target 0,64,0 --loop
pixel_magic night 0.6 34 --ortho 192 --target 0,0,0
LIST

for name in "${banner[@]}"; do
  stills+=("$work/$name.png")
done
montage "${stills[@]}" -tile 4x -geometry +0+0 -quality 90 docs/images/banner.jpg
