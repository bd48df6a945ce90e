#!/bin/bash
# From an empty effect to a saved file, with the mouse and the keys alone.
source "$(dirname "$0")/drive.sh"

start_editor made.fleck.json --size 1000x720 --time 0.5
press b # without bloom, software rendering is quicker
click 'Add an emitter'
expect_history 1 1

add_module size
expect_history 2 2
click 'emitters[0].modules[0].scale'
drag 'key 1' 60 40
expect_history 3 3 # the whole drag is one step

add_module color
click 'emitters[0].modules[1].color'
click 'color strip'
see 'color marker 2'
expect_history 5 5

press ctrl+z
expect_history 4 5
await 'the marker to go' is_gone 'color marker 2'
press ctrl+shift+z
expect_history 5 5
see 'color marker 2'

# A value that does not compile is marked, and undo takes it back.
scroll_to 'emitters[0].duration' 4
fill 'emitters[0].duration' 0
see 'fault emitters[0].duration'
press ctrl+z
await 'the fault to go' is_gone 'fault emitters[0].duration'

await 'a modified title' has_title '*made.fleck.json - Fleck'
xdotool key ctrl+q
see 'dialog Save your changes?'
click Cancel
press ctrl+s
await 'a saved title' has_title 'made.fleck.json - Fleck'
xdotool key ctrl+q
wait "$editor"

fleck check made.fleck.json
saved=$(tr -d ' \n' < made.fleck.json)
echo "$saved"
# The middle key began at [0.3, 1], and went right and down. The marker is halfway from white to
# #ff9a3c, so its red is still full.
grep -qE '"curve":\[\[0,0\.4\],\[0\.[45][0-9]?,0\.[5-7][0-9]?\],\[1,0\]\]' <<< "$saved"
grep -qE '"colors":\[\[0,"#ffffff"\],\[0\.5,\[1,0\.66[0-9],0\.52[0-9]\]\],\[1,"#ff9a3c"\]\]' <<< "$saved"
[[ $saved != *duration* ]]
[[ -z $(ls state/fleck/recovery) ]]
