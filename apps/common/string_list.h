// A growing list of strings that it owns. Start from {0}.
#ifndef COMMON_STRING_LIST_H
#define COMMON_STRING_LIST_H

#include "core/base/support.h"

typedef struct string_list {
    char **items;
    int count;
    fleck_buffer storage;
} string_list;

// Appends a copy.
bool string_list_append(string_list *list, const char *text, fleck_error *error);
bool string_list_contains(const string_list *list, const char *text);
// Drops all but the first `count`.
void string_list_truncate(string_list *list, int count);
void string_list_release(string_list *list);

#endif
