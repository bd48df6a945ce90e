find_package(PkgConfig REQUIRED)
pkg_check_modules(SDL2 REQUIRED IMPORTED_TARGET GLOBAL sdl2)
pkg_check_modules(PICTURES REQUIRED IMPORTED_TARGET GLOBAL
                  egl libpng cgif imagequant libwebp libwebpmux)

# What the command and the editor share. Include its headers as "common/bake.h".
add_library(fleck_common STATIC
  animation.c bake.c bitmap.c folders.c frame_renderer.c framing.c gallery.c headless.c
  interrupts.c orbit.c output.c renderers.c sheet.c simulation.c string_list.c window.c
)
fleck_target(fleck_common)
target_include_directories(fleck_common PUBLIC ${PROJECT_SOURCE_DIR}/apps ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(fleck_common PUBLIC _DEFAULT_SOURCE)
target_link_libraries(fleck_common PUBLIC fleck::gl fleck::import PkgConfig::SDL2 m
                      PRIVATE PkgConfig::PICTURES)
if(TARGET fleck_offscreen_vulkan)
  target_link_libraries(fleck_common PUBLIC fleck_offscreen_vulkan)
  target_compile_definitions(fleck_common PUBLIC FLECK_HAS_VULKAN)
endif()

# A build tree keeps the gallery where an installed one does, relative to the command.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/fleck)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/effects ${PROJECT_BINARY_DIR}/share/fleck/effects SYMBOLIC)
