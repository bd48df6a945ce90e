# Each shader becomes the bytes of an array's initialiser.
foreach(shader particle.glsl particle.vert particle.frag screen.vert screen.frag)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS shaders/${shader})
  file(READ shaders/${shader} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  file(CONFIGURE OUTPUT ${shader}.inc CONTENT "${bytes}0\n")
endforeach()

# The files of neutral/ call no graphics API.
fleck_library(gl
  neutral/atlas.c neutral/constants.c neutral/distortion.c neutral/materials.c neutral/texels.c
  blend.c canvas.c device.c draw.c exports.c geometry.c programs.c renderer.c scene_copy.c state.c
  target.c texture.c upload.c)
target_include_directories(fleck_gl PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(fleck_gl PUBLIC fleck::core PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:m>)
