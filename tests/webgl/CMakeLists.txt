# The tests of ../gl and ../pixels as WebAssembly, in Chromium's WebGL 2. `./dev webgl` builds and runs them.
include(../gl/portable.cmake)

# Only this header is taken from the host: its folder also has the host's C library.
find_file(CMOCKA_HEADER cmocka.h PATHS /usr/include /usr/local/include NO_CMAKE_FIND_ROOT_PATH
          REQUIRED)
configure_file(${CMOCKA_HEADER} include/cmocka.h COPYONLY)

add_library(webgl_rig STATIC ../pixels/rig.c ../gl/rig.c ../gl/framebuffers.c context.c runner.c)
fleck_target(webgl_rig)
target_include_directories(webgl_rig PUBLIC ..)
target_include_directories(webgl_rig SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/include)
target_compile_definitions(webgl_rig PUBLIC _UINTPTR_T_DEFINED) # or cmocka.h defines its own
target_link_libraries(webgl_rig PUBLIC fleck::gl)
# One script that starts at once lets a page run from a file, with no server.
target_link_options(webgl_rig PUBLIC -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sSINGLE_FILE
                    -sWASM_ASYNC_COMPILATION=0 -sALLOW_MEMORY_GROWTH -sEXIT_RUNTIME -sENVIRONMENT=web)

function(webgl_test name source)
  set(program test_webgl_${name})
  add_executable(${program} ${source})
  fleck_target(${program})
  target_link_libraries(${program} PRIVATE webgl_rig)
  configure_file(page.html ${name}.html @ONLY)
  add_test(NAME webgl_${name}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.sh ${CMAKE_CURRENT_BINARY_DIR}/${name}.html)
  set_tests_properties(webgl_${name} PROPERTIES TIMEOUT 600)
endfunction()

foreach(name ${portable_gl_tests})
  webgl_test(${name} ../gl/test_${name}.c)
endforeach()
foreach(name ${portable_pixel_tests})
  webgl_test(${name} ../pixels/test_${name}.c)
endforeach()
webgl_test(browser test_browser.c)
