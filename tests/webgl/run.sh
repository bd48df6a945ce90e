#!/usr/bin/env bash
# Opens a test's page in headless Chromium, prints its log, and fails unless its program exited 0.
#   run.sh PAGE     CHROMIUM may name the browser
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

flags=(--headless --use-angle=swiftshader --enable-unsafe-swiftshader --no-first-run --disable-sync
  --disable-quic --disable-background-networking --disable-component-update
  --user-data-dir="$work/profile" --enable-logging=stderr)
# Chromium does not start as root with its sandbox on.
((EUID != 0)) || flags+=(--no-sandbox)

"${CHROMIUM:-chromium}" "${flags[@]}" --dump-dom "$1" >"$work/page" 2>"$work/console" || true
sed -n '/<pre id="log">/,/<\/pre>/p' "$work/page"
grep -qx 'exit status 0' "$work/page" || { cat "$work/console" && exit 1; }
