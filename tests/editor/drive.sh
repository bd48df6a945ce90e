# Works `fleck edit` with real mouse and key events. Source it under an X display, in a folder that
# may be written. Controls are found by name in the editor's --map, and every step waits for its
# outcome rather than for a time.
set -eu
# On a busy machine, software rendering is quicker without threads of its own.
export XDG_STATE_HOME=$PWD/state SDL_VIDEODRIVER=x11 LP_NUM_THREADS=0
MAP=$PWD/map.txt

# await WHAT COMMAND...
await() {
    local what=$1 deadline=$((SECONDS + ${PATIENCE:-60}))
    shift
    until "$@"; do
        if ((SECONDS > deadline)) || ! kill -0 "$editor" 2> /dev/null; then
            echo "gave up waiting for: $what" >&2
            cat "$MAP" >&2
            exit 1
        fi
        sleep 0.02
    done
}

# Sets x and y.
find_control() {
    local line
    line=$(NAME=$1 awk -F '\t' '$1 == ENVIRON["NAME"] { found = $2 " " $3 } END { print found }' \
        "$MAP" 2> /dev/null) && [[ -n $line ]] && read -r x y <<< "$line"
}
is_at() { find_control "$1" && [[ $x == "$2" && $y == "$3" ]]; }
is_gone() { ! find_control "$1"; }
has_title() { [[ $(xdotool getwindowname "$window") == "$1" ]]; }

see() { await "$1" find_control "$1"; }
# How many steps can be undone, and how many there are.
expect_history() { await "step $1 of $2" is_at history "$1" "$2"; }

point() {
    xdotool mousemove --window "$window" "$1" "$2"
    await "the pointer at $1, $2" is_at pointer "$1" "$2"
}

# Events are taken in order, so once the pointer is seen to move, all before it has been done.
settle() {
    find_control pointer
    point $((x ^ 1)) "$y"
}

start_editor() {
    rm -f "$MAP"
    fleck edit --scale 100 --map "$MAP" "$@" &
    editor=$!
    trap 'kill -9 $editor 2> /dev/null || true' EXIT
    see viewport
    window=$(xdotool search --name ' - Fleck$')
    xdotool windowfocus --sync "$window"
    point 301 21
    point 300 20
}

# Points at a control, or so many pixels from it.
hover() {
    see "$1"
    point $((x + ${2:-0})) $((y + ${3:-0}))
}

click() {
    hover "$@"
    xdotool click --delay 0 1
    settle
}

# drag CONTROL DX DY, by way of the middle.
drag() {
    hover "$1"
    local left=$x top=$y
    xdotool mousedown 1
    point $((left + $2 / 2)) $((top + $3 / 2))
    point $((left + $2)) $((top + $3))
    xdotool mouseup 1
    settle
}

# click_with BUTTON CONTROL: 3 is the right one, and 4 and 5 are the wheel.
click_with() {
    hover "${@:2}"
    xdotool click --delay 0 "$1"
    settle
}

# holding KEY COMMAND...
holding() {
    xdotool keydown "$1"
    "${@:2}"
    xdotool keyup "$1"
    settle
}

has_left() { ! is_at "$@"; }
# moves CONTROL COMMAND...: the command puts the control somewhere else.
moves() {
    see "$1"
    local from=("$x" "$y")
    "${@:2}"
    await "$1 to move on: ${*:2}" has_left "$1" "${from[@]}"
}

press() {
    xdotool key "$@"
    settle
}

# Types into whatever has the focus.
enter() {
    xdotool type --delay 2 -- "$1"
    press Return
}

fill() {
    click "$1"
    enter "$2"
}

# Scrolls the inspector until a control is in sight: down, or with 4 up.
scroll_to() {
    local turns=0
    until find_control "$1"; do
        ((turns++ < 40)) || { echo "no scrolling shows: $1" >&2 && exit 1; }
        hover inspector
        xdotool click --delay 0 --repeat 2 "${2:-5}"
        settle
    done
}

add_module() {
    click 'Add module'
    see search
    enter "$1"
}

choose() {
    click "$1"
    click "menu $2"
}

# Has the inspector show only the fields that are called so.
find_field() {
    press ctrl+f
    enter "$1"
}

# one_step COMMAND...: it adds just one step to the history.
one_step() {
    settle
    see history
    local next=$((x + 1))
    "$@"
    expect_history "$next" "$next"
}

# Saves, and reads the file into `saved` with no blanks.
save() {
    press ctrl+s
    await 'a saved title' has_title "$1 - Fleck"
    saved=$(tr -d ' \n' < "$1")
}
has() { [[ $saved == *"$1"* ]] || { echo "no $1 in $saved" >&2 && exit 1; }; }

kill_editor() {
    kill -9 "$editor"
    wait "$editor" || true
}

quit() {
    xdotool key ctrl+q
    wait "$editor"
}
