#include "spelling.h"

#include "macros.h"

#include <stdio.h>
#include <string.h>

enum { SPELLING_LENGTH = 40 };

// Letters added, dropped, changed or swapped with a neighbour.
static int spelling_distance(const char *a, const char *b)
{
    int rows = (int)FLECK_MIN(strlen(a), SPELLING_LENGTH);
    int columns = (int)FLECK_MIN(strlen(b), SPELLING_LENGTH);
    int cost[SPELLING_LENGTH + 1][SPELLING_LENGTH + 1] = {{0}};
    for (int i = 0; i <= rows; i++) {
        for (int j = 0; j <= columns; j++) {
            int best = i + j;
            if (i && j) {
                best = FLECK_MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = FLECK_MIN(best, cost[i - 1][j - 1] + ((a[i - 1] | 32) != (b[j - 1] | 32)));
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = FLECK_MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}

void fleck_explain_unknown(char cause[FLECK_CAUSE_BYTES], const char *what, const char *name,
                           fleck_name_function *name_at, const void *names)
{
    const char *nearest = NULL;
    int least = 0;
    char all[400] = "";
    for (int i = 0; name_at(names, i); i++) {
        const char *candidate = name_at(names, i);
        int distance = spelling_distance(name, candidate);
        if (!nearest || distance < least) {
            nearest = candidate;
            least = distance;
        }
        size_t length = strlen(all);
        snprintf(all + length, sizeof all - length, "%s%s", i ? ", " : "", candidate);
    }

    if (!nearest)
        snprintf(cause, FLECK_CAUSE_BYTES, "unknown %s \"%.80s\"; none is defined", what, name);
    else if (least <= 1 + (int)strlen(nearest) / 3)
        snprintf(cause, FLECK_CAUSE_BYTES, "unknown %s \"%.80s\"; did you mean \"%.80s\"?", what,
                 name, nearest);
    else
        snprintf(cause, FLECK_CAUSE_BYTES, "unknown %s \"%.80s\"; the nearest is \"%.80s\", of: %s",
                 what, name, nearest, all);
}
