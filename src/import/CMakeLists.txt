fleck_library(import
  export.c import.c
  common/clamp.c common/image_sources.c common/images.c common/importer.c common/nearby.c
  common/transform.c common/values.c
  designer/binary.c designer/designer.c designer/xml.c
  gdx/atlas.c gdx/gdx.c gdx/text.c
  godot/color.c godot/godot.c godot/motion.c godot/nesting.c godot/render.c godot/shape.c
  godot/text.c godot/texture.c godot/values.c
  pixi/atlas.c pixi/path.c pixi/pixi.c pixi/upgrade.c
  unity/material.c unity/modules.c unity/nesting.c unity/render.c unity/shape.c unity/texture.c
  unity/trail.c unity/unity.c unity/values.c unity/yaml.c
)
target_link_libraries(fleck_import
  PUBLIC fleck::file PRIVATE PkgConfig::JSON_C $<$<NOT:$<BOOL:${MSVC}>>:m>)
fleck_link_package(import EXPAT expat)
fleck_link_package(import PLIST libplist-2.0)
fleck_link_package(import YAML yaml-0.1)
fleck_link_package(import ZLIB zlib)
