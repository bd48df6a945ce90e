// Works out the material that a render hands to the draw list.
#include "reader.h"

#include <string.h>

static bool pair_is(const float pair[2], float value)
{
    return pair[0] == value && pair[1] == value;
}

static bool offset_varies(const fleck_render *render)
{
    return render->uv_offset.depends != 0;
}

// Whether any texture scrolls.
static bool has_scrolling(const fleck_render *render)
{
    return !pair_is(render->uv_scroll, 0) || !pair_is(render->mask_scroll, 0) ||
           (render->warp.given && !pair_is(render->warp.uv_scroll, 0)) ||
           (render->detail.given && !pair_is(render->detail.uv_scroll, 0));
}

static bool layers_read_values(const fleck_render *render)
{
    return offset_varies(render) || render->erosion.is.given || !scalar_is(&render->additive, 0) ||
           render->warp.given || (render->six_way.given && render->six_way.glow.is.given) ||
           (render->uv_scroll_by == FLECK_SCROLL_BY_AGE && has_scrolling(render));
}

static bool is_layered(const fleck_render *render)
{
    return layers_read_values(render) || render->wrap == FLECK_WRAP_BORDER ||
           render->uv_mode == FLECK_UV_POLAR || render->detail.given || render->ramp.is.given ||
           !pair_is(render->mask_scale, 1) || !pair_is(render->mask_scroll, 0) ||
           render->edge.given || render->fresnel.given || render->normal_map.given ||
           render->six_way.given || render->motion_vectors.given || render->decal > 0 ||
           render->cutout || render->cull;
}

// Scrolling by time is added to the offset when it is drawn.
static fleck_uv_map plan_uv_map(const fleck_render *render, const float scale[2],
                                const float scroll[2], int mode)
{
    fleck_uv_map map = {.scale = {scale[0], scale[1]}};
    map.polar = (mode == FLECK_UV_INHERIT ? render->uv_mode : mode) == FLECK_UV_POLAR;
    if (render->uv_scroll_by == FLECK_SCROLL_BY_AGE)
        memcpy(map.per_age, scroll, sizeof map.per_age);
    return map;
}

static void plan_texture_layers(const fleck_render *render, fleck_layers *layers)
{
    const fleck_texture_layer *warp = &render->warp, *detail = &render->detail;
    layers->uv = plan_uv_map(render, render->uv_scale, render->uv_scroll, FLECK_UV_INHERIT);
    layers->mask_uv =
        plan_uv_map(render, render->mask_scale, render->mask_scroll, FLECK_UV_INHERIT);
    layers->border = render->wrap == FLECK_WRAP_BORDER;
    layers->ramp_input = (fleck_ramp_input)render->ramp_by;
    layers->cutout = render->cutout;
    layers->cull = (fleck_cull)render->cull;
    layers->erodes = render->erosion.is.given;

    if (warp->given) {
        layers->warp = warp->texture;
        layers->warp_uv = plan_uv_map(render, warp->uv_scale, warp->uv_scroll, warp->uv_mode);
    }
    if (detail->given) {
        layers->detail = detail->texture;
        layers->detail_uv =
            plan_uv_map(render, detail->uv_scale, detail->uv_scroll, detail->uv_mode);
        layers->detail_adds = detail->mode != 0;
    }
    if (render->normal_map.given) {
        layers->normal_map = render->normal_map.texture;
        layers->normal_strength = (float)render->normal_map.strength;
    }
    if (render->motion_vectors.given) {
        layers->motion = render->motion_vectors.texture;
        layers->motion_strength = (float)render->motion_vectors.strength;
    }
}

static void plan_edge(fleck_reader *reader, const fleck_render *render, fleck_layers *layers)
{
    if (!render->erosion.is.given && !render->cutout && !render->mask.image &&
        !render->mask.game.handle)
        fleck_warn(reader, "`edge` shows only with `erosion` or a `mask`");

    layers->edge_width = (float)render->edge.width;
}

static bool plan_six_way(fleck_reader *reader, fleck_render *render, bool textured,
                         fleck_layers *layers)
{
    const fleck_six_way *maps = &render->six_way;
    if (render->normal_map.given)
        return fleck_refuse(reader, "give either `six_way` or `normal_map`");
    layers->six_way[0] = maps->positive;
    layers->six_way[1] = maps->negative;

    if (!textured) {
        const fleck_image *coverage = fleck_bake_coverage(reader, maps->positive);
        if (!coverage)
            return false;
        render->texture =
            (fleck_render_texture){.image = coverage, .size = {coverage->width, coverage->height}};
    }
    return !maps->glow.is.given || fleck_bake_ramp(reader, &maps->glow, true, &layers->glow);
}

static bool plan_decal(fleck_reader *reader, fleck_render *render, fleck_layers *layers)
{
    if (render->type != FLECK_QUAD)
        return true;
    if (render->blend == FLECK_BLEND_OPAQUE || render->distortion != 0)
        return fleck_refuse_field(reader, "decal", "a decal can be neither opaque nor distorting");

    layers->decal_depth = (float)render->decal;
    if (render->facing != FLECK_FACE_NONE)
        render->facing = FLECK_FACE_HORIZONTAL;
    return true;
}

