foreach(name json saving assets sharing watcher)
  fleck_test(file_${name} SOURCES test_${name}.c scratch.c LIBRARIES fleck::file PkgConfig::STB)
endforeach()
fleck_test(file_images SOURCES test_images.c scratch.c
           LIBRARIES fleck::file PkgConfig::STB PkgConfig::TIFF PkgConfig::WEBP)
if(ASSIMP_FOUND AND FLECK_MESHES)
  fleck_test(file_meshes SOURCES test_meshes.c scratch.c LIBRARIES fleck::file PkgConfig::STB)
endif()

# A locale with a decimal comma, built here because few machines have one installed.
# Leaks are not looked for, because the C library leaks its own copy of LOCPATH.
add_test(NAME file_locale_made COMMAND
  localedef -f UTF-8 -i de_DE ${CMAKE_CURRENT_BINARY_DIR}/de_DE.UTF-8)
fleck_test(file_locale SOURCES test_locale.c scratch.c LIBRARIES fleck::file PkgConfig::STB)
set_tests_properties(file_locale_made PROPERTIES FIXTURES_SETUP comma_locale)
set_tests_properties(file_locale PROPERTIES FIXTURES_REQUIRED comma_locale
  ENVIRONMENT "LOCPATH=${CMAKE_CURRENT_BINARY_DIR};LSAN_OPTIONS=detect_leaks=0")

if(FLECK_COMMAND)
  foreach(pair "schema;fleck.schema.json" "reference;reference.md")
    list(GET pair 0 command)
    list(GET pair 1 page)
    add_test(NAME docs_${command} COMMAND ${CMAKE_COMMAND} -DFLECK=$<TARGET_FILE:fleck>
      -DSUBCOMMAND=${command} -DPAGE=docs/${page} -P ${CMAKE_CURRENT_SOURCE_DIR}/Fresh.cmake
      WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endforeach()
endif()
