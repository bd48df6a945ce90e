#!/usr/bin/env bash
# Tries the Windows zip under wine, in a folder with a Japanese name, against this machine's build.
#   run.sh ZIP BUILD
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
zip=$(realpath "$1")
export NATIVE=$(realpath "$2")/fleck WINEPREFIX=$(realpath "$2")/wine
export WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8

work=$(mktemp -d)
trap 'wineserver -k || true; rm -rf "$work"' EXIT
export TMPDIR="$work/炎 の エフェクト"
mkdir "$TMPDIR" "$work/bin"
unzip -q "$zip" -d "$TMPDIR"
program=$(echo "$TMPDIR"/fleck-*/fleck.exe)
export PROGRAM=$program
[[ -e $WINEPREFIX ]] || DISPLAY='' wineboot --init 2>/dev/null

# `fleck` is the Windows program, with its folder for settings where the tests look.
cat >"$work/bin/fleck" <<'WRAPPER'
#!/bin/bash
state=${XDG_STATE_HOME:-$PWD/state}/fleck
mkdir -p "$state"
ln -sfn "$state" "$WINEPREFIX/drive_c/users/$(id -un)/AppData/Local/Fleck"
exec env -u SDL_VIDEODRIVER wine "$PROGRAM" "$@"
WRAPPER
chmod +x "$work/bin/fleck"

for script in "$here/commands.sh" "$here"/../editor/{make_effect,recover,many,faces}.sh; do
  wineserver -k || true # it would keep the display that it had before
  wineserver -w
  bash "$here/../editor/on_display.sh" "$work/bin" "$script" >"$work/log" 2>&1 ||
    { cat "$work/log" && exit 1; }
  echo "windows: $(basename "$script" .sh) passed"
done
