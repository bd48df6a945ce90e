#include "rig.h"

#include "file/text.h"

#include <stdio.h>
#include <string.h>

static void note_warning(void *user, const char *place, const char *message)
{
    (void)message;
    char *notes = ((played *)user)->warnings;
    snprintf(notes + strlen(notes), sizeof((played *)user)->warnings - strlen(notes), "%s;", place);
}

const played *play(const char *path, double seconds, int emitter)
{
    static played result;
    fleck_description_destroy(result.description);
    result.warnings[0] = 0;
    fleck_effect_definition definition = fleck_effect_defaults();
    definition.warn = note_warning;
    definition.warn_user = &result;
    fleck_error error;
    result.description = fleck_description_import(path, &definition, &error);
    fleck_effect *effect =
        result.description ? fleck_effect_compile(result.description, NULL, &error) : NULL;
    if (!effect)
        fail_msg("%s", error.message);
    fleck_world *world = fleck_world_create(NULL, NULL);
    fleck_instance instance = fleck_play(world, effect, fleck_at(0, 0, 0));
    for (int step = 0; step < seconds * 60; step++)
        fleck_world_step(world, fmin(seconds - step / 60.0, 1.0 / 60));
    result.count = (int)fleck_emitter_read(world, instance, emitter, 0, RIG_PARTICLES,
                                           result.particles, sizeof(fleck_particle));
    fleck_world_destroy(world);
    fleck_effect_release(effect);
    return &result;
}

const char *text_at(const played *result, const char *path)
{
    return fleck_node_text(fleck_node_find(fleck_description_root(result->description), path), "");
}

double number_at(const played *result, const char *path)
{
    return fleck_node_number(fleck_node_find(fleck_description_root(result->description), path),
                             NAN);
}

const fleck_image *texture_at(const played *result, const char *path)
{
    const fleck_image *image = fleck_description_image(result->description, text_at(result, path));
    assert_non_null(image);
    return image;
}

void write_format(const char *path, const char *format, ...)
{
    char text[16384];
    va_list arguments;
    va_start(arguments, format);
    assert_in_range(vsnprintf(text, sizeof text, format, arguments), 0, sizeof text - 1);
    va_end(arguments);
    write_text(path, text);
}

void assert_import_fails(const char *path, const char *words)
{
    fleck_error error;
    assert_null(fleck_effect_import(path, NULL, &error));
    assert_holds(error.message, path);
    assert_holds(error.message, words);
}

int refusals_of_cuts(const char *path)
{
    fleck_text whole = {0};
    fleck_text_add(&whole, read_text(path));
    int refusals = 0;
    for (size_t size = 0; size < whole.size; size++) {
        write_bytes(path, whole.data, size);
        fleck_error error;
        fleck_description *description = fleck_description_import(path, NULL, &error);
        if (!description)
            assert_holds(error.message, path);
        refusals += !description;
        fleck_description_destroy(description);
    }
    fleck_text_free(&whole);
    return refusals;
}
