#!/usr/bin/env bash
# Builds the package and the gallery's site: FOLDER/fleck-web-VERSION.tgz and FOLDER/site.
#   build.sh FOLDER [CMAKE_OPTION]...
set -euo pipefail
mkdir -p "$1"
out=$(cd "$1" && pwd)
cd "$(dirname "$0")"
root=$(cd ../.. && pwd)

[[ -e $out/sources/json-c ]] || "$root/cmake/debian_source.sh" "$out/sources" json-c
(
  export NODE_PATH=/usr/share/nodejs # where Debian keeps emcc's modules, whichever node runs it
  emcmake cmake -S "$root" -B "$out/native" -G Ninja --log-level=WARNING -Wno-dev -DCMAKE_BUILD_TYPE=None \
    '-DCMAKE_C_FLAGS=-Oz -flto -DNDEBUG -msimd128 -mnontrapping-fptoint -msign-ext -mbulk-memory' \
    -DFLECK_WEB=ON -DJSON_C_SOURCE="$out/sources/json-c" \
    -DFLECK_{FILE,COMMAND,INSTALL,TESTS,COMPUTE,VULKAN,SDL_GPU,GLSLANG}=OFF "${@:2}" >/dev/null
  cmake --build "$out/native" --target web_engine web_importer
)

[[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --no-audit --no-fund --loglevel=error
rm -rf dist "$out"/{package,site} "$out"/*.tgz
npx tsc
mkdir -p dist/native "$out/package/licenses"
cp "$out"/native/bindings/web/native/{engine,importer}.{js,wasm} src/native/*.d.ts dist/native

cp -r dist examples package.json README.md "$root/LICENSE" "$out/package"
cp "$root/docs/web.md" "$out/package/MANUAL.md"
cp "$out/sources/json-c/COPYING" "$out/package/licenses/json-c.txt"
cp /usr/share/doc/emscripten/copyright "$out/package/licenses/emscripten.txt"
(cd "$out/package" && npm pkg delete devDependencies && npm pack --loglevel=error --pack-destination "$out" >/dev/null)
rm -r "$out/package"

npx vite build site --base ./ --outDir "$out/site" --logLevel error
cp -r "$root/effects" "$out/site"
