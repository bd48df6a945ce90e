#!/bin/sh
# swirl.sh FLECK: the fields `top_up`, `loops`, `swirl`, `swirl_axis`, a mesh's `from`, a hue's
# `model` and the module `spiral` keep their meanings.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cat >"$work/a.fleck.json" <<'END'
{"emitters": [
  {"name": "least", "start": {"lifetime": 9}, "emission": {"bursts": [{"count": 2, "loops": "first"},
    {"time": 0.1, "count": 5, "top_up": true}, {"time": 0.2, "count": 10, "loops": "later"}]}},
  {"name": "swirl", "emission": {"bursts": [{"count": 1}]}, "start": {"speed": 2},
   "shape": {"direction": [1, 0, 0], "swirl": 90, "swirl_axis": [0, 0, 1]}},
  {"name": "vertex", "emission": {"bursts": [{"count": 1}]},
   "shape": {"type": "mesh", "file": "builtin:cube", "from": "vertex"},
   "modules": [{"type": "hue", "shift": 90, "model": "godot"}]},
  {"name": "spiral", "emission": {"bursts": [{"count": 1}]}, "start": {"speed": 1},
   "shape": {"direction": [1, 0, 0]},
   "modules": [{"type": "spiral", "radius": -3, "speed": 180, "axis": [0, 0, 1], "about": "birth"}]}
]}
END
"$1" sim "$work/a.fleck.json" --time 1.5 | awk -F, '
  function near(a, b) { return (a - b) ^ 2 < 1e-5 }
  $1 == "least" { least++ }
  $1 == "swirl" { right += near($5, 0) && near($6, 1) }
  $1 == "vertex" { right += near($5 ^ 2 + $6 ^ 2 + $7 ^ 2, 0.75) && near($14, 1.987) }
  $1 == "spiral" { right += near($5, 0) && near($6, -3) }
  END { exit !(least == 15 && right == 3) }'
