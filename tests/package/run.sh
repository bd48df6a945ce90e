#!/usr/bin/env bash
# Takes one way into Fleck as a game would, outside the checkout and mostly by the manual's own
# code.   run.sh BUILD static|shared|fetched|two_files|clang_cl|deb
set -euxo pipefail
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..
build=$(cd "$1" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export SDL_VIDEODRIVER=dummy CMAKE_GENERATOR=Ninja
strict=(-Wall -Wextra -Wpedantic -Werror)

# Prints the block of code in docs/game.md that holds these words.
manual() {
  awk -v words="$1" '
    /^```/ { if (inside && index(block, words)) { printf "%s", block; found = 1 }
             inside = !inside; block = ""; next }
    { block = block $0 "\n" }
    END { exit !found }' "$root/docs/game.md"
}
manual '"name": "Burst"' >burst.fleck.json

# Installs a build, and moves it: nothing may remember where it was put.
use_installed() {
  cmake --install "$1" --prefix "$work/elsewhere" >/dev/null
  mv elsewhere prefix
  PKG_CONFIG_PATH=$(dirname "$(find "$work/prefix" -name fleck.pc)")
  local libraries=$PKG_CONFIG_PATH/..
  export PKG_CONFIG_PATH+=${SDL3_DIR:+:$SDL3_DIR/../../pkgconfig}
  manual '// game.c' >game.c
  cp "$here"/{every_library,uses_*}.c .
  local part parts=()
  for part in vulkan sdl_gpu glslang; do
    [[ ! -e prefix/include/fleck/$part.h ]] || parts+=("$part")
  done
  {
    manual 'for an installed Fleck'
    echo 'add_executable(every_library every_library.c)'
    echo 'target_link_libraries(every_library fleck::import fleck::gl)'
    for part in "${parts[@]}"; do
      echo "add_executable(uses_$part uses_$part.c)"
      echo "target_link_libraries(uses_$part fleck::$part)"
    done
  } >CMakeLists.txt
  cmake -B made -DCMAKE_PREFIX_PATH="$work/prefix"
  cmake --build made
  made/game
  made/every_library
  prefix/bin/fleck check burst.fleck.json

  manual 'Or with pkg-config' | sh -e
  read -ra flags <<<"$(pkg-config --cflags --libs fleck-import fleck-gl)"
  c++ -x c++ every_library.c "${flags[@]}" -o every_library
  export LD_LIBRARY_PATH=$libraries
  ./game
  ./every_library
  for part in "${parts[@]}"; do
    "made/uses_$part"
    read -ra flags <<<"$(pkg-config --cflags --libs "fleck-$part")"
    cc "uses_$part.c" "${flags[@]}" ${SDL3_DIR:+"-Wl,-rpath,$SDL3_DIR/../.."} -o "uses_$part"
    "./uses_$part"
  done
  if [[ -e $libraries/fleck/fleck-sdl3.so ]]; then
    prefix/bin/fleck render burst.fleck.json --size 16x16 --renderer sdl -o burst.png
  fi
}

static() {
  use_installed "$build"
  read -ra flags <<<"$(pkg-config --cflags fleck sdl2 ${SDL3_DIR:+sdl3})"
  for header in prefix/include/fleck/*.h; do
    echo "#include <fleck/${header##*/}>" >"only_${header##*/}.c"
  done
  cc -std=c99 "${strict[@]}" "${flags[@]}" -fsyntax-only only_*.c
  c++ -std=c++11 "${strict[@]}" "${flags[@]}" -fsyntax-only -x c++ only_*.c

  # A game that was written for 0.1 asks for that version.
  mkdir older
  cp game.c older
  manual 'for an installed Fleck' | sed -E 's/fleck [0-9.]+ /fleck 0.1 /' >older/CMakeLists.txt
  grep -F 'find_package(fleck 0.1 ' older/CMakeLists.txt
  cmake -S older -B older/made -DCMAKE_PREFIX_PATH="$work/prefix"

  # Without the packages that fleck::file needs, it says so.
  if PKG_CONFIG_LIBDIR=/nowhere cmake -B bare -DCMAKE_PREFIX_PATH="$work/prefix" 2>complaint; then
    exit 1
  fi
  grep 'fleck::file needs pkg-config and its package json-c' complaint
}

shared() {
  cmake -S "$root" -B shared -DCMAKE_BUILD_TYPE=None -DBUILD_SHARED_LIBS=ON \
    -DFLECK_{EDITOR,EXAMPLES,BENCH,TESTS}=OFF -DCMAKE_SHARED_LINKER_FLAGS=-Wl,--no-undefined
  cmake --build shared -- --quiet
  use_installed shared
  find prefix -name 'libfleck_*.so' -exec nm -D --defined-only -j {} \; >exported
  grep -x fleck_gl_draw exported
  test -z "$(grep -v ^fleck_ exported)"
}

fetched() {
  mkdir source
  cp -r "$root"/{CMakeLists.txt,LICENSE,cmake,include,src} source
  git -C source init -q -b main
  git -C source add .
  git -C source -c user.name=test -c user.email=test commit -qm Fleck
  manual 'which fetches Fleck' >CMakeLists.txt
  cp "$root/examples/minimal/main.c" minimal.c
  cmake -B made -DFLECK_URL="file://$work/source" -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON
  cmake --build made -- --quiet
  test "$(made/game)" = '50 particles'
}

two_files() {
  PATH=$build:$PATH
  # The core is compiled once, for the manual's program and for the next.
  cp "$build"/single/fleck.h .
  cc -std=c11 "${strict[@]}" -c "$build/single/fleck.c"
  manual '// packed.c' >packed.c
  manual 'With the two files' | sed 's/ fleck\.c / fleck.o /' | sh -e
  ./packed

  cp "$here/awkward.fleck.json" '* "é".json'
  cp "$root/docs/images/textures.png" "it's \"é\" %s*.png"
  hash=$(fleck sim '* "é".json' --time 1 --fps 64 --hash)
  fleck pack '* "é".json' -o awkward.h
  rm ./*.png ./*.json
  cc -std=c99 "${strict[@]}" -I. "$here/packed_hash.c" fleck.o -o packed_hash -lm -pthread
  test "$(./packed_hash)" = "$hash"
}

# With no /arch. MinGW's headers stand in for Microsoft's, which cannot be had here.
clang_cl() {
  # These are their faults outside gcc: they define __attribute__ away, misplace two __declspecs, and
  # declare _setjmp otherwise than clang does.
  cat >headers.h <<'END'
#include <_mingw.h>
#undef __attribute__
#undef __MINGW_ATTRIB_NORETURN
#undef __MINGW_ATTRIB_DEPRECATED
#define __MINGW_ATTRIB_NORETURN
#define __MINGW_ATTRIB_DEPRECATED
#define _INC_SETJMP
typedef void *jmp_buf;
END
  clang-cl-14 --target=x86_64-pc-windows-msvc /c /std:c17 /W3 /WX /FIheaders.h \
    -imsvc /usr/share/mingw-w64/include /Fofleck.obj -- "$build/single/fleck.c"

  for source in src/file/system_windows.c apps/common/process_windows.c; do
    clang-cl-14 --target=x86_64-pc-windows-msvc /Zs /std:c17 /W3 /WX /FIheaders.h -imsvc /usr/share/mingw-w64/include \
      /I"$root/include" /I"$root/src" -- "$root/$source"
  done

  # The wide kernels are there, to be picked at run time.
  objdump -d fleck.obj >code
  grep -q %ymm code
  grep -q %zmm code
}

deb() {
  cpack --config "$build/CPackConfig.cmake" -B . >/dev/null
  dpkg-deb --field fleck_*.deb Depends >depends
  for package in fonts-inter fonts-font-awesome libsdl2 libjson-c; do
    grep "$package" depends
  done
  dpkg-deb --extract fleck_*.deb root
  mkdir 'any folder'
  cd 'any folder'
  PATH=$work/root/usr/bin:$PATH
  fleck new mine --from campfire
  fleck check mine.fleck.json
  # It was the package's gallery, not the checkout's.
  rm -r "$work/root/usr/share/fleck/effects"
  if fleck new other --from campfire; then
    exit 1
  fi
}

"$2"
