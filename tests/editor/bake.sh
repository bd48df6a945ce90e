#!/bin/bash
# Bakes an effect whose texture has the effect's own name, with one emitter solo.
source "$(dirname "$0")/drive.sh"

echo '{"emitters": [{"emission": {"rate": 50}}]}' > slash.fleck.json
fleck render slash.fleck.json --size 16x16 -o slash.png
cp slash.png before.png
short='"loop": false, "duration": 0.1, "emission": {"rate": 50}'
kept='{'$short', "start": {"lifetime": 0.1}, "render": {"texture": "slash.png"}}'
echo '{"emitters": ['"$kept"', {'$short', "start": {"lifetime": 0.1, "size": 9}}]}' > slash.fleck.json

start_editor slash.fleck.json --size 1000x720 --time 0.1
click 'emitter 0 solo'
press ctrl+b
see 'bake preview'
one_step fill width 64
one_step click 'As last baked'
click 'Bake now'
await 'the sheet and its atlas' test -s slash_baked.png -a -s slash_baked.json
await 'the dialog to close' is_gone 'dialog Bake to frames'
save slash.fleck.json
has '"output":"slash_baked.png","width":64'

# Typed in, the texture's name is refused too.
press ctrl+b
click output
press ctrl+a
enter slash.png
see 'bake problem'
press Return
see 'dialog Bake to frames'
click Close
press ctrl+z

# The same frames come of the emitter alone, with the settings in its file.
cp slash_baked.png solo.png
echo '{"emitters": ['"$kept"'], "editor": '"${saved#*\"editor\":}" > alone.fleck.json
press ctrl+o
enter alone.fleck.json
rm slash_baked.png
press ctrl+b
click 'Bake now'
await 'the second sheet' cmp -s slash_baked.png solo.png
await 'the dialog to close' is_gone 'dialog Bake to frames'
kill_editor

status=0
fleck edit slash.fleck.json --screenshot slash.png || status=$?
[[ $status == 1 ]]
cmp slash.png before.png
