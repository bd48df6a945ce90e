# The fragment stage in Vulkan GLSL with its includes written out, for the game's text to follow.
set(open_text "#version 450\n#include \"shading.glsl\"\n")
while(open_text MATCHES "#include \"([^\"]+)\"")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS shaders/${CMAKE_MATCH_1})
  file(READ shaders/${CMAKE_MATCH_1} included)
  string(REPLACE "${CMAKE_MATCH_0}" "${included}" open_text "${open_text}")
endwhile()
string(HEX "${open_text}" open_bytes)
string(REGEX REPLACE "(..)" "0x\\1," open_bytes "${open_bytes}")

# A source file for each language, so that a program links only those that it uses.
set(languages glsl essl spirv msl hlsl)
set(suffixes glsl essl spv metal hlsl)
set(shader_sets "")
foreach(language suffix IN ZIP_LISTS languages suffixes)
  foreach(stage particle.vert particle.frag screen.vert screen.frag)
    fleck_read_bytes(${stage} shaders/generated/${stage}.${suffix})
  endforeach()
  set(open_stage particle_frag)
  set(open_definition "")
  if(NOT language MATCHES "glsl|essl")
    set(open_stage open_stage)
    set(open_definition "static const unsigned char open_stage[] = {${open_bytes}0};")
  endif()
  string(TOUPPER ${language} LANGUAGE)
  configure_file(shader_set.c.in shaders_${language}.c @ONLY)
  list(APPEND shader_sets ${CMAKE_CURRENT_BINARY_DIR}/shaders_${language}.c)
endforeach()

fleck_library(render ${shader_sets}
  atlas.c code.c constants.c distortion.c draw.c exports.c game_shaders.c layers.c materials.c meshes.c
  passes.c picture.c pipelines.c planner.c prepare.c records.c spirv.c texels.c uploads.c)
target_link_libraries(fleck_render PUBLIC fleck::core PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:m>)
