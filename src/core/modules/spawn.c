// Sub-emitters: births in another emitter, at the exact instant and place of a particle's event.
typedef fleck_spawn spawn_module;

static const fleck_field spawn_inherit_fields[] = {
    FLECK_FIELD(NUMBER, struct fleck_inherit, velocity,
                .help = "The share of the parent's velocity that is added."),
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
};

// The children of one slice of parents.
typedef struct {
    const spawn_module *spawn;
    fleck_births births;
    fleck_legacy legacy;

    fleck_lanes count, probability;
    fleck_look look;
} spawn_brood;

static void spawn_put(float (*columns)[FLECK_BIRTH_ROOM], int at, fleck_vec3 value)
{
    columns[0][at] = value.x;
    columns[1][at] = value.y;
    columns[2][at] = value.z;
}

// From the parent's space to the child's, as they stood at the event.
static fleck_affine spawn_frame(const fleck_slice *slice, const fleck_emitter *child, float left)
{
    if (child->local == slice->emitter->local)
        return FLECK_IDENTITY;
    const fleck_affine frame = fleck_frame_before(slice->world, slice->player, left);
    return child->local ? fleck_affine_inverse(&frame) : frame;
}

// The children of particle i's next event. Their keys follow from its key and the event's number.
static void spawn_children(spawn_brood *brood, const fleck_slice *slice, int i, const moment *when)
{
    const spawn_module *spawn = brood->spawn;
    fleck_legacy *legacy = &brood->legacy;
    uint32_t *events = spawn->on >= FLECK_ON_COLLISION
                           ? (uint32_t *)slice_extra(slice, spawn->tally_column) + i
                           : NULL;
    uint32_t key = fleck_mix2(slice->key[i] ^ spawn->salt, events ? (*events)++ : 0);
    if (!(fleck_sample(key, spawn->salt) < lane_at(&brood->probability, i)))
        return;
    const float wanted = lane_at(&brood->count, i) + 0.5F;
    const int count = (int)FLECK_CLAMP(wanted, 0, FLECK_MAX_PARTICLES);
    const fleck_affine into_child = spawn_frame(slice, brood->births.stream->emitter, when->left);
    const fleck_vec3 position = affine_point(&into_child, when->position);
    const fleck_vec3 velocity =
        vec3_scale(affine_vector(&into_child, when->velocity), (float)spawn->inherit.velocity);
    const fleck_vec3 normal =
        vec3_unit(affine_vector(&into_child, when->normal), fleck_xyz(0, 1, 0));
    for (int child = 0; child < count; child++) {
        if (brood->births.full) {
            fleck_births_drop(&brood->births, (uint64_t)(count - child));
            return;
        }
        int at = brood->births.count;
        legacy->key[at] = fleck_mix(key + 0x9E3779B9U * (uint32_t)(child + 1));
        spawn_put(legacy->position, at, position);
        spawn_put(legacy->velocity, at, velocity);
        spawn_put(legacy->normal, at, normal);
        for (int channel = 0; channel < 4; channel++)
            legacy->color[channel][at] =
                1 + (lane_at(&brood->look.color[channel], i) - 1) * (float)spawn->inherit.color;
        legacy->size[at] = 1 + (lane_at(&brood->look.size[0], i) - 1) * (float)spawn->inherit.size;
        bool flow = spawn->on == FLECK_ON_LIFE && count == 1;
        fleck_births_add(&brood->births, when->left, slice->key[i],
                         flow ? *events : (uint64_t)child, flow ? 0 : count);
    }
}

static void spawn_along_life(spawn_brood *brood, const fleck_slice *slice)
{
    float *carry = slice_extra(slice, brood->spawn->tally_column + 1);
    _Alignas(64) float middle_xs[FLECK_BLOCK], gained[FLECK_BLOCK];
    fleck_lanes rate;
    find_middle_xs(slice, middle_xs);
    evaluate_over(&rate, &brood->spawn->rate, slice, middle_xs);
    uint64_t due[FLECK_BLOCK / 64] = {0};
    survey found = open_survey();
    FOR_LANES(i, slice->count) {
        wide gain =
            wide_min(wide_mul(lanes_at(&rate, i), wide_load(slice->step + i)), wide_splat(1e6F));
        wide total = wide_clamp(wide_add(wide_load(carry + i), gain), 0, 2e6F);
        wide_store(gained + i, gain);
        wide_store(carry + i, total);
        survey_marks(&found, due, i, slice->count - i, wide_at_most(wide_one(), total));
    }
    for (int i = next_candidate(due); i >= 0; i = next_candidate(due)) {
        int events = (int)carry[i], done = 0;
        for (; done < events && !brood->births.full; done++) {
            float share = 1 - (carry[i] - (float)(done + 1)) / FLECK_MAX(gained[i], 1e-18F);
            moment when = moment_along(slice, i, FLECK_CLAMP(share, 0, 1));
            if (vec3_length(when.position) < FLECK_FAR)
                spawn_children(brood, slice, i, &when);
        }
        fleck_births_drop(&brood->births, (uint64_t)(events - done));
        carry[i] -= (float)events;
    }
}

FLECK_KERNEL(spawn)(const spawn_module *spawn, fleck_slice *slice)
{
    fleck_stream *child = &slice->harvest->player->streams[spawn->emitter];
    uint64_t candidates[FLECK_BLOCK / 64];
    if (!child->emitter->enabled ||
        (spawn->on != FLECK_ON_LIFE && !find_candidates(slice, spawn->on, candidates)))
        return;
    spawn_brood brood;
    brood.spawn = spawn;
    fleck_births_open(&brood.births, slice->harvest->world, slice->harvest->player, child);
    brood.births.legacy = &brood.legacy;
    brood.legacy.has_normal = spawn->on == FLECK_ON_COLLISION;
    evaluate(&brood.count, &spawn->count, slice);
    evaluate(&brood.probability, &spawn->probability, slice);
    slice->look = &brood.look;
    for (int channel = 0; channel < 4; channel++)
        lanes_fill(&brood.look.color[channel], 1);
    lanes_fill(&brood.look.size[0], 1);
    if (spawn->inherit.color != 0)
        find_color(slice);
    if (spawn->inherit.size != 0)
        find_size(slice);
    slice->look = NULL;

    if (spawn->on == FLECK_ON_LIFE) {
        spawn_along_life(&brood, slice);
    } else {
        moment when;
        for (int i = next_candidate(candidates); i >= 0; i = next_candidate(candidates))
            if (find_moment(slice, i, spawn->on, &when))
                spawn_children(&brood, slice, i, &when);
    }
    fleck_births_deliver(&brood.births);
}

static bool spawn_plan(void *data, fleck_emitter *emitter, fleck_reader *reader)
{
    static const unsigned needs[] = {
        FLECK_NEEDS_PATHS, FLECK_NEEDS_DEATH_PLACE, FLECK_NEEDS_CONTACTS,
        FLECK_NEEDS_PATHS | FLECK_NEEDS_DEATH_PLACE | FLECK_NEEDS_SUBSTEPS};
    spawn_module *spawn = data;
    spawn->salt = reader->salt;
    spawn->tally_column = emitter->extra_columns;
    emitter->extra_columns += (spawn->on >= FLECK_ON_COLLISION) + (spawn->on == FLECK_ON_LIFE);
    emitter->needs |= needs[spawn->on];
    return true;
}

FLECK_MODULE(spawn,
             "Makes particles in another emitter when these are born, strike, die, or all along.",
             .phase = FLECK_HARVEST, .needs = FLECK_NEEDS_HARVEST, .plan = spawn_plan);
