// The textures and meshes of a foreign effect. They are decoded into the importer's source, worked
// on there, and only those that an emitter shows are copied to the result.
#ifndef FLECK_IMPORT_IMAGES_H
#define FLECK_IMPORT_IMAGES_H

#include "import/common/importer.h"

// Each of these gives an image that lives as long as the importer, or NULL. The file may be
// gzipped.
const fleck_image *fleck_image_from_base64(fleck_importer *importer, const char *text);
const fleck_image *fleck_image_from_file(fleck_importer *importer, const char *path);
// `name` as a path from the imported file, else its last part beside that file.
const fleck_image *fleck_image_beside(fleck_importer *importer, const char *name);
// The last part of `name`, in any letter case and with or without its extension, among the nearby
// files.
const fleck_image *fleck_image_nearby(fleck_importer *importer, const char *name);
// The PNG beside the imported file that has that file's name.
const fleck_image *fleck_image_named_like_effect(fleck_importer *importer);

// The paths of the images and atlases where games keep those of an effect, nearest first.
const fleck_node *fleck_nearby_files(fleck_importer *importer);
// What `index_atlas` has filed under a kind and a name, with its file in `atlas`. The nearby files
// that have one of two extensions are handed to it in turn, each once, until one gives that.
const fleck_node *fleck_find_in_atlases(fleck_importer *importer, const char *kind,
                                        const char *name, const char *const extensions[2],
                                        void (*index_atlas)(fleck_importer *, const char *path));

// A clear image to draw into, or NULL if it would pass the limits. fleck_image_finish frees it.
uint8_t *fleck_image_begin(fleck_importer *importer, int width, int height);
const fleck_image *fleck_image_finish(fleck_importer *importer, uint8_t *pixels, int width,
                                      int height);

// The name under which the importer's source holds the image with this id.
void fleck_image_name(uint64_t id, char name[32]);

// `box` is left, top, width and height, and may reach outside the image.
const fleck_image *fleck_image_crop(fleck_importer *importer, const fleck_image *image,
                                    const int box[4]);
// Turns each frame of a sheet counter-clockwise by quarters of a turn.
const fleck_image *fleck_image_rotate(fleck_importer *importer, const fleck_image *image,
                                      int columns, int rows, int quarters);
// Divides the colours by alpha, unless the image shows that they were never multiplied.
const fleck_image *fleck_image_unpremultiply(fleck_importer *importer, const fleck_image *image);

#define FLECK_MAX_SHEET_FRAMES 256

typedef struct fleck_sheet {
    const fleck_image *image; // NULL if there is none
    int columns, rows, frames;
} fleck_sheet;

// Lays frames out in equal cells: stretched to fill them, or centred at their own size.
fleck_sheet fleck_make_sheet(fleck_importer *importer, const fleck_image *const *frames, int count,
                             bool stretch);

// Writes the sheet's layout and a `mode` as the render's flipbook, if it has more than one frame.
fleck_node *fleck_put_flipbook(fleck_node *render, const fleck_sheet *sheet, const char *mode);

// Adds an image to the result under a plain file name like `name`, which it writes at `path`.
void fleck_put_image(fleck_importer *importer, fleck_node *node, const char *path,
                     const fleck_image *image, const char *name);
// The same for the render's texture. With no image it warns
// of `setting`, and the soft dot stands in.
void fleck_put_texture(fleck_importer *importer, fleck_node *render, const fleck_image *image,
                       const char *setting, const char *name);

// Adds a mesh to the result under a plain file name like `name`, which it writes at `path`.
void fleck_put_mesh(fleck_importer *importer, fleck_node *node, const char *path,
                    const fleck_mesh *mesh, const char *name);
// In metres or not, and whole or only one `part`, as in fleck_mesh_source.
const fleck_mesh *fleck_mesh_from_file(fleck_importer *importer, const char *path, bool in_metres,
                                       const char *part);

// A file name that is safe on every system: the last part of `name` without its extension or odd
// characters, then `number` if it is above 1, then `extension`.
void fleck_plain_name(const char *name, int number, const char *extension, char plain[128]);

#endif
