#!/bin/sh
# profile.sh FLECK: the keys that say what makes an effect slow, and --brief, which leaves them out.
set -eux
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
echo '{"emitters": [{"emission": {"rate": 100}, "light": {"count": 1}}]}' > "$folder/a.json"

"$1" profile "$folder/a.json" --frames 2 --json > "$folder/whole"
"$1" profile "$folder/a.json" --frames 2 --json --brief > "$folder/brief"
grep -q '"step_ns"' "$folder/brief"
for key in renders part share records overdraw causes cause advice causes_complete sleeps wake_ns thins; do
    grep -q "\"$key\":" "$folder/whole"
    test "$(grep -c "\"$key\":" "$folder/brief")" = 0
done
