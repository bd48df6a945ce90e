include(portable.cmake)
pkg_check_modules(TEST_GL REQUIRED IMPORTED_TARGET egl glesv2)

add_library(gl_rig STATIC rig.c framebuffers.c context_egl.c ${PROJECT_SOURCE_DIR}/apps/common/headless.c)
fleck_target(gl_rig)
target_include_directories(gl_rig PUBLIC ${PROJECT_SOURCE_DIR}/apps ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(gl_rig PUBLIC fleck::gl PkgConfig::TEST_GL PkgConfig::CMOCKA m)

foreach(name ${portable_gl_tests})
  fleck_test(gl_${name} SOURCES test_${name}.c LIBRARIES gl_rig)
endforeach()
if(FLECK_FILE)
  fleck_test(gl_worlds SOURCES test_worlds.c LIBRARIES gl_rig fleck::file)
  fleck_test(gl_conventions SOURCES test_conventions.c LIBRARIES gl_rig fleck::file)
endif()

fleck_test(gl_assets SOURCES test_assets.c LIBRARIES fleck::core)
