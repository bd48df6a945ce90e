#!/bin/bash
# on_display.sh FOLDER_OF_FLECK SCRIPT: runs a script in an empty folder, under a new X server.
set -eu
folder=$(mktemp -d)
cd "$folder"
# The server picks a free display itself, so tests can run side by side.
mkfifo display
Xvfb -displayfd 3 -screen 0 1280x800x24 -nolisten tcp -noreset 3> display 2> /dev/null &
server=$!
trap 'kill $server; rm -rf "$folder"' EXIT
read -r number < display
DISPLAY=:$number PATH=$1:$PATH bash "$2"
