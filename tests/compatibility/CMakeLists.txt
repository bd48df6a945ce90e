# Each release adds a folder, and its files to frozen.sha256. Nothing that is listed there changes.
add_test(NAME compatibility_unedited COMMAND sh unedited.sh
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})

# frozen_program(RELEASE NAME LIBRARIES...) runs in a scratch folder, and is told its own.
function(frozen_program release name)
  set(target compatibility_${release}_${name})
  add_executable(${target} ${release}/${name}.c)
  target_link_libraries(${target} PRIVATE ${ARGN} m)
  add_test(NAME ${target} COMMAND ${target} ${CMAKE_CURRENT_SOURCE_DIR}/${release})
endfunction()

frozen_program(0.1 describing fleck::import)
frozen_program(0.1 playing fleck::file)
frozen_program(0.2 syntax fleck::core)
frozen_program(0.2 expressions fleck::core)
frozen_program(0.2 banks fleck::file)
frozen_program(0.2 level fleck::file)
frozen_program(0.2 geometry fleck::file)
frozen_program(0.2 materials fleck::file)
frozen_program(0.2 saves fleck::file)
pkg_check_modules(FROZEN_SDL REQUIRED IMPORTED_TARGET sdl2)
frozen_program(0.2 coordinates fleck::file)
frozen_program(0.2 sprites fleck::file PkgConfig::FROZEN_SDL)
frozen_program(0.1 drawing fleck::file fleck::gl PkgConfig::FROZEN_SDL)
frozen_program(0.2 compute fleck::file fleck::compute PkgConfig::FROZEN_SDL)
frozen_program(0.2 lost_context fleck::file fleck::gl PkgConfig::FROZEN_SDL)
frozen_program(0.2 plans fleck::file fleck::render)
if(TARGET fleck_vulkan)
  frozen_program(0.2 vulkan fleck::file fleck::vulkan Vulkan::Vulkan)
  set_tests_properties(compatibility_0.2_vulkan PROPERTIES LABELS unsanitized)
endif()
if(TARGET fleck_sdl_gpu)
  frozen_program(0.2 sdl_gpu fleck::file fleck::sdl_gpu)
  set_tests_properties(compatibility_0.2_sdl_gpu PROPERTIES LABELS unsanitized)
endif()

add_test(NAME compatibility_0.1_commands COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/0.1/commands.sh
         $<TARGET_FILE:fleck>)
add_test(NAME compatibility_0.2_composing COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/0.2/composing.sh
         $<TARGET_FILE:fleck>)
add_test(NAME compatibility_0.2_swirl COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/0.2/swirl.sh
         $<TARGET_FILE:fleck>)
add_test(NAME compatibility_0.2_fixed_step COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/0.2/fixed_step.sh
         $<TARGET_FILE:fleck>)
add_test(NAME compatibility_0.2_detail_flag COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/0.2/detail_flag.sh
         $<TARGET_FILE:fleck>)
add_test(NAME compatibility_0.2_profile COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/0.2/profile.sh
         $<TARGET_FILE:fleck>)
add_test(NAME compatibility_0.2_bank_commands COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/0.2/banks.sh
         $<TARGET_FILE:fleck>)
if(TARGET fleck_editor)
  add_test(NAME compatibility_0.1_windows COMMAND bash ${PROJECT_SOURCE_DIR}/tests/editor/on_display.sh
           $<TARGET_FILE_DIR:fleck> ${CMAKE_CURRENT_SOURCE_DIR}/0.1/windows.sh)
  set_tests_properties(compatibility_0.1_windows PROPERTIES LABELS unsanitized TIMEOUT 300)
endif()
