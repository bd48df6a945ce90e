set(render ${PROJECT_SOURCE_DIR}/src/render)

# A shared fleck::render hides these functions, so the test compiles them itself.
fleck_test(render_atlas SOURCES test_atlas.c ${render}/atlas.c ${render}/texels.c LIBRARIES fleck::core)

add_test(NAME render_shaders_are_fresh COMMAND ${render}/shaders/generate.sh --check)
set_tests_properties(render_shaders_are_fresh PROPERTIES LABELS unsanitized)
