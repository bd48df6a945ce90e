// Exit statuses, and the errors and warnings that go to standard error.
#ifndef CLI_MESSAGES_H
#define CLI_MESSAGES_H

#include "core/base/support.h"
#include "fleck/world.h"

enum { EXIT_DONE = 0, EXIT_BAD_INPUT = 1, EXIT_USAGE = 2 };

// Each returns the exit status.
int fail_usage(const char *format, ...) FLECK_PRINTF(1);
int fail_with(const fleck_error *error);
int fail_memory(void);

// A fleck_warn_function; `path` is the file's.
void print_warning(void *path, const char *place, const char *message);
void warn_of_shedding(fleck_world_stats stats);

#endif
