// For tests that work on files: an empty folder of their own, and ways to fill it.
#ifndef SCRATCH_H
#define SCRATCH_H

#include "testing.h"

#include "fleck/file.h"

#define SCRATCH_CASE(name) cmocka_unit_test_setup_teardown(name, scratch_enter, scratch_leave)
int scratch_enter(void **state);
int scratch_leave(void **state);

// Makes the folders on the way. In `text`, single quotes become double ones.
void write_text(const char *path, const char *text);
void write_bytes(const char *path, const void *bytes, size_t size);
void write_png(const char *path, int width, int height, uint32_t rgba);

// Valid until the next call.
const char *read_text(const char *path);
int count_entries(const char *folder);

#define assert_holds(text, words) check_holds(text, words, __FILE__, __LINE__)
void check_holds(const char *text, const char *words, const char *file, int line);

// The state of a world in which the effect has played for half a second. Releases the effect.
uint64_t hash_of(fleck_effect *effect);

#endif
