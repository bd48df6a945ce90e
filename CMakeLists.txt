cmake_minimum_required(VERSION 3.21)
project(fleck VERSION 0.1.0 DESCRIPTION "A particle-effects engine for 2D and 3D games" LANGUAGES C)

# Inside another project only the core is built, and it needs no other package.
option(FLECK_FILE "Build fleck::file: effect files, textures and meshes" ${PROJECT_IS_TOP_LEVEL})
option(FLECK_IMPORT "Build fleck::import: other engines' effects" ${FLECK_FILE})
option(FLECK_GL "Build fleck::gl: the OpenGL renderer" ${PROJECT_IS_TOP_LEVEL})
option(FLECK_COMMAND "Build the fleck command" ${PROJECT_IS_TOP_LEVEL})
option(FLECK_EDITOR "Build the editor into the command" ${FLECK_COMMAND})
option(FLECK_EXAMPLES "Build the examples" ${FLECK_COMMAND})
option(FLECK_BENCH "Build the benchmark" ${FLECK_COMMAND})
option(FLECK_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(FLECK_FUZZ "Build the fuzzer; it needs clang" OFF)
option(FLECK_INSTALL "Install Fleck with the project" ${PROJECT_IS_TOP_LEVEL})
option(FLECK_WERROR "Treat warnings as errors" OFF)
set(FLECK_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

include(cmake/Targets.cmake)

# Adds a folder if its option is on.
macro(fleck_part option folder)
  if(${option} AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endmacro()

if(FLECK_TESTS)
  enable_testing()
endif()

if(FLECK_EDITOR)
  enable_language(CXX)
endif()

add_subdirectory(src/core)
fleck_part(FLECK_FILE src/file)
fleck_part(FLECK_IMPORT src/import)
fleck_part(FLECK_GL src/gl)
fleck_part(FLECK_COMMAND apps/common)
fleck_part(FLECK_EDITOR apps/editor)
fleck_part(FLECK_COMMAND apps/cli)
fleck_part(FLECK_EXAMPLES examples)
fleck_part(FLECK_BENCH bench)
fleck_part(FLECK_TESTS tests)
fleck_part(FLECK_FUZZ tests/fuzz)

if(FLECK_INSTALL)
  include(cmake/Install.cmake)
endif()
