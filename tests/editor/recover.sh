#!/bin/bash
# Kills the editor after an edit, and gets the edit back.
source "$(dirname "$0")/drive.sh"

echo '{"emitters": [{"name": "puff", "comment": "Soft.", "emission": {"rate": 5}}]}' > puff.fleck.json
cp puff.fleck.json before.json
start_editor puff.fleck.json --size 1000x720 --time 0.5
fill 'emitters[0].start.lifetime' 2.75
await 'the recovery file' grep -rqs 2.75 state/fleck/recovery --include '*.json'
kill_editor
cmp puff.fleck.json before.json

start_editor puff.fleck.json --size 1000x720 --time 0.5
click Recover
await 'the recovered work' has_title '*puff.fleck.json - Fleck'
press space
press F2
xdotool type --delay 2 smoke # and no Enter: saving takes what is being typed
press ctrl+s
await 'a saved title' has_title 'puff.fleck.json - Fleck'
grep -q '"lifetime": 2.75' puff.fleck.json
grep -q '"comment": "Soft."' puff.fleck.json
grep -q '"name": "smoke"' puff.fleck.json

# A change on disk is taken at once while there is nothing to lose, and asked about otherwise.
sed -i 's/2.75/3.5/' puff.fleck.json
expect_history 3 3
fill 'emitters[0].start.speed' 4
sed -i 's/3.5/9/' puff.fleck.json
click 'Keep mine'
xdotool key ctrl+q
see 'Save changes'
xdotool key Return
wait "$editor"
grep -q '"lifetime": 3.5, "speed": 4' puff.fleck.json
[[ -z $(ls state/fleck/recovery) ]]

fleck edit puff.fleck.json --size 800x600 --screenshot window.png
[[ $(od -An -j16 -N8 -tx1 window.png) == ' 00 00 03 20 00 00 02 58' ]]
