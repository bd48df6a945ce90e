#include "scenes.h"

#include "fleck/file.h"
#include "fleck/instance.h"

#include <stdio.h>

scene open_scene(void)
{
    fleck_view_definition gamma = fleck_view_defaults();
    gamma.color_space = FLECK_GAMMA;
    scene made = {fleck_world_create(NULL, NULL), fleck_view_create(&gamma, NULL),
                  fleck_camera_defaults(SIDE, SIDE), fleck_effect_defaults(), NULL};
    fleck_camera_look_at(&made.camera, fleck_xyz(0, 0, 10), fleck_xyz(0, 0, 0), fleck_xyz(0, 1, 0));
    fleck_camera_orthographic(&made.camera, 10, 0, 20);
    return made;
}

void close_scene(scene *made)
{
    fleck_effect_release(made->effect);
    fleck_view_destroy(made->view);
    fleck_world_destroy(made->world);
}

fleck_instance play_burst(scene *made, int count, float z, const char *fields)
{
    char text[1024];
    snprintf(text, sizeof text,
             "{'color_space': 'gamma', 'emitters': [{'loop': false, 'emission': {'bursts': "
             "[{'count': %d}]}, %s}]}",
             count, fields);
    for (char *quote; (quote = strchr(text, '\''));)
        *quote = '"';
    fleck_error error;
    fleck_description *description =
        fleck_description_load_memory(text, strlen(text), "test", NULL, &error);
    if (description) {
        fleck_description_add_image(description, "quarters", quarters_image(16), NULL);
        fleck_description_add_image(description, "uv", uv_image(), NULL);
        fleck_description_add_image(description, "ramp", ramp_image(), NULL);
    }
    fleck_effect *effect =
        description ? fleck_effect_compile(description, &made->definition, &error) : NULL;
    if (!effect)
        fail_msg("%s", error.message);
    fleck_instance instance = fleck_play(made->world, effect, fleck_at(0, 0, z));
    fleck_effect_release(made->effect);
    made->effect = effect;
    fleck_description_destroy(description);
    return instance;
}

void draw_scene(rig *r, scene *made)
{
    assert_true(draw_list(r, fleck_view_draw(made->view, made->world, &made->camera), NULL));
}

void render_scene(rig *r, scene *made)
{
    begin(r);
    draw_scene(r, made);
    end(r);
}
