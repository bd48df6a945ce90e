# What the command, the tests and the benchmark draw with. Include it as "offscreen/offscreen.h".
function(fleck_offscreen name renderer library)
  add_library(fleck_offscreen_${name} STATIC ${ARGN})
  fleck_target(fleck_offscreen_${name})
  set_target_properties(fleck_offscreen_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_include_directories(fleck_offscreen_${name} PUBLIC ${PROJECT_SOURCE_DIR}/apps)
  target_link_libraries(fleck_offscreen_${name} PUBLIC ${renderer} ${library})
endfunction()

if(TARGET fleck_vulkan)
  fleck_offscreen(vulkan fleck::vulkan Vulkan::Vulkan vulkan_device.c vulkan_images.c with_vulkan.c)
endif()
if(TARGET fleck_sdl_gpu)
  fleck_offscreen(sdl fleck::sdl_gpu SDL3::SDL3 with_sdl.c)
endif()

# SDL2 and SDL3 share names, so the command loads this apart from its own symbols. The sanitizers
# forbid that.
if(TARGET fleck_sdl_gpu AND FLECK_COMMAND AND CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT FLECK_SANITIZE)
  add_library(fleck_sdl_module MODULE with_sdl.c)
  fleck_target(fleck_sdl_module)
  target_link_libraries(fleck_sdl_module PRIVATE fleck::sdl_gpu)
  set_target_properties(fleck_sdl_module PROPERTIES PREFIX "" OUTPUT_NAME fleck-sdl3
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
