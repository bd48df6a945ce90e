fleck_test(cross_scenes SOURCES test_scenes.c LIBRARIES fleck::file)

add_executable(cross_replay replay.c)
fleck_target(cross_replay)
target_include_directories(cross_replay PRIVATE ${PROJECT_SOURCE_DIR}/include/fleck)
target_link_libraries(cross_replay PRIVATE fleck::core)

add_test(NAME cross_native COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.sh ${PROJECT_BINARY_DIR} native)
set_tests_properties(cross_native PROPERTIES LABELS unsanitized)
