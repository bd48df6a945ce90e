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
example_is_played(scene offscreen jobs_enqueue)
fleck_test(example_sdl SOURCES test_sdl.c LIBRARIES fleck::core PkgConfig::SDL2)
