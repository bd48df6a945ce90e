# Each line of the two lists becomes an #include in the catalog and in every set of kernels.
set(listed "")
foreach(folder shapes modules)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS kernels/${folder}/list.inl)
  file(STRINGS kernels/${folder}/list.inl lines REGEX "^[A-Z]+\\(")
  foreach(line ${lines})
    string(REGEX REPLACE "^[A-Z]+\\((.*)\\)" "#include \"core/kernels/${folder}/\\1.inl\"\n" line "${line}")
    string(APPEND listed "${line}")
  endforeach()
endforeach()
file(CONFIGURE OUTPUT generated/listed.inl CONTENT "${listed}")

fleck_library(core
  base/assert.c base/buffer.c base/error.c base/exports.c base/hash.c base/maths.c base/memory.c
  base/platform.c base/scheduler.c base/spelling.c base/support.c base/thread_pool.c
  description/bank_read.c description/bank_write.c description/builtin/builtin.c
  description/builtin/clouds.c description/builtin/solids.c description/builtin/sprites.c
  description/builtin/emblems.c description/builtin/patterns.c description/builtin/volumes.c
  description/cache.c description/content.c description/description.c description/encoding.c
  description/node.c description/pack.c
  effect/bake_images.c effect/plan_material.c
  effect/effect.c effect/forms.c effect/lifetimes.c effect/plan_detail.c effect/plan_effect.c
  effect/plan_emitter.c effect/reach.c effect/read_asset.c effect/read_color.c effect/read_curve.c
  effect/read_parts.c effect/read_plain.c effect/read_scalar.c effect/read_table.c
  effect/read_texture.c effect/reader.c effect/tables.c effect/value.c
  effect/expression.c effect/expression_parse.c effect/expression_span.c effect/read_expression.c
  effect/grade.c effect/read_parameters.c effect/read_scope.c effect/scope.c effect/surface.c
  particles/births.c particles/bounds.c particles/environment.c particles/frustum.c
  particles/game_block.c particles/height_grid.c particles/pool.c particles/store.c
  particles/uniforms.c
  kernels/catalog.c kernels/kernels.c kernels/simd/avx2.c kernels/simd/avx512.c kernels/simd/neon.c
  kernels/simd/scalar.c kernels/simd/sse2.c kernels/simd/wasm.c
  world/axes.c world/budget.c world/controls.c world/emission.c world/emit_by_hand.c
  world/game_mesh.c world/height_fields.c world/inspect.c world/instance.c world/instance_list.c
  world/lingering.c world/memory.c world/origin.c world/outline.c world/reload.c
  world/restore_changed.c world/restore_instance.c world/serialize.c world/sleep.c world/snapshot.c
  world/snapshot_index.c world/spawning.c world/step.c world/substep.c world/tick.c
  world/follow.c world/visibility.c world/warm.c world/world.c
  draw/batches.c draw/camera.c draw/gather.c draw/gpu_layers.c draw/layers.c draw/lights.c
  draw/materials.c draw/runs.c draw/sort.c
  draw/triangles.c draw/view.c draw/y_sort.c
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
file(GLOB_RECURSE parts CONFIGURE_DEPENDS *.c *.h *.inl ${PROJECT_SOURCE_DIR}/include/fleck/*.h)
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
