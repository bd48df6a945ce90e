#!/bin/bash
# Drives `fleck play` on an X display, in the current folder, and leaves last.png there.
set -eu

write_effect() { # FILE COUNT COLOUR
    cat > "$1.new" <<END
{"dimensions": 2, "emitters": [{"loop": false, "emission": {"bursts": [{"count": $2}]},
 "start": {"lifetime": 1000, "size": 4, "color": "$3"}, "render": {"texture": "builtin:square"}}]}
END
    mv "$1.new" "$1"
}

await_title() {
    for _ in $(seq 600); do
        xdotool search --name "$1" > /dev/null 2>&1 && return
        sleep 0.05
    done
    echo "no title matches \"$1\"" >&2
    exit 1
}

write_effect a.fleck.json 3 '#ffffff'
write_effect b.fleck.json 5 '#ff0000'
SDL_VIDEODRIVER=x11 fleck play . --size 200x100 --ortho 10 --background '#000' --screenshot last.png &
player=$!
trap 'kill $player 2> /dev/null || true' EXIT
await_title 'a.fleck.json.* 3 particles'
window=$(xdotool search --name Fleck)
xdotool mousemove --window "$window" 50 50 windowfocus "$window" key Right
await_title 'b.fleck.json.* 5 particles'
xdotool key space
await_title paused
echo '{' > b.fleck.json
await_title '5 particles.*error'
write_effect b.fleck.json 7 '#00ff00'
await_title '7 particles'
xdotool mousedown 1 mousemove_relative 50 0 mouseup 1 keydown Escape
wait $player
