#include "messages.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

int fail_usage(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fputs("fleck: ", stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
    return EXIT_USAGE;
}

int fail_with(const fleck_error *error)
{
    if (error->status == FLECK_ERROR_ARGUMENT)
        return fail_usage("%s", error->message);
    fprintf(stderr, "%s\n", error->message);
    return EXIT_BAD_INPUT;
}

int fail_memory(void)
{
    fleck_error error;
    fleck_fail_memory(&error, "fleck");
    return fail_with(&error);
}

void print_warning(void *path, const char *place, const char *message)
{
    bool placed = place && *place;
    fprintf(stderr, "%s: %s%swarning: %s\n", (const char *)path, placed ? place : "",
            placed ? ": " : "", message);
}

void warn_of_shedding(fleck_world_stats stats)
{
    if (stats.shed)
        fprintf(stderr,
                "fleck: warning: memory ran out at %zu MiB, and %" PRIu64
                " particles were not born\n",
                stats.bytes >> 20, stats.shed);
}
