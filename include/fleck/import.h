// Opens other engines' effects: Particle Designer and Starling (.pex), cocos2d (.plist), libGDX
// (.p), PixiJS (.json), Godot (.tscn) and Unity (.prefab). Link fleck::import.
//
// The format is detected from the content, and Fleck's own files and packs open too. Each setting
// that is approximated or left out is reported to the definition's `warn`, with its name as the
// place.
#ifndef FLECK_IMPORT_H
#define FLECK_IMPORT_H

#include "fleck/file.h"

#ifdef __cplusplus
extern "C" {
#endif

FLECK_API fleck_effect *fleck_effect_import(const char *path,
                                            const fleck_effect_definition *definition,
                                            fleck_error *error);

// A foreign effect comes back tidy and holds its textures and meshes, under plain file names. One
// of Fleck's own comes back as from fleck_description_load.
FLECK_API fleck_description *fleck_description_import(const char *path,
                                                      const fleck_effect_definition *definition,
                                                      fleck_error *error);

// "fleck", "pack", "bank" (for FILE:NAME), "pex", "plist", "gdx", "pixi", "godot" or "unity"; NULL
// if the file cannot be read or is none of them.
FLECK_API const char *fleck_import_format(const char *path);

// Saves the effect as `path`, and the assets that the description holds into the same folder, as
// PNG, OBJ and JSON under plain names, which the saved effect uses. No other file is overwritten:
// an asset whose name is taken by other content gets a number.
FLECK_API bool fleck_description_export(const fleck_description *description, const char *path,
                                        fleck_error *error);

#ifdef __cplusplus
}
#endif
#endif
