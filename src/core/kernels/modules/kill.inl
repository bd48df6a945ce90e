// Ends particles that leave a box, or touch one.
typedef struct {
    bool given;
    fleck_vector min, max;
} kill_box;

typedef struct {
    kill_box outside, inside;
    int space;
} kill_module;

#ifdef FLECK_DEFINING
static const fleck_field kill_box_fields[] = {
    FLECK_FIELD(VECTOR, kill_box, min, .initial = {-1, -1, -1},
                .flags = FLECK_FLAG_UNIFORM | FLECK_FLAG_REQUIRED, .unit = "units",
                .help = "One corner."),
    FLECK_FIELD(VECTOR, kill_box, max, .initial = {1, 1, 1},
                .flags = FLECK_FLAG_UNIFORM | FLECK_FLAG_REQUIRED, .unit = "units",
                .help = "The opposite corner."),
};
static const fleck_table kill_box_table =
    FLECK_TABLE("area", "A box along the axes.", kill_box, kill_box_fields);

FLECK_FIELDS(kill) = {
    FLECK_FIELD(GROUP, kill_module, outside, .table = &kill_box_table, .flags = FLECK_FLAG_OPTIONAL,
                .help = "A particle dies when it is outside this box."),
    FLECK_FIELD(GROUP, kill_module, inside, .table = &kill_box_table, .flags = FLECK_FLAG_OPTIONAL,
                .help = "A particle dies when it passes into this box."),
    FLECK_SPACE_FIELD(kill_module, FLECK_INSTANCE_SPACE),
};

static bool kill_plan(void *data, fleck_emitter *emitter, fleck_reader *reader)
{
    (void)emitter;
    const kill_module *kill = data;
    const fleck_vector *const corners[] = {&kill->outside.min, &kill->outside.max,
                                           &kill->inside.min, &kill->inside.max};
    for (int i = 0; i < FLECK_COUNT_OF(corners); i++)
        plan_position(reader, corners[i], kill->space);

    return kill->outside.given || kill->inside.given ||
           fleck_refuse(reader, "give `outside` or `inside`");
}

FLECK_MODULE(kill, "Ends particles that leave a box, or enter one.",
             .ties_in_world = FLECK_TIED_TO_POSITION, .phase = FLECK_PHASE_CONSTRAIN,
             .needs = FLECK_NEEDS_SUBSTEPS | FLECK_NEEDS_START, .plan = kill_plan);
#else
// Two opposite corners, in any order.
static fleck_box kill_corners(const kill_box *box, int space, const fleck_particle_block *block)
{
    const float *parameters = block->uniforms->parameters;
    return (fleck_box){uniform_position(block, &box->min, space, parameters),
                       uniform_position(block, &box->max, space, parameters)};
}

// Whether the segment from `from` to `to` touches the box.
static inline wide_mask kill_touches(const fleck_box *corners, const fleck_particle_block *block,
                                     wide3 from, wide3 to)
{
    const fleck_vec3 a = corners->min, b = corners->max;
    const float ends[3][2] = {{a.x, b.x}, {a.y, b.y}, {a.z, b.z}};
    const wide starts[3] = {from.x, from.y, from.z}, stops[3] = {to.x, to.y, to.z};
    wide enter = wide_zero(), leave = wide_one();
    for (int axis = 0; axis < (block->flat ? 2 : 3); axis++) {
        wide near_side, far_side;
        slab_crossing(starts[axis], wide_sub(stops[axis], starts[axis]),
                      wide_splat(FLECK_MIN(ends[axis][0], ends[axis][1])),
                      wide_splat(FLECK_MAX(ends[axis][0], ends[axis][1])), &near_side, &far_side);
        enter = wide_max(near_side, enter);
        leave = wide_min(far_side, leave);
    }
    return wide_at_most(enter, leave);
}

FLECK_KERNEL(kill)(const kill_module *kill, fleck_particle_block *block)
{
    const fleck_affine matrix = space_matrix(block, kill->space, true),
                       before = space_matrix_before(block, kill->space),
                       into_box = fleck_affine_inverse(&matrix),
                       into_box_before = fleck_affine_inverse(&before);
    const fleck_box outside = kill_corners(&kill->outside, kill->space, block),
                    inside = kill_corners(&kill->inside, kill->space, block);
    FOR_LANES(i, block->count) {
        wide3 position = wide3_point(&into_box, wide3_load(block->position, i));
        if (kill->outside.given)
            end_lives(block, i, mask_not(kill_touches(&outside, block, position, position)));
        if (kill->inside.given)
            end_lives(
                block, i,
                kill_touches(&inside, block,
                             wide3_point(&into_box_before, wide3_load(block->motion->start, i)),
                             position));
    }
}
#endif
