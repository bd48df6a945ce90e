fleck_read_bytes(bytes ${PROJECT_SOURCE_DIR}/src/render/shaders/generated/samples.frag.spv)
file(CONFIGURE OUTPUT samples.frag.inc CONTENT "${bytes}\n")

fleck_library(vulkan
  descriptors.c device.c draw.c draws.c passes.c pipelines.c render_passes.c renderer.c
  resources.c upload.c)
target_include_directories(fleck_vulkan PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(fleck_vulkan SYSTEM PUBLIC $<BUILD_INTERFACE:${Vulkan_INCLUDE_DIRS}>)
target_link_libraries(fleck_vulkan PUBLIC fleck::render)
