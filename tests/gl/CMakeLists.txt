include(portable.cmake)
pkg_check_modules(TEST_GL REQUIRED IMPORTED_TARGET egl glesv2)

add_library(gl_rig STATIC ../pixels/rig.c rig.c framebuffers.c context_egl.c ${PROJECT_SOURCE_DIR}/apps/common/headless.c)
fleck_target(gl_rig)
target_include_directories(gl_rig PUBLIC ${PROJECT_SOURCE_DIR}/apps ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(gl_rig PUBLIC fleck::gl PkgConfig::TEST_GL PkgConfig::CMOCKA m)

foreach(name ${portable_gl_tests})
  fleck_test(gl_${name} SOURCES test_${name}.c LIBRARIES gl_rig)
  # Most of its time goes to compiling.
  set_tests_properties(gl_${name} PROPERTIES ENVIRONMENT GALLIVM_PERF=nopt)
endforeach()

fleck_test(gl_assets SOURCES test_assets.c LIBRARIES fleck::core)
