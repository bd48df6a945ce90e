// The world's memory: counted, capped, and passed from instances that end to those that begin.
#include "state.h"

#include <string.h>

// Once a world has had so many instances at once, its small blocks are cut from slabs.
#define CROWD 512
#define SLAB_BYTES ((size_t)2 << 20)
#define LARGEST_SLAB_BLOCK 8192

static fleck_spare **spare_list(fleck_world *world, size_t bytes)
{
    return &world->spares[fleck_mix((uint32_t)bytes) % FLECK_COUNT_OF(world->spares)];
}

static bool is_in_slab(const fleck_world *world, const void *memory, size_t bytes)
{
    for (const fleck_spare *slab = world->slabs; slab && bytes <= LARGEST_SLAB_BLOCK;
         slab = slab->next)
        if ((uintptr_t)memory - (uintptr_t)slab < SLAB_BYTES)
            return true;
    return false;
}

static void keep_spare(fleck_world *world, void *memory, size_t bytes)
{
    fleck_spare **list = spare_list(world, bytes), *spare = memory;
    *spare = (fleck_spare){*list, bytes};
    *list = spare;
    world->spare_bytes += bytes;
}

void fleck_world_free(fleck_world *world, void *memory, size_t bytes)
{
    if (memory && is_in_slab(world, memory, bytes)) {
        keep_spare(world, memory, bytes);
    } else if (memory) {
        fleck_release(&world->definition.allocator, memory, bytes);
        world->bytes -= bytes;
    }
}

void fleck_world_free_spares(fleck_world *world, bool slabs_too)
{
    for (int i = 0; i < FLECK_COUNT_OF(world->spares) && world->spare_bytes; i++) {
        fleck_spare *spare = world->spares[i];
        for (world->spares[i] = NULL; spare;) {
            fleck_spare *next = spare->next;
            world->spare_bytes -= spare->bytes;
            fleck_world_free(world, spare, spare->bytes);
            spare = next;
        }
    }
    while (slabs_too && world->slabs) {
        fleck_spare *slab = world->slabs;
        world->slabs = slab->next;
        fleck_world_free(world, slab, SLAB_BYTES);
    }
}

static void *allocate_under_cap(fleck_world *world, size_t bytes)
{
    size_t cap = world->definition.memory_cap;
    void *memory = bytes <= cap && world->bytes <= cap - bytes
                       ? fleck_allocate(&world->definition.allocator, bytes)
                       : NULL;
    if (!memory)
        return NULL;
    world->bytes += bytes;
    // Kernels read the lanes past the last particle, and no step should wait on a page fault.
    return memset(memory, 0, bytes);
}

// Thousands of small instances are stepped faster from a few large pages than from many small ones.
static void *take_from_slab(fleck_world *world, size_t bytes)
{
    bytes = (bytes + 63) & ~(size_t)63;
    if (!world->slabs || world->slabs->bytes + bytes > SLAB_BYTES) {
        fleck_spare *slab = allocate_under_cap(world, SLAB_BYTES);
        if (!slab)
            return NULL;
        *slab = (fleck_spare){world->slabs, 64};
        world->slabs = slab;
    }
    world->slabs->bytes += bytes;
    return (char *)world->slabs + world->slabs->bytes - bytes;
}

void *fleck_world_take(fleck_world *world, size_t bytes)
{
    for (fleck_spare **link = spare_list(world, bytes); *link; link = &(*link)->next) {
        fleck_spare *spare = *link;
        if (spare->bytes == bytes) {
            *link = spare->next;
            world->spare_bytes -= bytes;
            return memset(spare, 0, sizeof *spare);
        }
    }
    // A slab is held until the world ends, so under a cap they may take only a part of it.
    bool crowded = bytes <= LARGEST_SLAB_BLOCK && world->berth_count > CROWD &&
                   world->bytes + SLAB_BYTES < world->definition.memory_cap / 4;
    void *memory = crowded ? take_from_slab(world, bytes) : allocate_under_cap(world, bytes);
    if (memory || !world->spare_bytes)
        return memory;
    fleck_world_free_spares(world, false);
    return allocate_under_cap(world, bytes);
}

void fleck_world_retire(fleck_world *world, void *memory, size_t bytes)
{
    // Spares are held to what is in use, or to this if that is less.
    const size_t least_kept = (size_t)16 << 20;
    if (!memory)
        return;
    size_t in_use = world->bytes - world->spare_bytes - bytes;
    if (world->spare_bytes + bytes > FLECK_MAX(in_use, least_kept))
        fleck_world_free(world, memory, bytes);
    else
        keep_spare(world, memory, bytes);
}

static void *grow_array(fleck_world *world, void *items, int *room, int wanted, size_t size)
{
    if (wanted <= *room)
        return items;
    int grown_room = FLECK_MAX(FLECK_MAX(wanted, 16), 2 * *room);
    void *grown = wanted < 1 << 26 ? fleck_world_take(world, (size_t)grown_room * size) : NULL;
    if (!grown)
        return items;
    if (items)
        memcpy(grown, items, (size_t)*room * size);
    fleck_world_free(world, items, (size_t)*room * size);
    *room = grown_room;
    return grown;
}

bool fleck_world_make_room(fleck_world *world, int seats, int berths)
{
    world->seats = grow_array(world, world->seats, &world->seat_room, seats, sizeof *world->seats);
    world->berths =
        grow_array(world, world->berths, &world->berth_room, berths, sizeof *world->berths);
    return seats <= world->seat_room && berths <= world->berth_room;
}