bool fleck_plan_layers(fleck_reader *reader, fleck_render *render, bool textured)
{
    if (!is_layered(render))
        return true;
    fleck_layers *layers = fleck_arena_allocate(reader, sizeof *layers);
    if (!layers)
        return false;
    render->plan.material.layers = layers;

    plan_texture_layers(render, layers);
    if (render->edge.given)
        plan_edge(reader, render, layers);
    layers->fresnel_power = (float)render->fresnel.power;
    render->flipbook.blend |= render->motion_vectors.given;
    return (!render->ramp.is.given ||
            fleck_bake_ramp(reader, &render->ramp, false, &layers->ramp)) &&
           (!render->fresnel.given ||
            fleck_bake_ramp(reader, &render->fresnel.color, false, &layers->fresnel)) &&
           (!render->six_way.given || plan_six_way(reader, render, textured, layers)) &&
           (render->decal == 0 || plan_decal(reader, render, layers));
}

static fleck_form render_form(const fleck_render *render)
{
    if (render->type == FLECK_TRAIL || render->type == FLECK_RIBBON)
        return FLECK_FORM_SEGMENT;
    if (render->type == FLECK_MESH || render->plan.tumbles ||
        render->facing == FLECK_FACE_HORIZONTAL || render->facing == FLECK_FACE_NONE)
        return FLECK_FORM_POSE;
    return render->facing == FLECK_FACE_CAMERA ? FLECK_FORM_CAMERA : FLECK_FORM_AXIS;
}

static bool texture_repeats(const fleck_render *render, fleck_form form)
{
    if (render->wrap != FLECK_WRAP_AUTO)
        return render->wrap == FLECK_WRAP_REPEAT;
    return !pair_is(render->uv_scroll, 0) || !pair_is(render->uv_scale, 1) ||
           !scalar_is(&render->uv_offset.part[0], 0) || !scalar_is(&render->uv_offset.part[1], 0) ||
           (form == FLECK_FORM_SEGMENT && render->trail.uv);
}

static unsigned material_depends(const fleck_render *render)
{
    unsigned depends = render->uv_offset.depends | render->emissive.is.depends |
                       render->erosion.is.depends | render->additive.is.depends;
    if (render->warp.given)
        depends |= render->warp.strength.is.depends;
    if (render->six_way.given)
        depends |= render->six_way.glow_strength.is.depends;
    for (int i = 0; i < render->custom.count; i++)
        depends |= render->custom.items[i].is.depends;
    return depends;
}

static void plan_flipbook(fleck_flipbook *book, fleck_form form)
{
    if (!book->given || form == FLECK_FORM_SEGMENT)
        *book = (fleck_flipbook){.columns = 1, .rows = 1};
    if (!book->frames)
        book->frames = book->columns * book->rows;
    book->played = book->random_row ? FLECK_MIN(book->columns, book->frames) : book->frames;
}

void fleck_plan_material(fleck_render *render)
{
    const fleck_form form = render_form(render);
    const fleck_flipbook *book = &render->flipbook;
    const bool quad = render->type == FLECK_QUAD;
    const char *shader = render->shader && *render->shader ? render->shader : NULL;
    plan_flipbook(&render->flipbook, form);

    // A scalar that varies goes with each record: `emissive` in its colour, the rest in its values.
    render->plan.material = (fleck_material){
        .form = form,
        .blend = (fleck_blend)render->blend,
        .mesh = render->type == FLECK_MESH ? render->mesh : NULL,
        .columns = book->columns,
        .rows = book->rows,
        .frames = book->frames,
        .nearest = render->filter,
        .lit = render->lit || render->normal_map.given || render->six_way.given,
        .repeat = texture_repeats(render, form),
        .uv_scale = {render->uv_scale[0], render->uv_scale[1]},
        .pivot = {quad ? render->pivot[0] : 0, quad ? render->pivot[1] : 0},
        .emissive = render->emissive.is.depends ? 1 : (float)render->emissive.value,
        .soft = (float)render->soft,
        .near_fade = {render->near_fade[0], render->near_fade[1]},
        .min_pixels = quad ? (float)render->min_pixels : 0,
        .snap = quad ? (float)render->snap : 0,
        .erosion_softness = (float)render->erosion_softness,
        .distortion = (float)render->distortion,
        .shader = shader,
        .layers = render->plan.material.layers,
        .has_values = layers_read_values(render) || shader || render->custom.count,
    };
    for (int axis = 0; axis < 2 && !offset_varies(render); axis++)
        render->plan.material.uv_offset[axis] = (float)render->uv_offset.part[axis].value;

    render->plan.depends = material_depends(render);
    render->plan.scrolls = render->uv_scroll_by == FLECK_SCROLL_BY_TIME && has_scrolling(render);
    render->plan.own_material =
        render->plan.scrolls || (render->edge.given && render->edge.color.is.depends);
    fleck_plan_textures(render);
}
