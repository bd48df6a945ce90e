pkg_check_modules(TEST_PICTURES REQUIRED IMPORTED_TARGET libpng libwebpdemux)

add_library(cli_shell STATIC shell.c)
fleck_target(cli_shell)
target_include_directories(cli_shell PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(cli_shell PRIVATE FLECK_COMMAND_DIR="$<TARGET_FILE_DIR:fleck>")
target_link_libraries(cli_shell PUBLIC PkgConfig::TEST_PICTURES PkgConfig::CMOCKA)
add_dependencies(cli_shell fleck)

foreach(name simulating profile pictures outputs play banks gpu)
  fleck_test(cli_${name} SOURCES test_${name}.c LIBRARIES cli_shell)
endforeach()
# A Vulkan driver that is unloaded leaves memory behind.
if(TARGET fleck_vulkan AND NOT FLECK_SANITIZE)
  target_compile_definitions(test_cli_pictures PRIVATE FLECK_HAS_VULKAN)
endif()
if(TARGET fleck_sdl_module)
  target_compile_definitions(test_cli_pictures PRIVATE FLECK_HAS_SDL_MODULE)
endif()

# D-Bus, which SDL opens, and Mesa's unloaded driver leave memory behind in a window's process.
set_property(TEST cli_play cli_gpu APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
