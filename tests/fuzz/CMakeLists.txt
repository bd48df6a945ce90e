add_executable(fleck_fuzz bundle.c exercise.c mutate.c targets.c)
fleck_target(fleck_fuzz)
target_compile_definitions(fleck_fuzz PRIVATE _GNU_SOURCE FLECK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(fleck_fuzz PRIVATE fleck::import)
target_link_options(fleck_fuzz PRIVATE
  -fsanitize=fuzzer LINKER:--wrap=fopen LINKER:--wrap=opendir LINKER:--wrap=stat)
set_target_properties(fleck_fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
