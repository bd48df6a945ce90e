// Threads: how many there are, and how to run Fleck's work on those of a game.
#ifndef FLECK_TASKS_H
#define FLECK_TASKS_H

#include "fleck/base.h"

#define FLECK_MAX_THREADS 64

#ifdef __cplusplus
extern "C" {
#endif

FLECK_API int fleck_processor_count(void);

// Hooks for a game's job system. `enqueue` arranges for task(0, data) … task(count - 1, data) to
// run, in any order and on any threads that have 256 KiB of stack; `finish` is given what it
// returned and waits for them all.
typedef void fleck_task_function(int index, void *data);
typedef struct fleck_task_hooks {
    void *(*enqueue)(void *user, fleck_task_function *task, int count, void *data);
    void (*finish)(void *user, void *handle);
    void *user;
} fleck_task_hooks;

#ifdef __cplusplus
}
#endif
#endif
