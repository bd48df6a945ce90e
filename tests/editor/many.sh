#!/bin/bash
# Several emitters and keys at once, the clipboard, presets, tabs and the tree; then a kill.
source "$(dirname "$0")/drive.sh"

cat > show.fleck.json <<'END'
{"emitters": [
  {"name": "a rocket with a name that is long", "emission": {"rate": 3}, "start": {"lifetime": 0.3},
   "modules": [{"type": "size", "scale": {"curve": [[0, 0], [0.3, 1], [0.6, 1], [1, 0]]}},
               {"type": "color", "color": {"colors": [[0, "#ff0000"], [1, "#0000ff"]]}},
               {"type": "spawn", "emitter": "火花"}]},
  {"name": "연기", "emission": {"rate": 3}, "start": {"lifetime": 2, "size": 0.1}},
  {"name": "火花", "start": {"size": 0.1}}]}
END
echo '{"parameters": {"power": 1}, "emitters": [{"name": "glow", "emission": {"rate": 1}}]}' > inner.fleck.json

start_editor show.fleck.json --size 1000x780 --time 0.5
press b

# The sub-emitter stands below its parent, and folds away.
see 'emitter 2'
child=$y
see 'emitter 1'
((child < y))
click 'emitter 0 fold'
await 'the child to fold away' is_gone 'emitter 2'
click 'emitter 0 fold'

click 'emitter 1'
holding ctrl click 'emitter 0'
see '2 emitters'
see 'emitters[0].start.lifetime differs'
one_step fill 'emitters[0].start.lifetime' '1.5*2'
await 'the two to agree' is_gone 'emitters[0].start.lifetime differs'
one_step fill 'emitters[0].start.size' '*0.5'
one_step add_module gravity
click 'emitter 0'

# Two keys in a box move together, and the curve becomes a preset.
find_field grow
click 'emitters[0].modules[0].scale'
hover 'key 1' -20 -14
xdotool mousedown 1
hover 'key 2' 10 30
xdotool mouseup 1
one_step drag 'key 2' 0 40
one_step fill 'emitters[0].modules[0].scale multiplier' 4
choose presets 'Save as a preset...'
enter hump

# A gradient goes to another field, and a module to another emitter.
find_field color
hover 'emitters[0].modules[1].color'
press ctrl+c
click_with 3 'emitters[0].start.color label'
one_step click 'menu Paste'
choose 'emitters[0].modules[1] menu' Copy
click 'emitter 1'
one_step press ctrl+v
find_field speed
click_with 3 'emitters[1].start.speed label'
one_step click 'own preset hump'
press Escape

choose Add 'An effect from a file...'
one_step enter inner.fleck.json
see 'row inner/glow'
one_step click 'effects[0].parameters.power on'
one_step fill 'effects[0].parameters.power' 5
one_step drag 'handle position 0' 30 0

# The emitter brings its sub-emitter to another tab.
click 'emitter 0'
press ctrl+c
click 'row inner/'
click 'Edit it'
await 'the inner effect' has_title 'inner.fleck.json - Fleck'
one_step press ctrl+v
see 'emitter 2'
click 'tab 0'
await 'the first tab' has_title '*show.fleck.json - Fleck'

# Both tabs' work outlives a kill.
is_kept() { [[ $(grep -ls "$1" state/fleck/recovery/*.json | wc -l) == "$2" ]]; }
await 'two recovery files' is_kept 火花 2
await 'the last edit in one' is_kept '"position"' 1
kill_editor
start_editor show.fleck.json --size 1000x780 --time 0.5
click Recover
click Recover
await 'both tabs' has_title '*inner.fleck.json - Fleck'
save inner.fleck.json
has '"emitter":"火花"'
has '"name":"火花"'
press ctrl+w
save show.fleck.json
quit

fleck check show.fleck.json
[[ $(grep -o '"lifetime":3[,}]' <<< "$saved" | wc -l) == 2 ]]
[[ $(grep -o '"acceleration":\[0,-9.8' <<< "$saved" | wc -l) == 2 ]]
[[ $(grep -o '"colors":\[\[0,"#ff0000"\]' <<< "$saved" | wc -l) == 3 ]]
hump='"from":0,"to":4,"curve":\[\[0,0\],\[0.3,(0\.[5-7][0-9]?)\],\[0.6,\1\],\[1,0\]\]'
[[ $(grep -oE "$hump" <<< "$saved" | wc -l) == 2 ]]
has '"size":0.5'
has '"size":0.05'
has '"parameters":{"power":5}'
