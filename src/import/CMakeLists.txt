fleck_library(import
  export.c image_decode.c images.c import.c importer.c nearby.c placement.c ranges.c values.c
  designer.c designer_binary.c designer_xml.c
  gdx.c gdx_atlas.c gdx_text.c
  godot.c godot_color.c godot_look.c godot_motion.c godot_nesting.c godot_shape.c godot_text.c
  godot_texture.c godot_values.c
  pixi.c pixi_atlas.c pixi_path.c pixi_upgrade.c
  unity.c unity_material.c unity_modules.c unity_nesting.c unity_render.c unity_shape.c
  unity_texture.c unity_trail.c unity_values.c unity_yaml.c
)
target_link_libraries(fleck_import
  PUBLIC fleck::file PRIVATE PkgConfig::JSON_C PkgConfig::STB $<$<NOT:$<BOOL:${MSVC}>>:m>)
fleck_link_package(import EXPAT expat)
fleck_link_package(import PLIST libplist-2.0)
fleck_link_package(import TIFF libtiff-4>=4.5)
fleck_link_package(import WEBP libwebp)
fleck_link_package(import YAML yaml-0.1)
fleck_link_package(import ZLIB zlib)
