// The materials of a list: each render's, as it is at this instant and in the list's colour space.
#include "view.h"

#include <string.h>

static float scrolled_offset(const fleck_world *world, const fleck_uniforms *uniforms, double speed,
                             bool repeats)
{
    // Under a period it goes a whole number of times round.
    if (uniforms->period > 0 && speed != 0 && repeats)
        speed = (speed < 0 ? -1 : 1) * FLECK_MAX(floor(fabs(speed) * uniforms->period + 0.5), 1) /
                uniforms->period;
    double turns =
        speed * (uniforms->time - environment_lag(&world->environment) * uniforms->last_step);
    return (float)(repeats ? turns - floor(turns) : turns);
}

// A list's images and meshes belong to effects, which the game may release while it keeps the list.
static void hold_effect(fleck_view *view, fleck_effect *effect)
{
    fleck_effect **held = view->effects.data;
    if (!view->effect_count || held[view->effect_count - 1] != effect)
        held[view->effect_count++] = fleck_effect_retain(effect);
}

void fleck_release_shown_effects(fleck_view *view)
{
    while (view->effect_count)
        fleck_effect_release(((fleck_effect **)view->effects.data)[--view->effect_count]);
}

static void scroll_layer(const fleck_view *view, const fleck_source *source, const float speed[2],
                         fleck_uv_map *map)
{
    for (int axis = 0; axis < 2; axis++)
        map->offset[axis] = scrolled_offset(view->world, source->uniforms, speed[axis], true);
}

static void convert_layer_colors(fleck_layers *layers, fleck_color_space target)
{
    float *const values[] = {&layers->edge_color[0], &layers->edge_color[1], &layers->edge_color[2],
                             &layers->ramp.scale,    &layers->fresnel.scale, &layers->glow.scale};
    for (int i = 0; i < FLECK_COUNT_OF(values); i++)
        *values[i] = (float)(target == FLECK_LINEAR ? fleck_srgb_to_linear(*values[i])
                                                    : fleck_linear_to_srgb(*values[i]));
}

static void copy_layers(const fleck_view *view, const fleck_source *source,
                        fleck_material *material, fleck_layers *layers)
{
    const fleck_render *render = source->render;
    *layers = *material->layers;
    material->layers = layers;
    memcpy(layers->uv.offset, material->uv_offset, sizeof layers->uv.offset);

    if (render->plan.scrolls) {
        scroll_layer(view, source, render->mask_scroll, &layers->mask_uv);
        if (layers->warp)
            scroll_layer(view, source, render->warp.uv_scroll, &layers->warp_uv);
        if (layers->detail)
            scroll_layer(view, source, render->detail.uv_scroll, &layers->detail_uv);
    }
    if (render->edge.given) {
        const float *parameters = source->uniforms->parameters;
        fleck_color_at(&render->edge.color, 0, parameters, layers->edge_color);
        fleck_grade_color(source->state->emitter->grade, parameters, true, layers->edge_color);
    }
    if (source->uniforms->color_space != view->frustum.color_space)
        convert_layer_colors(layers, view->frustum.color_space);
}

// Sources of one render and one texture share a material. -1 when there are too many.
static int find_material(fleck_view *view, size_t table_size, const fleck_source *source)
{
    const fleck_render *render = source->render;
    const fleck_material_entry wanted = {
        render, render->plan.own_material ? source->uniforms : NULL, source->texture,
        view->list.material_count, view->list_number};
    fleck_material_entry *table = view->material_table.data;
    size_t at = fleck_mix((uint32_t)((uintptr_t)render + 31 * (uintptr_t)wanted.uniforms +
                                     17 * wanted.texture)) &
                (table_size - 1);
    for (; table[at].list_number == view->list_number; at = (at + 1) & (table_size - 1))
        if (table[at].render == render && table[at].uniforms == wanted.uniforms &&
            table[at].texture == wanted.texture)
            return table[at].material;
    if (wanted.material == FLECK_MAX_MATERIALS)
        return -1;
    table[at] = wanted;
    hold_effect(view, source->effect);
    fleck_material *material = (fleck_material *)view->materials.data + view->list.material_count++;
    *material = render->plan.material;
    if (wanted.texture) { // the instance's, in place of the effect's and of its part of an atlas
        material->texture = wanted.texture;
        memcpy(material->region, render->region, sizeof material->region);
        material->texture_size[0] = material->texture_size[1] = 0;
    }
    for (int axis = 0; axis < 2 && render->plan.scrolls; axis++)
        material->uv_offset[axis] += scrolled_offset(view->world, source->uniforms,
                                                     render->uv_scroll[axis], material->repeat);
    if (material->layers)
        copy_layers(view, source, material, (fleck_layers *)view->layers.data + wanted.material);
    return wanted.material;
}

bool fleck_gather_materials(fleck_view *view)
{
    fleck_source *sources = view->sources.data;
    const size_t most = FLECK_MIN(view->demand.sources / 2, FLECK_MAX_MATERIALS),
                 table_bytes = view->material_table.bytes;
    size_t table_size = 16;
    while (table_size < 2 * most)
        table_size *= 2;
    if (!view_reserve(view, &view->effects, most, sizeof(fleck_effect *), false) ||
        !view_reserve(view, &view->materials, most, sizeof(fleck_material), false) ||
        !view_reserve(view, &view->layers, demands(view, FLECK_HAS_LAYERS) ? most : 0,
                      sizeof(fleck_layers), false) ||
        !view_reserve(view, &view->material_table, table_size, sizeof(fleck_material_entry), true))
        return false;
    // Entries of earlier lists count as empty, so the table is cleared only when it is new.
    if (view->material_table.bytes != table_bytes || ++view->list_number == 0) {
        memset(view->material_table.data, 0, view->material_table.bytes);
        view->list_number = 1;
    }
    for (int i = 0; i < view->source_count; i++) {
        const fleck_source *last = &sources[FLECK_MAX(i - 1, 0)];
        bool same = i && last->render == sources[i].render && last->texture == sources[i].texture &&
                    !last->render->plan.own_material;
        int material = same ? last->material : find_material(view, table_size, &sources[i]);
        if (material < 0)
            return false;
        sources[i].material = (uint16_t)material;
    }
    return fleck_classify_materials(view, most, table_size);
}
