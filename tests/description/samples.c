#include "samples.h"

#include "core/base/support.h"

#include <stdlib.h>
#include <string.h>

enum { CHECKSUM_AT = 24 };

fleck_description *describe(const fleck_allocator *allocator)
{
    fleck_description *description = fleck_description_create("test", allocator, NULL);
    fleck_node *emitter = fleck_node_at(fleck_description_root(description), "emitters[+]");
    fleck_node_set_text(emitter, "name", "é \"*/ 火");
    fleck_node_set_bool(emitter, "loop", true);
    fleck_node_set_number(emitter, "emission.rate", 100);
    fleck_node_set_range(emitter, "start.speed", 1, 3);
    fleck_node_set_text(emitter, "render[0].material", "look.json");
    fleck_node_set_text(emitter, "render[0].type", "mesh");
    fleck_node_set_text(emitter, "render[0].mesh", "shard.obj");
    fleck_node_set_text(emitter, "render[1].texture", "builtin:smoke");
    fleck_node_set_text(fleck_description_add_material(description, "look.json"), "texture",
                        "dot.png");
    const fleck_mesh_vertex vertices[3] = {{.position = {1}}, {.position = {0, 1}}, {.uv = {1, 1}}};
    if (fleck_description_add_image(description, "dot.png",
                                    &(fleck_image){0, 1, 1, (uint8_t[]){9, 8, 7, 6}}, NULL) &&
        fleck_description_add_mesh(description, "shard.obj",
                                   &(fleck_mesh){0, 3, 3, vertices, (uint32_t[]){0, 1, 2}, NULL},
                                   NULL))
        return description;
    fleck_description_destroy(description);
    return NULL;
}

uint64_t hash_and_release(fleck_effect *effect)
{
    assert_non_null(effect);
    fleck_world *world = fleck_world_create(NULL, NULL);
    fleck_play(world, effect, fleck_at(0, 0, 0));
    fleck_world_step(world, 0.5);
    uint64_t hash = fleck_world_hash(world);
    fleck_world_destroy(world);
    fleck_effect_release(effect);
    return hash;
}

fleck_material material_of(fleck_effect *effect, int index)
{
    assert_non_null(effect);
    fleck_view_definition definition = fleck_view_defaults();
    definition.cull = false;
    fleck_view *view = fleck_view_create(&definition, NULL);
    fleck_world *world = fleck_world_create(NULL, NULL);
    fleck_play(world, effect, fleck_at(0, 0, 0));
    fleck_world_step(world, 0.1);

    const fleck_camera camera = fleck_camera_defaults(8, 8);
    const fleck_draw_list *list = fleck_view_draw(view, world, &camera);
    assert_true(index < list->material_count);
    const fleck_material material = *fleck_list_material(list, index);

    fleck_view_destroy(view);
    fleck_world_destroy(world);
    return material;
}

unsigned char *forge(const unsigned char *bytes, size_t size, size_t at, unsigned char value)
{
    unsigned char *forged = malloc(size);
    assert_non_null(forged);
    memcpy(forged, bytes, size);
    forged[at] = value;

    const uint64_t checksum = fleck_hash_bytes(0, forged + HEADER_BYTES, size - HEADER_BYTES);
    memcpy(forged + CHECKSUM_AT, &checksum, sizeof checksum);
    return forged;
}

static void *allocate_rationed(void *user, size_t bytes, size_t alignment)
{
    ration *limit = user;
    if (!limit->left--)
        return NULL;
    limit->held += bytes;
    return aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment);
}

static void release_rationed(void *user, void *memory, size_t bytes)
{
    ((ration *)user)->held -= bytes;
    free(memory);
}

fleck_allocator rationed(ration *limit)
{
    return (fleck_allocator){allocate_rationed, release_rationed, limit};
}
