// What a snapshot says of an effect, so that its instances can be read without it: a head, the
// name, each parameter, and each emitter's number of extra columns.
#ifndef FLECK_OUTLINE_H
#define FLECK_OUTLINE_H

#include "core/effect/effect.h"

struct fleck_archive;

typedef struct fleck_parameter_outline {
    uint64_t tag;
    float initial[4];
} fleck_parameter_outline;

// It points into the snapshot.
typedef struct fleck_outline {
    uint64_t signature;
    uint32_t parameter_count, emitter_count, name_bytes;
    int32_t priority;
    const char *name;
    const unsigned char *parameters, *extra_columns;
} fleck_outline;

// Of the salts of its emitters, which are their names or seeds, in any order.
uint64_t fleck_effect_signature(const fleck_effect *effect, uint32_t seed);
// Of its name and kind.
uint64_t fleck_parameter_tag(const fleck_parameter_info *parameter);

void fleck_write_outline(struct fleck_archive *archive, const fleck_effect *effect);
// False if it is damaged.
bool fleck_read_outline(struct fleck_archive *archive, fleck_outline *outline);
fleck_parameter_outline fleck_outline_parameter(const fleck_outline *outline, uint32_t index);
uint32_t fleck_outline_extra_columns(const fleck_outline *outline, uint32_t emitter);

#endif
