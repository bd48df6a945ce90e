// Finds the properties of a particle node, and of the resources that it uses, that no code read.
#include "import/godot/godot.h"

enum { MAX_RESOURCE_DEPTH = 4 };

// Godot saves a property only if it differs from its default, so these are needed only for files
// that were written by hand or by an early version.
static const fleck_key_default defaults[] = {
    {"attenuation", 1}, {"directionality", 0}, {"interp_to_end", 0},
    {"skew", 0},        {"flip_faces", 0},     {"use_parent_material", 0},
    {NULL, 0},
};

static const fleck_key_rules godot_keys = {
    .ignored =
        // For the editor and for scripts.
    "__meta__ _edit* _sections_unfolded _limits metadata/* resource_* editor_* "
    "unique_name_in_owner "
    "min_value max_value point_count emitting process_mode pause_mode process_priority "
    // Culling, layers, lighting by the scene, and the order among other nodes.
    "visibility_aabb visibility_rect visibility_layer custom_aabb extra_cull_margin lod_* "
    "ignore_occlusion_culling layers cull_mask light_mask light_mode cast_shadow gi_* "
    "use_in_baked_light generate_lightmap lightmap_* add_uv2 disable_receive_shadows "
    "flags_do_not_receive_shadows show_behind_parent render_priority cull_mode params_cull_mode "
    // Which random numbers are used, and how finely time, curves and meshes are divided.
    "seed use_fixed_seed fract_delta physics_interpolation_mode bake_resolution width "
    "radial_segments "
    "radial_steps rings subdivide_* sections section_* trail_section* "
    // These only allow what other properties set.
    "draw_passes use_particle_trails",
    .defaults = defaults};

static void check_resources(fleck_importer *importer, const fleck_node *owner, int depth)
{
    for (int i = 0; i < fleck_node_count(owner) && depth < MAX_RESOURCE_DEPTH; i++) {
        const fleck_node *member = fleck_node_child(owner, i);
        const char *key = fleck_node_key(member);
        if (!fleck_setting_was_read(importer, member) || *key == '@' ||
            !fleck_index_get(importer, "resource", fleck_node_text(member, "")))
            continue;

        // A shader and a mesh of triangles have had a warning as a whole.
        const fleck_node *resource = fleck_godot_resource(importer, owner, key);
        const char *type = fleck_godot_type(resource);
        if (fleck_find_word(type, "Shader") || fleck_same_word(type, "ArrayMesh") ||
            fleck_starts_with(type, "Image") || fleck_starts_with(type, "Noise"))
            continue;

        fleck_warn_of_unread(importer, resource, fleck_find_word(type, "Material") ? "" : key,
                             &godot_keys);
        check_resources(importer, resource, depth + 1);
    }
}

void fleck_godot_warn_of_unread(fleck_importer *importer, const fleck_node *node,
                                const char *prefix)
{
    fleck_warn_of_unread(importer, node, prefix, &godot_keys);
    check_resources(importer, node, 0);
}
