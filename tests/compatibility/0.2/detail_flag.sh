#!/bin/sh
# detail_flag.sh FLECK: --detail is the fraction of births that happen.
set -eux
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
echo '{"emitters": [{"emission": {"rate": 1000}, "start": {"lifetime": 9}}]}' > "$folder/a.json"

half=$("$1" sim "$folder/a.json" --time 2 --detail 0.5 --count)
test "$half" -gt 900
test "$half" -lt 1100

status=0
"$1" sim "$folder/a.json" --time 2 --detail 2 || status=$?
test $status = 2
