foreach(way static shared fetched two_files clang_cl deb)
  add_test(NAME package_${way} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.sh ${PROJECT_BINARY_DIR} ${way})
  set_tests_properties(package_${way} PROPERTIES LABELS unsanitized TIMEOUT 300)
  if(SDL3_FOUND)
    set_tests_properties(package_${way} PROPERTIES ENVIRONMENT SDL3_DIR=${SDL3_DIR})
  endif()
endforeach()

foreach(name vulkan sdl_gpu glslang compute compute_vulkan)
  if(TARGET fleck_${name})
    list(APPEND optional_libraries $<TARGET_FILE:fleck_${name}>)
  endif()
endforeach()
add_test(NAME package_exports COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/exports.sh
         $<TARGET_FILE:fleck_core> $<TARGET_FILE:fleck_file> $<TARGET_FILE:fleck_import>
         $<TARGET_FILE:fleck_render> $<TARGET_FILE:fleck_gl> ${optional_libraries})
