#include "error.h"

#include <stdarg.h>
#include <stdio.h>

bool fleck_fail(fleck_error *error, fleck_status status, const char *name, const char *place,
                const char *format, ...)
{
    if (!error)
        return false;
    // Built aside, because the arguments may point into `error`.
    fleck_error made = {.status = status};
    name = name ? name : "";
    place = place ? place : "";
    snprintf(made.place, sizeof made.place, "%s", place);
    int length = snprintf(made.message, sizeof made.message, "%.400s%s%s%s", name,
                          *name ? ": " : "", made.place, *place ? ": " : "");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.message + length, sizeof made.message - (size_t)length, format, arguments);
    va_end(arguments);
    *error = made;
    return false;
}

bool fleck_fail_memory(fleck_error *error, const char *name)
{
    return fleck_fail(error, FLECK_ERROR_MEMORY, name, NULL, "out of memory");
}
