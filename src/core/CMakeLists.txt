# Each line of the two lists becomes an #include in every set of kernels.
set(listed "")
foreach(folder shapes modules)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/list.h)
  file(STRINGS ${folder}/list.h lines REGEX "^[A-Z]+\\(")
  foreach(line ${lines})
    string(REGEX REPLACE "^[A-Z]+\\((.*)\\)" "#include \"core/${folder}/\\1.c\"\n" line "${line}")
    string(APPEND listed "${line}")
  endforeach()
endforeach()
file(CONFIGURE OUTPUT generated/listed.h CONTENT
     "// NOLINTBEGIN(bugprone-suspicious-include)\n${listed}// NOLINTEND(bugprone-suspicious-include)\n")

fleck_library(core
  base/assert.c base/buffer.c base/error.c base/hash.c base/maths.c base/memory.c base/platform.c
  base/support.c
  description/description.c description/node.c description/pack.c
  description/builtin/builtin.c description/builtin/solids.c description/builtin/sprites.c
  particles/pool.c draw/camera.c draw/triangles.c
  kernels.c tasks.c
  effect/effect.c effect/plan_effect.c effect/plan_emitter.c effect/read_asset.c
  effect/read_curve.c effect/read_paint.c effect/read_parts.c effect/read_plain.c
  effect/read_scalar.c effect/read_table.c effect/reader.c effect/tables.c effect/value.c
  world/births.c world/emission.c world/inspect.c world/instance.c world/memory.c world/player.c
  world/roster.c world/snapshot.c world/step.c world/store.c world/substep.c world/walk.c
  world/world.c
  draw/bounds.c draw/gather.c draw/layers.c draw/radix.c draw/sort.c draw/view.c
  sets/scalar.c sets/sse2.c sets/avx2.c sets/avx512.c sets/neon.c sets/wasm.c
)
target_include_directories(fleck_core PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
find_package(Threads REQUIRED)
target_link_libraries(fleck_core PRIVATE Threads::Threads $<$<NOT:$<BOOL:${MSVC}>>:m>)
if((MINGW OR CYGWIN) AND CMAKE_C_COMPILER_ID STREQUAL GNU)
  # See FLECK_AVX in platform.h. Link-time optimisation would drop the assembler's flag.
  include(CheckCCompilerFlag)
  check_c_compiler_flag(-Wa,-muse-unaligned-vector-move FLECK_HAS_UNALIGNED_MOVES)
  if(FLECK_HAS_UNALIGNED_MOVES)
    target_compile_options(fleck_core PRIVATE -Wa,-muse-unaligned-vector-move -fno-lto)
    target_compile_definitions(fleck_core PRIVATE FLECK_UNALIGNED_MOVES)
  endif()
endif()

# The same core as two files, in the build's single/ folder.
get_target_property(sources fleck_core SOURCES)
list(JOIN sources "|" sources)
file(GLOB_RECURSE parts CONFIGURE_DEPENDS *.c *.h ${PROJECT_SOURCE_DIR}/include/fleck/*.h)
set(single ${PROJECT_BINARY_DIR}/single)
add_custom_command(OUTPUT ${single}/fleck.c ${single}/fleck.h
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DSOURCES=${sources}"
          -DGENERATED=${CMAKE_CURRENT_BINARY_DIR}/generated -DOUTPUT=${single}
          -P ${PROJECT_SOURCE_DIR}/cmake/Amalgamate.cmake
  DEPENDS ${parts} ${PROJECT_SOURCE_DIR}/cmake/Amalgamate.cmake
  COMMENT "Writing the core as fleck.c and fleck.h" VERBATIM)
if(PROJECT_IS_TOP_LEVEL)
  set(by_default ALL)
endif()
add_custom_target(fleck_single ${by_default} DEPENDS ${single}/fleck.c ${single}/fleck.h)
