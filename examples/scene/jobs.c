#include "jobs.h"

#include "../window.h"

static int work(void *user)
{
    jobs *pool = user;
    while (SDL_SemWait(pool->posted) == 0 && pool->task) {
        pool->task(SDL_AtomicAdd(&pool->next, 1), pool->data);
        SDL_SemPost(pool->done);
    }
    return 0;
}

void jobs_start(jobs *pool)
{
    *pool = (jobs){.posted = SDL_CreateSemaphore(0), .done = SDL_CreateSemaphore(0)};
    for (int i = 0; i < WORKERS; i++) {
        // Fleck's tasks need 256 KiB of stack.
        pool->workers[i] = SDL_CreateThreadWithStackSize(work, "worker", 1 << 20, pool);
        require(pool->posted && pool->done && pool->workers[i], SDL_GetError());
    }
}

void jobs_stop(jobs *pool)
{
    jobs_enqueue(pool, NULL, WORKERS, NULL);
    for (int i = 0; i < WORKERS; i++)
        SDL_WaitThread(pool->workers[i], NULL);
    SDL_DestroySemaphore(pool->posted);
    SDL_DestroySemaphore(pool->done);
}

// One world never has two sets of tasks under way, so the pool itself serves as the handle.
void *jobs_enqueue(void *user, void (*task)(int index, void *data), int count, void *data)
{
    jobs *pool = user;
    pool->task = task;
    pool->data = data;
    pool->count = count;
    SDL_AtomicSet(&pool->next, 0);
    for (int i = 0; i < count; i++)
        SDL_SemPost(pool->posted);
    return pool;
}

void jobs_finish(void *user, void *handle)
{
    (void)user;
    const jobs *pool = handle;
    for (int i = 0; i < pool->count; i++)
        SDL_SemWait(pool->done);
}
