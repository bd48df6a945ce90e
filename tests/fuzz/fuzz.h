// One libFuzzer program for every reader. run.sh shows how it is used.
#ifndef FUZZ_H
#define FUZZ_H

#include "fleck/fleck.h"

// Ends the run as a crash would, so that libFuzzer keeps the input.
#define FUZZ_REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition))
_Noreturn void fuzz_fail(const char *condition);

// Refuses what would take all its users together past a cap, as a game's allocator would.
fleck_allocator fuzz_allocator(void);
fleck_effect_definition fuzz_definition(void);
fleck_world *fuzz_world(bool scalar, bool fixed_step);

// Steps and draws the world, and destroys it.
void fuzz_exercise(fleck_world *world);

// Painting the built-in textures would take most of the time, and reads no input.
void fuzz_stand_in_for_builtins(fleck_description *description);

// Takes what a reader returned. A refusal must have a message; anything else is compiled, played,
// tidied and printed, and destroyed.
void fuzz_description(fleck_description *description, const fleck_error *error, size_t input_size);

// Imports a bundle: a file's text, and after each line "--FILE path" that of a file beside it.
void fuzz_import(const char *format, const uint8_t *bytes, size_t size);

#endif
