// Running work on the world's own threads, or on the game's.
#ifndef FLECK_TASKS_H
#define FLECK_TASKS_H

#include "fleck/world.h"

typedef struct fleck_crew fleck_crew;

size_t fleck_crew_bytes(void);
// Starts `helpers` threads in the memory at `crew`. They sleep when there is no work.
bool fleck_crew_start(fleck_crew *crew, int helpers);
void fleck_crew_stop(fleck_crew *crew);

// Calls work(item, worker, data) for each item below `count`, and waits. No two calls that run at
// once have the same `worker`, which is below the world's number of threads.
typedef void fleck_work_function(int item, int worker, void *data);
void fleck_for_each(const fleck_world *world, int count, fleck_work_function *work, void *data);

#endif
