#!/bin/bash
# A scrolling, eroding sword slash from an empty effect, as docs/editor.md tells it.
source "$(dirname "$0")/drive.sh"

start_editor slash.fleck.json --size 1000x780 --time 0.25
press b
one_step choose Add 'One mesh, for a slash or a shockwave'
render='emitters[0].render'

click_with 5 viewport
scroll_to "$render.blend"
one_step fill "$render.mesh.arc" 220
one_step drag 'handle radius 0' -10 -20
one_step fill "$render.mesh.fade_ends[0]" 0.3
click "$render.texture picture"
one_step click builtin:slash
one_step choose "$render.blend" Additive
one_step fill "$render.emissive" 2

scroll_to "$render Erosion"
click "$render Tiling and scrolling"
scroll_to "$render.wrap"
one_step fill "$render.uv_offset[0]" 0.9
one_step fill "$render.uv_scroll[0]" -2.5
one_step choose "$render.uv_scroll_by" Age
one_step choose "$render.wrap" Border

find_field dissolve
click "$render.mask"
one_step click builtin:streaks
see "$render.mask picture"
one_step click "$render.erosion on"
find_field ramp
one_step click "$render.ramp on"
one_step choose "$render.ramp_by" Alpha
find_field orientation
one_step fill 'emitters[0].start.orientation[0]' -50
press Escape
save slash.fleck.json
quit

has '"arc":220'
has '"uv_scroll":[-2.5,0]'
has '"mask":"builtin:streaks"'
has '"erosion":{"curve"'
grep -qE '"radius":1\.[0-9]' <<< "$saved"
fleck check slash.fleck.json
