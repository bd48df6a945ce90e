// The lights of a draw list: those that reach into the picture, by how much they add to it.
#include "view.h"

static bool is_in_sight(const fleck_view *view, fleck_vec3 center, float radius)
{
    return view->world->kernels->cut_box(&view->planes, &(fleck_box){center, center}, radius) !=
           FLECK_OUT_OF_SIGHT;
}

static bool lights_may_show(const fleck_view *view, const fleck_uniforms *uniforms,
                            const fleck_emitter *emitter, const fleck_box *box)
{
    const fleck_unknowns unknowns = live_unknowns(uniforms, emitter);
    const float range = (float)fleck_scalar_span(&emitter->light.range, &unknowns).high *
                        uniforms->scale * (emitter->placement ? emitter->placement->scale : 1);
    return view->world->kernels->cut_box(&view->planes, box, range) != FLECK_OUT_OF_SIGHT;
}

void fleck_gather_lights(fleck_view *view, const fleck_uniforms *uniforms,
                         const fleck_emitter_state *state, const fleck_box *box)
{
    if (box && !lights_may_show(view, uniforms, state->emitter, box))
        return;

    fleck_light *lights = (fleck_light *)view->lights.data + view->list.light_count;
    const int count = view->world->kernels->lights(uniforms, state, lights);
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (!box || is_in_sight(view, lights[i].position, lights[i].range))
            lights[kept++] = lights[i];
    view->list.light_count += kept;
}

// Its brightness, times the part of the picture that its range covers.
static float contribution(const fleck_view *view, const fleck_light *light)
{
    const fleck_frustum *frustum = &view->frustum;
    const float brightness =
        0.2126F * light->color[0] + 0.7152F * light->color[1] + 0.0722F * light->color[2];
    const fleck_vec3 offset = vec3_sub(light->position, frustum->eye);
    const float area = light->range * light->range;
    if (!frustum->perspective)
        return brightness * area;
    // One whose own position is out of sight lights only an edge of the picture.
    const float seen = is_in_sight(view, light->position, 0) ? 1 : 0.25F;
    return brightness * seen * area / FLECK_MAX(area + vec3_dot(offset, offset), 1e-18F);
}

void fleck_rank_lights(fleck_view *view)
{
    const size_t count = (size_t)view->list.light_count;
    if (!count)
        return;
    fleck_light *lights = view->lights.data;
    uint64_t *ranks = view->light_ranks.data;
    fleck_light *unranked = (fleck_light *)(ranks + count);
    for (size_t i = 0; i < count; i++) {
        const float adds = contribution(view, &lights[i]), held = FLECK_CLAMP(adds, 0, FLECK_FAR);
        uint32_t bits;
        memcpy(&bits, &held, sizeof bits);
        ranks[i] = (uint64_t)~bits << 32 | i;
        unranked[i] = lights[i];
    }

    // A Shell sort, which needs no memory.
    for (size_t gap = count / 2 | 1; gap; gap = gap == 1 ? 0 : gap * 2 / 5 | 1) {
        for (size_t i = gap; i < count; i++) {
            const uint64_t rank = ranks[i];
            size_t at = i;
            for (; at >= gap && ranks[at - gap] > rank; at -= gap)
                ranks[at] = ranks[at - gap];
            ranks[at] = rank;
        }
    }
    if (view->definition.max_lights)
        view->list.light_count = (int)FLECK_MIN(count, view->definition.max_lights);
    for (int i = 0; i < view->list.light_count; i++)
        lights[i] = unranked[(uint32_t)ranks[i]];
}
