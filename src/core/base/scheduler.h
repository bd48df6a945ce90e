// Runs a loop in parallel, on a thread pool or on a game's job system.
#ifndef FLECK_SCHEDULER_H
#define FLECK_SCHEDULER_H

#include "thread_pool.h"

typedef struct fleck_scheduler {
    int threads;             // the caller's included
    fleck_thread_pool *pool; // or NULL, to use the hooks
    fleck_task_hooks hooks;
} fleck_scheduler;

// Calls work(item, worker, data) for each item below `count`, and waits. No two calls that run at
// once have the same `worker`, which is below the number of threads.
typedef void fleck_work_function(int item, int worker, void *data);
void fleck_parallel_for(const fleck_scheduler *scheduler, int count, fleck_work_function *work,
                        void *data);

#endif
