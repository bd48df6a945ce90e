// One scene gives one picture, in every kind of world and under every convention of the camera.
#include "rig.h"

#include "axes.h"

#include "fleck/file.h"

#include <stdio.h>
#include <stdlib.h>

#define ONCE(count, x, y)                                                                        \
    "{'loop':false,'emission':{'bursts':[{'count':" #count "}]},'shape':{'position':[" #x "," #y \
    ",0]},"
#define STILL "'start':{'lifetime':9,'speed':0,'size':1.8,'rotation':20},"

// A floor that writes depth, a soft square through it, and all that has a hand or an up. The
// texture has four colours, so any mirror shows.
static const char *const EMITTERS[] = {
    ONCE(1, 0, -3) "'start':{'lifetime':9,'speed':0,'size':7,'color':'#446'},'render':{'texture':"
                   "'builtin:square','facing':'horizontal','blend':'opaque','layer':-1}}",
    ONCE(1, 0, -3) "'start':{'lifetime':9,'speed':0,'size':3},'render':{'texture':"
                   "'builtin:square','soft':2}}",
    ONCE(1, -3, 3) STILL "'render':{'texture':'quarters','lit':true}}",
    ONCE(1, -1, 3) STILL "'render':{'texture':'quarters','facing':'vertical'}}",
    ONCE(1, 1, 3) STILL "'render':{'texture':'quarters','facing':'none','lit':true}}",
    ONCE(1, 3, 3) STILL "'render':{'texture':'quarters','facing':'horizontal'}}",
    ONCE(1, -3, 0) "'start':{'lifetime':9,'speed':0,'size':1.5,'orientation':[20,30,40],'spin':50},"
                   "'render':{'type':'mesh','mesh':'builtin:cube','texture':'quarters','lit':true,"
                   "'blend':'opaque'}}",
    ONCE(1, -3, -2) "'start':{'lifetime':9,'speed':0,'velocity':[0.3,0.2,0.1],'color':[1,1,1,0.7]},"
                    "'render':{'type':'mesh','mesh':'builtin:cube','texture':'quarters','lit':true,"
                    "'facing':'velocity'}}",
    ONCE(1, 0,
         0) "'start':{'lifetime':9,'speed':0,'velocity':[3,5,1],'size':0.8},'modules':[{'type'"
            ":'force','acceleration':[0,-10,0]}],'light':{'count':1,'range':6},'render':[{"
            "'type':'trail','texture':'quarters'},{'texture':'quarters','facing':'velocity'}]}",
    ("{'emission':{'rate':20},'shape':{'position':[-1,-1,0]},'start':{'lifetime':9,'speed':2,'size'"
     ":"
     "0.5},'modules':[{'type':'noise'}],'render':{'type':'ribbon','texture':'quarters'}}"),
};

static fleck_effect *load_scene(void)
{
    char text[4096] = "{'color_space':'gamma','emitters':[";
    const size_t count = sizeof EMITTERS / sizeof *EMITTERS;
    for (size_t i = 0, at = strlen(text); i < count; i++, at = strlen(text))
        snprintf(text + at, sizeof text - at, "%s%s", EMITTERS[i], i + 1 < count ? "," : "]}");
    for (char *quote; (quote = strchr(text, '\''));)
        *quote = '"';

    fleck_error error;
    fleck_description *description =
        fleck_description_load_memory(text, strlen(text), "scene", NULL, &error);
    if (description)
        fleck_description_add_image(description, "quarters", quarters_image(16), NULL);
    fleck_effect *effect = description ? fleck_effect_compile(description, NULL, &error) : NULL;
    if (!effect)
        fail_msg("%s", error.message);
    fleck_description_destroy(description);
    return effect;
}

static fleck_world *play_scene(const game_axes *axes, fleck_effect *effect)
{
    const fleck_world_definition definition = world_with(axes);
    fleck_world *world = fleck_world_create(&definition, NULL);
    fleck_transform place = fleck_at(0.2F, 0, 0.3F);
    place.rotation = fleck_turn(fleck_xyz(0, 1, 0), 15);
    fleck_play(world, effect, transform_in(axes, place));
    for (int i = 0; i < 24; i++)
        fleck_world_step(world, 1.0 / 30);
    return world;
}

