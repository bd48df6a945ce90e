// The scalars of a material that follow each particle's life.

// Multiplies the colours, which are in `color_space`, by an `emissive` that varies. It is a factor
// in the list's space, as one that does not vary is.
static FLECK_NOINLINE void apply_emissive(const fleck_particle_block *block,
                                          const fleck_render *render, fleck_color_space color_space,
                                          const fleck_frustum *frustum)
{
    fleck_lanes factor;
    evaluate(&factor, &render->emissive, block);
    if (color_space != frustum->color_space)
        convert_channel(&factor, color_space, block->count);
    for (int channel = 0; channel < 3; channel++)
        lanes_multiply(&block->look->color[channel], &factor, block->count);
}

static void evaluate_if(fleck_lanes *out, bool given, const fleck_scalar *scalar,
                        const fleck_particle_block *block)
{
    if (given)
        evaluate(out, scalar, block);
    else
        lanes_fill(out, 0);
}

static FLECK_INLINE wide pack_lanes(const fleck_lanes pair[2], int i)
{
    return wide_pack_halves(as_half(lanes_at(&pair[0], i)), as_half(lanes_at(&pair[1], i)));
}

// One row for each particle, with the same values at both ends.
static FLECK_NOINLINE void write_values(row_target rows, const fleck_particle_block *block,
                                        const fleck_render *render)
{
    fleck_lanes offset[2], erosion_warp[2], additive_glow[2], custom[4];
    for (int axis = 0; axis < 2; axis++)
        evaluate_if(&offset[axis], render->uv_offset.depends, &render->uv_offset.part[axis], block);
    evaluate(&erosion_warp[0], &render->erosion, block);
    evaluate_if(&erosion_warp[1], render->warp.given, &render->warp.strength, block);
    evaluate(&additive_glow[0], &render->additive, block);
    evaluate_if(&additive_glow[1], render->six_way.given, &render->six_way.glow_strength, block);
    for (int i = 0; i < 4; i++)
        evaluate_if(&custom[i], i < render->custom.count,
                    i < render->custom.count ? &render->custom.items[i] : NULL, block);

    // Whole turns of a repeating texture would take a half float's precision. But a ribbon joins
    // the offsets of two particles, which must lose the same turns.
    const bool drops_turns = render->plan.material.repeat && render->type != FLECK_RIBBON;
    for (int axis = 0; axis < 2 && drops_turns; axis++) {
        FOR_LANES(i, offset[axis].mask ? block->count : 1) {
            const wide turns = wide_clamp(wide_load(offset[axis].value + i), -4e6F, 4e6F);
            wide_store(offset[axis].value + i, wide_sub(turns, wide_floor(turns)));
        }
    }

    FOR_LANES(i, block->count) {
        const wide uv = pack_lanes(offset, i);
        const wide words[8] = {wide_load(block->age + i),
                               uv,
                               pack_lanes(erosion_warp, i),
                               pack_lanes(additive_glow, i),
                               pack_lanes(custom, i),
                               pack_lanes(custom + 2, i),
                               uv,
                               wide_pack_halves(as_half(lanes_at(erosion_warp, i)), wide_zero())};
        write_rows(rows, i, block->count, words);
    }
}
