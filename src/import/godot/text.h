// Godot's text scenes and resources.
//
// A section becomes an object of its properties, with its header's attributes under keys that
// begin with "@" ("@type", "@name"). A constructor such as Vector2(1, 2) is a list of its
// arguments, a byte array is a base64 text, and a reference is a text for fleck_godot_resource.
#ifndef FLECK_IMPORT_GODOT_TEXT_H
#define FLECK_IMPORT_GODOT_TEXT_H

#include "import/common/importer.h"

// Returns the list of sections. `path` must outlive the call only.
fleck_node *fleck_godot_parse(fleck_importer *importer, const char *path, const fleck_text *text);

// The section that a property refers to, or NULL. An outside .tres is read, and one that is missing
// is warned of; any other outside file gives its ext_resource section, in which "@file" is its
// path.
const fleck_node *fleck_godot_resource(fleck_importer *importer, const fleck_node *owner,
                                       const char *key);

// "res://" is the folder of project.godot. A scene that has been copied out of its project is
// searched from its own folder upward, and last by the file's name alone.
bool fleck_godot_locate(const char *scene, const char *name, char path[FLECK_PATH_BYTES]);

const char *fleck_godot_type(const fleck_node *section);

#endif
