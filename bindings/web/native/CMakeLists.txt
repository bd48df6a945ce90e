# The two modules of the npm package: the engine, and the importer of PixiJS files.
set(JSON_C_SOURCE "" CACHE PATH "The source of json-c, in a folder of that name")
function(add_json_c)
  set(BUILD_SHARED_LIBS OFF)
  set(BUILD_TESTING OFF)
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY) # it has many checks, and Emscripten links slowly
  set(DISABLE_WERROR ON)
  set(DISABLE_THREAD_LOCAL_STORAGE ON)
  set(OVERRIDE_GET_RANDOM_SEED "return 1") # of its hash tables
  add_subdirectory(${JSON_C_SOURCE} json-c EXCLUDE_FROM_ALL)
endfunction()
add_json_c()

# A browser has SIMD, so one set of kernels will do.
target_compile_definitions(fleck_core PRIVATE FLECK_NO_SCALAR FLECK_NO_HELP)
target_compile_options(fleck_core PRIVATE -Wno-initializer-overrides)
# Emscripten's -Oz inlines nothing, and the kernels are made of small functions.
set_source_files_properties(${PROJECT_SOURCE_DIR}/src/core/kernels/simd/wasm.c
                            TARGET_DIRECTORY fleck_core PROPERTIES COMPILE_OPTIONS -finline-functions)

set(reading assets.c bank_file.c disk.c folder.c inputs.c json_read.c json_scan.c load.c path.c text.c
            tidy.c image/pixels.c mesh/no_meshes.c)
list(TRANSFORM reading PREPEND ${PROJECT_SOURCE_DIR}/src/file/)
add_library(web_files OBJECT ${reading} files.c numbers.c results.c)
fleck_target(web_files)
target_include_directories(web_files SYSTEM PUBLIC ${JSON_C_SOURCE}/.. ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(web_files PUBLIC fleck::core json-c)

# web_module(NAME SOURCE...) exports the functions that ../src/native/NAME.d.ts declares.
function(web_module name)
  set(declarations ../src/native/host.d.ts ../src/native/${name}.d.ts)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${declarations})
  set(exports "")
  foreach(file ${declarations})
    file(READ ${file} text)
    string(REGEX MATCHALL "\n  _[a-z0-9_]+" names "${text}")
    list(APPEND exports ${names})
  endforeach()
  list(TRANSFORM exports STRIP)
  list(JOIN exports "," exports)

  add_executable(web_${name} ${ARGN})
  fleck_target(web_${name})
  set_target_properties(web_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(web_${name} PRIVATE web_files)
  target_link_options(web_${name} PRIVATE --no-entry -sMODULARIZE -sEXPORT_ES6 -sUSE_ES6_IMPORT_META=0
    -sENVIRONMENT=web -sFILESYSTEM=0 -sJS_MATH -sBINARYEN_EXTRA_PASSES=--flatten,--rereloop,-Oz,-Oz
    -sMALLOC=emmalloc -sALLOW_MEMORY_GROWTH -sDYNAMIC_EXECUTION=0 -sTOTAL_STACK=1048576
    -sINCOMING_MODULE_JS_API=instantiateWasm -sEXPORTED_FUNCTIONS=${exports})
endfunction()

web_module(engine camera.c effect.c instance.c renderer.c world.c
           ${PROJECT_SOURCE_DIR}/apps/common/framing.c ${PROJECT_SOURCE_DIR}/apps/common/orbit.c)
target_include_directories(web_engine PRIVATE ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(web_engine PRIVATE fleck::gl)
target_link_options(web_engine PRIVATE -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2
                    -sEXPORTED_RUNTIME_METHODS=GL,UTF8ToString)

file(GLOB importing CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/import/common/*.c
     ${PROJECT_SOURCE_DIR}/src/import/pixi/*.c)
list(FILTER importing EXCLUDE REGEX inflate.c$)
web_module(importer importer.c ${importing})
target_link_options(web_importer PRIVATE -sEXPORTED_RUNTIME_METHODS=UTF8ToString)
