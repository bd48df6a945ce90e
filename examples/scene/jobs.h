// Stands for the game's own thread pool. Its two calls have the shape of Fleck's task hooks.
#ifndef JOBS_H
#define JOBS_H

#include <SDL.h>

enum { WORKERS = 3 };

typedef struct jobs {
    SDL_Thread *workers[WORKERS];
    SDL_sem *posted, *done;
    SDL_atomic_t next;
    void (*task)(int index, void *data); // NULL tells a worker to leave
    void *data;
    int count;
} jobs;

void jobs_start(jobs *pool);
void jobs_stop(jobs *pool);

// `user` is the pool.
void *jobs_enqueue(void *user, void (*task)(int index, void *data), int count, void *data);
void jobs_finish(void *user, void *handle);

#endif
