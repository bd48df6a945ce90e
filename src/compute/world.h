// A world's side of compute: a pool for each emitter on the GPU, and what comes back from them.
#ifndef FLECK_COMPUTE_WORLD_H
#define FLECK_COMPUTE_WORLD_H

#include "compute.h"
#include "kernels/record.h"

#include "core/world/world.h"

// Read-backs that may be under way.
#define FLECK_LETTERS 4
#define FLECK_COHORTS 32

// Births that will all be gone by one of the instance's times.
typedef struct fleck_cohort {
    double opened, gone;
    int64_t count;
} fleck_cohort;

// What the host had sent a pool when it asked for its status.
typedef struct fleck_pool_question {
    bool asked;
    int64_t sent;
    uint64_t numbered;
} fleck_pool_question;

typedef struct fleck_gpu_pool {
    fleck_gpu_emitter known; // first, so that an emitter's `gpu` leads here
    struct fleck_gpu_pool *previous, *next;
    const fleck_effect *effect;
    const fleck_emitter *emitter;
    fleck_emitter_state *state;             // as of its last substep, or NULL
    const fleck_uniforms *whole, *uniforms; // its instance's, and as it has them
    fleck_uniforms placed;
    bool failed; // it is to go to the CPU

    fleck_pool_layout layout;
    fleck_device_buffer buffer, table_buffer;
    fleck_tables tables;
    int tables_sent;
    size_t promised;

    // Births that wait for their dispatch.
    fleck_buffer rows;
    fleck_birth_kind kind;
    uint32_t queued;
    uint64_t numbered;     // the emitter's `births` after the last that were sent
    uint64_t first_number; // and before the first that wait
    uint32_t key_offset;   // that the last were given
    double longest_life;
    int newborn; // at most, in the substep under way

    // These bound the count: the births that may be alive by their ages, and all that were sent.
    fleck_cohort cohorts[FLECK_COHORTS];
    int cohort_count;
    int64_t sent;

    fleck_pool_question questions[FLECK_LETTERS];
    fleck_pool_status heard;
    fleck_box bounds;
    float fastest;
    fleck_emitter_state fetched; // with `live.data` until the pool next changes
} fleck_gpu_pool;

// One read-back.
typedef struct fleck_letter {
    fleck_device_buffer buffer;
    uint32_t status_words, event_room;
} fleck_letter;

// The buffers of one group of a view's list.
typedef struct fleck_group_buffers {
    fleck_device_buffer work, streams[3];
} fleck_group_buffers;

typedef struct fleck_gpu_view {
    const fleck_view *view;
    uint64_t step; // of the world, when it last drew
    fleck_buffer groups;
} fleck_gpu_view;

typedef struct fleck_gpu_world {
    fleck_gpu gpu; // first, so that a world's `gpu` leads here
    fleck_compute *compute;
    fleck_world *world;
    bool stepping, rehearsing, detaching;
    bool unsettled; // some pool must go to the CPU
    bool had_height_fields, sorted_by_y;
    uint64_t steps;
    uint32_t substeps;
    fleck_gpu_pool *pools;

    fleck_device_buffer status, events;
    uint32_t status_count, event_room;
    fleck_buffer free_status;
    fleck_letter letters[FLECK_LETTERS];
    int first_letter, letter_count;
    bool events_raised; // since the last letter
    fleck_buffer reading, arrived;
    fleck_device_buffer readable;

    fleck_depth_view depth;
    fleck_device_buffer depth_buffer;
    fleck_buffer views;
    fleck_device_buffer upload;
} fleck_gpu_world;

static inline fleck_gpu_pool *pool_of(const fleck_emitter_state *state)
{
    return (fleck_gpu_pool *)state->gpu;
}

static inline const fleck_allocator *allocator_of(const fleck_gpu_world *side)
{
    return &side->compute->definition.allocator;
}

// Notes where the emitter and its uniforms are now. NULL if it has no pool.
static inline fleck_gpu_pool *visit_pool(fleck_emitter_state *state, const fleck_uniforms *whole)
{
    fleck_gpu_pool *pool = pool_of(state);
    if (pool) {
        pool->state = state;
        pool->whole = whole;
        pool->uniforms = emitter_uniforms(whole, pool->emitter, &pool->placed);
    }
    return pool;
}

static inline fleck_subject subject_of(fleck_gpu_pool *pool)
{
    return (fleck_subject){pool->effect, pool->whole,   pool->uniforms,
                           pool->state,  &pool->layout, &pool->tables};
}

static inline fleck_threads threads_at(const fleck_gpu_world *side, const fleck_gpu_pool *pool,
                                       uint32_t word)
{
    return (fleck_threads){0, &side->status, pool->layout.status + word};
}

// attach.c

