function(example_prints name pattern)
  add_test(NAME example_${name} COMMAND example_${name})
  set_tests_properties(example_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${pattern}")
endfunction()

example_prints(minimal "^50 particles\n$")
example_prints(module "-2.0 drifts at 0.0\n.* 0.0 drifts at 2.0\n.* 2.0 drifts at 0.0\n$")
# Its status says whether the two hashes are the same.
add_test(NAME example_rollback COMMAND example_rollback)

add_library(example_robot OBJECT robot.c)
fleck_target(example_robot)
target_include_directories(example_robot PRIVATE ..)
target_link_libraries(example_robot PUBLIC fleck::core PkgConfig::CMOCKA PkgConfig::SDL2
                      PkgConfig::OPENGL)

# The further arguments are calls that this one test stands in for.
function(example_is_played name driver)
  fleck_test(example_${name} SOURCES test_${name}.c LIBRARIES example_robot example_${name}_objects)
  foreach(call main SDL_GetTicks64 SDL_RenderPresent SDL_GL_SwapWindow fleck_world_create ${ARGN})
    target_link_options(test_example_${name} PRIVATE LINKER:--wrap=${call})
  endforeach()
  set_tests_properties(example_${name} PROPERTIES ENVIRONMENT SDL_VIDEODRIVER=${driver})
endfunction()

example_is_played(fire dummy SDL_RenderCopyF)
example_is_played(flame dummy)
example_is_played(bubbles dummy)
example_is_played(level offscreen fleck_view_draw)
example_is_played(fog offscreen)
if(TARGET example_back_end)
  example_is_played(back_end offscreen)
endif()
example_is_played(scene offscreen jobs_enqueue)
fleck_test(example_sdl SOURCES test_sdl.c LIBRARIES fleck::core PkgConfig::SDL2)

# Debian 12 has no SDL3, so `./dev test` gets one and sets SDL3_ROOT.
find_package(SDL3 QUIET CONFIG)
if(SDL3_FOUND)
  fleck_test(example_sdl3 SOURCES test_sdl.c LIBRARIES fleck::core SDL3::SDL3)
  target_compile_definitions(test_example_sdl3 PRIVATE WITH_SDL3)
endif()

add_test(NAME example_love COMMAND bash ${PROJECT_SOURCE_DIR}/tests/editor/on_display.sh
         ${PROJECT_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/love.sh)
set_tests_properties(example_love PROPERTIES TIMEOUT 300)

foreach(name vulkan sdl3)
  if(TARGET example_${name})
    add_test(NAME example_${name}_window COMMAND bash ${PROJECT_SOURCE_DIR}/tests/editor/on_display.sh
             ${PROJECT_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/campfire.sh)
    set_tests_properties(example_${name}_window PROPERTIES TIMEOUT 300 ENVIRONMENT
      "EXAMPLE=$<TARGET_FILE:example_${name}>;VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation")
  endif()
endforeach()
