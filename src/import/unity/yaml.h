// Unity's YAML files, and the files that they name by GUID.
#ifndef FLECK_IMPORT_UNITY_YAML_H
#define FLECK_IMPORT_UNITY_YAML_H

#include "import/common/importer.h"

// Returns the list of the file's objects, in which every scalar is a text. An object is its
// document's body, with "@class" (such as "ParticleSystem"), "@id" and "@line" added; only classes
// that matter to particles have any other member.
fleck_node *fleck_unity_parse(fleck_importer *importer, const char *path, const fleck_text *text);

// The same for the imported file, with the objects of the prefabs inside it, as it changes them.
fleck_node *fleck_unity_open(fleck_importer *importer, const fleck_text *text);

// The import settings in the .meta file of a texture or a model, or NULL.
fleck_node *fleck_unity_parse_meta(fleck_importer *importer, const char *asset);

// The object of the imported file that a {fileID} at `path` refers to, or NULL.
fleck_node *fleck_unity_object(fleck_importer *importer, const fleck_node *node, const char *path);

// Unity's own assets have a GUID of nearly all zeros.
bool fleck_unity_is_builtin(const char *guid);

// Finds the ProjectSettings.asset of the project that holds the imported file.
bool fleck_unity_find_settings(const fleck_importer *importer, char path[FLECK_PATH_BYTES]);

// The path of the asset whose .meta file holds this GUID, or NULL.
const char *fleck_unity_find_asset(fleck_importer *importer, const char *guid);

#endif
