// An effect is a checked, compiled description. It is immutable, keeps its assets, and may be
// shared by any number of worlds and threads.
#ifndef FLECK_EFFECT_H
#define FLECK_EFFECT_H

#include "fleck/description.h"
#include "fleck/fields.h"

// The newest `version` of the effect format that this release reads.
#define FLECK_FORMAT_VERSION 1

#define FLECK_MAX_EMITTERS 256
#define FLECK_MAX_CURVE_KEYS 256
#define FLECK_MAX_PARTICLES 16777216 // of one emitter
#define FLECK_MAX_PRIORITY 3
#define FLECK_MAX_NESTING 64
#define FLECK_MAX_EFFECT_DEPTH 8 // of effects inside effects
#define FLECK_MAX_IMAGE_SIDE 8192

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fleck_effect fleck_effect;

// Adds the named asset to the description, or says why it cannot.
typedef bool fleck_fetch_function(void *user, fleck_description *description, fleck_asset_kind kind,
                                  const char *name, fleck_error *error);

// Told of what is valid but will surprise. `place` is a path such as "emitters[0].capacity".
typedef void fleck_warn_function(void *user, const char *place, const char *message);

// Effects that are loaded with the same cache share each image and mesh, and an image that it holds
// is not decoded or made again. One thread at a time may load with it or trim it. The effects may
// be used on any thread and may outlive the cache, though not its allocator.
typedef struct fleck_asset_cache fleck_asset_cache;

FLECK_API fleck_asset_cache *fleck_asset_cache_create(const fleck_allocator *allocator,
                                                      fleck_error *error);
FLECK_API void fleck_asset_cache_destroy(fleck_asset_cache *cache);
// Frees the assets that nothing uses any more, and returns the bytes of the rest.
FLECK_API size_t fleck_asset_cache_trim(fleck_asset_cache *cache);

// A texture of the game's, or a part of one, that stands for an image.
typedef struct fleck_game_texture {
    uint64_t handle;   // draw lists carry it as it is; for fleck/gl.h it is a GL texture's name
    int width, height; // of the whole texture, in pixels; they may stay 0 if `region` does
    int region[4];     // left, top, width and height of the part, in pixels; all 0 for the whole
} fleck_game_texture;

// Asked first for each `texture` and `mask` of a render, built-in ones too. The name is
// relative to the effect's file, with forward slashes. `texture` comes cleared, and with no handle
// Fleck uses its own image. Returning false fails the load.
typedef bool fleck_resolve_function(void *user, const char *name, bool is_mask,
                                    fleck_game_texture *texture, fleck_error *error);

typedef struct fleck_effect_definition {
    size_t size;
    fleck_allocator allocator;
    const fleck_module *const *modules; // the game's own
    int module_count;
    fleck_fetch_function *fetch; // called for each asset that the description lacks
    void *fetch_user;
    fleck_warn_function *warn;
    void *warn_user;
    fleck_asset_cache *cache;
    fleck_resolve_function *resolve;
    void *resolve_user;
} fleck_effect_definition;

FLECK_INLINE_API fleck_effect_definition fleck_effect_defaults(void)
{
    fleck_effect_definition definition = {
        sizeof definition, {NULL, NULL, NULL}, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL};
    return definition;
}

// The description gains the assets that are fetched, and may be destroyed afterwards.
FLECK_API fleck_effect *fleck_effect_compile(fleck_description *description,
                                             const fleck_effect_definition *definition,
                                             fleck_error *error);

// Loads what `fleck pack` wrote.
FLECK_API fleck_effect *fleck_effect_unpack(const void *bytes, size_t size,
                                            const fleck_effect_definition *definition,
                                            fleck_error *error);

// An effect starts with one reference, and each instance holds another while it plays.
FLECK_API fleck_effect *fleck_effect_retain(fleck_effect *effect);
FLECK_API void fleck_effect_release(fleck_effect *effect);

typedef struct fleck_effect_info {
    const char *name;
    int dimensions;
    fleck_color_space color_space;
    int emitter_count, parameter_count;
    bool endless;      // some emitter loops
    double duration;   // until the last particle is gone; if endless, until it has settled
    double lifetime;   // the longest chain of lifetimes, through sub-emitters and trails
    bool asks_for_gpu; // some emitter has `"simulation": "gpu"`
    double particles;  // about so many are alive at most, with the parameters as the file has them
} fleck_effect_info;

typedef struct fleck_emitter_info {
    const char *name;
    int attribute_count;
    const char *const *attribute_names;
} fleck_emitter_info;

typedef enum fleck_parameter_kind {
    FLECK_PARAMETER_NUMBER,
    FLECK_PARAMETER_VECTOR, // written as two or three numbers
    FLECK_PARAMETER_COLOR,  // written as "#rrggbb" or four numbers
} fleck_parameter_kind;

typedef struct fleck_parameter_info {
    const char *name;
    fleck_parameter_kind kind;
    float initial[4];
    // For a slider; the game may set any value.
    bool has_min, has_max;
    float min, max;
    const char *help; // "" if it has none
} fleck_parameter_info;

// These live as long as the effect; NULL past the last. Emitters and parameters keep the order of
// the file, and those of each inner effect follow as "NAME/ITS_NAME".
FLECK_API const fleck_effect_info *fleck_effect_about(const fleck_effect *effect);
FLECK_API const fleck_emitter_info *fleck_effect_emitter(const fleck_effect *effect, int index);
FLECK_API const fleck_parameter_info *fleck_effect_parameter(const fleck_effect *effect, int index);
FLECK_API int fleck_effect_find_emitter(const fleck_effect *effect, const char *name); // or -1

// Reads "#rgb", "#rgba", "#rrggbb" or "#rrggbbaa", which are sRGB, into a colour space.
FLECK_API bool fleck_color_parse(const char *text, fleck_color_space space, fleck_color *color);

// The names that may follow "builtin:"; NULL past the last.
FLECK_API const char *fleck_builtin_name(fleck_asset_kind kind, int index);

// Adds a built-in texture or mesh ("builtin:soft") to a description, as compiling does.
FLECK_API bool fleck_description_add_builtin(fleck_description *description, fleck_asset_kind kind,
                                             const char *name, fleck_error *error);

#ifdef __cplusplus
}
#endif
#endif
