// Imports a file, plays it, and gives what can be seen of it.
#ifndef IMPORT_RIG_H
#define IMPORT_RIG_H

#include "file/scratch.h"

#include "core/base/support.h"
#include "fleck/fleck.h"
#include "fleck/import.h"

enum { RIG_PARTICLES = 4096 };

typedef struct played {
    fleck_description *description;
    char warnings[4096]; // their places, each followed by ";"
    int count;
    fleck_particle particles[RIG_PARTICLES];
} played;

// Steps at 60 a second, and reads one emitter. Valid until the next call.
const played *play(const char *path, double seconds, int emitter);

#define FOR_PARTICLES(particle, result)                          \
    assert_true((result)->count > 0);                            \
    for (const fleck_particle *(particle) = (result)->particles; \
         (particle) < (result)->particles + (result)->count; (particle)++)

// Of the imported description.
const char *text_at(const played *result, const char *path);
double number_at(const played *result, const char *path); // NaN if there is none
const fleck_image *texture_at(const played *result, const char *path);

// printf into a file, through write_text.
void write_format(const char *path, const char *format, ...) FLECK_PRINTF(2);

void assert_import_fails(const char *path, const char *words);

// Cuts the file short at every byte. Each time the import succeeds or names the file; returns how
// many were refused.
int refusals_of_cuts(const char *path);

#endif
