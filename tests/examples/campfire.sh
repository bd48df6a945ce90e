#!/usr/bin/env bash
# Plays the example that EXAMPLE names, under on_display.sh, until its window shows a fire. Its
# picture is left beside it.
set -euo pipefail
XDG_RUNTIME_DIR=$PWD "$EXAMPLE" >log 2>&1 &
example=$!
trap 'kill $example 2>/dev/null || true; cat log' EXIT

fiery=0
for _ in {1..120}; do
  sleep 0.5
  kill -0 $example
  import -silent -window root "$EXAMPLE.png"
  fiery=$(convert "$EXAMPLE.png" -scale 25% -fx 'r > 0.5 && r > b + 0.25' -format '%[fx:int(mean * w * h)]' info:)
  ((fiery < 100)) || break
done
((fiery >= 100))

# SDL turns this into its event to quit, so the example cleans up.
kill -TERM $example
wait $example
test ! -s log
