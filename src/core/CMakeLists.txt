fleck_library(core
  maths.c platform.c support.c
  description.c node.c pack.c pool.c
  builtin/builtin.c builtin/solids.c builtin/sprites.c draw/camera.c draw/triangles.c
)
find_package(Threads REQUIRED)
target_link_libraries(fleck_core PRIVATE Threads::Threads $<$<NOT:$<BOOL:${MSVC}>>:m>)
