find_package(PkgConfig REQUIRED)
pkg_check_modules(SDL2 REQUIRED IMPORTED_TARGET GLOBAL sdl2>=2.0.18)
pkg_check_modules(OPENGL REQUIRED IMPORTED_TARGET GLOBAL gl)

# Builds a folder as the program examples/NAME. Its objects are a target of their own, which
# the tests link to a scripted player. HERE is the folder, where its effect files are.
function(fleck_example name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.c)
  add_library(example_${name}_objects OBJECT ${sources})
  fleck_target(example_${name}_objects)
  target_compile_definitions(example_${name}_objects PRIVATE
                             HERE="${CMAKE_CURRENT_SOURCE_DIR}/${name}")
  target_link_libraries(example_${name}_objects PUBLIC ${ARGN})
  add_executable(example_${name})
  target_link_libraries(example_${name} PRIVATE example_${name}_objects)
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
endfunction()

fleck_example(minimal fleck::core)
fleck_example(rollback fleck::core)
fleck_example(module fleck::file)
fleck_example(fire fleck::core PkgConfig::SDL2)
fleck_example(flame fleck::file PkgConfig::SDL2)
fleck_example(bubbles fleck::file PkgConfig::SDL2)
fleck_example(level fleck::file fleck::gl PkgConfig::SDL2 PkgConfig::OPENGL)
fleck_example(scene fleck::file fleck::gl PkgConfig::SDL2 PkgConfig::OPENGL)
