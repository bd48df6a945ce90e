// What calls hand back: an error, a row of numbers, and warnings.
#include "web.h"

#include <string.h>

_Static_assert(offsetof(fleck_error, place) == 4 && offsetof(fleck_error, message) == 260,
               "host.ts reads these");

static fleck_text warnings;

fleck_error *web_error(void)
{
    static fleck_error error;
    return &error;
}

const double *web_row(const double *numbers, size_t bytes)
{
    static double row[24];
    FLECK_ASSERT(bytes <= sizeof row);
    return memcpy(row, numbers, bytes);
}

static void keep_warning(void *user, const char *place, const char *message)
{
    (void)user;
    fleck_text_add(&warnings, place);
    fleck_text_add(&warnings, *place ? ": " : "");
    fleck_text_add(&warnings, message);
    fleck_text_add(&warnings, "\n");
}

fleck_effect_definition web_definition(void)
{
    fleck_effect_definition definition = fleck_effect_defaults();
    definition.warn = keep_warning;
    return definition;
}

const char *web_warnings(void)
{
    return warnings.size ? warnings.data : "";
}

void web_forget_warnings(void)
{
    fleck_text_free(&warnings);
}
