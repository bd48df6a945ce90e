foreach(name document values files fields selections)
  fleck_test(editor_${name} SOURCES test_${name}.c ../file/scratch.c
             LIBRARIES fleck_editor_model PkgConfig::STB)
endforeach()

# Each script works the real window, on a display and in a folder of its own.
foreach(name make_effect rework recover bake many faces slash layout)
  add_test(NAME editor_${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/on_display.sh
           $<TARGET_FILE_DIR:fleck> ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh)
  set_tests_properties(editor_${name} PROPERTIES LABELS unsanitized TIMEOUT 300)
endforeach()
