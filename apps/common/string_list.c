#include "string_list.h"

#include <stdlib.h>
#include <string.h>

bool string_list_append(string_list *list, const char *text, fleck_error *error)
{
    char *copy = strdup(text);
    if (!copy || !fleck_buffer_append(&list->storage, NULL, &copy, sizeof copy)) {
        free(copy);
        return fleck_fail_memory(error, NULL);
    }

    list->items = list->storage.data;
    list->count++;
    return true;
}

bool string_list_contains(const string_list *list, const char *text)
{
    for (int i = 0; i < list->count; i++)
        if (strcmp(list->items[i], text) == 0)
            return true;
    return false;
}

void string_list_truncate(string_list *list, int count)
{
    while (list->count > count) {
        list->count--;
        free(list->items[list->count]);
    }
    list->storage.used = (size_t)list->count * sizeof *list->items;
}

void string_list_release(string_list *list)
{
    string_list_truncate(list, 0);
    fleck_buffer_release(&list->storage, NULL);
    list->items = NULL;
}
