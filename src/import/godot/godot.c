// A Godot scene to an effect: the tree of nodes, emission, sub-emitters, colliders and attractors.
#include "import/godot/godot.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MAX_DEPTH = 64, MAX_FIELDS = 16 };

typedef struct scene {
    fleck_importer *importer;
    const fleck_node *sections;
    bool godot4, is_2d;
} scene;

static bool is_2d_node(const fleck_node *section)
{
    return fleck_find_word(fleck_godot_type(section), "2D") != NULL;
}

static const char *attribute(const fleck_node *section, const char *key)
{
    return fleck_node_text(fleck_node_find(section, key), "");
}

static fleck_node *parent_of(const scene *file, const fleck_node *node)
{
    return fleck_node_find(node, "@parent")
               ? fleck_index_get(file->importer, "node", attribute(node, "@parent"))
               : NULL;
}

static void index_node(const scene *file, fleck_node *node)
{
    char path[FLECK_PATH_BYTES];
    fleck_godot_node_path(node, path);
    fleck_index_set(file->importer, "node", path, node);
    fleck_node_set_text(node, "@where", path);
}

static fleck_node *follow_path(const scene *file, fleck_node *node, const char *path)
{
    for (int depth = 0; node && *path && depth < MAX_DEPTH; depth++) {
        size_t length = strcspn(path, "/");
        char child[FLECK_PATH_BYTES];
        fleck_godot_child_path(attribute(node, "@where"), path, length, child);
        if (length == 2 && !strncmp(path, "..", 2))
            node = parent_of(file, node);
        else if (length != 1 || *path != '.')
            node = fleck_index_get(file->importer, "node", child);
        path += length + (path[length] != 0);
    }
    return node;
}

static fleck_node *sub_emitter_of(const scene *file, fleck_node *node)
{
    const char *path = fleck_node_text(
        fleck_node_child(fleck_setting(file->importer, node, "sub_emitter"), 0), "");
    const fleck_node *process =
        *path ? fleck_godot_resource(file->importer, node, "process_material") : NULL;
    if (!fleck_setting_flag(file->importer, process, "sub_emitter_mode", false))
        return NULL;
    fleck_node *child = follow_path(file, node, path);
    return child != node && fleck_godot_is_emitter(child) && is_2d_node(child) == is_2d_node(node)
               ? child
               : NULL;
}

// A Transform lists the rows of its basis, then its origin.
static fleck_scene_transform local_transform(const scene *file, const fleck_node *node)
{
    fleck_importer *importer = file->importer;
    if (!file->is_2d) {
        double numbers[12] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
        fleck_godot_numbers(importer, node, "transform", numbers, 12);
        fleck_scene_transform to_effect;
        for (int i = 0; i < 9; i++)
            to_effect.axes[i % 3][i / 3] = numbers[i];
        memcpy(to_effect.origin, numbers + 9, sizeof to_effect.origin);
        return to_effect;
    }
    double scale[3] = {1, 1, 1};
    fleck_godot_numbers(importer, node, "scale", scale, 3);
    fleck_scene_transform scaling = fleck_scene_transform_scaling(scale[0], scale[1], 1);
    fleck_scene_transform to_effect = fleck_scene_transform_rotation(
        2, fleck_setting_number(importer, node, "rotation", 0) * FLECK_DEGREES);
    fleck_godot_numbers(importer, node, "position", to_effect.origin, 3);
    to_effect = fleck_scene_transform_multiply(&to_effect, &scaling);
    return fleck_scene_transform_mirrored(&to_effect, 1);
}

// Multiplies `tint`, if there is one, by the modulation on the way up.
static fleck_scene_transform global_transform(const scene *file, const fleck_node *node,
                                              double tint[4])
{
    fleck_scene_transform to_effect = fleck_scene_transform_scaling(1, 1, 1);
    for (int depth = 0; node && depth < MAX_DEPTH; depth++, node = parent_of(file, node)) {
        // A viewport holds a world of its own, whatever shows it.
        if (fleck_find_word(fleck_godot_type(node), "Viewport"))
            break;
        fleck_scene_transform own = local_transform(file, node);
        to_effect = fleck_scene_transform_multiply(&own, &to_effect);
        double color[4] = {1, 1, 1, 1};
        fleck_godot_numbers(file->importer, node, "modulate", color, 4);
        for (int i = 0; tint && i < 4; i++)
            tint[i] *= color[i];
    }
    return to_effect;
}

