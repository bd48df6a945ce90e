// Importers follow paths that their input names. A bundle is laid out in a folder of its own, and
// the linker hands their file calls to the functions here, which show them nothing outside it.
#include "fuzz.h"

#include "fleck/import.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MARK "\n--FILE "
#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-. /"

enum { MOST_FILES = 24 };

// Empty between imports, when libFuzzer reads its own files.
static char stage[PATH_MAX];

static bool may_open(const char *path)
{
    char real[PATH_MAX];
    const size_t length = strlen(stage);
    if (!length || (realpath(path, real) && !strncmp(real, stage, length) &&
                    (real[length] == '/' || !real[length])))
        return true;
    errno = ENOENT;
    return false;
}

#define CONFINE(result, call, exempt, refusal, parameters, arguments)              \
    result original_##call parameters __asm__("__real_" #call);                    \
    result confined_##call parameters __asm__("__wrap_" #call);                    \
    result confined_##call parameters                                              \
    {                                                                              \
        return (exempt) || may_open(path) ? original_##call arguments : (refusal); \
    }

// Importers only read, and libFuzzer must be able to write out a fault in the middle of an import.
CONFINE(FILE *, fopen, *mode == 'w', NULL, (const char *path, const char *mode), (path, mode))
CONFINE(DIR *, opendir, false, NULL, (const char *path), (path))
CONFINE(int, stat, false, -1, (const char *path, struct stat *about), (path, about))

static void write_member(const char *folder, const char *name, const uint8_t *bytes, size_t size)
{
    if (name[strspn(name, NAME_LETTERS)] || strstr(name, ".."))
        return;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    for (char *slash = path + strlen(folder); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        mkdir(path, 0700);
    }
    FILE *file = fopen(path, "wb");
    if (file) {
        fwrite(bytes, 1, size, file);
        fclose(file);
    }
}

static void lay_out(const char *folder, const uint8_t *bytes, size_t size)
{
    const uint8_t *end = bytes + size;
    char name[128] = "effect";
    for (int i = 0; i < MOST_FILES; i++) {
        const uint8_t *mark = memmem(bytes, end - bytes, MARK, strlen(MARK));
        write_member(folder, name, bytes, (mark ? mark : end) - bytes);
        const uint8_t *line = mark ? mark + strlen(MARK) : end;
        const uint8_t *line_end = memchr(line, '\n', end - line);
        if (!line_end)
            return;
        const size_t length = line_end - line < (long)sizeof name ? line_end - line : 0;
        memcpy(name, line, length);
        name[length] = 0;
        bytes = line_end + 1;
    }
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *walk)
{
    (void)about, (void)kind, (void)walk;
    return remove(path);
}

void fuzz_import(const char *format, const uint8_t *bytes, size_t size)
{
    char folder[] = "stage-XXXXXX", path[sizeof folder + sizeof "/effect"];
    FUZZ_REQUIRE(mkdtemp(folder));
    lay_out(folder, bytes, size);
    snprintf(path, sizeof path, "%s/effect", folder);
    FUZZ_REQUIRE(realpath(folder, stage));
    const char *found = fleck_import_format(path);
    if (found && !strcmp(found, format)) {
        const fleck_effect_definition definition = fuzz_definition();
        fleck_error error = {0};
        fuzz_description(fleck_description_import(path, &definition, &error), &error, size);
    }
    stage[0] = 0;
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}
