// Descriptions, effects, field tables, files and the bare pool.
#include "expect.h"
#include "fleck/import.h"

static void build_nodes(fleck_node *root)
{
    fleck_node *emitter = fleck_node_at(root, "emitters[+]");
    fleck_node_set_text(emitter, "name", "dust");
    fleck_node_set_bool(emitter, "loop", false);
    fleck_node_set_number(emitter, "delay", 0);
    fleck_node_set_range(emitter, "start.lifetime", 1, 3);
    fleck_node_set_numbers(emitter, "start.velocity", (double[]){4, 5, 6}, 3);
    fleck_node_set_number(emitter, "emission.rate", 100);
    fleck_node_set_number(emitter, "capacity", 2); // too small, which is warned of
    fleck_node_set_text(emitter, "render.texture", "dot.png");
    fleck_node *notes = fleck_node_set_empty(root, "editor", FLECK_NODE_OBJECT);
    EXPECT(fleck_node_kind_of(fleck_node_add(notes, "a.b")) == FLECK_NODE_NULL);
    fleck_node *copy =
        fleck_node_set_copy(notes, "copy", fleck_node_find(emitter, "start.velocity"));
    fleck_node_rename(copy, "list");
    fleck_node_reorder(copy, 0);
    SAME(fleck_node_key(fleck_node_child(notes, 0)), "list");
    NEAR(fleck_node_number(fleck_node_find(notes, "list[1]"), 0), 5);
    EXPECT(fleck_node_parse(copy, "[7]", 3, NULL, NULL) && fleck_node_count(copy) == 1);
    char text[16];
    EXPECT(fleck_node_print(copy, text, sizeof text) == strlen(text) && strchr(text, '7'));
    fleck_node_remove(notes);
    SAME(fleck_node_text(fleck_node_find(root, "editor"), "gone"), "gone");
    fleck_node_set_number(root, "parameters.heat", 2);
}

static bool fetch_dot(void *calls, fleck_description *description, fleck_asset_kind kind,
                      const char *name, fleck_error *error)
{
    const fleck_image dot = {.id = 0, .width = 1, .height = 1, .pixels = (uint8_t[]){9, 8, 7, 255}};
    *(int *)calls += kind == FLECK_ASSET_IMAGE;
    return fleck_description_add_image(description, name, &dot, error);
}

static void count_warning(void *calls, const char *place, const char *message)
{
    *(int *)calls += *place && *message;
}

static void check_effect(fleck_effect *effect)
{
    EXPECT(effect != NULL);
    const fleck_effect_info *about = fleck_effect_about(effect);
    EXPECT(about->name && about->dimensions == 3 && about->color_space == FLECK_LINEAR);
    EXPECT(about->emitter_count == 1 && about->parameter_count == 1 && !about->endless);
    NEAR(about->duration, 4);
    NEAR(about->lifetime, 3);
    SAME(fleck_effect_emitter(effect, fleck_effect_find_emitter(effect, "dust"))->name, "dust");
    const fleck_parameter_info *heat = fleck_effect_parameter(effect, 0);
    EXPECT(!strcmp(heat->name, "heat") && heat->kind == FLECK_PARAMETER_NUMBER &&
           heat->initial[0] == 2);
    fleck_effect_release(fleck_effect_retain(effect));
    fleck_effect_release(effect);
}

static void check_assets(fleck_description *description, char *folder)
{
    const fleck_mesh_vertex corners[3] = {
        {.position = {1, 0, 0}, .normal = {0, 0, 1}, .uv = {0, 1}}, {.position = {0, 1, 0}}};
    const fleck_mesh mesh = {.id = 0,
                             .vertex_count = 3,
                             .index_count = 3,
                             .vertices = corners,
                             .indices = (uint32_t[]){0, 1, 2}};
    EXPECT(fleck_description_add_mesh(description, "one", &mesh, NULL));
    EXPECT(fleck_description_mesh(description, "one")->index_count == 3);
    SAME(fleck_description_asset_name(description, FLECK_ASSET_MESH, 0), "one");
    fleck_description_remove_asset(description, FLECK_ASSET_MESH, "one");
    EXPECT(!fleck_description_mesh(description, "one"));
    const fleck_node *material = fleck_description_add_material(description, "bare");
    EXPECT(material && material == fleck_description_material(description, "bare"));
    EXPECT(fleck_description_decode(description, FLECK_ASSET_MATERIAL, "empty", "{}", 2, NULL));
    EXPECT(fleck_fetch_file(folder, description, FLECK_ASSET_MATERIAL, "glow.material.json", NULL));
    EXPECT(fleck_builtin_name(FLECK_ASSET_IMAGE, 0) != NULL);
    EXPECT(fleck_description_add_builtin(description, FLECK_ASSET_IMAGE, "builtin:soft", NULL));
    EXPECT(fleck_description_image(description, "dot.png")->pixels[1] == 8);
}

