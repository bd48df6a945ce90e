// A Godot scene to an effect: the tree of nodes, and its colliders and attractors.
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

static fleck_node *parent_of(const scene *file, const fleck_node *node)
{
    return fleck_node_find(node, "@parent")
               ? fleck_index_get(file->importer, "node", fleck_text_at(node, "@parent"))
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
        fleck_godot_child_path(fleck_text_at(node, "@where"), path, length, child);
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

        fleck_warn_unless_default(file->importer, node, "skew", 0);
        if (fleck_setting_flag(file->importer, node, "top_level", false))
            break;
    }
    return to_effect;
}

// A node is hidden with its parent, and its `z_index` counts from its parent's.
static void convert_visibility(const scene *file, const fleck_node *node, fleck_node *emitter)
{
    bool visible = true;
    bool relative = true;
    double layer = 0;
    for (int depth = 0; node && depth < MAX_DEPTH; depth++, node = parent_of(file, node)) {
        visible &= fleck_setting_flag(file->importer, node, "visible", true);
        if (relative)
            layer += fleck_setting_integer(file->importer, node, "z_index", 0);
        relative &= fleck_setting_flag(file->importer, node, "z_as_relative", true);
    }

    fleck_node_set_number(emitter, "render.layer", FLECK_CLAMP(layer, -4096, 4096));
    if (!visible)
        fleck_mark_hidden(file->importer, "visible");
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
                          const fleck_scene_transform *transform)
{
    fleck_importer *importer = file->importer;
    const char *type = fleck_godot_type(node);
    double radius = fleck_setting_number(importer, node, "radius", 1) *
                    fleck_scene_transform_scale_of(transform, 0);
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
        fleck_scene_transform_euler_angles(transform, degrees);
        for (int i = 0; i < 3; i++)
            size[i] = fabs(size[i]) * fleck_scene_transform_scale_of(transform, i);
        module = add_collider(file, "box");
        fleck_node_set_numbers(module, "size", size, 3);
        fleck_node_set_numbers(module, "rotation", degrees, 3);
    } else {
        return false;
    }
    fleck_node_set_numbers(module, "position", transform->origin, 3);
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
    const char *where = fleck_text_at(file->node, "@where");
    bool matched = false;
    for (int i = 0, added = 0; file->gpu && i < fleck_node_count(fields) && added < MAX_FIELDS;
         i++) {
        const fleck_node *node = fleck_index_get(file->importer, "node",
                                                 fleck_node_text(fleck_node_child(fields, i), ""));
        const char *branch = fleck_text_at(node, "@parent");
        size_t length = strlen(branch);
        bool collider = fleck_find_word(fleck_godot_type(node), "Collision") != NULL;
        bool near =
            !strcmp(branch, ".") || (!strncmp(where, branch, length) && strchr("/", where[length]));
        if (!near || !(collider ? collides : attracted))
            continue;
        fleck_scene_transform transform = global_transform(whole, node, NULL);
        bool converted = convert_field(file, node, &transform);
        fleck_setting_skip(file->importer, node, "visible");
        if (converted)
            fleck_godot_warn_of_unread(file->importer, node, fleck_text_at(node, "@name"));
        else
            fleck_import_warn(file->importer, fleck_text_at(node, "@name"),
                              "is left out: Fleck has no %.60s", fleck_godot_type(node));
        matched |= converted && collider;
        added++;
    }
    if (collides && !matched) {
        add_collider(file, "scene");
        fleck_import_warn(file->importer, "collision_mode",
                          "collides with the scene that the game gives to Fleck");
    }
    if (!collides) {
        fleck_setting_skip(file->importer, file->process, "collision_*");
        fleck_setting_skip(file->importer, file->node, "collision_base_size");
    }
}

// A 2D node switches `disable_z` on only in a material that is new, which it tells by its gravity.
static bool is_planar(const godot_emitter *file)
{
    if (fleck_godot_flag(file, "disable_z") || !file->is_2d)
        return fleck_godot_flag(file, "disable_z");
    if (!file->gpu || !fleck_node_find(file->process, "gravity"))
        return true;

    fleck_import_warn(
        file->importer, "disable_z",
        "is off, so as in Godot nothing turns or orbits; `spread` stays in the plane");
    return false;
}

