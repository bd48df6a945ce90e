// Threads that sleep until there is a task.
#ifndef FLECK_THREAD_POOL_H
#define FLECK_THREAD_POOL_H

#include "fleck/tasks.h"

typedef struct fleck_thread_pool fleck_thread_pool;

size_t fleck_thread_pool_bytes(void);
// Starts `threads` threads in the memory at `pool`.
bool fleck_thread_pool_start(fleck_thread_pool *pool, int threads);
void fleck_thread_pool_stop(fleck_thread_pool *pool);

// Calls task(0, data) itself, and task(n, data) on the nth thread that wakes before that returns.
// Waits for them all.
void fleck_thread_pool_run(fleck_thread_pool *pool, fleck_task_function *task, void *data);

#endif