// Ends a call from the world. Within a step, the step's end does.
void fleck_leave_gpu(fleck_gpu_world *side);

// placement.c

void fleck_place_on_gpu(fleck_gpu *gpu, fleck_instance_state *instance);
// Whether the emitter is expected to need more than `most` slots. If so, it writes that as a cause.
bool fleck_is_too_many(const fleck_emitter *emitter, const float *parameters, uint32_t most,
                       char *cause, size_t size);
// Has the pool go to the CPU at the end of the step, for the compute's `fault`.
void fleck_fail_pool(fleck_gpu_world *side, fleck_gpu_pool *pool);
// Takes to the CPU what can no longer be on the GPU.
void fleck_settle_placement(fleck_gpu_world *side);

// pool.c

// With no slots yet. NULL if memory runs out.
fleck_gpu_pool *fleck_create_pool(fleck_gpu_world *side, const fleck_effect *effect,
                                  const fleck_emitter *emitter);
void fleck_release_pool(fleck_gpu *gpu, fleck_emitter_state *state);
void fleck_clear_pool(fleck_gpu *gpu, fleck_emitter_state *state, bool rewind);
// The most slots that the device's buffers allow an emitter whose store is so wide.
uint32_t fleck_max_slots(const fleck_gpu_world *side, const fleck_emitter *emitter, int width);
// Grows toward so many slots, as far as it can.
void fleck_reserve_slots(fleck_gpu_world *side, fleck_gpu_pool *pool, double wanted);
bool fleck_gain_columns(fleck_gpu *gpu, fleck_instance_state *instance, fleck_emitter_state *state,
                        uint64_t gained);
// Dispatches the tape over the pool. `bindings` may be NULL, or has the buffers besides the pool's.
void fleck_run_on_pool(fleck_gpu_world *side, fleck_gpu_pool *pool, const fleck_bindings *bindings,
                       fleck_threads threads);

// births.c

void fleck_deliver_to_gpu(fleck_gpu *gpu, fleck_births *births, const fleck_birth_run *run);
// Entry `at` of a queue.
fleck_birth_row fleck_single_row(const fleck_births *births, int at);
void fleck_send_births(fleck_gpu_world *side, fleck_gpu_pool *pool);
// Those that the parent's last step has counted, after the births that wait.
void fleck_send_children(fleck_gpu_world *side, fleck_gpu_pool *pool, fleck_gpu_pool *parent);
// Lowers the pool's bound by the births that were gone before one of the instance's times.
void fleck_age_cohorts(fleck_gpu_pool *pool, double time);

// step.c

void fleck_visit_pools(fleck_instance_state *instance);
void fleck_update_on_gpu(fleck_gpu *gpu, fleck_instance_state *instance);
void fleck_spawn_on_gpu(fleck_gpu *gpu, fleck_instance_state *instance, fleck_emitter_state *state);
void fleck_step_newborn_on_gpu(fleck_gpu *gpu, fleck_instance_state *instance,
                               fleck_emitter_state *state);
void fleck_sum_ended(fleck_gpu_world *side, fleck_gpu_pool *pool);
void fleck_finish_on_gpu(fleck_gpu *gpu, fleck_instance_state *instance);
void fleck_shift_on_gpu(fleck_gpu *gpu, fleck_instance_state *instance, fleck_emitter_state *state,
                        fleck_vec3 offset);

// mailbox.c

bool fleck_take_status(fleck_gpu_world *side, uint32_t *word);
void fleck_return_status(fleck_gpu_world *side, uint32_t word);
bool fleck_open_events(fleck_gpu_world *side);
void fleck_measure_pool(fleck_gpu_world *side, fleck_gpu_pool *pool);
// Asks for the pools' status and the events, unless too many letters are under way.
void fleck_post_letter(fleck_gpu_world *side);
// Opens those that have come, or with `wait` all.
void fleck_collect_letters(fleck_gpu_world *side, bool wait);
// Hands the world the events that have come.
void fleck_hand_out_events(fleck_gpu_world *side);
void fleck_close_mailbox(fleck_gpu_world *side);

// fetch.c

// These wait for the GPU.
bool fleck_fetch_words(fleck_gpu_world *side, const fleck_device_buffer *from, size_t first,
                       void *to, size_t words);
const fleck_emitter_state *fleck_fetch_pool(fleck_gpu *gpu, const fleck_emitter_state *state);
void fleck_drop_fetched(fleck_gpu_world *side, fleck_gpu_pool *pool);

// draw.c

bool fleck_draw_on_gpu(fleck_gpu *gpu, const fleck_gpu_group *group, fleck_gpu_records *records);
// Frees the buffers of views that have not drawn for long, or of all.
void fleck_drop_views(fleck_gpu_world *side, bool all);

#endif
