// Turns an emitter's particles into its lights. Those with the lowest random samples carry them, so
// a light stays with its particle.

static FLECK_INLINE wide_bits light_samples(const uint32_t *keys)
{
    return bits_mix(bits_xor(bits_load(keys), bits_splat(0x2545F491U)));
}

// A bound on the top 24 bits of the `wanted` lowest samples, from the first few particles.
static FLECK_INLINE float bound_light_samples(const uint32_t *keys, int count, int wanted)
{
    const wide none = wide_splat(FLECK_FAR);
    wide lowest = none;
    FOR_LANES(i, FLECK_MIN(count, 64))
        lowest = wide_min(wide_select(mask_first(count - i),
                                      wide_from_bits(bits_right(light_samples(keys + i), 8)), none),
                          lowest);
    for (int taken = 1; taken < wanted; taken++)
        lowest = wide_select(wide_greater(lowest, wide_splat(wide_lowest(lowest))), lowest, none);
    return wide_lowest(lowest);
}

// `chosen` rises: a sample above an index.
static int choose_lights(uint64_t chosen[FLECK_MAX_LIGHTS + 1], const fleck_store *live, int wanted)
{
    const uint32_t *keys = (const uint32_t *)store_at(live, FLECK_KEY);
    int count = 0;
    wide worst =
        wide_splat(WIDE_SPECIALIZES ? bound_light_samples(keys, live->count, wanted) : FLECK_FAR);
    FOR_LANES(i, live->count) {
        const wide_bits samples = light_samples(keys + i);
        const wide rough = wide_from_bits(bits_right(samples, 8));
        unsigned better =
            mask_bits(mask_and(mask_first(live->count - i), wide_at_most(rough, worst)));
        uint32_t exact[WIDE_LANES];
        bits_store(exact, samples);

        for (; better; better &= better - 1) {
            const int lane = fleck_lowest_bit(better);
            uint64_t entry = (uint64_t)exact[lane] << 32 | (uint32_t)(i + lane);
            for (int at = 0; at < count; at++) {
                const uint64_t higher = FLECK_MAX(chosen[at], entry);
                chosen[at] = FLECK_MIN(chosen[at], entry);
                entry = higher;
            }
            chosen[count] = entry;
            count += count < wanted;
        }
        if (count == wanted)
            worst = wide_splat((float)(chosen[count - 1] >> 40));
    }
    return count;
}

static void read_light(fleck_light *light, drawing *drawn, fleck_particle_block *block, int index)
{
    const fleck_uniforms *uniforms = block->uniforms;
    select_drawn(drawn, block, index, index + 1);
    transform_to_world(drawn, block);
    fleck_lanes *color = drawn->look.color;
    if (block->emitter->plan.has_game_module) {
        find_look(block, NULL);
    } else {
        find_color(block);
        tint_color(color, block);
    }
    if (uniforms->color_space == FLECK_GAMMA)
        convert_colors(color, FLECK_LINEAR, 1);

    fleck_lanes intensity, range;
    evaluate(&intensity, &block->emitter->light.intensity, block);
    evaluate(&range, &block->emitter->light.range, block);
    const float strength = FLECK_CLAMP(color[3].value[0], 0, 1) * intensity.value[0];
    light->position = fleck_xyz(*block->position[0], *block->position[1], *block->position[2]);
    light->range = range.value[0] * uniforms->scale;
    for (int channel = 0; channel < 3; channel++)
        light->color[channel] = FLECK_CLAMP(color[channel].value[0] * strength, 0, FLECK_HUGE);
}

static int lights_kernel(const fleck_uniforms *uniforms, const fleck_emitter_state *state,
                         fleck_light *lights)
{
    fleck_uniforms room;
    uniforms = emitter_uniforms(uniforms, state->emitter, &room);
    uint64_t chosen[FLECK_MAX_LIGHTS + 1];
    const int count = choose_lights(chosen, &state->live, state->emitter->light.count);
    drawing drawn;
    fleck_particle_block block = open_block(uniforms, state, &state->live);
    open_drawing(&drawn, &block, true);
    for (int i = 0; i < count; i++)
        read_light(&lights[i], &drawn, &block, (int)(uint32_t)chosen[i]);
    return count;
}
