// The world's memory: counted, capped, and passed from instances that end to those that begin.
#include "state.h"

#include <string.h>

static fleck_spare **spare_list(fleck_world *world, size_t bytes)
{
    return &world->spares[fleck_mix((uint32_t)bytes) % FLECK_COUNT_OF(world->spares)];
}

void fleck_world_free(fleck_world *world, void *memory, size_t bytes)
{
    if (!memory)
        return;
    fleck_release(&world->definition.allocator, memory, bytes);
    world->bytes -= bytes;
}

void fleck_world_free_spares(fleck_world *world)
{
    for (int i = 0; i < FLECK_COUNT_OF(world->spares) && world->spare_bytes; i++) {
        while (world->spares[i]) {
            fleck_spare *spare = world->spares[i];
            world->spares[i] = spare->next;
            world->spare_bytes -= spare->bytes;
            fleck_world_free(world, spare, spare->bytes);
        }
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
    void *memory = allocate_under_cap(world, bytes);
    if (memory || !world->spare_bytes)
        return memory;
    fleck_world_free_spares(world);
    return allocate_under_cap(world, bytes);
}

void fleck_world_retire(fleck_world *world, void *memory, size_t bytes)
{
    // Spares are held to what is in use, or to this if that is less.
    const size_t least_kept = (size_t)16 << 20;
    if (!memory)
        return;
    size_t in_use = world->bytes - world->spare_bytes - bytes;
    if (world->spare_bytes + bytes > FLECK_MAX(in_use, least_kept)) {
        fleck_world_free(world, memory, bytes);
        return;
    }
    fleck_spare **list = spare_list(world, bytes), *spare = memory;
    *spare = (fleck_spare){*list, bytes};
    *list = spare;
    world->spare_bytes += bytes;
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
