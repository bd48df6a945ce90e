// Warm states. An effect is run once; its instances then wake as copies of that run, and sleep in
// the sphere that it was seen to fill.
#include "detail.h"

#include <string.h>

// A run is looked at so many times.
#define PROBES 12
// Other runs may reach so much further.
#define PROBE_MARGIN 1.25F
// A run that is never copied is thinned to about so many particles.
#define PROBE_PARTICLES 2000
// Its settled moments hold about so many particles in all, if there is more than one.
#define SETTLED_PARTICLES 2000

fleck_affine fleck_relative_matrix(const fleck_instance_state *from, const fleck_instance_state *to)
{
    const fleck_affine inward = fleck_affine_inverse(&from->uniforms.matrix);
    return fleck_affine_multiply(&to->uniforms.matrix, &inward);
}

// Three columns from `x` on, as points, or with no origin as vectors.
static void transform_columns(const fleck_store *store, float *x, fleck_affine matrix)
{
    if (!x)
        return;
    float *y = x + store->stride, *z = y + store->stride;
    for (int i = 0; i < store->count; i++) {
        const fleck_vec3 moved = affine_point(&matrix, fleck_xyz(x[i], y[i], z[i]));
        x[i] = moved.x;
        y[i] = moved.y;
        z[i] = moved.z;
    }
}

static void transform_store(const fleck_store *store, const fleck_emitter *emitter,
                            const fleck_affine *matrix)
{
    static const int points[] = {FLECK_POSITION, FLECK_CENTER, FLECK_PREVIOUS + FLECK_POSITION};
    static const int vectors[] = {FLECK_VELOCITY,
                                  FLECK_MOTION,
                                  FLECK_DIRECTION,
                                  FLECK_HEADING,
                                  FLECK_PREVIOUS + FLECK_VELOCITY,
                                  FLECK_PREVIOUS + FLECK_MOTION};
    const fleck_affine linear = {matrix->x, matrix->y, matrix->z, {0, 0, 0}};
    for (int i = 0; i < FLECK_COUNT_OF(points); i++)
        transform_columns(store, store_column(store, points[i]), *matrix);
    for (int i = 0; i < FLECK_COUNT_OF(vectors); i++)
        transform_columns(store, store_column(store, vectors[i]), linear);
    for (int i = 0; i < emitter->plan.ring_size; i++)
        transform_columns(store, store_extra(store, emitter, emitter->plan.ring_column + 3 * i),
                          *matrix);
}

// Gives the copies keys of their new owner, and with them sizes and colours of their own. Then
// thins them as their births would have been.
static void adopt_particles(fleck_store *store, const fleck_emitter *emitter, uint32_t key_shift,
                            float kept)
{
    uint32_t *keys = (uint32_t *)store_at(store, FLECK_KEY);
    for (int i = 0; i < store->count; i++)
        keys[i] += key_shift;
    if (kept >= 1)
        return;

    int thinned = 0;
    memset(store->marks, 0, (size_t)(store->count + 63) / 64 * sizeof *store->marks);
    for (int i = 0; i < store->count; i++) {
        const bool goes = fleck_sample(keys[i], FLECK_THINNING_SALT) >= kept;
        store->marks[i / 64] |= (uint64_t)goes << (i % 64);
        thinned += goes;
    }
    if (emitter->plan.needs & FLECK_NEEDS_ORDER)
        fleck_store_compact(store, 0, 0, store->width);
    else
        fleck_store_fill_holes(store, 0, 0, store->count, 0, store->width);
    store->count -= thinned;
}

static bool copy_emitter(fleck_world *world, const fleck_emitter_state *from,
                         fleck_emitter_state *to, const fleck_uniforms *uniforms,
                         const fleck_affine *matrix)
{
    const fleck_emitter *emitter = to->emitter;
    const fleck_store *const originals[2] = {&from->live, &from->lingering};
    fleck_store *const copies[2] = {&to->live, &to->lingering};
    float kept = emitter->plan.is_thinned || (emitter->plan.is_child && emitter->thin &&
                                              !store_has(&to->live, FLECK_GROUP))
                     ? kept_fraction(uniforms, emitter)
                     : 1;
    if (uniforms->quality < (float)emitter->min_quality)
        kept = 0;

    for (int i = 0; i < 2; i++) {
        if (!originals[i]->count)
            continue;
        if (copies[i]->capacity < originals[i]->count &&
            !fleck_store_reshape(world, emitter, copies[i], copies[i]->columns,
                                 originals[i]->capacity))
            return false;
        fleck_store_copy(emitter, originals[i], copies[i]);
        adopt_particles(copies[i], emitter, to->key_offset - from->key_offset, kept);
        if (!emitter->local)
            transform_store(copies[i], emitter, matrix);
        if (i == 0)
            world_count_particles(world, uniforms, copies[i]->count);
    }

    to->origin = from->origin;
    to->births = from->births;
    to->counters = from->counters;
    to->fastest = from->fastest * (emitter->local ? 1 : vec3_length(matrix->y));
    to->bend = from->bend * (emitter->local ? 1 : vec3_dot(matrix->y, matrix->y));
    to->bounds = emitter->local ? from->bounds : fleck_transform_box(&from->bounds, matrix);
    memcpy(to->largest, from->largest, sizeof to->largest);
    memcpy(to->anchors, from->anchors, sizeof to->anchors);
    return true;
}

