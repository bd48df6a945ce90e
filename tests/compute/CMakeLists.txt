# These tests read buffers and tapes, through calls that a shared library hides.
if(BUILD_SHARED_LIBS)
  return()
endif()
pkg_check_modules(TEST_COMPUTE_GL REQUIRED IMPORTED_TARGET glesv2)

add_library(compute_rig STATIC devices.c twins.c)
fleck_target(compute_rig)
target_include_directories(compute_rig PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(compute_rig PUBLIC core_rig fleck::compute fleck_common PkgConfig::TEST_COMPUTE_GL)

foreach(topic devices drawing simulation world)
  fleck_test(compute_${topic} SOURCES test_${topic}.c LIBRARIES compute_rig)
endforeach()
fleck_test(compute_recordings SOURCES test_recordings.c interpreter.c LIBRARIES core_rig fleck::compute)