// In Godot 4 a node that sets no filter has its parent's, and the root has the project's.
static bool is_unfiltered(const scene *file, const fleck_node *node)
{
    for (int depth = 0; node && depth < MAX_DEPTH; depth++, node = parent_of(file, node)) {
        int filter = fleck_setting_integer(file->importer, node, "texture_filter", 0);
        if (filter)
            return filter % 2 == 1;
    }
    char path[FLECK_PATH_BYTES];
    fleck_text text;
    if (!fleck_godot_locate(file->importer->path, "res://project.godot", path) ||
        !fleck_source_read(path, &text))
        return false;
    bool nearest = strstr(text.data, "canvas_textures/default_texture_filter=0") != NULL;
    fleck_text_free(&text);
    return nearest;
}

// In each cycle particle i of `amount` starts at i / amount · lifetime · (1 - explosiveness).
static void convert_emission(const godot_emitter *file)
{
    fleck_importer *importer = file->importer;
    fleck_node *emitter = file->emitter;
    double life = file->life / file->time_scale;
    double shortening = fleck_setting_number(importer, file->process, "lifetime_randomness", 0);
    fleck_put_range(emitter, "start.lifetime", life * (1 - FLECK_CLAMP(shortening, 0, 1)), life);
    double amount = fleck_setting_integer(importer, file->node, "amount", 8);
    amount = fmax(round(amount * fleck_setting_number(importer, file->node, "amount_ratio", 1)), 1);
    double explosiveness = fleck_setting_number(importer, file->node, "explosiveness", 0);
    double span = life * (1 - FLECK_CLAMP(explosiveness, 0, 1));
    double randomness = fleck_setting_number(importer, file->node, "randomness", 0);
    double warm_up = fleck_setting_number(importer, file->node, "preprocess", 0);
    bool once = fleck_setting_flag(importer, file->node, "one_shot", false);
    if (file->spawned) {
        fleck_node_set_number(emitter, "capacity", amount);
        fleck_node_set_bool(emitter, "loop", false);
        return;
    }
    fleck_node_set_number(emitter, "duration", life);
    fleck_node_set_bool(emitter, "loop", !once);
    fleck_node_set_number(emitter, "prewarm", fmax(warm_up, 0) / file->time_scale);
    // A rate starts one interval later than Godot does, which shows only if that is long.
    if (span == life && !once && (life / amount <= 0.05 || randomness > 0)) {
        fleck_node_set_number(emitter, "emission.rate", amount / life);
        fleck_node_set_number(emitter, "emission.jitter", FLECK_CLAMP(randomness, 0, 1));
        return;
    }
    double count = span > 0 ? ceil(amount / 1000) : amount;
    fleck_node *burst = fleck_node_at(emitter, "emission.bursts[+]");
    fleck_node_set_number(burst, "count", count);
    if (amount > count) {
        fleck_node_set_number(burst, "cycles", round(amount / count));
        fleck_node_set_number(burst, "interval", span * count / amount);
    }
    if (span / amount * randomness > FLECK_FRAME_SECONDS) // less than a frame cannot be seen
        fleck_import_warn(importer, "randomness",
                          "is left out: the births of a burst are evenly spaced");
}

static void convert_sub_emitter(const godot_emitter *file, const fleck_node *child)
{
    static const char *const moments[] = {"life", "death", "collision", "birth"};
    static const char *const amounts[] = {"sub_emitter_frequency", "sub_emitter_amount_at_end",
                                          "sub_emitter_amount_at_collision",
                                          "sub_emitter_amount_at_start"};
    int mode = fleck_setting_integer(file->importer, file->process, "sub_emitter_mode", 1);
    mode = FLECK_CLAMP(mode, 1, 4) - 1;
    double amount =
        fleck_setting_number(file->importer, file->process, amounts[mode], mode ? 1 : 4);
    fleck_node *spawn = fleck_add_module(file->emitter, "spawn");
    fleck_node_set_text(spawn, "emitter", attribute(child, "@emitter"));
    fleck_node_set_text(spawn, "on", moments[mode]);
    fleck_node_set_number(spawn, mode ? "count" : "rate",
                          mode ? amount : amount * file->time_scale);
    if (fleck_setting_flag(file->importer, file->process, "sub_emitter_keep_velocity", false)) {
        fleck_node_set_number(spawn, "inherit.velocity", 1);
        fleck_node *spawned =
            fleck_index_get(file->importer, "emitter", attribute(child, "@emitter"));
        fleck_node_set_number(spawned, "start.speed", 0);
    }
}

