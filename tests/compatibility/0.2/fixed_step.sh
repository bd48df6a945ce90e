#!/bin/sh
# fixed_step.sh FLECK: only whole fixed steps are simulated, at any frame rate.
set -eux
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
echo '{"emitters": [{"emission": {"rate": 101}, "start": {"lifetime": 9}}]}' > "$folder/a.json"

# Three steps of 0.3 s fit in a second, and 0.9 s hold 90 births.
for fps in 1 7 60; do
    test "$("$1" sim "$folder/a.json" --time 1 --fixed-step 0.3 --fps $fps --count)" = 90
done
