find_package(PkgConfig REQUIRED)
pkg_check_modules(SDL2 REQUIRED IMPORTED_TARGET GLOBAL sdl2)
pkg_check_modules(PICTURES REQUIRED IMPORTED_TARGET GLOBAL libpng libwebp libwebpmux)
pkg_check_modules(IMAGEQUANT IMPORTED_TARGET GLOBAL imagequant)

# What the command and the editor share. Include its headers as "common/bake.h".
add_library(fleck_common STATIC
  animation.c bake.c bitmap.c crop.c folders.c frame_renderer.c framing.c gallery.c gpu.c
  interrupts.c orbit.c output.c overdraw.c process_${FLECK_SYSTEM}.c renderers.c sheet.c simulation.c string_list.c window.c
)
fleck_target(fleck_common)
target_include_directories(fleck_common PUBLIC ${PROJECT_SOURCE_DIR}/apps ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(fleck_common PUBLIC _DEFAULT_SOURCE SDL_MAIN_HANDLED)
target_link_libraries(fleck_common PUBLIC fleck::compute fleck::gl fleck::import PkgConfig::SDL2
                      $<$<NOT:$<BOOL:${MSVC}>>:m> PRIVATE PkgConfig::PICTURES)
if(IMAGEQUANT_FOUND)
  find_package(GIF 5.1 REQUIRED)
  target_sources(fleck_common PRIVATE gif.c)
  target_link_libraries(fleck_common PRIVATE GIF::GIF PkgConfig::IMAGEQUANT)
else()
  target_sources(fleck_common PRIVATE no_gif.c)
endif()
if(WIN32 OR APPLE)
  target_sources(fleck_common PRIVATE headless_window.c)
else()
  pkg_check_modules(EGL REQUIRED IMPORTED_TARGET GLOBAL egl)
  target_sources(fleck_common PRIVATE headless.c)
  target_link_libraries(fleck_common PRIVATE PkgConfig::EGL)
endif()
if(TARGET fleck_offscreen_vulkan)
  target_link_libraries(fleck_common PUBLIC fleck_offscreen_vulkan fleck::compute_vulkan)
  target_compile_definitions(fleck_common PUBLIC FLECK_HAS_VULKAN)
endif()
if(TARGET fleck_sdl_module)
  add_dependencies(fleck_common fleck_sdl_module)
  target_link_libraries(fleck_common PRIVATE ${CMAKE_DL_LIBS})
  set_source_files_properties(renderers.c PROPERTIES COMPILE_DEFINITIONS
    "_GNU_SOURCE;FLECK_SDL_MODULE=\"$<TARGET_FILE_NAME:fleck_sdl_module>\"")
endif()

# A build tree keeps the gallery where an installed one does, relative to the command.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/fleck)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/effects ${PROJECT_BINARY_DIR}/share/fleck/effects
     COPY_ON_ERROR SYMBOLIC)
