fleck_library(gl
  blend.c canvas.c device.c draw.c exports.c geometry.c programs.c renderer.c scene_copy.c state.c
  steps.c target.c texture.c upload.c)
target_link_libraries(fleck_gl PUBLIC fleck::render PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:m>)
