#include "interrupts.h"

#include "process.h"

#include <SDL_atomic.h>
#include <signal.h>

// A handler and not a mask, because any of the world's or the driver's threads may get the signal.
static SDL_atomic_t pending;
static int depth;

static void record_signal(int number)
{
    SDL_AtomicSet(&pending, number);
}

// A signal with another handler stays as it is: nohup ignores one, and SDL turns two into events.
void interrupts_defer(void)
{
    if (depth == 0)
        process_swap_handlers(SIG_DFL, record_signal);
    depth++;
}

void interrupts_resume(void)
{
    FLECK_ASSERT(depth > 0);
    depth--;
    if (depth > 0)
        return;

    process_swap_handlers(record_signal, SIG_DFL);
    if (interrupts_pending())
        raise(SDL_AtomicGet(&pending));
}

bool interrupts_pending(void)
{
    return SDL_AtomicGet(&pending) != 0;
}