static fleck_node *add_collider(const godot_emitter *file, const char *shape)
{
    fleck_importer *importer = file->importer;
    bool hides = fleck_setting_integer(importer, file->process, "collision_mode", 0) == 2;
    double bounce = fleck_setting_number(importer, file->process, "collision_bounce", 0);
    double friction = fleck_setting_number(importer, file->process, "collision_friction", 0);
    fleck_node *collide = fleck_add_module(file->emitter, "collide");
    fleck_node_set_text(collide, "shape", shape);
    fleck_node_set_number(collide, "bounce", FLECK_CLAMP(bounce, 0, 1));
    fleck_node_set_number(collide, "friction", FLECK_CLAMP(friction, 0, 1));
    fleck_node_set_number(collide, "life_loss", hides);
    return collide;
}

// Returns false if the node is a collider or an attractor that Fleck has no match for.
static bool convert_field(const godot_emitter *file, const fleck_node *node,
                          const fleck_scene_transform *place)
{
    fleck_importer *importer = file->importer;
    const char *type = fleck_godot_type(node);
    double radius = fleck_setting_number(importer, node, "radius", 1) *
                    fleck_scene_transform_scale_of(place, 0);
    fleck_node *module;
    if (fleck_same_word(type, "GPUParticlesAttractorSphere3D")) {
        module = fleck_add_module(file->emitter, "attract");
        fleck_node_set_number(module, "strength",
                              fleck_setting_number(importer, node, "strength", 1) *
                                  file->time_scale * file->time_scale);
        fleck_node_set_number(module, "radius", fabs(radius));
    } else if (fleck_same_word(type, "GPUParticlesCollisionSphere3D")) {
        module = add_collider(file, "sphere");
        fleck_node_set_number(module, "radius", fabs(radius));
    } else if (fleck_same_word(type, "GPUParticlesCollisionBox3D")) {
        double size[3] = {2, 2, 2};
        fleck_godot_numbers(importer, node, "size", size, 3);
        double degrees[3];
        fleck_scene_transform_euler_angles(place, degrees);
        for (int i = 0; i < 3; i++)
            size[i] = fabs(size[i]) * fleck_scene_transform_scale_of(place, i);
        module = add_collider(file, "box");
        fleck_node_set_numbers(module, "size", size, 3);
        fleck_node_set_numbers(module, "rotation", degrees, 3);
    } else {
        return false;
    }
    fleck_node_set_numbers(module, "position", place->origin, 3);
    return true;
}

// Colliders and attractors act on the emitters near them. Those of the same branch of the tree, or
// else of the root, are taken to be the ones.
static void convert_fields(const scene *whole, const godot_emitter *file)
{
    bool collides = fleck_setting_flag(file->importer, file->process, "collision_mode", false);
    bool attracted =
        fleck_setting_flag(file->importer, file->process, "attractor_interaction_enabled", true);
    const fleck_node *fields = fleck_index_get(file->importer, "fields", "");
    const char *where = attribute(file->node, "@where");
    bool matched = false;
    for (int i = 0, added = 0; file->gpu && i < fleck_node_count(fields) && added < MAX_FIELDS;
         i++) {
        const fleck_node *node = fleck_index_get(file->importer, "node",
                                                 fleck_node_text(fleck_node_child(fields, i), ""));
        const char *branch = attribute(node, "@parent");
        size_t length = strlen(branch);
        bool collider = fleck_find_word(fleck_godot_type(node), "Collision") != NULL;
        bool near =
            !strcmp(branch, ".") || (!strncmp(where, branch, length) && strchr("/", where[length]));
        if (!near || !(collider ? collides : attracted))
            continue;
        fleck_scene_transform place = global_transform(whole, node, NULL);
        bool converted = convert_field(file, node, &place);
        if (!converted)
            fleck_import_warn(file->importer, attribute(node, "@name"),
                              "is left out: Fleck has no %.60s", fleck_godot_type(node));
        matched |= converted && collider;
        added++;
    }
    if (collides && !matched) {
        add_collider(file, "scene");
        fleck_import_warn(file->importer, "collision_mode",
                          "collides with the scene that the game gives to Fleck");
    }
}

