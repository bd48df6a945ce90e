// Sub-emitters: births in another emitter, at the exact instant and position of a particle's event.
typedef fleck_spawn spawn_module;

#ifdef FLECK_DEFINING
static const fleck_field spawn_inherit_fields[] = {
    FLECK_FIELD(NUMBER, struct fleck_inherit, velocity,
                .help = "The fraction of the parent's velocity that is added."),
    FLECK_FIELD(
        NUMBER, struct fleck_inherit, motion,
        .help =
            "The same for the velocity as seen, which includes `velocity`, `orbit` and `noise`."),
    FLECK_FIELD(NUMBER, struct fleck_inherit, color, FLECK_WITHIN(0, 1),
                .help = "How much the parent's colour multiplies the child's."),
    FLECK_FIELD(NUMBER, struct fleck_inherit, size, FLECK_WITHIN(0, 1),
                .help = "How much the parent's width multiplies the child's size."),
};
static const fleck_table spawn_inherit_table = FLECK_TABLE(
    "inherit", "What a child takes from its parent.", struct fleck_inherit, spawn_inherit_fields);

FLECK_FIELDS(spawn) = {
    FLECK_FIELD(EMITTER, spawn_module, emitter, .flags = FLECK_FLAG_REQUIRED,
                .help = "The emitter that the children are born in."),
    FLECK_FIELD(CHOICE, spawn_module, on, FLECK_CHOICES("birth", "death", "collision", "life"),
                .initial = {FLECK_ON_DEATH},
                .help = "When. On a collision the child's +Y is the surface's normal."),
    FLECK_FIELD(SCALAR, spawn_module, rate, .initial = {10}, FLECK_WITHIN(0, 1e6), .unit = "/s",
                .when = "on=life", .help = "How often it happens along a life."),
    FLECK_FIELD(SCALAR, spawn_module, count, .initial = {1}, FLECK_WITHIN(0, FLECK_MAX_PARTICLES),
                .help = "Children each time."),
    FLECK_FIELD(SCALAR, spawn_module, probability, .initial = {1}, FLECK_WITHIN(0, 1),
                .help = "The chance, each time, that there are any."),
    FLECK_FIELD(GROUP, spawn_module, inherit, .table = &spawn_inherit_table,
                .help = "What a child takes from its parent."),
    FLECK_FIELD(
        BOOL, spawn_module, follow,
        .help = "Children move with their parent while it lives, besides their own motion."),
    FLECK_FIELD(BOOL, spawn_module, end_with_parent,
                .help = "Children that `follow` die when their parent does."),
};

static bool spawn_plan(void *data, fleck_emitter *emitter, fleck_reader *reader)
{
    static const unsigned needs[] = {
        FLECK_NEEDS_PATHS, FLECK_NEEDS_DEATH_POSITION, FLECK_NEEDS_CONTACTS,
        FLECK_NEEDS_PATHS | FLECK_NEEDS_DEATH_POSITION | FLECK_NEEDS_SUBSTEPS};
    spawn_module *spawn = data;
    spawn_module *previous = reader->previous;
    if (previous)
        previous->next = spawn;
    else
        emitter->plan.spawns = spawn;

    spawn->salt = reader->salt;
    spawn->counter_column = emitter->plan.extra_columns;
    emitter->plan.extra_columns += (spawn->on >= FLECK_ON_COLLISION) + (spawn->on == FLECK_ON_LIFE);
    emitter->plan.needs |= needs[spawn->on];

    // A child finds its parent by a search of the ids.
    if (spawn->follow) {
        emitter->plan.needs |= FLECK_NEEDS_ORDER | FLECK_NEEDS_DEATH_POSITION;
        emitter->plan.columns |= FLECK_COLUMNS(FLECK_ID, 1);
    } else if (spawn->end_with_parent) {
        fleck_warn(reader, "`end_with_parent` does nothing without `follow`");
    }
    return true;
}

FLECK_MODULE(spawn,
             "Makes particles in another emitter when these are born, strike, die, or all along.",
             .phase = FLECK_PHASE_EVENTS, .needs = FLECK_NEEDS_EVENTS, .plan = spawn_plan);
