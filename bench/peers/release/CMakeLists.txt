# The benchmark's game scenes, linked to the release whose source is in RELEASE_SOURCE.
cmake_minimum_required(VERSION 3.21)
project(fleck_release_scenes C)
set(FLECK_FILE ON CACHE BOOL "")
set(FLECK_IMPORT OFF CACHE BOOL "")
add_subdirectory(${RELEASE_SOURCE} fleck EXCLUDE_FROM_ALL)
add_executable(game_scenes ../../game_scenes.c)
target_link_libraries(game_scenes PRIVATE fleck::file fleck::core m)