static void convert_node(const scene *whole, fleck_node *node)
{
    fleck_importer *importer = whole->importer;
    importer->scope = attribute(node, "@emitter");
    double tint[4] = {1, 1, 1, 1};
    fleck_godot_numbers(importer, node, "self_modulate", tint, 4);
    godot_emitter file = {importer,
                          node,
                          node,
                          fleck_index_get(importer, "emitter", importer->scope),
                          whole->godot4,
                          whole->is_2d,
                          .gpu = !fleck_starts_with(fleck_godot_type(node), "CPU"),
                          .local =
                              fleck_setting_flag(importer, node, "local_coords", !whole->godot4),
                          .nearest = whole->is_2d && is_unfiltered(whole, node),
                          .spawned = fleck_node_find(node, "@spawned") != NULL,
                          .space = whole->is_2d ? FLECK_GAMMA : FLECK_LINEAR,
                          .to_effect = global_transform(whole, node, tint),
                          .time_scale = fleck_setting_number(importer, node, "speed_scale", 1),
                          .life = fmax(fleck_setting_number(importer, node, "lifetime", 1), 1e-3)};
    if (file.time_scale <= 0) {
        fleck_import_warn(importer, "speed_scale", "stops the particles; they play at full speed");
        file.time_scale = 1;
    }
    file.scale = (fleck_scene_transform_scale_of(&file.to_effect, 0) +
                  fleck_scene_transform_scale_of(&file.to_effect, 1)) /
                 2;
    if (file.spawned) // born where its parent's particle is
        memset(file.to_effect.origin, 0, sizeof file.to_effect.origin);
    if (file.gpu)
        file.process = fleck_godot_resource(importer, node, "process_material");
    if (!fleck_find_word(fleck_godot_type(file.process), "Particle")) {
        fleck_import_warn(importer, "process_material",
                          "is missing or is a shader; Godot's defaults stand in");
        file.process = NULL;
    }
    fleck_node_set_text(file.emitter, "space", file.local ? "local" : "world");
    convert_emission(&file);
    fleck_godot_convert_shape(&file);
    fleck_godot_convert_motion(&file);
    convert_fields(whole, &file);
    fleck_godot_convert_render(&file, tint);
    fleck_warn_unless_default(importer, file.process, "trail_divisor", 1);
    // What is left over but harmless: settings of the editor, of culling and stepping, and of
    // shapes and features that are off.
    static const char harmless[] =
        "@ _ metadata/ resource_ editor_ script emitting visible visibility_ fixed_fps "
        "fract_delta interpolate layers light_mask extra_cull_margin cast_shadow gi_mode "
        "process_mode "
        "pause_mode unique_name draw_passes emission_sphere emission_box emission_rect "
        "emission_ring "
        "emission_point orbit_velocity turbulence_ collision_ sub_emitter_ trail_section anim_ "
        "lod_ use_in_baked_light anim_loop render_priority directional_velocity "
        "scale_over_velocity scale_curve_ "
        "flag_rotate_y particle_flag_rotate_y use_fixed_seed seed show_behind_parent z_as_relative";
    fleck_warn_of_the_rest(importer, node, harmless);
    fleck_warn_of_the_rest(importer, file.process, harmless);
}

// An effect is all 2D or all 3D, so a node of the other kind is kept, but switched off.
static void convert_in_own_space(const scene *whole, fleck_node *node)
{
    scene own = *whole;
    own.is_2d = is_2d_node(node);
    convert_node(&own, node);
    if (own.is_2d == whole->is_2d)
        return;
    fleck_node_set_bool(fleck_index_get(own.importer, "emitter", attribute(node, "@emitter")),
                        "enabled", false);
    fleck_import_warn(own.importer, fleck_godot_type(node),
                      "is switched off: an effect is all 2D or all 3D");
}

