#include "core/base/platform.h"

#include "tasks.h"
#include "world/state.h"

#ifdef _WIN32
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>

typedef HANDLE crew_thread;
typedef SRWLOCK crew_lock;
typedef CONDITION_VARIABLE crew_signal;
#define CREW_THREAD_RESULT DWORD WINAPI
#define crew_lock_init(lock) (InitializeSRWLock(lock), true)
#define crew_signal_init(signal) (InitializeConditionVariable(signal), true)
#define crew_lock_destroy(lock) ((void)0)
#define crew_signal_destroy(signal) ((void)0)
#define crew_enter AcquireSRWLockExclusive
#define crew_exit ReleaseSRWLockExclusive
#define crew_wait(signal, lock) SleepConditionVariableSRW(signal, lock, INFINITE, 0)
#define crew_wake WakeAllConditionVariable
#define crew_launch(thread, function, data) \
    ((*(thread) = CreateThread(NULL, 0, function, data, 0, NULL)) != NULL)
#define crew_join(thread) (WaitForSingleObject(thread, INFINITE), CloseHandle(thread))
#else
#include <pthread.h>

typedef pthread_t crew_thread;
typedef pthread_mutex_t crew_lock;
typedef pthread_cond_t crew_signal;
#define CREW_THREAD_RESULT void *
#define crew_lock_init(lock) (pthread_mutex_init(lock, NULL) == 0)
#define crew_signal_init(signal) (pthread_cond_init(signal, NULL) == 0)
#define crew_lock_destroy pthread_mutex_destroy
#define crew_signal_destroy pthread_cond_destroy
#define crew_enter pthread_mutex_lock
#define crew_exit pthread_mutex_unlock
#define crew_wait pthread_cond_wait
#define crew_wake pthread_cond_broadcast
#define crew_join(thread) pthread_join(thread, NULL)

// Some C libraries give a thread less stack than the kernels need.
static bool crew_launch(pthread_t *thread, void *(*function)(void *), void *data)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes))
        return false;
    pthread_attr_setstacksize(&attributes, (size_t)2 << 20);
    bool launched = pthread_create(thread, &attributes, function, data) == 0;
    pthread_attr_destroy(&attributes);
    return launched;
}
#endif

typedef struct work_queue {
    fleck_work_function *work;
    void *data;
    int count, next;
} work_queue;

struct fleck_crew {
    crew_lock lock;
    crew_signal posted, done;
    work_queue *queue; // NULL when there is nothing to join
    unsigned posts;
    int joined, busy; // helpers that took up this post, and that are still at it
    bool stopping;
    int thread_count;
    crew_thread threads[FLECK_MAX_THREADS];
};

static void drain_queue(int worker, void *data)
{
    work_queue *queue = data;
    for (int item; (item = fleck_atomic_add(&queue->next, 1)) < queue->count;)
        queue->work(item, worker, queue->data);
}

static CREW_THREAD_RESULT serve_crew(void *data)
{
    fleck_crew *crew = data;
    unsigned served = 0;
    crew_enter(&crew->lock);
    while (!crew->stopping) {
        if (!crew->queue || crew->posts == served) {
            crew_wait(&crew->posted, &crew->lock);
            continue;
        }
        work_queue *queue = crew->queue;
        int worker = ++crew->joined;
        served = crew->posts;
        crew->busy++;
        crew_exit(&crew->lock);
        drain_queue(worker, queue);
        crew_enter(&crew->lock);
        if (--crew->busy == 0)
            crew_wake(&crew->done);
    }
    crew_exit(&crew->lock);
    return 0;
}

size_t fleck_crew_bytes(void)
{
    return sizeof(fleck_crew);
}

bool fleck_crew_start(fleck_crew *crew, int helpers)
{
    *crew = (fleck_crew){.queue = NULL};
    if (!crew_lock_init(&crew->lock) || !crew_signal_init(&crew->posted) ||
        !crew_signal_init(&crew->done))
        return false;
    while (crew->thread_count < helpers &&
           crew_launch(&crew->threads[crew->thread_count], serve_crew, crew))
        crew->thread_count++;
    if (crew->thread_count == helpers)
        return true;
    fleck_crew_stop(crew);
    return false;
}

void fleck_crew_stop(fleck_crew *crew)
{
    crew_enter(&crew->lock);
    crew->stopping = true;
    crew_wake(&crew->posted);
    crew_exit(&crew->lock);
    for (int i = 0; i < crew->thread_count; i++)
        crew_join(crew->threads[i]);
    crew_signal_destroy(&crew->done);
    crew_signal_destroy(&crew->posted);
    crew_lock_destroy(&crew->lock);
}

// The caller works too, and waits only for helpers that woke in time to take something.
static void run_on_crew(fleck_crew *crew, work_queue *queue)
{
    crew_enter(&crew->lock);
    crew->queue = queue;
    crew->posts++;
    crew->joined = 0;
    crew_exit(&crew->lock);
    crew_wake(&crew->posted);
    drain_queue(0, queue);
    crew_enter(&crew->lock);
    crew->queue = NULL;
    while (crew->busy)
        crew_wait(&crew->done, &crew->lock);
    crew_exit(&crew->lock);
}

void fleck_for_each(const fleck_world *world, int count, fleck_work_function *work, void *data)
{
    const fleck_task_hooks *hooks = &world->definition.tasks;
    int workers = FLECK_MIN(world->definition.threads, count);
    work_queue queue = {work, data, count, 0};
    if (workers <= 1) {
        for (int item = 0; item < count; item++)
            work(item, 0, data);
    } else if (world->crew) {
        run_on_crew(world->crew, &queue);
    } else {
        hooks->finish(hooks->user, hooks->enqueue(hooks->user, drain_queue, workers, &queue));
    }
}
