// Keeps Ctrl+C and its like from ending the process in the middle of a write.
#ifndef COMMON_INTERRUPTS_H
#define COMMON_INTERRUPTS_H

#include <stdbool.h>

// Between these two, which nest, a signal that would end the process is only recorded. The last
// resume raises it again, so the shell sees the status that it expects. For the main thread.
void interrupts_defer(void);
void interrupts_resume(void);

bool interrupts_pending(void);

#endif
