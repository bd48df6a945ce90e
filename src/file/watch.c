// Hot reload, by polling the stamps of an effect's file and of the assets that it asked for.
#include "disk.h"
#include "load.h"

#include <stdlib.h>
#include <string.h>

struct fleck_watcher {
    fleck_load_function *load;
    fleck_effect_definition definition;
    fleck_effect *effect;
    // For each file a stamp and then a path with its zero. Stamps are taken before the file is
    // read, so a save that lands during a load is seen by the next poll.
    fleck_text files;
    char path[];
};

static void watch_file(fleck_watcher *watcher, const char *path)
{
    fleck_stamp stamp = fleck_file_stamp(path);
    fleck_text_append(&watcher->files, &stamp, sizeof stamp);
    fleck_text_append(&watcher->files, path, strlen(path) + 1);
}

static bool any_file_changed(const fleck_watcher *watcher)
{
    const fleck_text *files = &watcher->files;
    for (size_t at = 0; !files->failed && at < files->size;) {
        const char *path = files->data + at + sizeof(fleck_stamp);
        fleck_stamp stamp = fleck_file_stamp(path);
        if (memcmp(&stamp, files->data + at, sizeof stamp) != 0)
            return true;
        at += sizeof stamp + strlen(path) + 1;
    }
    return files->failed;
}

static bool fetch_and_watch(void *user, fleck_description *description, fleck_asset_kind kind,
                            const char *name, fleck_error *error)
{
    fleck_watcher *watcher = user;
    char path[FLECK_PATH_BYTES];
    if (fleck_path_beside(watcher->path, name, path))
        watch_file(watcher, path);
    return watcher->definition.fetch(watcher->definition.fetch_user, description, kind, name,
                                     error);
}

static fleck_effect *load_and_watch(fleck_watcher *watcher, fleck_error *error)
{
    fleck_text_free(&watcher->files);
    watch_file(watcher, watcher->path);
    fleck_effect_definition definition = watcher->definition;
    definition.fetch = fetch_and_watch;
    definition.fetch_user = watcher;
    return fleck_compile_and_destroy(watcher->load(watcher->path, &definition, error), &definition,
                                     error);
}

fleck_watcher *fleck_watcher_create(const char *path, fleck_load_function *load,
                                    const fleck_effect_definition *definition, fleck_error *error)
{
    path = path ? path : "";
    fleck_watcher *watcher = calloc(1, sizeof *watcher + strlen(path) + 1);
    if (!watcher) {
        fleck_fail_memory(error, path);
        return NULL;
    }
    memcpy(watcher->path, path, strlen(path) + 1);
    watcher->load = load ? load : fleck_description_load;
    watcher->definition = fleck_file_definition(definition);
    watcher->effect = load_and_watch(watcher, error);
    if (watcher->effect)
        return watcher;
    fleck_watcher_destroy(watcher);
    return NULL;
}

void fleck_watcher_destroy(fleck_watcher *watcher)
{
    if (!watcher)
        return;
    fleck_effect_release(watcher->effect);
    fleck_text_free(&watcher->files);
    free(watcher);
}

fleck_effect *fleck_watcher_effect(const fleck_watcher *watcher)
{
    return watcher->effect;
}

fleck_watch_result fleck_watcher_poll(fleck_watcher *watcher, fleck_world *world,
                                      fleck_error *error)
{
    if (!any_file_changed(watcher))
        return FLECK_WATCH_UNCHANGED;
    fleck_effect *effect = load_and_watch(watcher, error);
    if (!effect || (world && !fleck_world_replace_effect(world, watcher->effect, effect, error))) {
        fleck_effect_release(effect);
        return FLECK_WATCH_FAILED;
    }
    fleck_effect_release(watcher->effect);
    watcher->effect = effect;
    return FLECK_WATCH_RELOADED;
}
