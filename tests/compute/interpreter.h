// Runs a recording on the CPU, one thread after another.
#ifndef INTERPRETER_H
#define INTERPRETER_H

#include "compute/recorder/program.h"

typedef struct words {
    uint32_t *at;
    size_t count;
} words;

// Optimises the tape first, unless one of its hash has been. An access outside a buffer fails the
// test. Returns the instructions that were left.
uint32_t interpret(fleck_tape *tape, const words buffers[FLECK_BUFFERS], uint32_t threads);

#endif
