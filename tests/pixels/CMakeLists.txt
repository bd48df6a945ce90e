# Worked-out pixels. Each test is compiled once, and linked to each back end.
include(../gl/portable.cmake)
set(pixel_tests ${portable_pixel_tests} conventions effects worlds)
foreach(name ${pixel_tests} rig scenes rig_offscreen)
  if(name IN_LIST pixel_tests)
    add_library(pixels_${name} OBJECT test_${name}.c)
  else()
    add_library(pixels_${name} OBJECT ${name}.c)
  endif()
  fleck_target(pixels_${name})
  target_include_directories(pixels_${name} PUBLIC .. ${PROJECT_SOURCE_DIR}/apps)
  target_link_libraries(pixels_${name} PUBLIC fleck::file PkgConfig::CMOCKA)
endforeach()

if(TARGET gl_rig)
  foreach(name ${pixel_tests})
    fleck_test(gl_${name} LIBRARIES pixels_${name} pixels_scenes gl_rig)
    set_tests_properties(gl_${name} PROPERTIES ENVIRONMENT GALLIVM_PERF=nopt)
  endforeach()
endif()

if(NOT TARGET fleck_glslang)
  list(REMOVE_ITEM pixel_tests shaders)
else()
  target_compile_definitions(pixels_rig_offscreen PRIVATE HAS_GLSLANG)
  target_link_libraries(pixels_rig_offscreen PUBLIC fleck::glslang)
endif()

# The layer prints what it objects to, and vulkan_layer_objects shows that it is listening.
find_file(LAVAPIPE_ICD NAMES lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json lvp_icd.json
          PATHS /usr/share/vulkan/icd.d)
find_file(SWIFTSHADER_ICD vk_swiftshader_icd.json PATHS /usr/lib/chromium)
function(validate_on test driver)
  set(environment VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
      VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT
      GALLIVM_PERF=nopt) # most of a test's time goes to compiling
  # A driver that is unloaded leaves memory behind. The guests' tests count the renderers' own.
  list(APPEND environment ASAN_OPTIONS=detect_leaks=0)
  if(driver)
    list(APPEND environment VK_ICD_FILENAMES=${driver})
  endif()
  set_tests_properties(${test} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 300
                       FAIL_REGULAR_EXPRESSION "Validation (Error|Warning)|VUID|SYNC-HAZARD")
endfunction()

# These have tests of their own besides, as test_vulkan_targets.c is.
set(vulkan_tests vulkan_targets vulkan_guest)
set(sdl_tests sdl_guest)
foreach(api vulkan sdl)
  if(NOT TARGET fleck_offscreen_${api})
    continue()
  endif()
  add_library(${api}_rig STATIC rig_${api}.c)
  fleck_target(${api}_rig)
  target_link_libraries(${api}_rig PUBLIC pixels_rig pixels_rig_offscreen fleck_offscreen_${api})

  foreach(name ${pixel_tests})
    fleck_test(${api}_${name} LIBRARIES pixels_${name} pixels_scenes ${api}_rig)
    list(APPEND ${api}_tests ${api}_${name})
  endforeach()
  foreach(test ${${api}_tests})
    if(NOT TARGET test_${test})
      fleck_test(${test} SOURCES test_${test}.c LIBRARIES ${api}_rig)
    endif()
    validate_on(${test} "${LAVAPIPE_ICD}")
    if(NOT test MATCHES "guest|targets|textures")
      set_tests_properties(${test} PROPERTIES LABELS unsanitized)
    endif()
    if(api STREQUAL vulkan AND SWIFTSHADER_ICD AND NOT FLECK_SANITIZE)
      # It compiles slowly, so all but one of these wait for `./dev drivers`.
      set(only CONFIGURATIONS drivers)
      if(test STREQUAL vulkan_worlds)
        set(only "")
      endif()
      add_test(NAME ${test}_swiftshader COMMAND test_${test} ${only})
      validate_on(${test}_swiftshader ${SWIFTSHADER_ICD})
    endif()
  endforeach()
endforeach()

if(TARGET vulkan_rig)
  configure_file(green.frag . COPYONLY)
  add_test(NAME shader_compiles_ahead COMMAND ${PROJECT_SOURCE_DIR}/src/render/shaders/generate.sh green.frag)
  set_tests_properties(shader_compiles_ahead PROPERTIES FIXTURES_SETUP green_shader)
  set_tests_properties(vulkan_guest PROPERTIES FIXTURES_REQUIRED green_shader)

  add_test(NAME vulkan_layer_objects COMMAND test_vulkan_guest --hazard)
  validate_on(vulkan_layer_objects "${LAVAPIPE_ICD}")
  set_tests_properties(vulkan_layer_objects PROPERTIES FAIL_REGULAR_EXPRESSION "FAILED"
                       PASS_REGULAR_EXPRESSION "SYNC-HAZARD-WRITE-AFTER-WRITE")
endif()
if(TARGET sdl_rig)
  foreach(object Buffer TransferBuffer Texture Sampler Shader GraphicsPipeline)
    target_link_options(test_sdl_guest PRIVATE LINKER:--wrap=SDL_CreateGPU${object}
                        LINKER:--wrap=SDL_ReleaseGPU${object})
  endforeach()
endif()
