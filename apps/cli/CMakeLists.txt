add_executable(fleck
  main.c options.c effects.c drawing.c
  bake.c check.c new.c play.c profile.c render.c sim.c
  import.c pack.c reference.c schema.c
)
fleck_target(fleck)
target_link_libraries(fleck PRIVATE fleck_common fleck::import)
set_target_properties(fleck PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
