// Drawing. Both passes record all of a candidate's look; what the first does not need of it is dead
// code. Between them, a running sum or a sort gives each candidate that shows its place.

// No less than the size of a half float.
static wide half_size(wide_bits half)
{
    return bits_plus(bits_left(bits_and(half, bits_splat(0x7FFF)), 13), 112U << 23);
}

// How far a record reaches from its position, as fleck_render_radius has it for the largest.
static wide record_radius(const candidate *found, const fleck_render *render,
                          const fleck_frustum *frustum)
{
    const fleck_material *material = &render->plan.material;
    const wide_bits sizes = bits_load(found->record.size);
    const wide pixel =
        wide_add(wide_splat(frustum->pixel[0]),
                 wide_scale(wide_abs(depth_of(frustum, found->center)), frustum->pixel[1]));
    const wide least = wide_scale(pixel, material->min_pixels);
    const wide width = wide_max(half_size(sizes), least),
               height = wide_max(half_size(bits_right(sizes, 16)), least);
    if (render->type == FLECK_MESH)
        return wide_scale(
            wide_max(wide_max(width, height), wide_abs(wide_load(&found->extra.pose.depth))),
            render->plan.mesh_reach);

    const wide3 corner = {wide_scale(width, 0.5F + fabsf(material->pivot[0])),
                          wide_scale(height, 0.5F + fabsf(material->pivot[1])),
                          wide_scale(width, material->layers ? material->layers->decal_depth : 0)};
    return wide_add(wide3_length(corner), wide_splat(material->snap));
}

static void find_quad(candidate *found, fleck_particle_block *block, const fleck_source *source,
                      const fleck_frustum *frustum)
{
    fleck_output output = {
        .records = &found->record, .extras = &found->extra, .values = &found->values};
    fleck_prefetch_queue none = {.count = 0};
    draw_quads(source, frustum, 0, 1, &output, &none);

    // Between fixed steps, some are not born yet and some that linger are still alive.
    drawing drawn;
    open_drawing(&drawn, block, true);
    const wide age = wide_sub(wide_splat(drawn.now), wide_load(block->born));
    const wide_mask alive =
        mask_and(wide_at_most(wide_zero(), age), wide_less(age, wide_load(block->lifetime)));
    const recorded_particle *particle = (const recorded_particle *)block->state;
    found->shown = wide_select(mask_splat(drawn.lag > 0), alive, mask_not(is_lingering(particle)));
    found->center =
        (wide3){wide_load(&found->record.position[0]), wide_load(&found->record.position[1]),
                wide_load(&found->record.position[2])};
    found->radius = record_radius(found, source->render, frustum);
    block->look = NULL;
}

static uint32_t candidates_each(const fleck_source *source)
{
    return source->render->type == FLECK_TRAIL ? (uint32_t)source->state->emitter->plan.ring_size
                                               : 1;
}

static void find_candidate(candidate *found, const fleck_subject *subject,
                           const fleck_draw_inputs *inputs, wide_bits thread)
{
    const uint32_t each = candidates_each(inputs->source);
    wide_bits slot = each > 1 ? bits_div(thread, bits_splat(each)) : thread;
    if (inputs->source->reversed)
        slot = bits_sub(status_load(subject->pool, count), bits_plus(slot, 1));
    recorded_particle particle;
    fleck_particle_block block = open_particle(&particle, subject, FLECK_POOL_BUFFER, slot);

    fleck_source source = *inputs->source;
    source.state = &particle.state;
    source.store = &particle.state.live;
    source.partial = source.reversed = false;
    source.planes = 0;
    // A trail's segments lie from the tail on, so that the head is on top.
    if (source.render->type == FLECK_TRAIL)
        find_segment(
            found, &particle, &block, &source, inputs,
            wide_from_bits(bits_sub(bits_splat(each - 1), bits_modulo(thread, (int)each))));
    else
        find_quad(found, &block, &source, inputs->frustum);
}

static wide_mask is_in_frustum(const candidate *found, const fleck_frustum *frustum)
{
    wide nearest = wide_splat(FLECK_FAR);
    for (int side = 0; side < FLECK_PLANES; side++) {
        const float *plane = frustum->planes[side];
        nearest = wide_min(
            wide_add(wide3_dot(found->center, wide3_splat(vec3_of(plane))), wide_splat(plane[3])),
            nearest);
    }
    return wide_at_most(wide_negate(found->radius), nearest);
}

// A depth's bits, made to rise toward the eye.
static wide_bits key_of_depth(wide depth)
{
    depth = wide_add(wide_clamp(depth, -FLECK_FAR, FLECK_FAR), wide_zero()); // which leaves no -0
    const wide turned = bits_as_wide(bits_xor(wide_as_bits(depth), bits_splat(0x7FFFFFFF)));
    return wide_as_bits(wide_select(wide_less(depth, wide_zero()), depth, turned));
}

static void store_key(const fleck_draw_group *group, wide_bits index, wide_bits key)
{
    begin_if(mask_splat(group->sorted));
    buffer_store(FLECK_WORK_BUFFER, bits_plus(index, group->keys), key);
    end_if();
}

