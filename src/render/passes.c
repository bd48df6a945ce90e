// Plans a list's steps: a draw for each batch, in order or with order-independent blending, and the
// copies of the target that they read.
#include "constants.h"
#include "distortion.h"
#include "pipelines.h"

typedef struct pass_state {
    fleck_planner *planner;
    const fleck_draw_list *list;
    draw_constants constants;
    size_t constants_offset; // of their copy in the plan; SIZE_MAX once they have changed
    fleck_plan_image pass;   // that is open, or FLECK_IMAGE_NONE
    fleck_plan_image depth;  // that holds the scene's
    bool depth_found;
    bool depth_written; // by opaque particles, since `depth` was found
} pass_state;

static bool add_viewport_step(pass_state *state, fleck_step_kind kind, fleck_plan_image target)
{
    const int *viewport = state->planner->target.viewport;
    state->pass = target;
    return fleck_add_step(state->planner, &(fleck_plan_step){.kind = kind,
                                                             .target = target,
                                                             .rect = {viewport[0], viewport[1],
                                                                      viewport[2], viewport[3]},
                                                             .clears = target == FLECK_IMAGE_SUMS});
}

static bool open_pass(pass_state *state, fleck_plan_image target)
{
    return state->pass == target || add_viewport_step(state, FLECK_STEP_PASS, target);
}

static bool can_read_depth(const fleck_plan_target *target)
{
    return !target->depth_bits || target->copies_depth || target->has_game_depth;
}

// The game's own texture saves a copy, until opaque particles have put it out of date.
static bool find_depth(pass_state *state)
{
    const fleck_plan_target *target = &state->planner->target;
    bool copies = target->depth_bits && target->copies_depth &&
                  (!target->has_game_depth || state->depth_written);
    if (copies)
        state->depth = FLECK_IMAGE_DEPTH_COPY;
    else if (target->has_game_depth)
        state->depth = FLECK_IMAGE_GAME_DEPTH;
    else if (target->depth_bits)
        fleck_fail(fleck_shortfall(state->planner), FLECK_ERROR_UNSUPPORTED, NULL, NULL,
                   "soft particles were drawn hard, since the target's depth cannot be read here; "
                   "give a texture of the scene's depth in the options");

    state->depth_found = true;
    state->depth_written = false;
    state->constants.has_depth = state->depth != FLECK_IMAGE_NONE ? 1 : 0;
    state->constants_offset = SIZE_MAX;
    return !copies || add_viewport_step(state, FLECK_STEP_COPY_DEPTH, FLECK_IMAGE_NONE);
}

// What the materials of its records ask for, so that a plain batch runs a plain shader.
static uint32_t batch_variant(const pass_state *state, const fleck_batch *batch)
{
    const fleck_planner *planner = state->planner;
    const material_use *uses = planner->uses.data;
    uint32_t variant = planner->every_variant | uses[batch->material].variant;
    for (size_t i = 0; i < batch->count && variant != planner->any_variant; i++)
        variant |= uses[fleck_list_record(state->list, batch->first + i)->material].variant;

    const fleck_gpu_records *gpu = batch->gpu ? fleck_list_gpu_records(state->list, batch) : NULL;
    for (int i = gpu ? gpu->first_material : 0; gpu && i <= gpu->last_material; i++)
        variant |= uses[i].variant;

    if (batch->extras && (gpu ? gpu->extras != 0 : state->list->extras != NULL))
        variant |= FLECK_VARIANT_EXTRAS;
    if (batch->values && (gpu ? gpu->values != 0 : state->list->values != NULL))
        variant |= FLECK_VARIANT_VALUES;
    return variant;
}

static bool add_draw(pass_state *state, fleck_plan_step *step)
{
    if (state->constants_offset == SIZE_MAX)
        state->constants_offset =
            fleck_add_constants(state->planner, &state->constants, sizeof state->constants);

    step->kind = FLECK_STEP_DRAW;
    step->constants = state->constants_offset;
    step->constant_bytes = step->batch < 0 ? SCREEN_CONSTANT_BYTES : sizeof state->constants;
    state->planner->draw_calls++;
    return step->constants != SIZE_MAX && open_pass(state, step->target) &&
           fleck_add_step(state->planner, step);
}

static const fleck_material *material_of(const pass_state *state, int batch)
{
    return fleck_list_material(state->list, fleck_list_batch(state->list, batch)->material);
}

static bool draw_batch(pass_state *state, int index, fleck_plan_image target,
                       fleck_plan_image scene)
{
    const fleck_batch *batch = fleck_list_batch(state->list, index);
    const fleck_material *material = material_of(state, index);
    const material_use *uses = state->planner->uses.data;
    uint32_t variant = batch_variant(state, batch);
    if (target == FLECK_IMAGE_SUMS)
        variant |= FLECK_VARIANT_OIT;

    fleck_plan_step step = {
        .target = target,
        .pipeline = fleck_particle_pipeline(state->planner, material, variant),
        .images = {[FLECK_BINDING_DEPTH] = state->depth, [FLECK_BINDING_SCENE] = scene},
        .texture = material->texture,
        .mask_texture = material->mask_texture,
        .batch = index,
        .mesh = uses[batch->material].mesh,
        .index_count = material->mesh ? material->mesh->index_count : 0,
        .first = batch->first,
        .count = batch->count};
    if (batch->gpu && state->planner->target.draws_indirect) {
        step.gpu = fleck_list_gpu_records(state->list, batch);
        step.count = 1;
    } else if (batch->gpu) {
        fleck_fail(
            fleck_shortfall(state->planner), FLECK_ERROR_UNSUPPORTED, NULL, NULL,
            "particles on the GPU were left out, since this renderer cannot read their records");
    }

    if (step.mesh >= 0 && ((const mesh_slot *)state->planner->meshes.data)[step.mesh].draws_twice) {
        step.index_count *= 2;
        step.command_offset = 5 * sizeof(uint32_t);
    }
    if (step.pipeline.writes_depth)
        state->depth_written = true;
    return !step.count || add_draw(state, &step);
}

