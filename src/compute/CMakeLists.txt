# Each shader that is written by hand becomes two arrays: its GLSL and its SPIR-V.
set(arrays "")
foreach(shader sum count_digits scatter_digits copy_depth)
  fleck_read_bytes(glsl ${CMAKE_CURRENT_SOURCE_DIR}/shaders/${shader}.comp)
  fleck_read_bytes(spirv ${CMAKE_CURRENT_SOURCE_DIR}/shaders/generated/${shader}.comp.spv)
  string(APPEND arrays "static const char ${shader}_glsl[] = {${glsl}0};\n"
         "_Alignas(4) static const unsigned char ${shader}_spirv[] = {${spirv}};\n")
endforeach()
file(CONFIGURE OUTPUT fixed_shaders.inc CONTENT "${arrays}")

fleck_library(compute
  recorder/evaluate.c recorder/glsl.c recorder/optimize.c recorder/program.c recorder/spirv.c
  recorder/tape.c kernels/record.c
  attach.c births.c compute.c depth.c draw.c exports.c fetch.c gl.c mailbox.c placement.c pool.c
  primitives.c shaders.c step.c)
if(NOT MSVC)
  # The recording set leaves out the kernels' scalar loops.
  set_source_files_properties(kernels/record.c PROPERTIES COMPILE_OPTIONS -Wno-unused-function)
endif()
target_include_directories(fleck_compute PRIVATE
  ${CMAKE_CURRENT_BINARY_DIR} ${PROJECT_BINARY_DIR}/src/core/generated)
target_link_libraries(fleck_compute PUBLIC fleck::core PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:m>)

if(FLECK_VULKAN AND Vulkan_FOUND)
  # A shared renderer hides the two files that it lends, so they are compiled here too.
  fleck_library(compute_vulkan vulkan/device.c vulkan/dispatch.c vulkan/submissions.c
                ../vulkan/device.c ../vulkan/resources.c)
  target_include_directories(fleck_compute_vulkan SYSTEM PUBLIC $<BUILD_INTERFACE:${Vulkan_INCLUDE_DIRS}>)
  target_link_libraries(fleck_compute_vulkan PUBLIC fleck::compute)
endif()
