# Debian's glslang is static C++, and its pkg-config files leave out some of what it links.
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(GLSLANG QUIET spirv)
endif()
if(NOT GLSLANG_FOUND OR CMAKE_CROSSCOMPILING)
  return()
endif()

fleck_library(glslang compile.c)
target_link_libraries(fleck_glslang PUBLIC fleck::render)
fleck_link_package(glslang SPIRV spirv)
set(more_libraries glslang-default-resource-limits glslang MachineIndependent OSDependent OGLCompiler
    GenericCodeGen SPIRV SPIRV-Tools-opt SPIRV-Tools stdc++ m)
target_link_libraries(fleck_glslang PRIVATE ${more_libraries})
if(BUILD_SHARED_LIBS AND NOT APPLE)
  target_link_options(fleck_glslang PRIVATE LINKER:--exclude-libs,ALL)
endif()
set_property(TARGET fleck_glslang PROPERTY FLECK_LIBRARIES ${more_libraries})
