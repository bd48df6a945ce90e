add_executable(fleck_bench_game game_scenes.c)
fleck_target(fleck_bench_game)
target_compile_definitions(fleck_bench_game PRIVATE _DEFAULT_SOURCE)
target_link_libraries(fleck_bench_game PRIVATE fleck::file fleck::core m)

add_executable(fleck_bench game.c main.c measure.c report.c)
add_dependencies(fleck_bench fleck_bench_game)
fleck_target(fleck_bench)
target_compile_definitions(fleck_bench PRIVATE FLECK_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           FLECK_BINARY_DIR="${CMAKE_CURRENT_BINARY_DIR}"
                           FLECK_GAME_SCENES="$<TARGET_FILE:fleck_bench_game>")
target_link_libraries(fleck_bench PRIVATE fleck::file fleck::core m)

if(FLECK_IMPORT)
  add_executable(fleck_bench_loading loading.c)
  fleck_target(fleck_bench_loading)
  target_link_libraries(fleck_bench_loading PRIVATE fleck::import m)
endif()

add_subdirectory(renderers)

# It uses compute's own calls, which a shared library hides.
if(TARGET fleck_common AND NOT BUILD_SHARED_LIBS)
  add_executable(fleck_bench_gpu gpu/main.c gpu/measure.c)
  fleck_target(fleck_bench_gpu)
  target_compile_definitions(fleck_bench_gpu PRIVATE FLECK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(fleck_bench_gpu PRIVATE fleck_common)
endif()
