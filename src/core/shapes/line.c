// A line between two places. Local particles keep their share of it as the ends move: a beam.
typedef struct {
    fleck_spacing spacing;
    fleck_vector start, end;
    fleck_scalar jitter;
    int end_space, from;
} line_shape;

FLECK_FIELDS(line) = {
    FLECK_FIELD(VECTOR, line_shape, start, .unit = "units", .help = "One end."),
    FLECK_FIELD(VECTOR, line_shape, end, .initial = {1, 0, 0}, .unit = "units",
                .help = "The other end. A parameter lets the game aim it."),
    FLECK_FIELD(CHOICE, line_shape, end_space, FLECK_CHOICES("instance", "world"),
                .help = "With `world`, the end holds its target while the instance moves."),
    FLECK_FIELD(SCALAR, line_shape, jitter, FLECK_AT_LEAST(0), .unit = "units",
                .help = "How far places stray sideways in the middle; at the ends they do not."),
    FLECK_SPACING_FIELDS,
    FLECK_IDLE_FROM_FIELD(line_shape),
};

// From the space of the line's end to the shape's own.
static fleck_affine line_end_frame(const line_shape *line, const fleck_slice *slice)
{
    const fleck_shape *shape = &slice->emitter->shape;
    if (line->end_space == FLECK_INSTANCE_SPACE)
        return FLECK_IDENTITY;
    const fleck_vec3 scale = vector_uniform(&shape->scale, slice->player->parameters);
    fleck_affine own = {vec3_scale(shape->turn.x, scale.x),
                        vec3_scale(shape->turn.y, scale.y),
                        vec3_scale(shape->turn.z, scale.z),
                        {0, 0, 0}};
    if (!(shape->position.depends & FLECK_BY_PARTICLE))
        own.origin = vector_uniform(&shape->position, slice->player->parameters);
    const fleck_affine instance = space_frame(slice, FLECK_INSTANCE_SPACE, true),
                       world = space_frame(slice, FLECK_WORLD_SPACE, true);
    own = fleck_affine_multiply(&instance, &own);
    own = fleck_affine_inverse(&own);
    return fleck_affine_multiply(&own, &world);
}

FLECK_KERNEL(line)(const line_shape *line, fleck_slice *slice)
{
    const fleck_affine end_frame = line_end_frame(line, slice);
    fleck_lanes start[3], end[3], jitter;
    evaluate_vector(start, &line->start, slice);
    evaluate_in_frame(end, &line->end, &end_frame, slice);
    evaluate(&jitter, &line->jitter, slice);
    FOR_LANES(i, slice->count) {
        wide along = wide_load(slice->birthplace->order + i);
        wide3 place = wide3_mix(lanes3_at(start, i), lanes3_at(end, i), along);
        if (!lanes_are(&jitter, 0)) {
            wide3 axis =
                wide3_unit(wide3_sub(lanes3_at(end, i), lanes3_at(start, i)), wide3_of(0, 1, 0));
            wide3 aside =
                wide3_about(axis, slice->flat, round_direction(shape_random(slice, i, 0), false));
            wide arch = wide_scale(wide_mul(along, wide_sub(wide_one(), along)), 4);
            place = wide3_along(place, aside,
                                wide_mul(wide_mul(lanes_at(&jitter, i), wide_sqrt(arch)),
                                         shape_random(slice, i, 1)));
        }
        put_birth(slice, i, place, wide3_of(0, 1, 0));
    }
    if (store_has(slice->store, FLECK_ALONG))
        copy_values(slice_column(slice, FLECK_ALONG), slice->birthplace->order, slice->count);
}

// Finds how far the ends have moved, in the instance's space.
static void line_prepare(const void *data, const fleck_world *world, const fleck_player *player,
                         fleck_stream *stream)
{
    const line_shape *line = data;
    const fleck_shape *shape = &stream->emitter->shape;
    const fleck_slice slice = open_slice(world, player, stream, &stream->live);
    if (!(stream->emitter->columns >> FLECK_ALONG & 1))
        return;
    const fleck_affine end_frame = line_end_frame(line, &slice);
    const fleck_vec3 scale = vector_uniform(&shape->scale, player->parameters);
    const fleck_vec3 ends[2] = {
        vector_uniform(&line->start, player->parameters),
        affine_point(&end_frame, vector_uniform(&line->end, player->parameters))};
    for (int i = 0; i < 2; i++) {
        fleck_vec3 anchor = affine_vector(
            &shape->turn, fleck_xyz(ends[i].x * scale.x, ends[i].y * scale.y, ends[i].z * scale.z));
        stream->anchor_shifts[i] = vec3_sub(anchor, stream->anchors[i]);
        stream->anchors[i] = anchor;
    }
}

static void line_carry(const void *data, fleck_slice *slice)
{
    (void)data;
    const fleck_vec3 *shifts = slice->stream->anchor_shifts;
    const float *along = slice_column(slice, FLECK_ALONG);
    FOR_LANES(i, slice->count)
        wide3_store(slice->position, i,
                    wide3_add(wide3_load(slice->position, i),
                              wide3_mix(wide3_splat(shifts[0]), wide3_splat(shifts[1]),
                                        wide_load(along + i))));
}

static bool line_plan(void *data, fleck_emitter *emitter, fleck_reader *reader)
{
    (void)reader;
    line_shape *line = data;
    unsigned depends = line->start.depends | line->end.depends;
    line->spacing.both_ends = true;
    if (emitter->local && !(depends & FLECK_BY_PARTICLE) &&
        (depends || line->end_space == FLECK_WORLD_SPACE)) {
        emitter->columns |= FLECK_COLUMNS(FLECK_ALONG, 1);
        emitter->needs |= FLECK_NEEDS_PREPARING;
    }
    return true;
}

FLECK_SHAPE(line, "A line; particles set out along +Y. Local ones follow its moving ends.",
            .spaced = true, .plan = line_plan, .prepare = line_prepare, .carry = line_carry);