typedef enum lens { PERSPECTIVE, INFINITE, ORTHOGRAPHIC } lens;

// The bits of `kind` are the camera's three conventions. A game may have a camera of either hand in
// a world of either: then its view matrix is a mirror.
static fleck_camera scene_camera(const game_axes *axes, int kind, lens projection)
{
    fleck_camera camera = fleck_camera_defaults(SIDE, SIDE);
    camera.left_handed = axes->left_handed;
    fleck_camera_look_at(&camera, vector_in(axes, 2, 6, 10), ORIGIN, axes->up);
    if (kind & 1) {
        camera.left_handed = !camera.left_handed;
        for (int column = 0; column < 4; column++)
            camera.view[4 * column + 2] *= -1;
    }

    camera.depth_zero_to_one = kind & 2;
    camera.reversed_depth = kind & 4;
    if (projection == ORTHOGRAPHIC)
        fleck_camera_orthographic(&camera, 10, 1, 30);
    else
        fleck_camera_perspective(&camera, 45, 1, projection == INFINITE ? INFINITY : 30);
    return camera;
}

static void render_scene(rig *r, const fleck_world *world, const fleck_camera *camera,
                         fleck_transparency transparency)
{
    follow_camera(r, camera);
    r->options.toward_sun = fleck_world_upright(world, fleck_gl_defaults().toward_sun);

    fleck_view_definition definition = fleck_view_defaults();
    definition.color_space = FLECK_GAMMA;
    definition.transparency = transparency;
    fleck_view *view = fleck_view_create(&definition, NULL);
    begin(r);
    // The floor is drawn apart, as a game's scene is.
    for (int layer = -1; layer <= 0; layer++) {
        fleck_camera pass = *camera;
        pass.min_layer = pass.max_layer = layer;
        const fleck_draw_list *list = fleck_view_draw(view, world, &pass);
        assert_true(draw_list(r, list, NULL));
    }
    end(r);
    fleck_view_destroy(view);
}

static int count_different(const rig *r, const uint8_t *expected)
{
    const uint8_t *found = r->pixels[0][0];
    int count = 0;
    for (size_t i = 0; i < sizeof r->pixels; i++)
        count += abs(found[i] - expected[i]) > 3;
    return count;
}

static void compare_pictures(rig *r, lens first, lens last, fleck_transparency transparency)
{
    static uint8_t expected[sizeof r->pixels];
    fleck_effect *effect = load_scene();
    for (int world_kind = 0; world_kind < AXES_COUNT; world_kind++) {
        fleck_world *world = play_scene(&ALL_AXES[world_kind], effect);
        for (lens projection = first; projection <= last; projection++) {
            for (int kind = 0; kind < 8; kind++) {
                const fleck_camera camera = scene_camera(&ALL_AXES[world_kind], kind, projection);
                render_scene(r, world, &camera, transparency);
                if (!world_kind && !kind && projection == first)
                    memcpy(expected, r->pixels, sizeof expected);

                assert_true(count_lit(r) > SIDE * SIDE / 4);
                const int high = r->pixels[64][56][0], low = r->pixels[70][56][0];
                assert_true(0x44 + 10 < low && low + 30 < high); // the soft square fades

                // Rounding may move an edge across the middle of a pixel or two.
                if (count_different(r, expected) > 6)
                    fail_msg("world %d, lens %d, camera %d: %d channels differ", world_kind,
                             (int)projection, kind, count_different(r, expected));
            }
        }
        fleck_world_destroy(world);
    }
    fleck_effect_release(effect);
}

RIG_TEST(every_combination_gives_the_same_picture)
{
    compare_pictures(r, PERSPECTIVE, INFINITE, FLECK_TRANSPARENCY_SORT);
    compare_pictures(r, ORTHOGRAPHIC, ORTHOGRAPHIC, FLECK_TRANSPARENCY_SORT);
    compare_pictures(r, INFINITE, INFINITE, FLECK_TRANSPARENCY_OIT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {RIG_CASE(every_combination_gives_the_same_picture)};
    return RUN_ON_EACH_API(tests);
}
