#!/bin/bash
# Shortcuts under a keyboard layout with no Latin letters, in the smallest window.
source "$(dirname "$0")/drive.sh"

setxkbmap ru
start_editor fire.fleck.json --size 640x420 --time 0.5
one_step press ctrl+Cyrillic_u # the key of E
click name
enter огонь
press ctrl+Cyrillic_yeru # S
await 'the file' grep -qs огонь fire.fleck.json
xdotool key ctrl+Cyrillic_shorti # Q
wait "$editor"
