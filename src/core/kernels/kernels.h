// The code that touches particles is written once, over simd/, and compiled into one set of
// kernels for each instruction set. This is what a set offers to the rest of the core.
#ifndef FLECK_KERNELS_H
#define FLECK_KERNELS_H

#include "core/particles/block.h"
#include "core/particles/bounds.h"
#include "core/particles/draw_source.h"

// One step of a run of particles.
typedef struct fleck_pass {
    const fleck_uniforms *uniforms;
    const fleck_emitter_state *state;
    int first, count;
    int mark_base; // the index of the first mark; `first` is a whole number of blocks past it
    bool newborn;
    int newborn_from; // where it is not `newborn` as a whole: the store's first particle that is
    const fleck_store *upcoming; // to be fetched meanwhile, or NULL
    // What it found:
    int deaths;
    fleck_box bounds;
    float fastest, bend;
    float largest[3];
} fleck_pass;

typedef struct fleck_kernels {
    int lanes;
    // Runs what a shape or a module must do once for a whole emitter, before its update.
    void (*prepare)(const fleck_uniforms *uniforms, fleck_emitter_state *state);
    // Writes `count` of the births past the store's last particle, and marks those that are
    // already dead and raise no event. Returns how many it marked.
    int (*spawn)(const fleck_births *births, int first, int count);
    void (*update)(fleck_pass *pass);
    // Raises the events and spawns the children of the particles from `first` on.
    void (*events)(fleck_event_context context, const fleck_uniforms *uniforms,
                   const fleck_emitter_state *state, int first, bool newborn);
    // Widens an emitter's bounds to all the positions that its lingering particles are drawn at.
    void (*enclose)(const fleck_uniforms *uniforms, fleck_emitter_state *state);
    // Fills the start values' columns that a store has just gained.
    void (*backfill)(const fleck_uniforms *uniforms, const fleck_emitter_state *state,
                     const fleck_store *store, uint64_t gained);
    // Reads at most a block of particles for the game.
    void (*read)(const fleck_uniforms *uniforms, const fleck_emitter_state *state, int first,
                 int count, fleck_particle *particles);
    // Writes an emitter's lights as they are drawn, and returns how many there are.
    int (*lights)(const fleck_uniforms *uniforms, const fleck_emitter_state *state,
                  fleck_light *lights);
    // Sets a bit for each sphere that touches the frustum. `spheres` are the columns of x, y, z and
    // radius, each a whole number of 64 long.
    void (*find_spheres)(const float *const spheres[4], int count, const fleck_frustum *frustum,
                         uint64_t *found);
    // A bit for each plane that cuts through a box that is grown by `radius`, or
    // FLECK_OUT_OF_SIGHT.
    int (*cut_box)(const fleck_plane_columns *planes, const fleck_box *box, float radius);
    // Draws pieces, each from its `offset`, and notes how many `records` each gave.
    void (*draw)(fleck_piece *pieces, int count, const fleck_frustum *frustum, fleck_output output);
    // A shortcut. Ranks the quads of pieces that follow one another from offset 0, and returns how
    // many show. A record's index is its piece's `offset` and its place in that.
    size_t (*rank)(const fleck_piece *pieces, int count, const fleck_frustum *frustum,
                   const fleck_ranking *ranking);
    // Orders a run by its keys, but for the shorter runs that it lists: those of one key, and
    // those whose keys are crowded together. False, with nothing done, if all have one key.
    bool (*order)(fleck_ordering *ordering, fleck_entry_run run);
    // Copies the rows of an ordering's entries to the sorted list, from `first` on.
    void (*fetch)(const fleck_sorted *sorted, size_t first, const fleck_streams *from,
                  const fleck_entry *entries, int count);
    // Sets a bit for each tag whose batch is not that of the tag before it, and for each that has
    // extras. It reads one before the first, and on to a whole number of 64.
    void (*mark_batches)(const uint32_t *tags, int count, uint64_t *starts, uint64_t *extras);
} fleck_kernels;

extern const fleck_kernels fleck_kernels_scalar, fleck_kernels_sse2, fleck_kernels_avx2,
    fleck_kernels_avx512, fleck_kernels_neon, fleck_kernels_wasm;

// All sets give the same bits, so where whole vectors would run over the end of a small store's
// columns, a narrower one stands in.
static inline const fleck_kernels *kernels_for_run(const fleck_kernels *best,
                                                   const fleck_store *store, int first, int count)
{
    const int room = store->stride - first;
    const bool fits = ((count + best->lanes - 1) & -best->lanes) <= room;
#ifdef FLECK_NO_SCALAR
    FLECK_ASSERT(fits);
    (void)fits;
    return best;
#else
    if (fits)
        return best;
#ifdef FLECK_X86
    if (best->lanes > 4 && ((count + 3) & -4) <= room)
        return &fleck_kernels_sse2;
#endif
    return &fleck_kernels_scalar;
#endif
}

// NULL if this machine cannot run them. FLECK_SIMD_BEST is replaced by the set that was picked.
const fleck_kernels *fleck_pick_kernels(fleck_simd *simd);

#endif
