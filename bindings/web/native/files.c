// Takes the place of file/system_posix.c and the image decoders. A browser gives files and decodes
// images only later, so a load notes what it lacks, and is tried again once it has been given that.
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): for fmemopen and strdup

#include "web.h"

#include "file/image/image.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct held_file {
    struct held_file *next;
    char *name;
    void *bytes;
    size_t size;
} held_file;

static held_file *given, *wanted;

// It takes over `bytes`.
static bool hold(held_file **list, const char *name, void *bytes, size_t size)
{
    held_file *file = malloc(sizeof *file);
    char *copy = strdup(name);
    if (!file || !copy) {
        free(file);
        free(copy);
        free(bytes);
        return false;
    }

    *file = (held_file){*list, copy, bytes, size};
    *list = file;
    return true;
}

static void forget(held_file **list)
{
    while (*list) {
        held_file *file = *list;
        *list = file->next;
        free(file->name);
        free(file->bytes);
        free(file);
    }
}

bool web_give_file(const char *name, void *bytes, size_t size)
{
    return hold(&given, name, bytes, size);
}

const double *web_wanted_file(int index)
{
    const held_file *file = wanted;
    for (int i = 0; file && i < index; i++)
        file = file->next;
    return file ? WEB_ROW(web_address(file->name), web_address(file->bytes), file->size) : NULL;
}

void web_forget_files(void)
{
    forget(&given);
    forget(&wanted);
    web_forget_warnings();
}

static const char *without_dot(const char *path)
{
    return strncmp(path, "./", 2) ? path : path + 2;
}

static const held_file *find_given(const char *name)
{
    const held_file *file = given;
    while (file && strcmp(file->name, without_dot(name)) != 0)
        file = file->next;
    return file;
}

static const held_file *find_or_want(const char *path)
{
    const held_file *file = find_given(path);
    if (!file) {
        hold(&wanted, without_dot(path), NULL, 0);
        errno = ENOENT;
    }
    return file;
}

fleck_stamp fleck_file_stamp(const char *path)
{
    // A colon parts a bank from one of its effects, and begins no file's name.
    const held_file *file = strchr(path, ':') ? find_given(path) : find_or_want(path);
    return (fleck_stamp){.exists = file != NULL, .size = file ? (int64_t)file->size : 0};
}

FILE *fleck_system_open(const char *path)
{
    const held_file *file = find_or_want(path);
    if (!file)
        return NULL;

    // fmemopen takes no empty buffer, but to write to.
    return file->size ? fmemopen(file->bytes, file->size, "rb") : fmemopen(NULL, 1, "w+b");
}

const void *fleck_system_map(const char *path, size_t *size)
{
    const held_file *file = find_or_want(path);
    *size = file ? file->size : 0;
    return file ? file->bytes : NULL;
}

void fleck_system_unmap(const void *bytes, size_t size)
{
    (void)bytes;
    (void)size;
}

// A server's folders cannot be listed, so only the top one has files: those that have been given.
bool fleck_system_visit_folder(const char *path, fleck_name_visitor *visit, void *user)
{
    const held_file *file = *without_dot(path) ? NULL : given;
    while (file && visit(user, file->name))
        file = file->next;
    return true;
}

static bool copy_pixels(const held_file *image, const char *name, fleck_pixels *pixels,
                        fleck_error *error)
{
    uint32_t sides[2];
    if (image->size < sizeof sides)
        return fleck_fail(
            error, FLECK_ERROR_INVALID, name, NULL,
            "the image is damaged, or of a kind that only the command reads; save it as PNG");

    memcpy(sides, image->bytes, sizeof sides);
    const size_t size = image->size - sizeof sides;
    FLECK_ASSERT(size == (size_t)sides[0] * sides[1] * 4);
    *pixels = (fleck_pixels){(int)sides[0], (int)sides[1], malloc(size)};
    if (!pixels->rgba)
        return fleck_fail_memory(error, name);

    memcpy(pixels->rgba, (const char *)image->bytes + sizeof sides, size);
    return true;
}

bool fleck_decode_image(const void *bytes, size_t size, const char *name, fleck_pixels *pixels,
                        fleck_error *error)
{
    char key[32];
    snprintf(key, sizeof key, "image:%016" PRIx64, fleck_hash_bytes(0, bytes, size));
    *pixels = (fleck_pixels){0};
    const held_file *image = find_given(key);
    if (image)
        return copy_pixels(image, name, pixels, error);

    void *copy = malloc(size + 1);
    if (!copy || !hold(&wanted, key, memcpy(copy, bytes, size), size))
        return fleck_fail_memory(error, name);
    return fleck_fail(error, FLECK_ERROR_FILE, name, NULL, "the image has not been decoded");
}
