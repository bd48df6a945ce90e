# Each shader that is written by hand becomes the bytes of an array's initialiser.
foreach(shader sum count_digits scatter_digits copy_depth)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS shaders/${shader}.comp)
  file(READ shaders/${shader}.comp bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  file(CONFIGURE OUTPUT ${shader}.inc CONTENT "${bytes}0\n")
endforeach()

fleck_library(compute
  recorder/evaluate.c recorder/glsl.c recorder/optimize.c recorder/tape.c kernels/record.c
  attach.c births.c compute.c depth.c draw.c exports.c fetch.c gl.c mailbox.c placement.c pool.c
  primitives.c shaders.c step.c)
if(NOT MSVC)
  # The recording set leaves out the kernels' scalar loops.
  set_source_files_properties(kernels/record.c PROPERTIES COMPILE_OPTIONS -Wno-unused-function)
endif()
target_include_directories(fleck_compute PRIVATE
  ${CMAKE_CURRENT_BINARY_DIR} ${PROJECT_BINARY_DIR}/src/core/generated)
target_link_libraries(fleck_compute PUBLIC fleck::core PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:m>)
