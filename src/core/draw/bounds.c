// How much room a stream's picture takes. The step keeps a box of the places; the sizes are bounded
// from the effect's values, so that no particle is looked at.
#include "source.h"

float fleck_render_radius(const fleck_player *player, const fleck_stream *stream,
                          const fleck_render *render)
{
    const fleck_emitter *emitter = stream->emitter;
    const fleck_unknowns unknowns = {player->parameters, emitter->attribute_spans};
    float size[3];
    for (int axis = 0; axis < 3; axis++) {
        bool stored = store_has(&stream->live, FLECK_SIZE);
        float start = !stored
                          ? emitter->size_reach[axis]
                          : stream->largest[store_has(&stream->live, FLECK_SIZE + axis) ? axis : 0];
        float factor = emitter->size_varies ? (float)fleck_size_factor(emitter, axis, &unknowns)
                                            : emitter->size_factor[axis];
        float reach = emitter->size_unknown ? FLECK_HUGE : start * factor * player->scale;
        size[axis] = FLECK_MIN(reach, FLECK_HUGE);
    }
    if (render->material.form == FLECK_FORM_SEGMENT) {
        fleck_span width = fleck_scalar_span(&render->trail.width, &unknowns);
        return (render->trail.inherit_width ? size[0] : player->scale) *
               (float)FLECK_MAX(-width.low, width.high) * FLECK_LONGEST_MITRE / 2;
    }
    if (render->facing == FLECK_FACE_VELOCITY) {
        const fleck_vec3 scale = player->transform.scale;
        float most = FLECK_MAX(FLECK_MAX(fabsf(scale.x), fabsf(scale.y)), fabsf(scale.z));
        size[1] += (float)fabs(render->stretch) * stream->fastest * (emitter->local ? most : 1);
    }
    if (render->type == FLECK_MESH)
        return render->mesh_reach * FLECK_MAX(FLECK_MAX(size[0], size[1]), size[2]);
    const float *pivot = render->material.pivot;
    float across = size[0] * (0.5F + fabsf(pivot[0])), up = size[1] * (0.5F + fabsf(pivot[1]));
    // A record's half floats round by up to a part in 2,048.
    return sqrtf(across * across + up * up) * 1.0005F + render->material.snap;
}

fleck_box fleck_stream_box(const fleck_world *world, const fleck_player *player,
                           const fleck_stream *stream)
{
    const fleck_box *box = &stream->bounds;
    if (!stream->emitter->local || !(box->min.x <= box->max.x))
        return *box;
    const fleck_affine frame = fleck_drawn_frame(world, player);
    fleck_box turned = FLECK_EMPTY_BOX;
    for (int corner = 0; corner < 8; corner++) {
        fleck_vec3 place = affine_point(&frame, fleck_xyz(corner & 1 ? box->max.x : box->min.x,
                                                          corner & 2 ? box->max.y : box->min.y,
                                                          corner & 4 ? box->max.z : box->min.z));
        box_include(&turned, &(fleck_box){place, place});
    }
    return turned;
}
