add_library(import_rig OBJECT rig.c ../file/scratch.c)
fleck_target(import_rig)
target_include_directories(import_rig PUBLIC ..)
target_link_libraries(import_rig PUBLIC fleck::import PkgConfig::CMOCKA PkgConfig::STB PkgConfig::ZLIB)

foreach(name designer gdx pixi godot godot_look unity unity_look unity_motion export)
  fleck_test(import_${name} SOURCES test_${name}.c LIBRARIES import_rig)
endforeach()

if(FLECK_COMMAND)
  add_test(NAME import_commands COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/commands.sh
    $<TARGET_FILE:fleck> ${CMAKE_C_COMPILER})
endif()
