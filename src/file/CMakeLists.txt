find_package(PkgConfig REQUIRED)
pkg_check_modules(JSON_C REQUIRED IMPORTED_TARGET GLOBAL json-c)
pkg_check_modules(STB REQUIRED IMPORTED_TARGET GLOBAL stb)

fleck_library(file
  assets.c disk.c json_read.c json_write.c load.c mesh.c text.c tidy.c watch.c
)
target_link_libraries(fleck_file PUBLIC fleck::core PRIVATE PkgConfig::JSON_C PkgConfig::STB)

option(FLECK_MESHES "Read glTF, FBX and OBJ meshes, if assimp is installed" ON)
if(FLECK_MESHES)
  pkg_check_modules(ASSIMP IMPORTED_TARGET GLOBAL assimp)
endif()
if(FLECK_MESHES AND ASSIMP_FOUND)
  target_compile_definitions(fleck_file PRIVATE FLECK_HAS_ASSIMP)
  target_link_libraries(fleck_file PRIVATE PkgConfig::ASSIMP)
endif()