#else
// The children of one block of parents.
typedef struct {
    const spawn_module *spawn;
    fleck_births births;
    fleck_inherited inherited;

    fleck_lanes count, probability;
    fleck_block_look look;
} spawn_batch;

static void spawn_put(float (*columns)[FLECK_BIRTH_ROOM], int at, fleck_vec3 value)
{
    columns[0][at] = value.x;
    columns[1][at] = value.y;
    columns[2][at] = value.z;
}

static fleck_vec3 spawn_seen_motion(const spawn_module *spawn, const fleck_particle_block *block,
                                    int i, const particle_event *when)
{
    if (spawn->on == FLECK_ON_COLLISION || !store_has(block->store, FLECK_MOTION))
        return when->velocity;
    const float *const seen[3] = THREE_COLUMNS(block, block_column(block, FLECK_MOTION));
    return fleck_xyz(seen[0][i], seen[1][i], seen[2][i]);
}

// The children of particle i's next event. Their keys follow from its key and the event's number.
static void spawn_children(spawn_batch *batch, const fleck_particle_block *block, int i,
                           const particle_event *when)
{
    const spawn_module *spawn = batch->spawn;
    fleck_inherited *inherited = &batch->inherited;
    uint32_t *events = spawn->on >= FLECK_ON_COLLISION
                           ? (uint32_t *)block_extra(block, spawn->counter_column) + i
                           : NULL;
    uint32_t key = fleck_mix2(block->key[i] ^ spawn->salt, events ? (*events)++ : 0);
    if (!(fleck_sample(key, spawn->salt) < lane_at(&batch->probability, i)))
        return;
    const float wanted = lane_at(&batch->count, i) + 0.5F;
    const int count = (int)FLECK_CLAMP(wanted, 0, FLECK_MAX_PARTICLES);
    const fleck_emitter *from = block->emitter, *to = batch->births.state->emitter;
    const double faster = to->speed / from->speed; // the child's seconds in one of the parent's
    const fleck_affine into_child = share_a_space(from, to)
                                        ? FLECK_IDENTITY
                                        : fleck_matrix_between(block->events->uniforms, from, to,
                                                               (float)(when->left / from->speed));
    const fleck_vec3 position = affine_point(&into_child, when->position);
    fleck_vec3 velocity = vec3_scale(affine_vector(&into_child, when->velocity),
                                     (float)(spawn->inherit.velocity / faster));
    if (spawn->inherit.motion != 0)
        velocity = vec3_add(
            velocity,
            vec3_scale(affine_vector(&into_child, spawn_seen_motion(spawn, block, i, when)),
                       (float)(spawn->inherit.motion / faster)));

    const fleck_vec3 normal =
        inherited->has_normal
            ? vec3_unit(affine_vector(&into_child, when->normal), fleck_xyz(0, 1, 0))
            : fleck_xyz(0, 1, 0);
    float color[4];
    for (int channel = 0; channel < 4; channel++)
        color[channel] =
            1 + (lane_at(&batch->look.color[channel], i) - 1) * (float)spawn->inherit.color;
    const float size = 1 + (lane_at(&batch->look.size[0], i) - 1) * (float)spawn->inherit.size;
    const uint32_t parent = spawn->follow ? (uint32_t)particle_id(block, i) : 0;

    for (int child = 0; child < count; child++) {
        if (batch->births.full) {
            fleck_births_drop(&batch->births, (uint64_t)(count - child));
            return;
        }
        int at = batch->births.count;
        inherited->key[at] = fleck_mix(key + 0x9E3779B9U * (uint32_t)(child + 1));
        inherited->parent[at] = parent;
        spawn_put(inherited->position, at, position);
        spawn_put(inherited->velocity, at, velocity);
        spawn_put(inherited->normal, at, normal);
        for (int channel = 0; channel < 4; channel++)
            inherited->color[channel][at] = color[channel];
        inherited->size[at] = size;
        bool flow = spawn->on == FLECK_ON_LIFE && count == 1;
        fleck_births_add(&batch->births, when->left * faster, block->key[i],
                         flow ? *events : (uint64_t)child, flow ? 0 : count);
        if (count > FLECK_SINGLE_BIRTHS && batch->births.state->gpu) {
            const fleck_birth_run others = {.count = count - 1,
                                            .left = when->left * faster,
                                            .index = 1,
                                            .together = count,
                                            .key = key,
                                            .like = at};
            fleck_births_add_run(&batch->births, &others);
            return;
        }
    }
}

