#!/bin/bash
# The view, the lists and the curve editor, on an effect that is there already.
source "$(dirname "$0")/drive.sh"

cat > old.fleck.json <<'END'
{"emitters": [{"name": "dust", "duration": 3, "emission": {"rate": 5},
  "shape": {"type": "sphere", "position": [1, 0, 0]},
  "modules": [{"type": "size", "scale": {"curve": [[0, 1], [1, 1]], "interpolation": "smooth"}},
              {"type": "spin", "speed": 9}]}]}
END

# pull BUTTON: a drag over an empty part of the viewport.
pull() {
    point 60 400
    xdotool mousedown "$1"
    point 70 405
    point 90 410
    xdotool mouseup "$1"
    settle
}

start_editor old.fleck.json --size 1000x640 --time 0.5
press b
moves splitter drag splitter 20 0
moves 'handle position 0' pull 1
moves 'handle position 0' pull 3
moves 'handle position 0' click_with 5 viewport -150 100
expect_history 0 0

hover 'emitters[0].duration'
click 'emitters[0].duration reset'
expect_history 1 1
for card in ' main' .start .emission .shape; do
    scroll_to "emitters[0]$card card"
    click "emitters[0]$card card"
done
click 'emitters[0].modules[1].enabled'
expect_history 2 2
drag 'emitters[0].modules[1] card' 0 -80
expect_history 3 3

click 'emitters[0].modules[1].scale'
see 'key 0'
level=$y
see plot
point "$x" "$level"
xdotool click --delay 0 1
see 'key 2'
expect_history 4 4
drag 'slope out' 0 20
expect_history 5 5
click_with 3 'key 0'
expect_history 6 6
xdotool keydown ctrl
moves 'key 0' click_with 4 plot -40 20
xdotool keyup ctrl

press ctrl+d
expect_history 7 7
click 'emitter 1 solo'
press ctrl+s
await 'a saved title' has_title 'old.fleck.json - Fleck'
xdotool key ctrl+q
wait "$editor"

saved=$(tr -d ' \n' < old.fleck.json)
echo "$saved"
[[ $saved != *duration* && $saved != *solo* ]]
# In both emitters: the spin first and off, and the new key first, with a falling slope.
modules='"modules":\[\{"type":"spin"[^}]*"enabled":false[^}]*\},\{"type":"size"[^[]*'
keys='\[\[0\.[45][0-9]*,1,-[0-9.]+,-[0-9.]+\],\[1,1\]\]'
[[ $(grep -oE "$modules$keys" <<< "$saved" | wc -l) == 2 ]]
