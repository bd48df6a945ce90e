#!/usr/bin/env bash
# Plays examples/love in LÖVE, under on_display.sh. Its picture is left in the build as love.png.
set -euo pipefail
here=$(dirname "$0")
build=$(dirname "$(command -v fleck)")

CFLAGS=-O0 "$here/../../examples/love/prepare.sh" "$build" game
cat "$here/love.lua" game/main.lua >main.lua
mv main.lua game

XDG_DATA_HOME=$PWD love game
cp love/fleck-example/love.png "$build"