bool fleck_copy_instance(fleck_world *world, const fleck_instance_state *from,
                         fleck_instance_state *to)
{
    FLECK_ASSERT(from->effect == to->effect && from->emitter_count == to->emitter_count &&
                 !instance_particles(to));
    const fleck_affine matrix = fleck_relative_matrix(from, to);
    for (int i = 0; i < to->emitter_count; i++)
        if (!copy_emitter(world, &from->emitters[i], &to->emitters[i], &to->uniforms, &matrix))
            return false;

    to->saved.time = from->saved.time;
    to->saved.epoch = from->saved.epoch;
    fleck_update_uniforms(to);
    if (to->order_index >= 0)
        world->order[to->order_index].weight = instance_particles(to);
    return true;
}

// The acceleration that the world's lasting forces give at a position, roughly.
static fleck_vec3 wind_at(const fleck_environment *environment, fleck_vec3 position)
{
    fleck_vec3 sum = {0, 0, 0};
    for (uint32_t slots = environment->force_slots; slots; slots &= slots - 1) {
        const fleck_force *force = &environment->forces[fleck_lowest_bit(slots)];
        const fleck_vec3 offset = vec3_sub(position, force->position), none = {0, 0, 0};
        const float fade = force->radius > 0 ? 1 - vec3_length(offset) / force->radius : 1;
        fleck_vec3 direction = force->direction;
        if (force->kind != FLECK_FORCE_WIND)
            direction = vec3_unit(
                force->kind == FLECK_FORCE_BLAST ? offset : vec3_cross(direction, offset), none);
        sum = vec3_add(sum, vec3_scale(direction, force->strength * FLECK_MAX(fade, 0)));
    }
    return sum;
}

static bool is_near(fleck_vec3 a, fleck_vec3 b, float tolerance)
{
    return vec3_length(vec3_sub(a, b)) <= tolerance;
}

// Whether a copy would be near enough to what the instance would have done itself.
static bool fits(const fleck_warm_state *warm, const fleck_instance_state *instance)
{
    const fleck_effect *effect = instance->effect;
    if (warm->start->effect != effect)
        return false;
    for (int i = 0; i < 4 * effect->parameter_count; i++)
        if (fabsf(instance->parameters[i] - warm->start->parameters[i]) >
            0.05F * fabsf(warm->start->parameters[i]))
            return false;

    const float shrink = warm->start->uniforms.scale / instance->uniforms.scale;
    const fleck_affine matrix = fleck_relative_matrix(warm->start, instance);
    const fleck_environment *environment = instance->uniforms.environment;
    const fleck_affine axes = upright_axes(environment, matrix);
    const fleck_vec3 x = vec3_scale(axes.x, shrink), y = vec3_scale(axes.y, shrink),
                     z = vec3_scale(axes.z, shrink);
    if (!is_near(y, environment->axes.y, 0.2F) || !(fabsf(vec3_length(x) - 1) < 0.1F) ||
        !(instance->uniforms.flat || fabsf(vec3_length(z) - 1) < 0.1F))
        return false;
    if ((effect->plan.ties & FLECK_TIED_TO_AXES) && !is_near(x, fleck_xyz(1, 0, 0), 0.4F))
        return false;
    if (!(effect->plan.ties & FLECK_TIED_TO_FORCES))
        return true;
    const fleck_vec3 wind = wind_at(environment, instance->uniforms.matrix.origin);
    return is_near(affine_vector(&matrix, warm->wind), wind, 0.4F * vec3_length(wind));
}

static fleck_instance_state *create_like(fleck_world *world, const fleck_instance_state *model)
{
    fleck_instance_state *instance = fleck_create_instance(world, model->effect, 0, false);
    if (!instance)
        return NULL;
    memcpy(instance->parameters, model->parameters,
           (size_t)model->effect->parameter_count * 4 * sizeof(float));
    instance->saved.essential = true; // so that the world's quality does not thin it
    fleck_place_instance(instance, &model->saved.target);
    return instance;
}

static fleck_instance_state *duplicate(fleck_world *world, const fleck_instance_state *original)
{
    fleck_instance_state *copy = create_like(world, original);
    if (!copy)
        return NULL;
    fleck_rewind_instance(world, copy);
    if (fleck_copy_instance(world, original, copy))
        return copy;
    fleck_destroy_instance(world, copy);
    return NULL;
}

static void destroy_warm_state(fleck_world *world, fleck_warm_state *warm)
{
    for (int i = 0; i < warm->settled_count; i++)
        fleck_destroy_instance(world, warm->settled[i]);
    if (warm->start)
        fleck_destroy_instance(world, warm->start);
    fleck_world_recycle(world, warm, sizeof *warm);
}