static void convert_node(const scene *whole, fleck_node *node)
{
    fleck_importer *importer = whole->importer;
    importer->scope = fleck_text_at(node, "@emitter");
    fleck_forget_read_settings(importer);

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
    file.planar = is_planar(&file);

    fleck_godot_convert_emission(&file);
    fleck_godot_convert_shape(&file);
    fleck_godot_convert_motion(&file);
    convert_fields(whole, &file);
    fleck_godot_convert_render(&file, tint);
    convert_visibility(whole, node, file.emitter);
    if (file.local)
        fleck_put_local_space(file.emitter, file.is_2d);
    if (fleck_node_find(node, "@keeps_velocity"))
        fleck_node_set_number(file.emitter, "start.speed", 0);

    const fleck_node *child = sub_emitter_of(whole, node);
    fleck_godot_convert_sub_emitter(&file, child ? fleck_text_at(child, "@emitter") : NULL);
    fleck_warn_unless_default(importer, file.process, "trail_divisor", 1);
    fleck_godot_warn_of_unread(importer, node, "");
}

// An effect is all 2D or all 3D, so a node of the other kind is kept, but switched off.
static void convert_in_own_space(const scene *whole, fleck_node *node)
{
    scene own = *whole;
    own.is_2d = is_2d_node(node);
    convert_node(&own, node);
    if (own.is_2d == whole->is_2d)
        return;
    fleck_node_set_bool(fleck_index_get(own.importer, "emitter", fleck_text_at(node, "@emitter")),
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
        if (!fleck_same_word(fleck_text_at(node, "@section"), "node"))
            continue;
        index_node(file, node);
        importer->scope = NULL;
        const char *name = fleck_text_at(node, "@name");
        if (fleck_same_word(fleck_godot_type(node), "AnimationPlayer"))
            fleck_import_warn(importer, name,
                              "is left out; whatever it animates keeps its saved value");
        if (fleck_starts_with(fleck_godot_type(node), "GPUParticles") &&
            !fleck_godot_is_emitter(node) && fleck_node_count(fields) < 1024)
            fleck_node_set_text(fields, "[+]", fleck_text_at(node, "@where"));
        if (!fleck_godot_is_emitter(node))
            continue;
        // A node that goes by its type's name is better known by its parent's.
        bool unnamed =
            fleck_same_word(name, fleck_godot_type(node)) && parent_of(file, parent_of(file, node));
        fleck_add_emitter(importer, unnamed ? fleck_text_at(parent_of(file, node), "@name") : name);
        fleck_node_set_text(node, "@emitter", importer->scope);
    }
    if (!fleck_node_find(root, "emitters"))
        fleck_import_fail(importer, NULL, 0, "the scene has no particle node");
    fleck_node_set_number(root, "dimensions", file->is_2d ? 2 : 3);
}

static void mark_sub_emitter(const scene *file, fleck_node *node)
{
    fleck_node *child = sub_emitter_of(file, node);
    if (!child)
        return;

    const fleck_node *process = fleck_godot_resource(file->importer, node, "process_material");
    fleck_node_set_bool(child, "@spawned", true);
    if (fleck_setting_flag(file->importer, process, "sub_emitter_keep_velocity", false))
        fleck_node_set_bool(child, "@keeps_velocity", true);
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

    // Sub-emitters are marked before any node is converted.
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < fleck_node_count(file.sections) && !fleck_import_failed(importer);
             i++) {
            fleck_node *node = fleck_node_child(file.sections, i);
            if (!fleck_node_find(node, "@emitter") || !fleck_godot_is_emitter(node))
                continue;

            importer->scope = fleck_text_at(node, "@emitter");
            if (pass == 0)
                mark_sub_emitter(&file, node);
            else
                convert_in_own_space(&file, node);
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
