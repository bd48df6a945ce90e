#!/bin/sh
# Every file of a release is in the list, and is as it was.
set -eu
sha256sum --check --quiet frozen.sha256
for file in $(find ./*/ -type f | cut -c3-); do
    grep -qF "  $file" frozen.sha256 || { echo "$file is not in frozen.sha256" && exit 1; }
done