// Runs an instance on for so many seconds, and widens a box to all that it shows meanwhile.
static void probe(fleck_world *world, fleck_instance_state *run, double seconds, int looks,
                  fleck_box *all)
{
    for (int i = 0; i < looks; i++) {
        // The steps lengthen, since what is brief comes first.
        fleck_catch_up(world, run, seconds * (2 * i + 1) / (looks * looks));
        const fleck_box box = fleck_instance_box(run, -1);
        box_include(all, &box);
    }
}

static bool keep_settled_moments(fleck_world *world, fleck_warm_state *warm,
                                 fleck_instance_state *run, fleck_box *all)
{
    const fleck_effect *effect = run->effect;
    const int moments = (int)FLECK_CLAMP(SETTLED_PARTICLES / FLECK_MAX(effect->plan.particles, 1),
                                         1, FLECK_WARM_MOMENTS);
    for (int i = 0; i < moments; i++) {
        if (i)
            probe(world, run, FLECK_MIN(0.37 * effect->info.lifetime, 4), 1, all);
        warm->settled[i] = duplicate(world, run);
        if (!warm->settled[i])
            return false;
        warm->settled_count++;
    }
    return true;
}

static bool run_warm_state(fleck_world *world, fleck_warm_state *warm,
                           const fleck_instance_state *model)
{
    const fleck_effect_plan *plan = &model->effect->plan;
    fleck_instance_state *run = create_like(world, model);
    if (!run)
        return false;
    if (!plan->settles && plan->prewarm == 0)
        run->uniforms.detail =
            (float)(PROBE_PARTICLES / FLECK_MAX(plan->particles, PROBE_PARTICLES));
    fleck_catch_up(world, run, fleck_rewind_instance(world, run));
    warm->wind = wind_at(&world->environment, run->uniforms.matrix.origin);

    warm->start = duplicate(world, run);

    const double seconds = fleck_settling_time(run) + plan->loop;
    fleck_box all = FLECK_EMPTY_BOX;
    probe(world, run, 0, 1, &all);
    probe(world, run, seconds, seconds > 0 ? PROBES : 0, &all);
    const bool kept =
        warm->start && (!plan->settles || keep_settled_moments(world, warm, run, &all));
    fleck_destroy_instance(world, run);

    const fleck_vec3 center = vec3_mix(all.min, all.max, 0.5F);
    warm->sphere = (fleck_sphere){{0, 0, 0}, -1};
    if (all.min.x <= all.max.x && plan->is_regular)
        warm->sphere =
            (fleck_sphere){center, PROBE_MARGIN * vec3_length(vec3_sub(all.max, center))};
    return kept;
}

static const fleck_warm_state *move_to_front(fleck_world *world, fleck_warm_state *warm, int index)
{
    for (; index; index--)
        world->warm_states[index] = world->warm_states[index - 1];
    return world->warm_states[0] = warm;
}

const fleck_warm_state *fleck_find_warm_state(fleck_world *world,
                                              const fleck_instance_state *instance, bool make)
{
    if (!can_be_copied(instance))
        return NULL;
    for (int i = 0; i < world->warm_state_count; i++)
        if (fits(world->warm_states[i], instance))
            return move_to_front(world, world->warm_states[i], i);

    fleck_warm_state *warm = make ? fleck_world_allocate(world, sizeof *warm) : NULL;
    if (!warm)
        return NULL;
    *warm = (fleck_warm_state){0};
    if (!run_warm_state(world, warm, instance)) {
        destroy_warm_state(world, warm);
        return NULL;
    }
    if (world->warm_state_count == FLECK_MAX_WARM_STATES)
        destroy_warm_state(world, world->warm_states[--world->warm_state_count]);
    return move_to_front(world, warm, world->warm_state_count++);
}

static int references_held(const fleck_world *world, const fleck_effect *effect)
{
    int held = 0;
    for (int i = 0; i < world->warm_state_count; i++) {
        const fleck_warm_state *warm = world->warm_states[i];
        if (warm->start->effect == effect)
            held += 1 + warm->settled_count;
    }
    return held;
}

void fleck_warm_first_play(fleck_world *world, const fleck_instance_state *instance)
{
    if (!references_held(world, instance->effect))
        fleck_find_warm_state(world, instance, true);
}

void fleck_drop_warm_states(fleck_world *world, bool all)
{
    for (int i = world->warm_state_count - 1; i >= 0; i--) {
        fleck_warm_state *warm = world->warm_states[i];
        fleck_effect *effect = warm->start->effect;
        if (!all && fleck_atomic_add(&effect->references, 0) > references_held(world, effect))
            continue;
        world->warm_states[i] = world->warm_states[--world->warm_state_count];
        destroy_warm_state(world, warm);
    }
}

bool fleck_world_prepare_effect(fleck_world *world, fleck_effect *effect)
{
    fleck_instance_state *model = effect ? fleck_create_instance(world, effect, 0, true) : NULL;
    if (!model)
        return false;
    const fleck_transform origin = fleck_at(0, 0, 0);
    fleck_place_instance(model, &origin);
    const bool prepared = !can_be_copied(model) || fleck_find_warm_state(world, model, true);
    fleck_destroy_instance(world, model);
    return prepared;
}
