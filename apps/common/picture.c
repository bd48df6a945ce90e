#include "picture.h"

#include "core/base/support.h"
#include "fleck/file.h"

#include <errno.h>
#include <limits.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool picture_create(picture *image, int width, int height, fleck_error *error)
{
    *image = (picture){width, height, calloc((size_t)width * (size_t)height, 4)};
    return image->pixels || fleck_fail_memory(error, NULL);
}

bool picture_save_png(const picture *image, const char *path, fleck_error *error)
{
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)image->width,
                     .height = (png_uint_32)image->height,
                     .format = PNG_FORMAT_RGBA};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    void *bytes = malloc(size);
    if (!bytes)
        return fleck_fail_memory(error, path);
    bool saved = png_image_write_to_memory(&png, bytes, &size, 0, image->pixels, 0, NULL)
                     ? fleck_file_write(path, bytes, size, error)
                     : fleck_fail(error, FLECK_ERROR_FILE, path, NULL, "%s", png.message);
    free(bytes);
    return saved;
}

bool path_ends_with(const char *path, const char *suffix)
{
    size_t length = strlen(path), wanted = strlen(suffix);
    return length >= wanted && fleck_same_word(path + length - wanted, suffix);
}

const char *path_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool path_check_writable(const char *path, fleck_error *error)
{
    char folder[PATH_MAX];
    struct stat status;
    if (strlen(path) + 32 > sizeof folder)
        return fleck_fail(error, FLECK_ERROR_FILE, path, NULL, "the path is too long");
    snprintf(folder, sizeof folder, "%.*s.", (int)(path_file_name(path) - path), path);
    if (access(folder, W_OK) != 0)
        return fleck_fail(error, FLECK_ERROR_FILE, path, NULL, "cannot write in its folder: %s",
                          strerror(errno));
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return fleck_fail(error, FLECK_ERROR_FILE, path, NULL, "this is a folder");
    return true;
}
