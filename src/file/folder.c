#include "folder.h"

#include "system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct folder_reader {
    fleck_folder folder;
    int capacity;
    bool out_of_memory;
} folder_reader;

static bool make_room(folder_reader *reader)
{
    if (reader->folder.count < reader->capacity)
        return true;

    reader->capacity = 2 * reader->capacity + 16;
    char **grown = realloc(reader->folder.names, (size_t)reader->capacity * sizeof *grown);
    if (grown)
        reader->folder.names = grown;
    return grown != NULL;
}

static bool add_name(void *user, const char *name)
{
    folder_reader *reader = user;
    if (*name == '.')
        return true;

    const size_t size = strlen(name) + 1;
    char *copy = make_room(reader) ? malloc(size) : NULL;
    if (copy)
        reader->folder.names[reader->folder.count++] = memcpy(copy, name, size);
    reader->out_of_memory = !copy;
    return copy != NULL;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool fleck_folder_read(const char *path, fleck_folder *folder)
{
    folder_reader reader = {0};
    const bool opened = fleck_system_visit_folder(path, add_name, &reader);
    *folder = reader.folder;
    if (reader.out_of_memory) {
        fleck_folder_release(folder);
        errno = ENOMEM;
        return false;
    }

    if (folder->count)
        qsort(folder->names, (size_t)folder->count, sizeof *folder->names, compare_names);
    return opened;
}

void fleck_folder_release(fleck_folder *folder)
{
    for (int i = 0; i < folder->count; i++)
        free(folder->names[i]);
    free(folder->names);
    *folder = (fleck_folder){0};
}
