add_library(core_rig STATIC rig.c random_effect.c)
fleck_target(core_rig)
target_include_directories(core_rig PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(core_rig PUBLIC fleck::file fleck::core PkgConfig::CMOCKA)

foreach(topic axes budget children collisions culling drawing emission game_modules geometry
              instances levels materials memory motion moving_colliders origin properties reading saves shapes sleep
              shortcuts snapshots sorting strips composing expressions followers surfaces
              threads time values world y_sort)
  fleck_test(core_${topic} SOURCES test_${topic}.c LIBRARIES core_rig)
endforeach()
find_package(Threads REQUIRED)
target_link_libraries(test_core_threads PRIVATE Threads::Threads)
