// A Unity material's properties, and the layers of a Fleck material that they become.
#ifndef FLECK_IMPORT_UNITY_LAYERS_H
#define FLECK_IMPORT_UNITY_LAYERS_H

#include "import/unity/unity.h"

// `group` is m_Floats, m_Colors or m_TexEnvs. NULL if it was not saved.
const fleck_node *fleck_unity_property(const fleck_node *material, const char *group,
                                       const char *name);
double fleck_unity_float(const unity_system *file, const fleck_node *material, const char *name,
                         double otherwise);
bool fleck_unity_has_keyword(const fleck_node *material, const char *keyword);
// A material keeps stale properties, but its keywords tell which options are on. `handled` has
// spaces between its words.
void fleck_unity_warn_of_keywords(const unity_system *file, const fleck_node *material,
                                  const char *handled);

// Of Custom1 (stream 0) or Custom2: how many components it has, and one of them over the life.
int fleck_unity_custom_count(const unity_system *file, int stream);
fleck_min_max fleck_unity_custom_data(const unity_system *file, int stream, int component);

// One render, while its material is written.
typedef struct unity_layers {
    const unity_system *file;
    const unity_material *surface;
    fleck_node *render;
    bool turned; // its textures get a quarter turn clockwise, so Unity's u is Fleck's v
} unity_layers;

// A texture's tiling and offset, and what is added to the offset over the life, in Fleck's axes.
typedef struct unity_uv {
    double scale[2];
    fleck_min_max offset[2];
} unity_uv;

// `texture` is a property. `moves` is NULL, or Unity's x and y.
void fleck_unity_find_uv(const unity_layers *layers, const fleck_node *texture,
                         const fleck_min_max moves[2], unity_uv *uv);
// Writes the main texture's.
void fleck_unity_put_uv(const unity_layers *layers, const unity_uv *uv);

typedef enum unity_map_kind {
    UNITY_MAP_COLOR, // a detail
    UNITY_MAP_MASK,  // of one channel
    UNITY_MAP_FLOW,  // a warp, of two
    UNITY_MAP_NORMAL,
} unity_map_kind;

typedef struct unity_map {
    const char *property;
    unity_map_kind kind;
    int channels[2];
    const double *tint;         // of a colour, or NULL
    const fleck_min_max *moves; // as above
} unity_map;

// Writes a texture as the render's detail, mask, warp or normal map. False if the material has
// none, or, with a warning, if it cannot be read.
bool fleck_unity_put_map(const unity_layers *layers, const unity_map *map);
// The image of a texture property and its path, or NULL.
const fleck_image *fleck_unity_map_image(const unity_layers *layers, const char *property,
                                         const char **path);

// What the shader's options add, after the main texture has been written.
void fleck_unity_put_standard_layers(const unity_layers *layers);
void fleck_unity_put_nova_layers(const unity_layers *layers);
// The tint, fades and keywords of NovaShader's uber shaders.
void fleck_unity_read_nova(const unity_system *file, unity_material *surface);
// What its custom data adds to the offset of the texture with this property.
void fleck_unity_nova_moves(const unity_system *file, const fleck_node *material,
                            const char *property, fleck_min_max moves[2]);

#endif
