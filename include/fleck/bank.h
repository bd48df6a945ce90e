// A bank is many effects, and each of their images and meshes once, as one block of bytes. Its
// effects point into those bytes and copy no asset.
//
//     fleck_bank *bank = fleck_bank_open(bytes, size, NULL, &error);
//     fleck_effect *fire = fleck_bank_effect(bank, "campfire", NULL, &error);
//     fleck_bank_release(bank);
//
// A bank is immutable, so any number of threads may load from it.
#ifndef FLECK_BANK_H
#define FLECK_BANK_H

#include "fleck/effect.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fleck_bank fleck_bank;

typedef struct fleck_bank_definition {
    size_t size;
    fleck_allocator allocator;
    const char *name; // begins each message; it is usually the file's path
    // Called once nothing uses the bytes, by the thread that releases the last user. It is not
    // called if opening fails.
    void (*release)(void *user, const void *bytes, size_t size);
    void *release_user;
} fleck_bank_definition;

FLECK_INLINE_API fleck_bank_definition fleck_bank_defaults(void)
{
    fleck_bank_definition definition = {sizeof definition, {NULL, NULL, NULL}, "bank", NULL, NULL};
    return definition;
}

FLECK_API bool fleck_is_bank(const void *bytes, size_t size);

// Checks the bytes, which may be read-only. They must stay as they are until the bank and all that
// was loaded from it are released. Meshes are copied only if `bytes` is not a multiple of 4.
FLECK_API fleck_bank *fleck_bank_open(const void *bytes, size_t size,
                                      const fleck_bank_definition *definition, fleck_error *error);
// What was loaded from the bank stays valid.
FLECK_API void fleck_bank_release(fleck_bank *bank);

// The effects, and the textures that the bank leaves to the game. NULL past the last.
FLECK_API const char *fleck_bank_effect_name(const fleck_bank *bank, int index);
FLECK_API const char *fleck_bank_texture_name(const fleck_bank *bank, int index);

// Each call compiles the effect anew.
FLECK_API fleck_effect *fleck_bank_effect(fleck_bank *bank, const char *name,
                                          const fleck_effect_definition *definition,
                                          fleck_error *error);
FLECK_API fleck_description *fleck_bank_description(fleck_bank *bank, const char *name,
                                                    const fleck_allocator *allocator,
                                                    fleck_error *error);

typedef enum fleck_bank_flag {
    // Of a texture or a mask, keeps only the name and the size: see fleck_resolve_function.
    // Built-in textures stay, and so do images that a shape emits from.
    FLECK_BANK_NO_TEXTURES = 1,
} fleck_bank_flag;

// Makes a bank of descriptions, which have been compiled so that they hold their assets. Returns
// the bytes that it takes, and writes it only if they fit; 0 on failure.
FLECK_API size_t fleck_bank_pack(fleck_description *const *descriptions, const char *const *names,
                                 int count, unsigned flags, void *bytes, size_t capacity,
                                 fleck_error *error);

#ifdef __cplusplus
}
#endif
#endif
