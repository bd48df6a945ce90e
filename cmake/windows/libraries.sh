#!/usr/bin/env bash
# Cross-builds the command's libraries from Debian's source packages into $FLECK_WINDOWS_PREFIX, with
# their licences. One that is there already is left as it is.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
prefix=$FLECK_WINDOWS_PREFIX
work=$prefix/work
mkdir -p "$prefix"/{include,lib/pkgconfig,licenses} "$work"

# with_cmake FOLDER OPTION...
with_cmake() {
  cmake -S "$1" -B windows -G Ninja -Wno-dev --toolchain "$here/toolchain.cmake" \
    -DCMAKE_BUILD_TYPE=MinSizeRel -DCMAKE_INSTALL_PREFIX="$prefix" -DBUILD_SHARED_LIBS=OFF \
    -DBUILD_TESTING=OFF "${@:2}"
  cmake --build windows --parallel "$(nproc)"
  cmake --install windows
}

# describe MODULE LINK_FLAGS COMPILE_FLAGS
describe() {
  printf 'Name: %s\nDescription: %s\nVersion: 0\nLibs: -L%s/lib %s\nCflags: -I%s/include %s\n' \
    "$1" "$1" "$prefix" "${2:-}" "$prefix" "${3:-}" >"$prefix/lib/pkgconfig/$1.pc"
}

# by_hand NAME SOURCE_OR_FLAG...: for a library whose own build cannot cross.
by_hand() {
  x86_64-w64-mingw32-gcc-posix -c -O2 -DNDEBUG -I. -I"$prefix/include" "${@:2}"
  x86_64-w64-mingw32-ar rcs "$prefix/lib/lib$1.a" ./*.o
}

build_libsdl2() {
  with_cmake . -DSDL_{SHARED,TEST,AUDIO,JOYSTICK,HAPTIC,HIDAPI,SENSOR,DIRECTX,RENDER_D3D}=OFF
  # The command has a plain main and a console.
  sed -i 's/-lmingw32 -lSDL2main//; s/-mwindows//; s/-Dmain=SDL_main//' "$prefix/lib/pkgconfig/sdl2.pc"
}

build_json-c() {
  with_cmake . -DDISABLE_WERROR=ON -DDISABLE_EXTRA_LIBS=ON
}

build_libpng1.6() {
  with_cmake . -DPNG_{SHARED,TESTS,EXECUTABLES}=OFF
}

build_tiff() {
  with_cmake . -Dtiff-{tools,tests,contrib,docs}=OFF -Dcxx=OFF -Dwebp=OFF
  sed -i '/^Requires.private/d' "$prefix/lib/pkgconfig/libtiff-4.pc"
}

build_libwebp() {
  with_cmake . -DWEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,GIF2WEBP,IMG2WEBP,VWEBP,WEBPINFO,WEBPMUX,EXTRAS}=OFF
}

build_expat() {
  sed -i 's/^#cmakedefine XML_DTD$/& 1/' expat/expat_config.h.cmake # Debian's patches read its value
  with_cmake expat -DEXPAT_{SHARED_LIBS,BUILD_TOOLS,BUILD_EXAMPLES,BUILD_TESTS,BUILD_DOCS}=OFF
  describe expat -lexpat -DXML_STATIC
}

build_libyaml() {
  with_cmake .
  describe yaml-0.1 -lyaml -DYAML_DECLARE_STATIC
}

build_libplist() {
  by_hand plist -Isrc -Iinclude -Ilibcnary/include -DLIBPLIST_STATIC src/*.c libcnary/node{,_list}.c
  install -D -t "$prefix/include/plist" include/plist/plist.h
  describe libplist-2.0 -lplist
}

build_giflib() {
  by_hand gif {egif_lib,gifalloc,gif_err,gif_hash,openbsd-reallocarray}.c
  cp gif_lib.h "$prefix/include"
}

build_libimagequant() {
  by_hand imagequant {blur,kmeans,libimagequant,mediancut,mempool,nearest,pam}.c
  cp libimagequant.h "$prefix/include"
  describe imagequant -limagequant
}

build_imgui() {
  by_hand imgui -I"$prefix/include/SDL2" -I"$prefix/include/stb" imgui{,_draw,_tables,_widgets}.cpp \
    backends/imgui_impl_{sdl,opengl3}.cpp
  install -D -m 644 -t "$prefix/include/imgui" ./*.h
  install -D -m 644 -t "$prefix/include/imgui/backends" backends/*.h
  describe imgui '-limgui -limm32' "-I$prefix/include/imgui"
}

build_zlib() {
  by_hand z {adler32,crc32,deflate,inflate,inffast,inftrees,trees,zutil,compress,uncompr}.c \
    contrib/minizip/{ioapi,unzip}.c
  cp zlib.h zconf.h contrib/minizip/{ioapi,unzip}.h "$prefix/include"
  describe zlib -lz
  describe minizip -lz
}

build_assimp() {
  patch --reverse -p1 <debian/patches/use-system-libdraco.patch
  with_cmake . -DASSIMP_BUILD_{ALL_IMPORTERS_BY_DEFAULT,ZLIB,TESTS,ASSIMP_TOOLS,DRACO}=OFF \
    -DASSIMP_BUILD_{FBX,OBJ,GLTF}_IMPORTER=ON -DASSIMP_NO_EXPORT=ON -DASSIMP_WARNINGS_AS_ERRORS=OFF \
    -DCMAKE_CXX_FLAGS="-I$prefix/include -I$prefix/include/stb -I$prefix/include/utf8cpp"
  describe assimp '-lassimp -lz -lstdc++'
}

# These two are only headers, and the same on every system.
cp -ruL /usr/include/{stb,utf8cpp} "$prefix/include"
for package in libstb libutfcpp; do
  cp "/usr/share/doc/$package-dev/copyright" "$prefix/licenses/$package.txt"
done

for package in zlib libsdl2 json-c libpng1.6 tiff libwebp expat libyaml libplist giflib \
  libimagequant imgui assimp; do
  [[ ! -e $prefix/licenses/$package.txt ]] || continue
  echo "windows: building $package" >&2
  trap 'tail -n 30 "$work/$package.log" >&2' ERR
  (
    "$here/../debian_source.sh" "$work" "$package"
    cd "$work/$package"
    "build_$package"
    cp debian/copyright "$prefix/licenses/$package.txt"
  ) >"$work/$package.log" 2>&1
  rm -rf "${work:?}/$package"
done
