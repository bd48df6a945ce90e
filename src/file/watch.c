// Hot reload, by polling the stamps of an effect's file and of all that loading it read.
#include "disk.h"
#include "load.h"

#include <stdlib.h>
#include <string.h>

struct fleck_watcher {
    fleck_load_function *load;
    fleck_effect_definition definition;
    fleck_effect *effect;
    // Stamps are taken before a file is read, so the next poll sees a save that lands in a load.
    fleck_inputs inputs;
    char path[];
};

// A game's own functions read past disk.h, so the files that they are asked for are noted here.
static bool fetch_and_watch(void *user, fleck_description *description, fleck_asset_kind kind,
                            const char *name, fleck_error *error)
{
    fleck_watcher *watcher = user;
    char path[FLECK_PATH_BYTES];
    if (fleck_path_beside(watcher->path, name, path))
        fleck_inputs_note(path);
    return watcher->definition.fetch(watcher->definition.fetch_user, description, kind, name,
                                     error);
}

static fleck_effect *load_and_watch(fleck_watcher *watcher, fleck_error *error)
{
    fleck_inputs_release(&watcher->inputs);
    fleck_inputs *callers = fleck_inputs_track(&watcher->inputs);
    fleck_inputs_note(watcher->path);

    fleck_effect_definition definition = watcher->definition;
    definition.fetch = fetch_and_watch;
    definition.fetch_user = watcher;
    fleck_description *description = watcher->load(watcher->path, &definition, error);
    fleck_effect *effect = fleck_compile_and_destroy(description, &definition, error);

    fleck_inputs_track(callers);
    if (callers)
        fleck_inputs_add_all(callers, &watcher->inputs);
    return effect;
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
    fleck_inputs_release(&watcher->inputs);
    free(watcher);
}

fleck_effect *fleck_watcher_effect(const fleck_watcher *watcher)
{
    return watcher->effect;
}

fleck_watch_result fleck_watcher_poll(fleck_watcher *watcher, fleck_world *world,
                                      fleck_error *error)
{
    if (!fleck_inputs_changed(&watcher->inputs))
        return FLECK_WATCH_UNCHANGED;
    fleck_effect *effect = load_and_watch(watcher, error);
    if (!effect || (world && !fleck_world_replace_effect(world, watcher->effect, effect, error))) {
        fleck_effect_release(effect);
        return FLECK_WATCH_FAILED;
    }
    fleck_effect_release(watcher->effect);
    watcher->effect = effect;
    fleck_asset_cache_trim(watcher->definition.cache); // or it would keep each version of a texture
    return FLECK_WATCH_RELOADED;
}
