// Positions from a list, or anywhere on the path through them.
typedef struct {
    fleck_spacing spacing;
    fleck_list points;
    bool connect;
    int from;
    weighted_list picks; // points alike, or stretches of path by length
} points_shape;

#ifdef FLECK_DEFINING
FLECK_FIELDS(points) = {
    FLECK_FIELD(POINTS, points_shape, points, .flags = FLECK_FLAG_REQUIRED, .unit = "units",
                .help = "The positions."),
    FLECK_FIELD(BOOL, points_shape, connect,
                .help = "Spreads positions evenly along the path through them."),
    FLECK_SPACING_FIELDS,
    FLECK_IDLE_FROM_FIELD(points_shape),
};

static bool points_plan(void *data, fleck_emitter *emitter, fleck_reader *reader)
{

    points_shape *shape = data;
    const float *points = shape->points.items;
    for (int i = 0; i < shape->points.count; i++)
        emitter->shape.extent =
            FLECK_MAX(vec3_length(vec3_of(points + 3 * i)), emitter->shape.extent);
    shape->spacing.both_ends = shape->connect;
    // A path's last point has no weight, and marks the end of its last stretch.
    if (!open_weighted_list(&shape->picks, shape->points.count, reader))
        return false;
    for (int i = 0; i < shape->points.count - shape->connect; i++)
        shape->picks.starts[i] =
            shape->connect
                ? vec3_length(vec3_sub(vec3_of(points + 3 * i + 3), vec3_of(points + 3 * i)))
                : 1;
    return close_weighted_list(&shape->picks, reader) ||
           fleck_refuse_field(reader, "points",
                              shape->connect ? "the path has no length" : "there must be a point");
}

FLECK_SHAPE(points, "Positions from a list, or the path through them; particles set out along +Y.",
            .spaced = true, .plan = points_plan);
#else
FLECK_SHAPE_KERNEL(points)(const points_shape *shape, fleck_particle_block *block)
{
    const float *points = shape->points.items, *starts = shape->picks.starts;
    FOR_LANES(i, block->count) {
        wide fraction = wide_load(block->shape_output->order + i);
        wide_bits pick = pick_weighted(&shape->picks, fraction);
        wide3 position = gather_three(points, pick, 3);
        if (shape->connect) {
            wide start = wide_gather(starts, pick),
                 end = wide_min(wide_gather(starts + 1, pick), wide_one());
            position = wide3_mix(
                position, gather_three(points + 3, pick, 3),
                wide_min(wide_ratio(wide_sub(fraction, start), wide_sub(end, start)), wide_one()));
        }
        put_birth(block, i, position, wide3_of(0, 1, 0));
    }
}
#endif