static bool draw_distorting(pass_state *state, int index)
{
    const fleck_plan_target *target = &state->planner->target;

    // A pass that draws only depth has no colour to read, and shows none.
    if (!target->has_color)
        return true;
    if (target->has_game_color)
        return draw_batch(state, index, FLECK_IMAGE_TARGET, FLECK_IMAGE_GAME_COLOR);
    if (!target->copies_color) {
        fleck_fail(fleck_shortfall(state->planner), FLECK_ERROR_UNSUPPORTED, NULL, NULL,
                   "distortion was left out, since the target's colour cannot be read here; give "
                   "a texture of the scene's colour in the options");
        return true;
    }

    fleck_plan_step copy = {.kind = FLECK_STEP_COPY_COLOR};
    fleck_distortion_bounds(state->list, fleck_list_batch(state->list, index), target, copy.rect);
    if (!copy.rect[2] || !copy.rect[3])
        return true;

    state->pass = FLECK_IMAGE_NONE;
    return fleck_add_step(state->planner, &copy) &&
           draw_batch(state, index, FLECK_IMAGE_TARGET, FLECK_IMAGE_COLOR_COPY);
}

static bool draw_to_target(pass_state *state, int index)
{
    if (state->planner->reads_depth && !state->depth_found && !find_depth(state))
        return false;
    if (material_of(state, index)->distortion != 0 && !state->planner->options.overdraw)
        return draw_distorting(state, index);
    return draw_batch(state, index, FLECK_IMAGE_TARGET, FLECK_IMAGE_NONE);
}

// Weighted blended order-independent transparency, after McGuire and Bavoil.
static bool draw_accumulated(pass_state *state, int first, int end)
{
    // The shader tests depth itself, so it needs what opaque particles have written.
    if ((!state->depth_found || state->depth_written) && !find_depth(state))
        return false;

    fleck_constants_fit_oit(&state->constants, state->list, first, end);
    state->constants_offset = SIZE_MAX;
    if (!open_pass(state, FLECK_IMAGE_SUMS))
        return false;
    for (int i = first; i < end; i++)
        if (fleck_material_stage(material_of(state, i)) == STAGE_ACCUMULATE &&
            !draw_batch(state, i, FLECK_IMAGE_SUMS, FLECK_IMAGE_NONE))
            return false;

    // It reads no constants, so any will do.
    fleck_plan_step composite = {
        .target = FLECK_IMAGE_TARGET,
        .pipeline = fleck_screen_pipeline(FLECK_SCREEN_COMPOSITE),
        .images = {FLECK_IMAGE_SUMS, FLECK_IMAGE_SUMS + 1, FLECK_IMAGE_SUMS + 2},
        .batch = -1,
        .mesh = -1,
        .count = 1};
    return add_draw(state, &composite);
}

// Draws those of the batches from `first` to before `end` that belong to a stage.
static bool draw_stage(pass_state *state, oit_stage stage, int first, int end)
{
    for (int i = first; i < end; i++) {
        if (fleck_material_stage(material_of(state, i)) != stage)
            continue;
        if (stage == STAGE_ACCUMULATE)
            return draw_accumulated(state, i, end);
        if (!draw_to_target(state, i))
            return false;
    }
    return true;
}

static bool draw_unsorted(pass_state *state)
{
    const fleck_draw_list *list = state->list;
    int first = 0;

    while (first < list->batch_count) {
        int layer = fleck_list_batch(list, first)->layer;
        int end = first + 1;
        while (end < list->batch_count && fleck_list_batch(list, end)->layer == layer)
            end++;

        for (oit_stage stage = 0; stage < STAGE_COUNT; stage++)
            if (!draw_stage(state, stage, first, end))
                return false;
        first = end;
    }
    return true;
}

bool fleck_plan_passes(fleck_planner *planner)
{
    const fleck_plan_target *target = &planner->target;
    pass_state state = {.planner = planner, .list = &planner->list, .constants_offset = SIZE_MAX};
    fleck_constants_fill(&state.constants, state.list, &planner->options, target);
    if (target->viewport[2] < 1 || target->viewport[3] < 1)
        return true;

    if (state.list->transparency == FLECK_TRANSPARENCY_OIT && !planner->options.overdraw) {
        if (!target->one_pass && can_read_depth(target))
            return draw_unsorted(&state);
        fleck_fail(fleck_shortfall(planner), FLECK_ERROR_UNSUPPORTED, NULL, NULL,
                   "the list was blended in no order: order-independent transparency %s",
                   target->one_pass ? "cannot be drawn inside the game's pass"
                                    : "needs a texture of the scene's depth in the options here");
    }

    for (int i = 0; i < state.list->batch_count; i++)
        if (!draw_to_target(&state, i))
            return false;
    return true;
}
