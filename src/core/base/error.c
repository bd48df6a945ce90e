#include "error.h"

#include <stdarg.h>
#include <stdio.h>

bool fleck_fail(fleck_error *error, fleck_status status, const char *name, const char *place,
                const char *format, ...)
{
    if (!error)
        return false;
    // Built aside, because the arguments may point into `error`.
    fleck_error filled = {.status = status};
    name = name ? name : "";
    place = place ? place : "";
    snprintf(filled.place, sizeof filled.place, "%s", place);
    int length = snprintf(filled.message, sizeof filled.message, "%.400s%s%s%s", name,
                          *name ? ": " : "", filled.place, *place ? ": " : "");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(filled.message + length, sizeof filled.message - (size_t)length, format, arguments);
    va_end(arguments);
    *error = filled;
    return false;
}

bool fleck_fail_memory(fleck_error *error, const char *name)
{
    return fleck_fail(error, FLECK_ERROR_MEMORY, name, NULL, "out of memory");
}
