// A line between two positions. Local particles keep their fraction of it as the ends move: a beam.
typedef struct {
    fleck_spacing spacing;
    fleck_vector start, end;
    fleck_scalar jitter;
    int end_space, from, octaves;
    double branch_length, branch_angle, branch_size;
} line_shape;

#define MAX_BRANCHES 28
#define BOLT_DEPTH 3        // of branches on branches, which so many reach
#define BOLT_ROUGHNESS 0.6F // each octave's displacement, as a fraction of the last one's

#ifdef FLECK_DEFINING
FLECK_FIELDS(line) = {
    FLECK_FIELD(VECTOR, line_shape, start, FLECK_REACH(LENGTH), .unit = "units",
                .help = "One end."),
    FLECK_FIELD(VECTOR, line_shape, end, FLECK_REACH(LENGTH), .initial = {1, 0, 0}, .unit = "units",
                .help = "The other end. A parameter lets the game aim it."),
    FLECK_FIELD(CHOICE, line_shape, end_space, FLECK_CHOICES("instance", "world"),
                .help = "With `world`, the end holds its target while the instance moves."),
    FLECK_FIELD(SCALAR, line_shape, jitter, FLECK_REACH(LENGTH), FLECK_AT_LEAST(0), .unit = "units",
                .help = "How far positions stray sideways in the middle; at the ends they do not."),
    FLECK_FIELD(INTEGER, line_shape, octaves, FLECK_WITHIN(0, 10),
                .help = "Above 0, a burst strays as one jagged bolt, with up to 2 to this power "
                        "bends. At 0 each particle strays alone."),
    FLECK_NAMED_FIELD("branches", INTEGER, line_shape, spacing.branches,
                      FLECK_WITHIN(0, MAX_BRANCHES), .when = "spacing=even",
                      .help =
                          "They share a burst's particles, and each is a ribbon. The first four "
                          "leave the trunk, and the rest leave other branches."),
    FLECK_FIELD(NUMBER, line_shape, branch_length, .initial = {0.5}, FLECK_WITHIN(0, 1),
                .when = "spacing=even",
                .help = "The most that a branch has of the length of what it leaves."),
    FLECK_FIELD(NUMBER, line_shape, branch_angle, .initial = {45}, FLECK_WITHIN(0, 180),
                .unit = "°", .when = "spacing=even", .help = "The most that it turns aside."),
    FLECK_FIELD(NUMBER, line_shape, branch_size, .initial = {0.5}, FLECK_WITHIN(0, 1),
                .when = "spacing=even", .help = "Multiplies its particles' size at each fork."),
    FLECK_SPACING_FIELDS,
    FLECK_IDLE_FROM_FIELD(line_shape),
};

static bool plan_bolt(line_shape *line, fleck_emitter *emitter, fleck_reader *reader)
{
    fleck_spacing *spacing = &line->spacing;
    if (spacing->branches && spacing->mode != FLECK_SPACING_EVEN)
        return fleck_refuse_field(reader, "branches", "they need \"spacing\": \"even\"");

    spacing->is_bolt = line->octaves || spacing->branches;
    spacing->branch_share = (float)line->branch_length / 2;
    if (spacing->is_bolt)
        emitter->shape.overshoot = 0.25F; // the octaves add up to 0.5 / (1 − 0.6) of the jitter
    if (spacing->branches)
        emitter->shape.overshoot += 1.25F * BOLT_DEPTH * sqrtf((float)line->branch_length);
    return true;
}

static bool line_plan(void *data, fleck_emitter *emitter, fleck_reader *reader)
{
    line_shape *line = data;
    plan_position(reader, &line->end, line->end_space);
    unsigned depends = line->start.depends | line->end.depends;
    line->spacing.both_ends = true;
    if (line->end_space == FLECK_WORLD_SPACE)
        emitter->plan.ties |= FLECK_TIED_TO_POSITION | FLECK_UNBOUNDED;
    if (emitter->local && !(depends & FLECK_BY_PARTICLE) &&
        (depends || line->end_space == FLECK_WORLD_SPACE)) {
        emitter->plan.columns |= FLECK_COLUMNS(FLECK_ALONG, 1);
        emitter->plan.needs |= FLECK_NEEDS_PREPARING;
    }
    return plan_bolt(line, emitter, reader);
}

FLECK_SHAPE(line, "A line; particles set out along +Y. Local ones follow its moving ends.",
            .spaced = true, .plan = line_plan);
#else
#include "bolt.inl"

