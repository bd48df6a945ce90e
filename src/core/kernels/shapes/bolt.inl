// The fractal form of a line: a trunk that is bent by midpoint displacement, and branches that are
// bent alike. This is a part of line.inl.

// A trunk or a branch, for each lane.
typedef struct {
    wide3 start, span;
    wide_bits key;
    wide jitter, size;
} bolt_strand;

// Each octave pushes the middle of each of its pieces aside, and has twice the pieces of the last.
static wide3 strand_point(const line_shape *line, const bolt_strand *strand, wide along, bool flat)
{
    wide3 aside = wide3_of(0, 0, 0);
    float amplitude = 0.5F;
    for (int octave = 0; octave < FLECK_MAX(line->octaves, 1); octave++) {
        const wide pieces = wide_scale(along, (float)(1 << octave)), piece = wide_floor(pieces);
        const wide tent = wide_sub(
            wide_one(),
            wide_abs(wide_mul_add(wide_sub(pieces, piece), wide_splat(2), wide_splat(-1))));
        const wide_bits key =
            bits_add(strand->key, bits_add(wide_to_bits(piece), bits_splat(1U << octave)));
        const wide distance = wide_sqrt(wide_random(key, 0x1B873593U));
        aside = wide3_along(aside, round_direction(wide_random(key, 0x85EBCA6BU), false),
                            wide_scale(wide_mul(tent, distance), amplitude));
        amplitude *= BOLT_ROUGHNESS;
    }

    const wide3 axis = wide3_unit(strand->span, wide3_of(0, 1, 0));
    return wide3_along(wide3_along(strand->start, strand->span, along),
                       wide3_about(axis, flat, aside), strand->jitter);
}

// Branch `number` leaves its parent at one of the parent's particles, of which `gaps` lie between.
static bolt_strand branch_from(const line_shape *line, const bolt_strand *parent, wide number,
                               wide gaps, bool flat)
{
    const wide_bits key =
        bits_mix(bits_add(parent->key, bits_mul(wide_to_bits(number), bits_splat(0x9E3779B9U))));
    const wide wanted = wide_mul_add(wide_random(key, 1), wide_splat(0.65F), wide_splat(0.1F));
    const wide along = wide_ratio(wide_round(wide_mul(wanted, gaps)), gaps);

    // In the outer half of its cone, so that it parts from its parent.
    const wide half = wide_splat(0.5F);
    const wide3 direction = wide3_about(
        wide3_unit(parent->span, wide3_of(0, 1, 0)), flat,
        cone_direction(wide_splat((float)line->branch_angle),
                       wide_mul_add(wide_random(key, 2), half, half), wide_random(key, 3), flat));
    const wide shrink =
        wide_scale(wide_mul_add(wide_random(key, 4), half, half), (float)line->branch_length);
    return (bolt_strand){strand_point(line, parent, along, flat),
                         wide3_scale(direction, wide_mul(wide3_length(parent->span), shrink)), key,
                         wide_mul(parent->jitter, wide_sqrt(shrink)),
                         wide_scale(parent->size, (float)line->branch_size)};
}

// Branches 1 to 4 leave the trunk, which is 0. Then two leave each branch in turn.
static FLECK_INLINE wide parent_strand(wide number)
{
    return wide_max(wide_floor(wide_scale(wide_sub(number, wide_splat(3)), 0.5F)), wide_zero());
}

// Goes from the trunk out to each lane's own strand.
static bolt_strand find_strand(const line_shape *line, bolt_strand strand,
                               const fleck_particle_block *block, int i)
{
    const fleck_strands *strands = block->shape_output->strands;
    const int at = block->shape_output->first_birth + i;
    wide path[BOLT_DEPTH], gaps = wide_load(strands->trunk_gaps + at);
    path[BOLT_DEPTH - 1] = wide_clamp(wide_load(strands->number + at), 0, MAX_BRANCHES);
    for (int level = BOLT_DEPTH - 2; level >= 0; level--)
        path[level] = parent_strand(path[level + 1]);

    for (int level = 0; level < BOLT_DEPTH; level++) {
        const wide_mask forks = wide_greater(path[level], wide_zero());
        if (!mask_any(forks))
            continue;
        const bolt_strand branch = branch_from(line, &strand, path[level], gaps, block->flat);
        strand = (bolt_strand){
            wide3_select(forks, branch.start, strand.start),
            wide3_select(forks, branch.span, strand.span),
            wide_as_bits(wide_select(forks, bits_as_wide(branch.key), bits_as_wide(strand.key))),
            wide_select(forks, branch.jitter, strand.jitter),
            wide_select(forks, branch.size, strand.size)};
        gaps = wide_select(forks, wide_load(strands->branch_gaps + at), gaps);
    }
    return strand;
}

static void place_on_bolt(const line_shape *line, fleck_particle_block *block,
                          const fleck_lanes start[3], const fleck_lanes end[3],
                          const fleck_lanes *jitter)
{
    fleck_shape_output *output = block->shape_output;
    float *along_line = block_column(block, FLECK_ALONG);
    output->sized = line->spacing.branches > 0;
    FOR_LANES(i, block->count) {
        const bolt_strand trunk = {lanes3_at(start, i),
                                   wide3_sub(lanes3_at(end, i), lanes3_at(start, i)),
                                   bits_load(output->strands->key + output->first_birth + i),
                                   lanes_at(jitter, i), wide_one()};
        const bolt_strand strand = find_strand(line, trunk, block, i);
        const wide along = wide_clamp(wide_load(output->order + i), 0, 1);
        const wide3 position = strand_point(line, &strand, along, block->flat);
        put_birth(block, i, position, wide3_of(0, 1, 0));
        wide_store(output->size + i, strand.size);

        if (along_line)
            wide_store(along_line + i,
                       wide_ratio(wide3_dot(wide3_sub(position, trunk.start), trunk.span),
                                  wide3_dot(trunk.span, trunk.span)));
    }
}
