find_package(PkgConfig REQUIRED)

# Dear ImGui with its SDL2 and OpenGL 3 back ends: conda-forge has a CMake package, Debian a .pc file.
find_package(imgui CONFIG QUIET)
if(NOT TARGET imgui::imgui)
  pkg_check_modules(IMGUI REQUIRED IMPORTED_TARGET GLOBAL imgui)
  add_library(imgui::imgui ALIAS PkgConfig::IMGUI)
endif()

add_library(fleck_editor_model STATIC
  model/arithmetic.c model/autosave.c model/bake_settings.c model/clip.c model/commands.c
  model/comments.c model/cost.c model/curve.c model/document.c model/expressions.c model/files.c
  model/gizmo.c model/handles.c model/hue.c model/names.c model/outline.c model/presets.c
  model/preview.c model/record.c model/search.c model/selection.c model/settings.c model/stage.c
  model/tree.c model/values.c
)
fleck_target(fleck_editor_model)
target_link_libraries(fleck_editor_model PUBLIC fleck_common)

add_library(fleck_editor STATIC
  pictures.c scenery.c
  panels/actions.cpp panels/add_module.cpp panels/app.cpp panels/asset_rows.cpp
  panels/bake_dialog.cpp panels/bars.cpp panels/cards.cpp panels/clipboard.cpp
  panels/curve_editor.cpp panels/dialogs.cpp panels/effect_cards.cpp panels/emitter_cards.cpp
  panels/emitter_tree.cpp panels/expression_box.cpp panels/field_rows.cpp
  panels/gradient_editor.cpp panels/handles.cpp panels/input.cpp panels/inspector.cpp
  panels/look_rows.cpp panels/parameter_rows.cpp panels/rows.cpp panels/stage_rows.cpp
  panels/tabs.cpp panels/theme.cpp panels/timeline.cpp panels/value_rows.cpp panels/viewport.cpp
  panels/widgets.cpp
)
fleck_target(fleck_editor)
target_include_directories(fleck_editor PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(fleck_editor PUBLIC fleck_editor_model PRIVATE imgui::imgui ${CMAKE_DL_LIBS})
if(WIN32)
  target_sources(fleck_editor PRIVATE fonts_bundled.c)
else()
  pkg_check_modules(FONTCONFIG REQUIRED IMPORTED_TARGET fontconfig)
  target_sources(fleck_editor PRIVATE fonts.c)
  target_link_libraries(fleck_editor PRIVATE PkgConfig::FONTCONFIG)
endif()
