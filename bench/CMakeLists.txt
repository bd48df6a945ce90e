add_executable(fleck_bench main.c measure.c report.c)
fleck_target(fleck_bench)
target_compile_definitions(fleck_bench PRIVATE FLECK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(fleck_bench PRIVATE fleck::file fleck::core m)
