#include "platform.h"

#include "macros.h"
#include "scheduler.h"

typedef struct work_queue {
    fleck_work_function *work;
    void *data;
    int count, next;
} work_queue;

static void drain_queue(int worker, void *data)
{
    work_queue *queue = data;
    for (int item; (item = fleck_atomic_add(&queue->next, 1)) < queue->count;)
        queue->work(item, worker, queue->data);
}

void fleck_parallel_for(const fleck_scheduler *scheduler, int count, fleck_work_function *work,
                        void *data)
{
    const fleck_task_hooks *hooks = &scheduler->hooks;
    const int workers = FLECK_MIN(scheduler->threads, count);
    work_queue queue = {work, data, count, 0};

    if (workers <= 1) {
        for (int item = 0; item < count; item++)
            work(item, 0, data);
    } else if (scheduler->pool) {
        fleck_thread_pool_run(scheduler->pool, drain_queue, &queue);
    } else {
        hooks->finish(hooks->user, hooks->enqueue(hooks->user, drain_queue, workers, &queue));
    }
}
