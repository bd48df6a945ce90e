fleck_library(file
  assets.c disk.c inputs.c json_read.c json_write.c load.c mesh.c path.c system.c text.c tidy.c
  watch.c write.c
)
target_link_libraries(fleck_file PUBLIC fleck::core PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:m>)
fleck_link_package(file JSON_C json-c)
fleck_link_package(file STB stb)

option(FLECK_MESHES "Read glTF, FBX and OBJ meshes, if assimp is installed" ON)
if(FLECK_MESHES)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(ASSIMP QUIET assimp)
endif()
if(FLECK_MESHES AND ASSIMP_FOUND)
  target_compile_definitions(fleck_file PRIVATE FLECK_HAS_ASSIMP)
  fleck_link_package(file ASSIMP assimp)
endif()
