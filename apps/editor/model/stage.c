#include "stage.h"

#include "core/base/maths.h"
#include "record.h"
#include "settings.h"

static const char *const skies[] = {"plain", "night", "daylight", "picture", NULL};
static const char *const figures[] = {"none", "person", "mesh", NULL};

static const record_member members[] = {
    {RECORD_MEMBER(stage, sky, "sky", CHOICE), .choices = skies},
    {RECORD_MEMBER(stage, color[0], "color.red", FLOAT), .max = 1},
    {RECORD_MEMBER(stage, color[1], "color.green", FLOAT), .max = 1},
    {RECORD_MEMBER(stage, color[2], "color.blue", FLOAT), .max = 1},
    {RECORD_MEMBER(stage, picture, "picture", PATH)},
    {RECORD_MEMBER(stage, floor, "floor", BOOL)},
    {RECORD_MEMBER(stage, figure, "figure.kind", CHOICE), .choices = figures},
    {RECORD_MEMBER(stage, mesh, "figure.mesh", PATH)},
    {RECORD_MEMBER(stage, figure_scale, "figure.scale", NUMBER), .min = 1e-4, .max = 100},
    {RECORD_MEMBER(stage, figure_x, "figure.x", NUMBER), .min = -1e4, .max = 1e4},
    {RECORD_MEMBER(stage, sun_heading, "sun.heading", NUMBER), .min = -180, .max = 180},
    {RECORD_MEMBER(stage, sun_height, "sun.height", NUMBER), .min = -90, .max = 90},
    {RECORD_MEMBER(stage, sun_strength, "sun.strength", NUMBER), .max = 4},
    {0}};

stage stage_load(void)
{
    // The sun is the renderers' own.
    stage set = {.color = {0.07F, 0.075F, 0.09F},
                 .figure_scale = 1,
                 .figure_x = -1.5,
                 .sun_heading = 42,
                 .sun_height = 53,
                 .sun_strength = 1};
    fleck_description *settings = settings_load();
    record_read(fleck_node_find(fleck_description_root(settings), "stage"), members, &set);
    fleck_description_destroy(settings);
    return set;
}

void stage_store(const stage *set)
{
    fleck_description *settings = settings_load();
    record_write(fleck_node_set_empty(fleck_description_root(settings), "stage", FLECK_NODE_OBJECT),
                 members, set);
    settings_store_and_destroy(settings);
}

sunlight stage_sunlight(const stage *set)
{
    // The sun's colour and the ambient one.
    static const fleck_vec3 lights[][2] = {
        [SKY_PLAIN] = {{0.8F, 0.8F, 0.8F}, {0.2F, 0.2F, 0.2F}},
        [SKY_NIGHT] = {{0.06F, 0.08F, 0.14F}, {0.02F, 0.025F, 0.045F}},
        [SKY_DAYLIGHT] = {{1.15F, 1.05F, 0.88F}, {0.3F, 0.36F, 0.46F}},
        [SKY_PICTURE] = {{0.8F, 0.8F, 0.8F}, {0.2F, 0.2F, 0.2F}},
    };
    const double heading = set->sun_heading * FLECK_TAU / 360;
    const double height = set->sun_height * FLECK_TAU / 360;
    return (sunlight){fleck_xyz((float)(sin(heading) * cos(height)), (float)sin(height),
                                (float)(cos(heading) * cos(height))),
                      vec3_scale(lights[set->sky][0], (float)set->sun_strength),
                      lights[set->sky][1]};
}
