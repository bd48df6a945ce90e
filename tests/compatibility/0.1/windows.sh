#!/bin/bash
# The commands that open a window. Run it under an X display, in a folder that may be written.
set -eux
export XDG_STATE_HOME=$PWD/state SDL_VIDEODRIVER=x11
flat=$(dirname "$0")/flat.fleck.json

fleck play "$flat" --cycle 5 --frames 2 --screenshot play.png --size 64x64 --background '#000' \
    --transparency sort --eye 0,0,9 --target 0,0,0 --ortho 9 --supersample 1 --bloom 0.5 \
    --tone-map --exposure 1 --overdraw --fps 30 --seed 2 --set heat=2 --move 1,0,0 --threads 1 \
    --simd best
fleck edit "$flat" --size 800x600 --scale 100 --time 1 --screenshot edit.png --map map.txt
test -s play.png
test -s edit.png
grep -q viewport map.txt
