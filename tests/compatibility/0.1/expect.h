// The programs of this folder use only the public headers, as a game does.
#ifndef EXPECT_H
#define EXPECT_H

#include "fleck/file.h"
#include "fleck/fleck.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(claim) expect(claim, #claim, __FILE__, __LINE__)
#define NEAR(actual, expected) EXPECT(fabs((double)(actual) - (expected)) < 0.01)
#define SAME(actual, expected) EXPECT(strcmp(actual, expected) == 0)

static inline void expect(bool holds, const char *claim, const char *file, int line)
{
    if (holds)
        return;
    fprintf(stderr, "%s:%d: not so: %s\n", file, line, claim);
    exit(1);
}

static inline void *allocate(void *blocks, size_t bytes, size_t alignment)
{
    ++*(int *)blocks;
    return aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment);
}

static inline void release(void *blocks, void *memory, size_t bytes)
{
    (void)bytes;
    *(int *)blocks -= memory != NULL;
    free(memory);
}

static inline fleck_allocator counting(int *blocks)
{
    return (fleck_allocator){.allocate = allocate, .release = release, .user = blocks};
}

static inline fleck_effect *effect_of(const char *text, const fleck_effect_definition *definition)
{
    fleck_error error;
    fleck_effect *effect = fleck_effect_load_memory(text, strlen(text), "text", definition, &error);
    expect(effect != NULL, error.message, __FILE__, __LINE__);
    return effect;
}

#endif
