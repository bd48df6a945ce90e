// Suggests the nearest name for one that is not known.
#ifndef FLECK_SPELLING_H
#define FLECK_SPELLING_H

enum { FLECK_CAUSE_BYTES = 768 };

// Gives the names from index 0, and then NULL.
typedef const char *fleck_name_function(const void *names, int index);

// Writes: unknown WHAT "name"; did you mean "nearest"?
void fleck_explain_unknown(char cause[FLECK_CAUSE_BYTES], const char *what, const char *name,
                           fleck_name_function *name_at, const void *names);

#endif
