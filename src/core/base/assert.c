#include "assert.h"

#include <stdio.h>
#include <stdlib.h>

void fleck_assertion_failed(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: Fleck's assertion failed: %s\n", file, line, condition);
    abort();
}
