#!/bin/bash
# Makes transparency.png in this folder. Needs `fleck` on the PATH, and ImageMagick.
set -eu
out=$(cd "$(dirname "$0")" && pwd)/transparency.png
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"

write_ring() { # FILE TILT DARK LIGHT SORT
    cat > "$1" <<END
{"emitters": [{
  "name": "$1",
  "emission": {"bursts": [{"count": 420}]},
  "shape": {"type": "torus", "radius": 2, "tube": 0.22, "rotation": [20, 0, $2]},
  "start": {"size": {"min": 0.7, "max": 1.1}, "rotation": {"min": 0, "max": 360},
            "color": {"min": "$3", "max": "$4"}},
  "render": {"texture": "builtin:smoke", "sort": "$5"}
}]}
END
}

panel() { # OUT SORT TRANSPARENCY
    write_ring orange.json 32 '#8a2c08' '#ffb060' "$2"
    write_ring blue.json -32 '#0c2c70' '#80c8ff' "$2"
    fleck render orange.json blue.json --time 0 --eye 0,1.6,7.6 --fov 36 --size 400x320 \
        --background '#101218' --supersample 2 --transparency "$3" -o "$1"
}

panel emitter.png oldest_first sort
panel particle.png depth sort
panel oit.png depth oit
convert emitter.png particle.png oit.png +append -strip "$out"
