fleck_library(sdl_gpu draw.c passes.c pipelines.c renderer.c shaders.c upload.c)
target_link_libraries(fleck_sdl_gpu PUBLIC fleck::render SDL3::SDL3
                      PRIVATE $<$<PLATFORM_ID:Windows>:d3dcompiler>)