void fleck_record_culling(fleck_tape *tape, const fleck_subject *subject,
                          const fleck_draw_inputs *inputs)
{
    const fleck_source *source = inputs->source;
    const fleck_draw_group *group = inputs->group;
    const wide_bits thread = begin_recording(tape, subject),
                    index = bits_plus(thread, inputs->first_candidate);
    const wide_bits count =
        bits_mul(status_load(subject->pool, count), bits_splat(candidates_each(source)));
    const wide_mask used = bits_less(thread, count);

    begin_if(used);
    candidate found;
    find_candidate(&found, subject, inputs, thread);
    const wide_mask shown = mask_and(
        found.shown, mask_or(mask_splat(!inputs->culls), is_in_frustum(&found, inputs->frustum)));
    const wide_bits key = key_of_depth(source->by_depth ? depth_of(inputs->frustum, found.center)
                                                        : wide_splat(source->depth));
    store_key(group, index, wide_select(shown, key, bits_splat(FLECK_NO_KEY)));
    begin_if(mask_not(shown));
    set_bit(FLECK_WORK_BUFFER, group->hidden, index);
    end_if();
    end_if();

    // Past the last particle, the first thread of each word hides the rest of it.
    begin_if(mask_and(mask_not(used), bits_less(thread, bits_splat(inputs->candidates))));
    store_key(group, index, bits_splat(FLECK_NO_KEY));
    begin_if(
        mask_not(mask_and(bits_less(count, thread), bits_any(bits_and(thread, bits_splat(31))))));
    buffer_atomic(OR, FLECK_WORK_BUFFER, word_holding(group->hidden, index),
                  bits_sub(bits_splat(0), bit_of(index)));
    end_if();
    end_if();
}

static void store_row(int buffer, wide_bits place, const void *row)
{
    const uint32_t *words = row;
    for (uint32_t half = 0; half < 2; half++, words += 4)
        record_in(buffer, FLECK_TAPE_STORE_FOUR,
                  bits_add(bits_left(place, 1), record_word(half, true)),
                  record_two(PAIR, bits_load(words), bits_load(words + 1)),
                  record_two(PAIR, bits_load(words + 2), bits_load(words + 3)));
}

static wide_bits find_place(const fleck_draw_group *group, wide_bits index)
{
    // A group is sorted or has the sum, so each reads the other's first word and leaves it.
    const wide_mask sorted = mask_splat(group->sorted);
    const wide_bits summed = wide_select(sorted, bits_splat(0), index),
                    keyed = wide_select(sorted, index, bits_splat(0));
    return wide_select(sorted, buffer_load(FLECK_WORK_BUFFER, bits_plus(keyed, group->keys)),
                       bits_sub(index, bits_before(FLECK_WORK_BUFFER, group->hidden,
                                                   group->hidden_before, summed)));
}

void fleck_record_drawing(fleck_tape *tape, const fleck_subject *subject,
                          const fleck_draw_inputs *inputs)
{
    const fleck_material *material = &inputs->source->render->plan.material;
    const wide_bits thread = begin_recording(tape, subject),
                    index = bits_plus(thread, inputs->first_candidate);
    begin_if(bits_less(thread, bits_splat(inputs->candidates)));
    begin_if(mask_not(has_bit(FLECK_WORK_BUFFER, inputs->group->hidden, index)));
    candidate found;
    find_candidate(&found, subject, inputs, thread);

    const wide_bits place = find_place(inputs->group, index);
    store_row(FLECK_RECORD_BUFFER, place, &found.record);
    if (material->form != FLECK_FORM_CAMERA)
        store_row(FLECK_EXTRA_BUFFER, place, &found.extra);
    if (material->has_values)
        store_row(FLECK_VALUE_BUFFER, place, &found.values);
    end_if();
    end_if();
}

void fleck_record_merging(fleck_tape *tape, const fleck_draw_group *group, uint32_t first_candidate,
                          uint32_t count)
{
    const wide_bits thread = begin_recording(tape, NULL);
    begin_if(bits_less(thread, bits_splat(count)));
    uint32_t row[FLECK_WORDS(fleck_record)];
    for (uint32_t i = 0; i < FLECK_WORDS(fleck_record); i++)
        bits_store(&row[i], buffer_load(FLECK_POOL_BUFFER, bits_plus(bits_left(thread, 3), i)));
    store_row(FLECK_RECORD_BUFFER, find_place(group, bits_plus(thread, first_candidate)), row);
    end_if();
}

void fleck_record_command(fleck_tape *tape, const fleck_draw_group *group, uint32_t total,
                          uint32_t indices)
{
    begin_if(is_first_thread(begin_recording(tape, NULL)));
    const wide_bits counted = buffer_load(FLECK_WORK_BUFFER, bits_splat(total)),
                    zero = bits_splat(0);
    const wide_bits words[5] = {bits_splat(indices),
                                wide_select(mask_splat(group->sorted), counted,
                                            bits_sub(bits_splat(group->candidates), counted)),
                                zero, zero, zero};
    for (uint32_t i = 0; i < 5; i++) {
        buffer_store(FLECK_WORK_BUFFER, bits_splat(i), words[i]);
        buffer_store(FLECK_WORK_BUFFER, bits_splat(5 + i), i ? words[i] : bits_splat(2 * indices));
    }
    end_if();
}
