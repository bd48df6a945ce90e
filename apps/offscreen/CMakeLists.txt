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
