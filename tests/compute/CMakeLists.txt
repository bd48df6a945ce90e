add_test(NAME compute_shaders_are_fresh COMMAND ${PROJECT_SOURCE_DIR}/src/compute/shaders/generate.sh --check)
set_tests_properties(compute_shaders_are_fresh PROPERTIES LABELS unsanitized)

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
  # Most of a test's time goes to compiling.
  set_property(TEST compute_${topic} APPEND PROPERTY ENVIRONMENT GALLIVM_PERF=nopt)
endforeach()
if(TARGET fleck_compute_vulkan)
  fleck_test(compute_vulkan SOURCES test_vulkan.c LIBRARIES compute_rig)
  validate_on(compute_vulkan "")
endif()
fleck_test(compute_recordings SOURCES test_recordings.c interpreter.c LIBRARIES core_rig fleck::compute)
