#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier): for mkdtemp and nftw

#include "scratch.h"

#include "file/disk.h"
#include "fleck/fleck.h"

#include <dirent.h>
#include <ftw.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// With this variable set to a folder, the tests' folders are made there and kept, to seed the
// fuzzer.
#define KEEP "FLECK_KEEP_SCRATCH"

static char folder_in_use[FLECK_PATH_BYTES];

int scratch_enter(void **state)
{
    (void)state;
    const char *kept = getenv(KEEP);
    snprintf(folder_in_use, sizeof folder_in_use, "%s/fleck-test-XXXXXX", kept ? kept : "/tmp");
    return !mkdtemp(folder_in_use) || chdir(folder_in_use);
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *walk)
{
    (void)about, (void)kind, (void)walk;
    return remove(path);
}

int scratch_leave(void **state)
{
    (void)state;
    return chdir("/") ||
           (!getenv(KEEP) && nftw(folder_in_use, remove_entry, 8, FTW_DEPTH | FTW_PHYS));
}

static void make_folders(const char *path)
{
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        char folder[256];
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, 0700);
    }
}

void write_bytes(const char *path, const void *bytes, size_t size)
{
    make_folders(path);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    fclose(file);
}

void write_text(const char *path, const char *text)
{
    fleck_text copy = {0};
    fleck_text_add(&copy, text);
    for (char *quote = copy.data; (quote = strchr(quote, '\''));)
        *quote = '"';
    write_bytes(path, copy.data, copy.size);
    fleck_text_free(&copy);
}

void write_png(const char *path, int width, int height, uint32_t rgba)
{
    fleck_text pixels = {0};
    for (int i = 0; i < width * height * 4; i++)
        fleck_text_append(&pixels, &(uint8_t){(uint8_t)(rgba >> (24 - 8 * (i % 4)))}, 1);
    make_folders(path);
    assert_true(stbi_write_png(path, width, height, 4, pixels.data, 0));
    fleck_text_free(&pixels);
}

const char *read_text(const char *path)
{
    static fleck_text text;
    fleck_text_free(&text);
    assert_true(fleck_read_effect_file(path, &text, NULL));
    return text.data;
}

int count_entries(const char *folder)
{
    DIR *entries = opendir(folder);
    int count = -2; // "." and ".."
    while (entries && readdir(entries))
        count++;
    if (entries)
        closedir(entries);
    return count;
}

void check_holds(const char *text, const char *words, const char *file, int line)
{
    if (!strstr(text, words)) {
        print_error("\"%s\" is not in: %s\n", words, text);
        _fail(file, line);
    }
}

uint64_t hash_of(fleck_effect *effect)
{
    assert_non_null(effect);
    fleck_world *world = fleck_world_create(NULL, NULL);
    fleck_play(world, effect, fleck_at(0, 0, 0));
    fleck_world_step(world, 0.5);
    uint64_t hash = fleck_world_hash(world);
    fleck_world_destroy(world);
    fleck_effect_release(effect);
    return hash;
}