// The scene's own come before those of the scenes inside it.
static const fleck_node *first_emitter(const scene *file)
{
    for (int nested = 0; nested < 2; nested++) {
        for (int i = 0; i < fleck_node_count(file->sections); i++) {
            const fleck_node *node = fleck_node_child(file->sections, i);
            if (fleck_godot_is_emitter(node) && (nested || !fleck_node_find(node, "@nested")))
                return node;
        }
    }
    return NULL;
}

static void index_scene(scene *file)
{
    fleck_importer *importer = file->importer;
    fleck_node *root = fleck_description_root(importer->result);
    fleck_node *fields = fleck_source_add(importer, NULL, NULL);
    fleck_index_set(importer, "fields", "", fields);
    file->is_2d = is_2d_node(first_emitter(file));
    for (int i = 0; i < fleck_node_count(file->sections) && !fleck_import_failed(importer); i++) {
        fleck_node *node = fleck_node_child(file->sections, i);
        if (!fleck_same_word(attribute(node, "@section"), "node"))
            continue;
        index_node(file, node);
        importer->scope = NULL;
        const char *name = attribute(node, "@name");
        if (fleck_same_word(fleck_godot_type(node), "AnimationPlayer"))
            fleck_import_warn(importer, name,
                              "is left out; whatever it animates keeps its saved value");
        if (fleck_starts_with(fleck_godot_type(node), "GPUParticles") &&
            !fleck_godot_is_emitter(node) && fleck_node_count(fields) < 1024)
            fleck_node_set_text(fields, "[+]", attribute(node, "@where"));
        if (!fleck_godot_is_emitter(node))
            continue;
        // A node that goes by its type's name is better known by its parent's.
        bool unnamed =
            fleck_same_word(name, fleck_godot_type(node)) && parent_of(file, parent_of(file, node));
        fleck_add_emitter(importer, unnamed ? attribute(parent_of(file, node), "@name") : name);
        fleck_node_set_text(node, "@emitter", importer->scope);
    }
    if (!fleck_node_find(root, "emitters"))
        fleck_import_fail(importer, NULL, 0, "the scene has no particle node");
    fleck_node_set_number(root, "dimensions", file->is_2d ? 2 : 3);
}

static void read_godot(fleck_importer *importer, const fleck_text *text)
{
    fleck_node *sections = fleck_godot_parse(importer, importer->path, text);
    scene file = {importer, sections, false, false};
    int format = fleck_setting_integer(importer, fleck_node_child(file.sections, 0), "@format", 2);
    if (format < 2)
        fleck_import_fail(importer, NULL, 1,
                          "the scene is from Godot 2; Fleck reads those of 3 and 4");
    file.godot4 = format >= 3;
    fleck_godot_open_instances(importer, sections);
    index_scene(&file);
    // Sub-emitters are marked before any node is converted, and linked after all are.
    for (int pass = 0; pass < 3; pass++) {
        for (int i = 0; i < fleck_node_count(file.sections) && !fleck_import_failed(importer);
             i++) {
            fleck_node *node = fleck_node_child(file.sections, i);
            if (!fleck_node_find(node, "@emitter") || !fleck_godot_is_emitter(node))
                continue;
            importer->scope = attribute(node, "@emitter");
            fleck_node *child = sub_emitter_of(&file, node);
            if (pass == 0)
                fleck_node_set_bool(child, "@spawned", true);
            else if (pass == 1)
                convert_in_own_space(&file, node);
            else if (child)
                convert_sub_emitter(
                    &(godot_emitter){
                        importer, node, fleck_godot_resource(importer, node, "process_material"),
                        fleck_index_get(importer, "emitter", importer->scope),
                        .time_scale = fabs(fleck_setting_number(importer, node, "speed_scale", 1))},
                    child);
        }
    }
}

static bool recognises_godot(const char *text)
{
    while (*text == ';') {
        text += strcspn(text, "\n");
        text += strspn(text, " \t\n");
    }
    return fleck_starts_with(text, "[gd_scene");
}

const fleck_format fleck_godot_format = {"godot", recognises_godot, read_godot};
