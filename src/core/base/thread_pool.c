#include "core/base/platform.h"

#include "thread_pool.h"

#ifdef _WIN32
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>

typedef HANDLE pool_thread;
typedef SRWLOCK pool_lock;
typedef CONDITION_VARIABLE pool_signal;
#define POOL_THREAD_RESULT DWORD WINAPI
#define pool_lock_init(lock) (InitializeSRWLock(lock), true)
#define pool_signal_init(signal) (InitializeConditionVariable(signal), true)
#define pool_lock_destroy(lock) ((void)0)
#define pool_signal_destroy(signal) ((void)0)
#define pool_acquire AcquireSRWLockExclusive
#define pool_release ReleaseSRWLockExclusive
#define pool_wait(signal, lock) SleepConditionVariableSRW(signal, lock, INFINITE, 0)
#define pool_wake WakeAllConditionVariable
#define pool_launch(thread, function, data) \
    ((*(thread) = CreateThread(NULL, 0, function, data, 0, NULL)) != NULL)
#define pool_join(thread) (WaitForSingleObject(thread, INFINITE), CloseHandle(thread))
#else
#include <pthread.h>

typedef pthread_t pool_thread;
typedef pthread_mutex_t pool_lock;
typedef pthread_cond_t pool_signal;
#define POOL_THREAD_RESULT void *
#define pool_lock_init(lock) (pthread_mutex_init(lock, NULL) == 0)
#define pool_signal_init(signal) (pthread_cond_init(signal, NULL) == 0)
#define pool_lock_destroy pthread_mutex_destroy
#define pool_signal_destroy pthread_cond_destroy
#define pool_acquire pthread_mutex_lock
#define pool_release pthread_mutex_unlock
#define pool_wait pthread_cond_wait
#define pool_wake pthread_cond_broadcast
#define pool_join(thread) pthread_join(thread, NULL)

// Some C libraries give a thread less stack than the kernels need.
static bool pool_launch(pthread_t *thread, void *(*function)(void *), void *data)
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

struct fleck_thread_pool {
    pool_lock lock;
    pool_signal posted, done;
    fleck_task_function *task; // NULL when there is nothing to join
    void *data;
    unsigned posts;
    int joined, busy; // threads that took up this post, and that are still at it
    bool stopping;
    int thread_count;
    pool_thread threads[FLECK_MAX_THREADS];
};

static POOL_THREAD_RESULT run_worker(void *data)
{
    fleck_thread_pool *pool = data;
    unsigned served = 0;
    pool_acquire(&pool->lock);
    while (!pool->stopping) {
        if (!pool->task || pool->posts == served) {
            pool_wait(&pool->posted, &pool->lock);
            continue;
        }
        fleck_task_function *task = pool->task;
        void *task_data = pool->data;
        int worker = ++pool->joined;
        served = pool->posts;
        pool->busy++;
        pool_release(&pool->lock);
        task(worker, task_data);
        pool_acquire(&pool->lock);
        if (--pool->busy == 0)
            pool_wake(&pool->done);
    }
    pool_release(&pool->lock);
    return 0;
}

size_t fleck_thread_pool_bytes(void)
{
    return sizeof(fleck_thread_pool);
}

bool fleck_thread_pool_start(fleck_thread_pool *pool, int threads)
{
    *pool = (fleck_thread_pool){.task = NULL};
    if (!pool_lock_init(&pool->lock) || !pool_signal_init(&pool->posted) ||
        !pool_signal_init(&pool->done))
        return false;
    while (pool->thread_count < threads &&
           pool_launch(&pool->threads[pool->thread_count], run_worker, pool))
        pool->thread_count++;
    if (pool->thread_count == threads)
        return true;
    fleck_thread_pool_stop(pool);
    return false;
}

void fleck_thread_pool_stop(fleck_thread_pool *pool)
{
    pool_acquire(&pool->lock);
    pool->stopping = true;
    pool_wake(&pool->posted);
    pool_release(&pool->lock);
    for (int i = 0; i < pool->thread_count; i++)
        pool_join(pool->threads[i]);
    pool_signal_destroy(&pool->done);
    pool_signal_destroy(&pool->posted);
    pool_lock_destroy(&pool->lock);
}

void fleck_thread_pool_run(fleck_thread_pool *pool, fleck_task_function *task, void *data)
{
    pool_acquire(&pool->lock);
    pool->task = task;
    pool->data = data;
    pool->posts++;
    pool->joined = 0;
    pool_release(&pool->lock);
    pool_wake(&pool->posted);
    task(0, data);
    pool_acquire(&pool->lock);
    pool->task = NULL;
    while (pool->busy)
        pool_wait(&pool->done, &pool->lock);
    pool_release(&pool->lock);
}
