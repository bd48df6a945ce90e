fleck_library(import
  export.c import.c
  common/clamp.c common/convert.c common/hidden.c common/image_sources.c common/images.c
  common/importer.c common/inflate.c
  common/nearby.c common/put.c common/transform.c common/unread.c common/values.c
  designer/binary.c designer/color.c designer/designer.c designer/xml.c
  gdx/atlas.c gdx/emission.c gdx/gdx.c gdx/motion.c gdx/text.c gdx/values.c
  godot/color.c godot/emission.c godot/godot.c godot/keys.c godot/motion.c godot/nesting.c
  godot/render.c godot/shape.c godot/text.c godot/texture.c godot/values.c
  pixi/atlas.c pixi/motion.c pixi/path.c pixi/pixi.c pixi/render.c pixi/upgrade.c pixi/values.c
  unity/layers.c unity/nova.c unity/properties.c
  unity/keys.c unity/material.c unity/modules.c unity/nesting.c unity/render.c unity/shape.c
  unity/sub_emitters.c unity/texture.c unity/trail.c unity/unity.c unity/values.c unity/yaml.c
)
target_link_libraries(fleck_import
  PUBLIC fleck::file PRIVATE PkgConfig::JSON_C $<$<NOT:$<BOOL:${MSVC}>>:m>)
fleck_link_package(import EXPAT expat)
fleck_link_package(import PLIST libplist-2.0)
fleck_link_package(import YAML yaml-0.1)
fleck_link_package(import ZLIB zlib)
