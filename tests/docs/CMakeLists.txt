add_test(NAME docs_manual COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh $<TARGET_FILE:fleck>
         ${CMAKE_C_COMPILER})
set_tests_properties(docs_manual PROPERTIES LABELS unsanitized)
