#!/bin/bash
# The whole effect, expressions, trials, the stage, the timeline and more handles.
source "$(dirname "$0")/drive.sh"

cat > fire.fleck.json <<'END'
{"parameters": {"heat": 1}, "detail": {"max_distance": 500},
 "emitters": [{"name": "flame", "emission": {"rate": {"value": 40, "times": "heat"}},
  "shape": {"type": "points", "points": [[-1, 0, 0], [1, 0, 0]]},
  "start": {"size": 0.2, "speed": 1, "color": "#ff6010"},
  "modules": [{"type": "kill", "outside": {"min": [-1.5, -0.3, -0.5], "max": [1.5, 1.3, 0.5]}}]}]}
END
start_editor fire.fleck.json --size 1000x780 --time 2.01
press b
# The status bar's count of particles, and of draw calls.
counts() { await "$1 particles" is_at cost "$1" "$2"; }
counts 40 1

for turn in 1 2 3; do click_with 5 viewport; done
click 'point 1'
one_step drag 'handle points[1] 1' 0 -20
click 'dot 0'
one_step drag 'handle outside.max 0' 25 0
press ctrl+z ctrl+z

one_step click GPU
one_step click CPU

# An expression, with a fault that is marked and names that are completed.
one_step choose 'emitters[0].start.speed form' Expression
click 'emitters[0].start.speed.expr'
press ctrl+a
xdotool type --delay 2 '1 + he'
see 'expression fault 5'
see 'complete heat'
press Tab
await 'the fault to go' is_gone 'expression fault 5'
xdotool type --delay 2 ' * si'
click 'complete sin'
enter '0)'

# Blue, twice as large and 30% faster, in four clicks.
click effect
one_step fill scale 2
one_step fill speed 1.3
one_step click 'hue slider' 10 0
one_step fill speed /1.3
counts 40 1

# Trials change what plays, and add no step.
see history
steps=$x
fill 'try heat' 3
counts 120 1
click 'try heat end'
fill 'try quality' 0
counts 0 0
click 'try quality end'
fill 'try distance' 100
see 'far view'
fill 'try distance' 2000
see 'far view asleep'
click 'try distance end'
fill 'try heat' 2
click scale
xdotool type --delay 2 7
press Escape # which takes the typing back
expect_history "$steps" "$steps"

one_step fill 'parameters[0] name' warmth
save fire.fleck.json
has '"expr":"1+warmth*sin(0)"'
has '"parameters":{"warmth":1}'
has '"scale":2,"hue":2'
one_step click 'parameters.warmth delete'
counts 40 1

moves playhead click_with 4 ruler -100 0
holding shift drag ruler 80 0
moves 'loop end' drag 'loop end' 30 0

click Stage
click Daylight
click 'stage floor'
click Person
press Escape
await 'the stage to be stored' grep -qs '"person"' state/fleck/settings.json
save fire.fleck.json
quit

fleck check fire.fleck.json
