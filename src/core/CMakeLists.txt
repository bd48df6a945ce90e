fleck_library(core
  maths.c platform.c support.c
  description.c node.c pack.c pool.c
)
find_package(Threads REQUIRED)
target_link_libraries(fleck_core PRIVATE Threads::Threads $<$<NOT:$<BOOL:${MSVC}>>:m>)
