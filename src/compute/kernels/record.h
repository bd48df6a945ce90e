// Records the core's kernels, with what each needs around it on a GPU, where a thread is a
// particle.
#ifndef FLECK_RECORD_H
#define FLECK_RECORD_H

#include "layout.h"

#include "compute/recorder/tape.h"
#include "core/kernels/kernels.h"

#define FLECK_MAX_TABLES 64
#define FLECK_MAX_POOL_COLUMNS 512

// The memory of an effect that its kernels gather from, as it lies in a table buffer.
typedef struct fleck_tables {
    struct fleck_table_span {
        const void *first;
        uint32_t words, offset;
    } spans[FLECK_MAX_TABLES];
    int count;
    uint32_t words;
} fleck_tables;

// One emitter of one instance. Its store gives the columns, and has no particles.
typedef struct fleck_subject {
    const fleck_effect *effect;
    const fleck_uniforms *whole, *uniforms; // the instance's, and as the emitter has them
    const fleck_emitter_state *state;
    const fleck_pool_layout *pool;
    fleck_tables *tables; // a recording adds those that it needs
} fleck_subject;

// From `spawn` on, the first of a parent's modules whose children are the emitter's. `counts` moves
// on to its column of them.
static inline const fleck_spawn *next_spawn_into(const fleck_spawn *spawn, uint32_t *counts,
                                                 const fleck_subject *parent,
                                                 const fleck_emitter *child)
{
    for (; spawn && spawn->emitter != child->index; spawn = spawn->next)
        *counts += parent->pool->stride;
    return spawn;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `spawn` and `counts` are the names that it declares
#define FOR_SPAWNS_INTO(spawn, counts, parent, child)                                  \
    for (uint32_t counts = (parent)->pool->children, counts##_once = 1; counts##_once; \
         counts##_once = 0)                                                            \
        for (const fleck_spawn *spawn = (parent)->state->emitter->plan.spawns;         \
             (spawn = next_spawn_into(spawn, &counts, parent, child));                 \
             spawn = spawn->next, counts += (parent)->pool->stride)
// NOLINTEND(bugprone-macro-parentheses)

// Whether more than one of the parent's modules has children in the emitter.
static inline bool has_siblings(const fleck_subject *parent, const fleck_emitter *child)
{
    int count = 0;
    FOR_SPAWNS_INTO(spawn, counts, parent, child)
        count++;
    return count > 1;
}

// The scene's depth, as a float for each pixel. Both matrices are column-major, between positions
// counted from the eye and pixels with their stored depth.
typedef struct fleck_depth_view {
    int width, height; // 0 for none
    fleck_vec3 eye;
    float to_screen[16], from_screen[16];
    float clear; // the depth where nothing was drawn
    float thickness;
    uint32_t surface;
} fleck_depth_view;

typedef struct fleck_step_inputs {
    bool newborn;
    bool ageing;    // a step of `start.age`, in which none dies
    float max_step; // of such a step
    float shown;    // the dead linger if their trails last until this instant
    uint32_t flock_buckets;
    const fleck_depth_view *depth;
    fleck_instance instance;
    uint32_t substep, event_room; // no room: the game is not listening
} fleck_step_inputs;

// Births that have the same kinds of start values given.
typedef struct fleck_birth_kind {
    bool inherited, has_normal;
    unsigned given; // each fleck_birth_flag
    float kept;
} fleck_birth_kind;

typedef struct fleck_admission {
    uint32_t count;
    const fleck_subject *parent; // if any, they are the children of its first `count` ranks
    uint32_t skipped;            // births that the host has only counted since the last
    bool turned;                 // a period has begun since then
    uint32_t number;             // of the first, if none had ever been dropped
} fleck_admission;

// Records that are drawn by one call. Each that might be drawn is a candidate.
typedef struct fleck_draw_group {
    uint32_t candidates; // a whole number of workgroups
    bool sorted;

    // In the work buffer: a bit for each hidden candidate, and the count of those before each word.
    uint32_t hidden, hidden_before;
    uint32_t keys; // if sorted: each candidate's key, and after the sort its place
} fleck_draw_group;

typedef struct fleck_draw_inputs {
    const fleck_source *source;
    const fleck_frustum *frustum;
    const fleck_draw_group *group;
    uint32_t first_candidate, candidates; // whole numbers of workgroups
    bool culls;
} fleck_draw_inputs;

// Moves the old or the newborn, marks the dead, raises events and counts children.
void fleck_record_step(fleck_tape *tape, const fleck_subject *subject,
                       const fleck_step_inputs *inputs);
// One thread: finds room for births. One of the next two then writes them.
void fleck_record_admission(fleck_tape *tape, const fleck_subject *subject,
                            const fleck_admission *asked);
void fleck_record_births(fleck_tape *tape, const fleck_subject *subject,
                         const fleck_birth_kind *kind, const fleck_birth_row *rows,
                         uint32_t row_count);
// `counts` is the word at which the running sum of the parents' children starts. With siblings,
// theirs and that of `ended` must have been taken too.
void fleck_record_children(fleck_tape *tape, const fleck_subject *subject,
                           const fleck_subject *parent, const fleck_spawn *spawn, uint32_t counts);

// Gives the parents that live on their ranks for the next substep, from the running sum of `ended`.
void fleck_record_ranking(fleck_tape *tape, const fleck_subject *subject);
// One thread: takes the marked from the count. Their sum must have been taken.
void fleck_record_settling(fleck_tape *tape, const fleck_pool_layout *pool);
// A thread for each slot if the pool is ordered, and else for each of the marked.
void fleck_record_removal(fleck_tape *tape, const fleck_pool_layout *pool);
// So many threads share the pool.
void fleck_record_measuring(fleck_tape *tape, const fleck_subject *subject, uint32_t threads);
void fleck_record_shift(fleck_tape *tape, const fleck_subject *subject, fleck_vec3 offset);
// Fills the columns of start values that a pool has gained.
void fleck_record_backfill(fleck_tape *tape, const fleck_subject *subject, uint64_t gained);

// The index of a flock's first scratch column, or -1 if the module is no flock.
int fleck_flock_column(const fleck_module_entry *entry);
// The first word of a flock's table of buckets, which is counted up and then summed.
uint32_t fleck_flock_starts(const fleck_pool_layout *pool, const fleck_module_entry *entry);
// Gives each bird its bucket as a key, and counts it there. After the sort, copies it to its place.
void fleck_record_flock_keys(fleck_tape *tape, const fleck_subject *subject,
                             const fleck_module_entry *entry, uint32_t buckets, uint32_t slots);
void fleck_record_flock_birds(fleck_tape *tape, const fleck_subject *subject,
                              const fleck_module_entry *entry, uint32_t buckets);
bool fleck_collides_with_scene(const fleck_module_entry *entry);

// The first finds the hidden candidates and the keys; the second writes the others' records.
void fleck_record_culling(fleck_tape *tape, const fleck_subject *subject,
                          const fleck_draw_inputs *inputs);
void fleck_record_drawing(fleck_tape *tape, const fleck_subject *subject,
                          const fleck_draw_inputs *inputs);
// Copies `count` of the CPU's records or other rows, which lie in the pool buffer, to
// their places in one of the streams.
void fleck_record_merging(fleck_tape *tape, const fleck_draw_group *group, uint32_t first_candidate,
                          uint32_t count);
// One thread: writes the indirect draws at the start of the work buffer. `total` is the word there
// that counts the hidden, or if the group is sorted the shown.
void fleck_record_command(fleck_tape *tape, const fleck_draw_group *group, uint32_t total,
                          uint32_t indices);
// Sets words of the pool buffer to 0.
void fleck_record_clearing(fleck_tape *tape, uint32_t first, uint32_t count);

#endif
