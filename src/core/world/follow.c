// Children that follow their parent particle. Each keeps its parent's id, and in FLECK_CENTER where
// it last saw it. It is moved by as much as the parent has moved since.
#include "step.h"

// Parents are in birth order, so the births since each one fall. -1 if it is gone.
static int find_parent(const fleck_emitter_state *parents, uint32_t id)
{
    const uint32_t *ids = (const uint32_t *)store_column(&parents->live, FLECK_ID);
    const uint32_t births = (uint32_t)parents->births, wanted = births - id;
    int low = 0, high = parents->live.count;
    while (low < high) {
        const int middle = low + (high - low) / 2;
        if (births - ids[middle] > wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return low < parents->live.count && ids[low] == id ? low : -1;
}

static fleck_vec3 read_vector_at(const fleck_store *store, const float *x, int i)
{
    return fleck_xyz(x[i], x[store->stride + i], x[2 * (size_t)store->stride + i]);
}

static void move_vector_at(const fleck_store *store, float *x, int i, fleck_vec3 move)
{
    x[i] += move.x;
    x[store->stride + i] += move.y;
    x[2 * (size_t)store->stride + i] += move.z;
}

static bool is_marked(const fleck_store *store, int bit)
{
    return store->marks[bit / 64] >> (bit % 64) & 1;
}

// The trail's points of this substep take their share of the move.
static void move_new_points(fleck_emitter_state *state, const fleck_uniforms *uniforms, int i,
                            fleck_vec3 move)
{
    const fleck_emitter *emitter = state->emitter;
    const int64_t newest = ring_sample(emitter, uniforms->time);
    const int64_t oldest = FLECK_MAX(ring_sample(emitter, uniforms->from_time) + 1,
                                     newest - emitter->plan.ring_size + 1);
    const double age = uniforms->now - store_at(&state->live, FLECK_BORN)[i];
    const double lived = FLECK_MAX(FLECK_MIN(age, (double)uniforms->step), 1e-9);
    for (int64_t sample = oldest; sample <= newest; sample++) {
        const double ago = uniforms->time - (double)sample * emitter->plan.ring_interval;
        float *point = store_extra(&state->live, emitter, ring_column_of(emitter, sample));
        move_vector_at(&state->live, point, i,
                       vec3_scale(move, (float)FLECK_CLAMP(1 - ago / lived, 0, 1)));

        const fleck_vec3 moved = read_vector_at(&state->live, point, i);
        box_include(&state->bounds, &(fleck_box){moved, moved});
    }
}

static void move_follower(fleck_emitter_state *state, const fleck_uniforms *uniforms, int i,
                          fleck_vec3 parent)
{
    const fleck_store *live = &state->live;
    float *center = store_column(live, FLECK_CENTER), *position = store_at(live, FLECK_POSITION);
    const fleck_vec3 move =
        flattened(uniforms, state->emitter, vec3_sub(parent, read_vector_at(live, center, i)));
    if (!(vec3_length(move) < FLECK_FAR))
        return;

    move_vector_at(live, center, i, move);
    move_vector_at(live, position, i, move);
    if (state->emitter->plan.ring_size)
        move_new_points(state, uniforms, i, move);
    const fleck_vec3 moved = read_vector_at(live, position, i);
    box_include(&state->bounds, &(fleck_box){moved, moved});
}

// Marks count from `first`.
static void end_follower(fleck_emitter_state *state, const fleck_uniforms *uniforms, int first,
                         int i)
{
    const fleck_store *live = &state->live;
    const int bit = i - first;
    if (is_marked(live, bit))
        return;
    store_at(live, FLECK_LIFETIME)[i] = uniforms->now - store_at(live, FLECK_BORN)[i];
    live->marks[bit / 64] |= (uint64_t)1 << (bit % 64);
    state->substep.deaths++;
}

static void follow_emitter(const fleck_instance_state *instance, fleck_emitter_state *state,
                           const fleck_emitter_state *parents, const fleck_spawn *spawn, int first)
{
    const fleck_emitter *emitter = state->emitter;
    const int column = emitter->plan.parent_column;
    const float *links = store_extra(&state->live, emitter, column);
    const uint32_t *ids = (const uint32_t *)store_extra(&state->live, emitter, column + 1);
    const fleck_affine matrix =
        fleck_matrix_between(&instance->uniforms, parents->emitter, emitter, 0);
    fleck_uniforms room;
    const fleck_uniforms *uniforms = emitter_uniforms(&instance->uniforms, emitter, &room);
    FLECK_ASSERT(parents->emitter->plan.needs & FLECK_NEEDS_ORDER);

    for (int i = first; i < state->live.count; i++) {
        if (links[i] != (float)spawn->link)
            continue;
        const int parent = find_parent(parents, ids[i]);
        if (parent >= 0)
            move_follower(
                state, uniforms, i,
                affine_point(&matrix, read_vector_at(&parents->live, parents->live.data, parent)));

        // Parents that have deaths to their count are still there, and marked.
        const bool orphaned =
            parent < 0 || (parents->substep.deaths && is_marked(&parents->live, parent));
        if (orphaned && spawn->end_with_parent)
            end_follower(state, uniforms, first, i);
    }
}

void fleck_follow_parents(const fleck_instance_state *instance, fleck_emitter_state *state,
                          int first)
{
    for (int i = 0; i < instance->emitter_count && first < state->live.count; i++) {
        const fleck_emitter_state *parents = &instance->emitters[i];
        for (const fleck_spawn *spawn = parents->emitter->plan.spawns; spawn; spawn = spawn->next)
            if (spawn->follow && spawn->emitter == state->emitter->index)
                follow_emitter(instance, state, parents, spawn, first);
    }
}
