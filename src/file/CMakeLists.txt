fleck_library(file
  assets.c bank_file.c disk.c folder.c inputs.c json_read.c json_scan.c json_write.c load.c path.c
  system_${FLECK_SYSTEM}.c text.c tidy.c watch.c write.c
  image/image.c image/pixels.c image/psd.c image/stb.c image/tiff.c image/webp.c
)
target_link_libraries(fleck_file PUBLIC fleck::core PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:m>)
fleck_link_package(file JSON_C json-c)
fleck_link_package(file TIFF libtiff-4>=4.5)
fleck_link_package(file WEBP libwebp)
fleck_link_package(file WEBP_DEMUX libwebpdemux)

find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
target_include_directories(fleck_file SYSTEM PRIVATE ${STB_INCLUDE_DIR})

# That file is mostly stb's code, which is no more checked here than the other libraries are.
if(NOT MSVC)
  set_source_files_properties(image/stb.c PROPERTIES COMPILE_OPTIONS "-fno-sanitize=all;-w")
endif()

option(FLECK_MESHES "Read glTF, FBX and OBJ meshes, if assimp is installed" ON)
if(FLECK_MESHES)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(ASSIMP QUIET assimp)
endif()
if(FLECK_MESHES AND ASSIMP_FOUND)
  target_sources(fleck_file PRIVATE
    mesh/gltf.c mesh/gltf_accessor.c mesh/gltf_container.c mesh/mesh.c mesh/obj.c mesh/polygon.c)
  fleck_link_package(file ASSIMP assimp)
else()
  target_sources(fleck_file PRIVATE mesh/no_meshes.c)
endif()
