#!/usr/bin/env bash
# Cross-builds the command, and zips it with all that it needs. Prints the zip's path.
#   package.sh FOLDER [CMAKE_OPTION]...
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..
mkdir -p "$1"
out=$(cd "$1" && pwd)
export FLECK_WINDOWS_PREFIX=$out/libraries

"$here/libraries.sh"
cmake -S "$root" -B "$out/fleck" -G Ninja --log-level=WARNING --toolchain "$here/toolchain.cmake" \
  -DCMAKE_BUILD_TYPE=Release -DFLECK_{TESTS,BENCH,EXAMPLES,INSTALL}=OFF "${@:2}" >&2
cmake --build "$out/fleck" --target fleck >&2

version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$out/fleck/CMakeCache.txt")
name=fleck-$version-windows
rm -rf "${out:?}/$name" "$out/$name.part"
mkdir -p "$out/$name"/{licenses,share/fleck/fonts}
cd "$out/$name"

x86_64-w64-mingw32-strip -o fleck.exe "$out/fleck/fleck.exe"
cp -r "$root/effects" "$root/docs/fleck.schema.json" share/fleck
cp /usr/share/fonts/opentype/{inter/Inter-{Medium,SemiBold}.otf,font-awesome/FontAwesome.otf} \
  /usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc share/fleck/fonts
cp "$here/README.txt" .

cp "$root/LICENSE" licenses/fleck.txt
cp "$FLECK_WINDOWS_PREFIX"/licenses/* licenses
for package in fonts-inter fonts-font-awesome fonts-noto-cjk mingw-w64-common gcc-mingw-w64-base; do
  cp "/usr/share/doc/$package/copyright" "licenses/$package.txt"
done
for text in Apache-2.0 GPL-3 LGPL-2.1; do # which those only refer to
  cp "/usr/share/common-licenses/$text" "licenses/$text.txt"
done

cd "$out"
zip -qr "$name.part" "$name"
mv "$name.part" "$name.zip"
rm -r "$name"
echo "$out/$name.zip"
