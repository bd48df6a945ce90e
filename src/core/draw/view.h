// A view's buffers, and the two halves of making a list: gather.c finds what there is to draw, and
// layers.c draws it.
#ifndef FLECK_VIEW_H
#define FLECK_VIEW_H

#include "sort.h"
#include "triangles.h"

#include "core/world/world.h"

#define FLECK_MAX_MATERIALS 65536
// A large source is drawn in pieces of so many particles.
#define FLECK_PIECE_PARTICLES (32 * FLECK_BLOCK)

// The most that drawing the world could take, by the room in its stores.
typedef struct fleck_demand {
    size_t sources, pieces, records, scratch, lights, placed;
    unsigned traits; // of any render
    bool gpu;        // some source is on the GPU

} fleck_demand;

typedef struct fleck_material_entry {
    const fleck_render *render;
    const fleck_uniforms *uniforms; // if it is this instance's alone
    uint64_t texture;
    int material;
    uint32_t list_number;
} fleck_material_entry;

// For a list that is sorted by y, and for handing out a list in parts.
typedef struct fleck_y_sort {
    fleck_sort_order order;
    fleck_buffer entries[2]; // the first has one for each record of the list; the second is room
    fleck_buffer sources;    // an entry for each source, and as much room
    fleck_buffer alone;      // for each material, whether its records take places of their own
    fleck_buffer rows;       // room to put those in order
    fleck_buffer batches;    // of the part
    fleck_draw_list part;
    bool has_part;
    size_t records_taken;
    int batches_taken; // whole ones
} fleck_y_sort;

struct fleck_view {
    fleck_view_definition definition;
    fleck_draw_list list;
    const fleck_world *world; // while it draws
    fleck_frustum frustum;
    fleck_plane_columns planes; // the frustum's
    fleck_demand demand;
    int source_count;
    size_t particle_count; // of the sources that are being drawn
    uint32_t list_number;
    fleck_record *records; // the caller's, or those below
    void *given_records;
    size_t given_bytes;
    fleck_buffer own_records, extras, values, batches, materials, layers, lights;
    fleck_buffer sources, order, pieces, job_starts, scratch, material_table;
    fleck_buffer record_materials, record_tags; // of a sorted layer
    fleck_buffer material_kinds, kind_table;
    fleck_buffer gpu_records, gpu_parts, gpu_sources, gpu_kinds;
    fleck_buffer placed;      // the uniforms of emitters that have a placement
    fleck_buffer light_ranks; // a key for each light, and then a copy of each
    fleck_buffer effects;     // that the list shows, each with a reference
    int effect_count;
    fleck_sorter sorter;
    fleck_y_sort y_sort;
    fleck_expansion expansion;
};

// Fills the view's sources, materials, lights and demand. False if memory runs out.
bool fleck_gather(fleck_view *view, const fleck_world *world, const fleck_camera *camera);
// Adds an emitter's lights that reach into the picture. `box` holds its particles; with NULL, none
// is culled.
void fleck_gather_lights(fleck_view *view, const fleck_uniforms *uniforms,
                         const fleck_emitter_state *state, const fleck_box *box);
void fleck_rank_lights(fleck_view *view);
// Lists the sources' materials, and holds their effects until the next list.
bool fleck_gather_materials(fleck_view *view);
void fleck_release_shown_effects(fleck_view *view);
// Finds which materials share a batch. The sizes are what the view's demand could come to.
bool fleck_classify_materials(fleck_view *view, size_t most, size_t table_size);
// Appends records of one material to the list, in the last batch if they can share it.
bool fleck_add_to_batches(fleck_view *view, int material, int layer, size_t count);
// The same for the records of pieces, which it gives their offsets.
bool fleck_batch_pieces(fleck_view *view, fleck_piece *pieces, int count);
// The same for sorted records of any materials.
bool fleck_batch_sorted(fleck_view *view, const fleck_sorted *sorted, size_t total, int layer);
// Fills its records and batches from those.
bool fleck_draw_layers(fleck_view *view, const fleck_world *world);
// Appends the records and batches of the first `count` sources of `order`.
bool fleck_draw_sources(fleck_view *view, int count);
// The same for sources of one layer that are in their order, and are all on the CPU; or are not.
bool fleck_draw_on_cpu(fleck_view *view, const fleck_source *const *sources, int count, bool sorted,
                       bool streaming);
bool fleck_draw_with_gpu(fleck_view *view, const fleck_source *const *sources, int count,
                         bool sorted);
fleck_source fleck_gpu_source(const fleck_view *view, const fleck_instance_state *instance,
                              const fleck_emitter_state *state, const fleck_render *render);
// Draws all sources, in the order of `y_sort`.
bool fleck_draw_by_y(fleck_view *view);

static inline bool view_reserve(fleck_view *view, fleck_buffer *buffer, size_t count, size_t size,
                                bool keep)
{
    return count <= SIZE_MAX / size &&
           (count * size <= buffer->bytes ||
            fleck_buffer_reserve(buffer, &view->definition.allocator, count * size, keep));
}

static inline bool demands(const fleck_view *view, unsigned traits)
{
    return (view->demand.traits & traits) != 0;
}

static inline bool sorts_each_particle(const fleck_render *render)
{
    return render->plan.traits & FLECK_SORTS_EACH;
}

// The most records that one particle of a render gives.
static inline size_t records_per_particle(const fleck_emitter *emitter, const fleck_render *render)
{
    return render->type == FLECK_TRAIL ? (size_t)emitter->plan.ring_size + 1 : 1;
}

#endif
