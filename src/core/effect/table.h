// Macros that write field tables. A field's first reserved word is the offset of its member, and a
// table's is the size of its struct.
#ifndef FLECK_TABLE_H
#define FLECK_TABLE_H

#include "effect.h"

// Flags for the reader alone, above those of fleck_field_flag.
enum {
    FLECK_FLAG_OF_EMITTER = 1 << 16, // no particle is at hand: no speed and no attributes
    FLECK_FLAG_ABOVE_ZERO = 1 << 17,
    FLECK_FLAG_DRAWN = 1 << 24, // an image that is only drawn; its member is a fleck_render_texture
};

const fleck_table *fleck_use_table(void); // of an item of `effects`

// A build with no editor and no reference may leave the help out. It is the last to be initialised.
#ifdef FLECK_NO_HELP
#define FLECK_HELP_OVERRIDE , .help = ""
#else
#define FLECK_HELP_OVERRIDE
#endif

#define FLECK_FIELD(field_kind, owner, member, ...)                                                \
    {                                                                                              \
        .name = #member, .kind = FLECK_FIELD_##field_kind, .reserved[0] = offsetof(owner, member), \
        __VA_ARGS__ FLECK_HELP_OVERRIDE                                                            \
    }

// For a field whose name in files is not that of its member.
#define FLECK_NAMED_FIELD(field_name, field_kind, owner, member, ...)           \
    {                                                                           \
        .name = (field_name), .kind = FLECK_FIELD_##field_kind,                 \
        .reserved[0] = offsetof(owner, member), __VA_ARGS__ FLECK_HELP_OVERRIDE \
    }

// How a field of a shape or a module takes particles away from the instance, for its bounds.
enum {
    FLECK_REACH_LENGTH = 1,
    FLECK_REACH_HALF_LENGTH,
    FLECK_REACH_SPEED,
    FLECK_REACH_ACCELERATION,
    FLECK_REACH_FACTOR, // on the whole move
};
#define FLECK_REACH(kind) .reserved[1] = FLECK_REACH_##kind

// These three set `.flags`; more flags go in as the last argument of the _AND forms.
#define FLECK_AT_LEAST_AND(low, more) .min = (low), .flags = FLECK_FLAG_HAS_MIN | (more)
#define FLECK_WITHIN_AND(low, high, more) \
    .min = (low), .max = (high), .flags = FLECK_FLAG_HAS_MIN | FLECK_FLAG_HAS_MAX | (more)
#define FLECK_AT_LEAST(low) FLECK_AT_LEAST_AND(low, 0)
#define FLECK_WITHIN(low, high) FLECK_WITHIN_AND(low, high, 0)

#define FLECK_CHOICES(...)           \
    .choices = (const char *const[]) \
    {                                \
        __VA_ARGS__, NULL            \
    }

#define FLECK_TABLE(table_name, table_help, owner, list)                             \
    {                                                                                \
        .name = (table_name), .fields = (list), .field_count = FLECK_COUNT_OF(list), \
        .reserved = {sizeof(owner)}, .help = (table_help)FLECK_HELP_OVERRIDE         \
    }

#endif