static void spawn_along_life(spawn_batch *batch, const fleck_particle_block *block)
{
    float *carry = block_extra(block, batch->spawn->counter_column + 1);
    _Alignas(64) float middle_xs[FLECK_BLOCK], gained[FLECK_BLOCK];
    fleck_lanes rate;
    find_middle_xs(block, middle_xs);
    evaluate_over(&rate, &batch->spawn->rate, block, middle_xs);
    uint64_t due[FLECK_BLOCK / 64] = {0};
    mark_writer marked = {0};
    FOR_LANES(i, block->count) {
        wide gain =
            wide_min(wide_mul(lanes_at(&rate, i), wide_load(block->step + i)), wide_splat(1e6F));
        wide total = wide_clamp(wide_add(wide_load(carry + i), gain), 0, 2e6F);
        wide_store(gained + i, gain);
        wide_store(carry + i, total);
        add_marks(&marked, due, i, block->count - i, wide_at_most(wide_one(), total));
    }
    for (int i = next_candidate(due); i >= 0; i = next_candidate(due)) {
        int events = (int)carry[i], done = 0;
        for (; done < events && !batch->births.full; done++) {
            float fraction = 1 - (carry[i] - (float)(done + 1)) / FLECK_MAX(gained[i], 1e-18F);
            particle_event when = event_along(block, i, FLECK_CLAMP(fraction, 0, 1));
            if (vec3_length(when.position) < FLECK_FAR)
                spawn_children(batch, block, i, &when);
        }
        fleck_births_drop(&batch->births, (uint64_t)(events - done));
        carry[i] -= (float)events;
    }
}

FLECK_KERNEL(spawn)(const spawn_module *spawn, fleck_particle_block *block)
{
    fleck_emitter_state *child = &block->events->emitters[spawn->emitter];
    uint64_t candidates[FLECK_BLOCK / 64];
    if (!child->emitter->enabled || block->uniforms->quality < (float)child->emitter->min_quality ||
        (spawn->on != FLECK_ON_LIFE && !find_candidates(block, spawn->on, candidates)))
        return;
    for (int i = 0; i < block->count && spawn->on == FLECK_ON_COLLISION; i += 16)
        FLECK_PREFETCH(block_extra(block, spawn->counter_column) + i);
    spawn_batch batch;
    batch.spawn = spawn;
    fleck_births_open(&batch.births, block->events->sink, block->events->uniforms, child);
    batch.births.inherited = &batch.inherited;
    batch.births.kept =
        child->emitter->plan.thins_inherited ? kept_fraction(block->uniforms, child->emitter) : 1;
    // Only a parent that moves with the instance jumps with it.
    batch.births.ribbon = block->emitter->local ? child->ribbon : 0;
    batch.inherited.link = spawn->link;
    batch.inherited.has_normal = spawn->on == FLECK_ON_COLLISION;
    evaluate(&batch.count, &spawn->count, block);
    evaluate(&batch.probability, &spawn->probability, block);
    block->look = &batch.look;
    for (int channel = 0; channel < 4; channel++)
        lanes_fill(&batch.look.color[channel], 1);
    lanes_fill(&batch.look.size[0], 1);
    if (spawn->inherit.color != 0)
        find_color(block);
    if (spawn->inherit.size != 0)
        find_size(block);
    block->look = NULL;

    if (spawn->on == FLECK_ON_LIFE) {
        spawn_along_life(&batch, block);
    } else {
        particle_event when;
        for (int i = next_candidate(candidates); i >= 0; i = next_candidate(candidates))
            if (find_event(block, i, spawn->on, &when))
                spawn_children(&batch, block, i, &when);
    }
    fleck_births_deliver(&batch.births);
}
#endif
