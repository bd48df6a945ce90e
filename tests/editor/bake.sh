#!/bin/bash
# Bakes an effect whose texture has the effect's own name.
source "$(dirname "$0")/drive.sh"

echo '{"emitters": [{"emission": {"rate": 50}}]}' > slash.fleck.json
fleck render slash.fleck.json --size 16x16 -o slash.png
cp slash.png before.png
echo '{"emitters": [{"loop": false, "duration": 0.1, "emission": {"rate": 50},
       "start": {"lifetime": 0.1}, "render": {"texture": "slash.png"}}]}' > slash.fleck.json

start_editor slash.fleck.json --size 1000x720 --time 0.1
press ctrl+b
click 'Bake now'
await 'the sheet and its atlas' test -s slash_baked.png -a -s slash_baked.json
await 'the dialog to close' is_gone 'dialog Bake to frames'

# Typed in, the texture's name is refused too.
press ctrl+b
click output
press ctrl+a
enter "$PWD/slash.png"
see 'bake problem'
xdotool key Return
settle
see 'dialog Bake to frames'
click Close
press ctrl+z
press ctrl+s
xdotool key ctrl+q
wait "$editor"

status=0
fleck edit slash.fleck.json --screenshot slash.png || status=$?
[[ $status == 1 ]]
cmp slash.png before.png