// From the space of the line's end to the shape's own.
static fleck_affine line_end_matrix(const line_shape *line, const fleck_particle_block *block)
{
    const fleck_shape *shape = &block->emitter->shape;
    if (line->end_space == FLECK_INSTANCE_SPACE)
        return FLECK_IDENTITY;
    const fleck_vec3 scale = vector_uniform(&shape->scale, block->uniforms->parameters);
    fleck_affine own = {vec3_scale(shape->turn.x, scale.x),
                        vec3_scale(shape->turn.y, scale.y),
                        vec3_scale(shape->turn.z, scale.z),
                        {0, 0, 0}};
    if (!(shape->position.depends & FLECK_BY_PARTICLE))
        own.origin = vector_uniform(&shape->position, block->uniforms->parameters);
    const fleck_affine instance = space_matrix(block, FLECK_INSTANCE_SPACE, true);
    fleck_affine world = space_matrix(block, FLECK_WORLD_SPACE, true);
    add_origin_offset(&world, block, &line->end, FLECK_WORLD_SPACE);
    own = fleck_affine_multiply(&instance, &own);
    own = fleck_affine_inverse(&own);
    return fleck_affine_multiply(&own, &world);
}

// Finds how far the ends have moved, in the instance's space.
static void line_prepare(const void *data, const fleck_uniforms *uniforms,
                         fleck_emitter_state *state)
{
    const line_shape *line = data;
    const fleck_shape *shape = &state->emitter->shape;
    const fleck_particle_block block = open_block(uniforms, state, &state->live);
    if (!(state->emitter->plan.columns >> FLECK_ALONG & 1))
        return;
    const fleck_affine end_matrix = line_end_matrix(line, &block);
    const fleck_vec3 scale = vector_uniform(&shape->scale, uniforms->parameters);
    const fleck_vec3 ends[2] = {
        vector_uniform(&line->start, uniforms->parameters),
        affine_point(&end_matrix, vector_uniform(&line->end, uniforms->parameters))};
    for (int i = 0; i < 2; i++) {
        fleck_vec3 anchor = affine_vector(
            &shape->turn, fleck_xyz(ends[i].x * scale.x, ends[i].y * scale.y, ends[i].z * scale.z));
        state->substep.anchor_shifts[i] = vec3_sub(anchor, state->anchors[i]);
        state->anchors[i] = anchor;
    }
}

static void line_carry(const void *data, fleck_particle_block *block)
{
    (void)data;
    const fleck_vec3 *shifts = block->state->substep.anchor_shifts;
    const float *along = block_column(block, FLECK_ALONG);
    FOR_LANES(i, block->count)
        wide3_store(block->position, i,
                    wide3_add(wide3_load(block->position, i),
                              wide3_mix(wide3_splat(shifts[0]), wide3_splat(shifts[1]),
                                        wide_load(along + i))));
}

FLECK_SHAPE_KERNEL_WITH(line, .prepare = line_prepare, .carry = line_carry)
(const line_shape *line, fleck_particle_block *block)
{
    const fleck_affine end_matrix = line_end_matrix(line, block);
    fleck_lanes start[3], end[3], jitter;
    evaluate_vector(start, &line->start, block);
    evaluate_transformed(end, &line->end, &end_matrix, block);
    evaluate(&jitter, &line->jitter, block);
    if (line->spacing.is_bolt) {
        place_on_bolt(line, block, start, end, &jitter);
        return;
    }

    FOR_LANES(i, block->count) {
        wide along = wide_load(block->shape_output->order + i);
        wide3 position = wide3_mix(lanes3_at(start, i), lanes3_at(end, i), along);
        if (!lanes_are(&jitter, 0)) {
            wide3 axis =
                wide3_unit(wide3_sub(lanes3_at(end, i), lanes3_at(start, i)), wide3_of(0, 1, 0));
            wide3 aside =
                wide3_about(axis, block->flat, round_direction(shape_random(block, i, 0), false));
            wide arch = wide_scale(wide_mul(along, wide_sub(wide_one(), along)), 4);
            position = wide3_along(position, aside,
                                   wide_mul(wide_mul(lanes_at(&jitter, i), wide_sqrt(arch)),
                                            shape_random(block, i, 1)));
        }
        put_birth(block, i, position, wide3_of(0, 1, 0));
    }
    if (store_has(block->store, FLECK_ALONG))
        copy_values(block_column(block, FLECK_ALONG), block->shape_output->order, block->count);
}
#endif
