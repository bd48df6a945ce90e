#include "interrupts.h"

#include "core/base/support.h"

#include <signal.h>
#include <stdatomic.h>

// A handler and not a mask, because any of the world's or the driver's threads may get the signal.
static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
static atomic_int pending;
static int depth;

static void record_signal(int number)
{
    pending = number;
}

// A signal with another handler stays as it is: nohup ignores one, and SDL turns two into events.
static void swap_handlers(void (*from)(int), void (*to)(int))
{
    for (int i = 0; i < FLECK_COUNT_OF(signals); i++) {
        struct sigaction action;
        if (sigaction(signals[i], NULL, &action) != 0 || action.sa_handler != from)
            continue;

        action.sa_handler = to;
        action.sa_flags = SA_RESTART;
        sigaction(signals[i], &action, NULL);
    }
}

void interrupts_defer(void)
{
    if (depth == 0)
        swap_handlers(SIG_DFL, record_signal);
    depth++;
}

void interrupts_resume(void)
{
    FLECK_ASSERT(depth > 0);
    depth--;
    if (depth > 0)
        return;

    swap_handlers(record_signal, SIG_DFL);
    if (pending)
        raise(pending);
}

bool interrupts_pending(void)
{
    return pending != 0;
}