static void check_stored(fleck_description *description)
{
    static char pack[1 << 18];
    const size_t size = fleck_description_pack(description, pack, sizeof pack);
    EXPECT(size <= sizeof pack && fleck_is_pack(pack, size));
    check_effect(fleck_effect_unpack(pack, size, NULL, NULL));
    const char *path = "described.json";
    EXPECT(fleck_description_export(description, path, NULL));
    SAME(fleck_import_format(path), "fleck");
    check_effect(fleck_effect_load(path, NULL, NULL));
    check_effect(fleck_effect_import(path, NULL, NULL));
    fleck_description *copies[] = {fleck_description_unpack(pack, size, "pack", NULL, NULL),
                                   fleck_description_load_memory(pack, size, "pack", NULL, NULL),
                                   fleck_description_load(path, NULL, NULL),
                                   fleck_description_import(path, NULL, NULL)};
    fleck_watcher *watcher = fleck_watcher_create(path, fleck_description_load, NULL, NULL);
    EXPECT(fleck_watcher_poll(watcher, NULL, NULL) == FLECK_WATCH_UNCHANGED);
    EXPECT(fleck_file_write(path, "{", 1, NULL));
    fleck_error error;
    EXPECT(fleck_watcher_poll(watcher, NULL, &error) == FLECK_WATCH_FAILED);
    EXPECT(error.status == FLECK_ERROR_INVALID && *error.place && strstr(error.message, path));
    EXPECT(fleck_node_save(fleck_description_root(copies[2]), path, NULL));
    EXPECT(fleck_watcher_poll(watcher, NULL, NULL) == FLECK_WATCH_RELOADED);
    check_effect(fleck_effect_retain(fleck_watcher_effect(watcher)));
    fleck_watcher_destroy(watcher);
    for (int i = 0; i < 4; i++) {
        NEAR(fleck_node_number(
                 fleck_node_find(fleck_description_root(copies[i]), "parameters.heat"), 0),
             2);
        fleck_description_destroy(copies[i]);
    }
}

static void check_pool(fleck_allocator allocator)
{
    fleck_pool_definition definition = fleck_pool_defaults(1, 1);
    definition.allocator = allocator;
    definition.capacity = definition.columns = 2;
    definition.seed = 5;
    fleck_pool *pool = fleck_pool_create(&definition, NULL);
    for (int i = 0; i < 3; i++)
        EXPECT(fleck_pool_spawn(pool) == (i < 2 ? i : -1));
    fleck_pool_column(pool, 1)[1] = 7;
    fleck_pool_kill(pool, 0);
    EXPECT(fleck_pool_column(pool, 1)[0] == 7);
    const float draw = fleck_random(fleck_pool_keys(pool)[0], 3);
    EXPECT(draw >= 0 && draw < 1);
    fleck_pool_clear(pool);
    EXPECT(fleck_pool_count(pool) == 0);
    fleck_pool_destroy(pool);
}

int main(int argc, char **argv)
{
    EXPECT(argc == 2);
    SAME(fleck_version(), FLECK_VERSION);
    EXPECT(fleck_effect_table()->field_count && fleck_material_table()->field_count);
    EXPECT(fleck_shape_table(11) && fleck_module_table(22));
    fleck_color color;
    EXPECT(fleck_color_parse("#80ff00", FLECK_LINEAR, &color));
    NEAR(color.r, 0.216);

    int blocks = 0, fetches = 0, warnings = 0;
    fleck_effect_definition definition = fleck_effect_defaults();
    definition.allocator = counting(&blocks);
    definition.fetch = fetch_dot;
    definition.fetch_user = &fetches;
    definition.warn = count_warning;
    definition.warn_user = &warnings;
    fleck_description *description = fleck_description_create("built", &definition.allocator, NULL);
    SAME(fleck_description_name(description), "built");
    build_nodes(fleck_description_root(description));
    EXPECT(fleck_description_intact(description, NULL));
    fleck_description_tidy(description, NULL);
    EXPECT(!fleck_node_find(fleck_description_root(description), "emitters[0].delay"));
    check_effect(fleck_effect_compile(description, &definition, NULL));
    EXPECT(fetches == 1 && warnings > 0 && blocks > 0);
    check_stored(description);
    check_assets(description, argv[1]);
    fleck_description_destroy(description);
    check_pool(definition.allocator);
    EXPECT(blocks == 0);
    return 0;
}
