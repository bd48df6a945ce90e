// Plans the passes that make a picture of a float image: bloom, tone mapping and supersampling.
#include "constants.h"
#include "pipelines.h"

enum { MIN_BLOOM_SIDE = 24, MAX_SUPERSAMPLE = 8 };

// The uniform block of shaders/screen.frag.
typedef struct screen_constants {
    float viewport[4];
    float samples, exposure, bloom, threshold;
    float tone_map, heat_map, gamma, decode;
} screen_constants;
_Static_assert(sizeof(screen_constants) == SCREEN_CONSTANT_BYTES, "as screen.frag has it");

typedef struct screen_job {
    fleck_screen_pass pass;
    fleck_plan_image from, to;
    const int *rect;
    fleck_plan_image glow;
} screen_job;

static bool add_pass(fleck_planner *planner, screen_constants constants, screen_job job)
{
    fleck_plan_step step = {.kind = FLECK_STEP_PASS,
                            .target = job.to,
                            .clears =
                                job.to != FLECK_IMAGE_TARGET && job.pass != FLECK_SCREEN_UPSAMPLE};
    for (int i = 0; i < 4; i++) {
        step.rect[i] = job.rect[i];
        constants.viewport[i] = (float)job.rect[i];
    }
    if (!fleck_add_step(planner, &step))
        return false;

    step = (fleck_plan_step){
        .kind = FLECK_STEP_DRAW,
        .target = job.to,
        .pipeline = fleck_screen_pipeline(job.pass),
        .images = {[FLECK_BINDING_COLOR] = job.from, [FLECK_BINDING_SCENE] = job.glow},
        .constants = fleck_add_constants(planner, &constants, sizeof constants),
        .constant_bytes = sizeof constants,
        .batch = -1,
        .mesh = -1,
        .count = 1};
    return step.constants != SIZE_MAX && fleck_add_step(planner, &step);
}

// Halves the bright light again and again, then adds each level to the one above. Returns how many
// levels the first then holds, or 0 if memory runs out.
static int add_bloom(fleck_planner *planner, screen_constants constants)
{
    int rects[FLECK_MAX_BLOOM_LEVELS][4] = {{0}};
    int width = planner->target.viewport[2], height = planner->target.viewport[3];
    int levels = 0;

    do {
        rects[levels][2] = width = (width + 1) / 2;
        rects[levels][3] = height = (height + 1) / 2;
        screen_job job = {.pass = FLECK_SCREEN_THRESHOLD,
                          .from = FLECK_IMAGE_GAME_COLOR,
                          .to = FLECK_IMAGE_BLOOM + levels,
                          .rect = rects[levels]};
        if (levels > 0) {
            job.pass = FLECK_SCREEN_DOWNSAMPLE;
            job.from = job.to - 1;
        }
        if (!add_pass(planner, constants, job))
            return 0;
        levels++;
    } while (levels < FLECK_MAX_BLOOM_LEVELS && FLECK_MIN(width, height) > MIN_BLOOM_SIDE);

    for (int i = levels - 1; i > 0; i--) {
        const screen_job job = {.pass = FLECK_SCREEN_UPSAMPLE,
                                .from = FLECK_IMAGE_BLOOM + i,
                                .to = FLECK_IMAGE_BLOOM + i - 1,
                                .rect = rects[i - 1]};
        if (!add_pass(planner, constants, job))
            return 0;
    }
    return levels;
}

static bool plan_picture(fleck_planner *planner, const fleck_look *given)
{
    fleck_look look = fleck_look_defaults();
    fleck_adopt(&look, sizeof look, given);
    screen_constants constants = {.samples =
                                      (float)FLECK_CLAMP(look.supersample, 1, MAX_SUPERSAMPLE),
                                  .exposure = look.exposure,
                                  .threshold = look.bloom_threshold,
                                  .tone_map = look.tone_map,
                                  .heat_map = look.overdraw,
                                  .gamma = look.color_space == FLECK_GAMMA ? 1.0F : 0.0F,
                                  .decode = planner->target.encodes_srgb};
    screen_job job = {.pass = given ? FLECK_SCREEN_RESOLVE : FLECK_SCREEN_SHOW,
                      .from = FLECK_IMAGE_GAME_COLOR,
                      .to = FLECK_IMAGE_TARGET,
                      .rect = planner->target.viewport};
    if (job.rect[2] < 1 || job.rect[3] < 1)
        return true;

    if (look.bloom > 0) {
        int levels = add_bloom(planner, constants);
        if (!levels)
            return false;
        constants.bloom = look.bloom / (float)levels;
        job.glow = FLECK_IMAGE_BLOOM;
    }
    return add_pass(planner, constants, job);
}

const fleck_frame_plan *fleck_planner_picture(fleck_planner *planner, const fleck_look *look,
                                              const fleck_plan_target *target, fleck_error *error)
{
    fleck_planner_begin(planner, target, NULL);
    if (plan_picture(planner, look))
        return fleck_planner_finish(planner);

    fleck_fail_memory(error, NULL);
    return NULL;
}
