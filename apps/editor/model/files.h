// Opens and saves documents.
#ifndef EDITOR_FILES_H
#define EDITOR_FILES_H

#include "document.h"

#define IMAGE_SUFFIXES ".png .jpg .jpeg .webp .tif .tiff .tga .bmp .gif .psd"
#define MESH_SUFFIXES ".fbx .obj .gltf .glb"

// A list of lines of text, from the effect's root.
#define IMPORT_WARNINGS "editor.import_warnings"

// Opens an effect even if its values are faulty. A foreign effect, a pack, or anything with
// `as_copy` opens with no file of its own, and its assets go along when it is saved. What an import
// could not carry over is kept in the effect, at IMPORT_WARNINGS.
document *document_open(const char *path, bool as_copy, fleck_error *error);

// Writes the tidy effect and the materials that were edited, all or none. It refuses to write over
// an input, or over its own file while document_changed_on_disk. After a failure the document is as
// it was.
bool document_save(document *doc, const char *path, fleck_error *error);

// An effect file that also holds the materials as they are now. Opened as a copy, it has copies of
// those, and their own files are left alone.
bool document_write_backup(const document *doc, const char *path, fleck_error *error);

bool document_changed_on_disk(const document *doc);
// The two answers to that. Reloading is a step that can be undone.
bool document_reload(document *doc, fleck_error *error);
void document_keep_mine(document *doc);

// Moves a render's look into a new material file, and has the render use that.
bool document_make_material(const document *doc, fleck_node *render, const char *path,
                            fleck_error *error);

// Whether a file is an asset, and of which kind, rather than an effect.
bool file_is_asset(const char *path, fleck_asset_kind *kind);
// Gives an emitter's first render the asset. False, with no change, if the file does not load.
bool emitter_take_asset(fleck_node *emitter, fleck_asset_kind kind, const char *path,
                        fleck_error *error);

#endif
