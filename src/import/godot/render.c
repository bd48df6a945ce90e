// How Godot's particles are drawn: meshes, materials, facing and sizes.
#include "import/godot/godot.h"

#include "import/common/images.h"

#include <math.h>
#include <string.h>

enum { NO_BILLBOARD, BILLBOARD, UPRIGHT_BILLBOARD, PARTICLE_BILLBOARD };

// What the mesh and the material tell of the particles.
typedef struct appearance {
    const fleck_node *material; // NULL unless it is a 3D one of Godot's own
    double size[3], albedo[4];
    int billboard;
    bool unscaled; // the billboard undoes every scale
} appearance;

static double number(const godot_emitter *file, const fleck_node *owner, const char *key,
                     double otherwise)
{
    return fleck_setting_number(file->importer, owner, key, otherwise);
}

// For a property that Godot 4 renamed.
static double renamed(const godot_emitter *file, const fleck_node *owner, const char *in_3,
                      const char *in_4, double otherwise)
{
    return number(file, owner, in_3, number(file, owner, in_4, otherwise));
}

static bool is_shader(const fleck_node *material)
{
    return fleck_same_word(fleck_godot_type(material), "ShaderMaterial");
}

static bool shader_holds(const godot_emitter *file, const fleck_node *material, const char *words)
{
    const fleck_node *shader = fleck_godot_resource(file->importer, material, "shader");
    fleck_text text = {0};
    fleck_source_read(fleck_setting_text(file->importer, shader, "@file", ""), &text);
    bool found =
        strstr(text.data ? text.data : fleck_setting_text(file->importer, shader, "code", ""),
               words) != NULL;
    fleck_text_free(&text);
    return found;
}

// Returns the material, or NULL if it is none of Godot's own.
static const fleck_node *convert_blend(const godot_emitter *file, const fleck_node *material,
                                       fleck_node *render)
{
    static const char *const blends[] = {"alpha", "additive", NULL, "multiply", "premultiplied"};
    if (is_shader(material)) {
        if (shader_holds(file, material, "blend_add"))
            fleck_node_set_text(render, "blend", "additive");
        fleck_import_warn(file->importer, "material", "is a shader, whose code is left out");
        return NULL;
    }
    double mode = renamed(file, material, "params_blend_mode", "blend_mode", 0);
    const char *blend = mode >= 0 && mode < FLECK_COUNT_OF(blends) ? blends[(int)mode] : NULL;
    if (!blend)
        fleck_import_warn(file->importer, "blend_mode", "subtracts; `multiply` stands in");
    fleck_node_set_text(render, "blend", blend ? blend : "multiply");
    return material;
}

static void convert_sprite(const godot_emitter *file, fleck_node *render, double size[3])
{
    const fleck_node *material =
        convert_blend(file, fleck_godot_resource(file->importer, file->node, "material"), render);
    fleck_godot_convert_texture(file, file->node, "texture", render, size);
    if (number(file, material, "particles_animation", 0) != 0)
        fleck_godot_convert_flipbook(file, material, "particles_anim_h_frames",
                                     "particles_anim_v_frames", render, size);
    else // Godot 3.0 keeps the grid in the node
        fleck_godot_convert_flipbook(file, file->node, "h_frames", "v_frames", render, size);
    if (fleck_godot_flag(file, "align_y")) { // the sprite's +Y is its bottom
        fleck_node_set_text(render, "facing", "velocity");
        fleck_node_set_number(file->emitter, "start.rotation", 180);
    }
    fleck_godot_convert_rotation(file, file->planar && !fleck_godot_flag(file, "align_y"));
    if (file->local && fleck_scene_transform_is_mirrored(&file->to_effect))
        fleck_node_set_numbers(render, "flip", (double[]){1, 0}, 2);
    size[2] = size[0];
    fleck_setting_skip(file->importer, material, "particles_anim_*");
    fleck_setting_skip(file->importer, file->process, "flag_rotate_y particle_flag_rotate_y");
}

static void convert_3d_mesh(const godot_emitter *file, const fleck_node *mesh, fleck_node *render,
                            double size[3])
{
    fleck_importer *importer = file->importer;
    const char *type = fleck_godot_type(mesh);
    const char *path = fleck_setting_text(importer, mesh, "@file", NULL);
    const fleck_mesh *loaded = path ? fleck_mesh_from_file(importer, path, true, NULL) : NULL;
    bool box = fleck_same_word(type, "BoxMesh") || fleck_same_word(type, "CubeMesh");
    double unit = file->godot4 ? 1 : 2; // the primitives' default width
    fleck_node_set_text(render, "type", "mesh");
    if (loaded) {
        fleck_put_mesh(importer, render, "mesh", loaded, path);
        return;
    }
    size[0] = size[2] =
        2 * number(file, mesh, "radius", number(file, mesh, "top_radius", unit / 2));
    size[1] = number(file, mesh, "height", unit);
    fleck_godot_numbers(importer, mesh, "size", size, 3);
    const fleck_node *bounds =
        fleck_node_find(mesh, file->godot4 ? "_surfaces[0].aabb" : "surfaces/0.aabb");
    for (int i = 0; i < 3; i++)
        size[i] = fleck_setting_number(importer, fleck_node_child(bounds, 3 + i), "", size[i]);
    box |= fleck_same_word(type, "PrismMesh");
    fleck_node_set_text(render, "mesh", box ? "builtin:cube" : "builtin:sphere");
    if (!fleck_starts_with(type, "Box") && !fleck_starts_with(type, "Cube") &&
        !fleck_starts_with(type, "Sphere"))
        fleck_import_warn(importer, "mesh", "a %s of its size stands in for the %.60s",
                          box ? "cube" : "sphere", type);
}

static void convert_mesh(const godot_emitter *file, const fleck_node *mesh, fleck_node *render,
                         double size[3])
{
    const char *type = fleck_godot_type(mesh);
    bool plane = fleck_same_word(type, "PlaneMesh");
    if (fleck_find_word(type, "TrailMesh")) {
        bool tube = fleck_starts_with(type, "Tube");
        size[0] = size[1] = size[2] =
            tube ? 2 * number(file, mesh, "radius", 0.5) : number(file, mesh, "size", 1);
        fleck_node_set_text(render, "type", "trail");
    } else if (plane || fleck_same_word(type, "QuadMesh")) {
        double offset[3] = {0};
        size[0] = size[1] = plane ? 2 : 1;
        fleck_godot_numbers(file->importer, mesh, "size", size, 2);
        fleck_godot_numbers(file->importer, mesh, "center_offset", offset, 3);
        size[2] = size[0];
        if (size[0] != 0 && size[1] != 0)
            fleck_node_set_numbers(render, "pivot",
                                   (double[]){-offset[0] / size[0], -offset[1] / size[1]}, 2);
    } else {
        convert_3d_mesh(file, mesh, render, size);
    }
}

// The material's billboard comes before the node's alignment, and that before the particle's own.
static void convert_facing(const godot_emitter *file, const fleck_node *mesh, int billboard,
                           fleck_node *render)
{
    enum { NOT_ALIGNED, TO_CAMERA };
    double alignment = number(file, file->node, "transform_align", NOT_ALIGNED);
    bool follows = fleck_godot_flag(file, "align_y") || alignment > TO_CAMERA;
    bool about_y = fleck_godot_flag(file, "rotate_y") && !billboard && alignment == NOT_ALIGNED;
    bool is_mesh = fleck_node_find(render, "mesh");
    bool lying =
        !is_mesh && number(file, mesh, "orientation",
                           fleck_same_word(fleck_godot_type(mesh), "PlaneMesh") ? 1 : 2) == 1;
    fleck_godot_convert_rotation(
        file, billboard == PARTICLE_BILLBOARD || about_y ||
                  (!billboard && !follows && fleck_godot_flag(file, "disable_z")));
    if (fleck_find_word(fleck_godot_type(mesh), "TrailMesh"))
        return;
    if (billboard || alignment == TO_CAMERA) {
        if (!is_mesh)
            fleck_node_set_text(render, "facing",
                                billboard == UPRIGHT_BILLBOARD ? "vertical" : "camera");
    } else if (follows) {
        fleck_node_set_text(render, "facing", "velocity");
    } else {
        fleck_scene_transform rotation = fleck_scene_transform_rotation(0, lying ? -90 : 0);
        fleck_scene_transform node = fleck_scene_transform_without_scale(&file->to_effect);
        double degrees[3];
        rotation = fleck_scene_transform_multiply(&node, &rotation);
        fleck_scene_transform_euler_angles(&rotation, degrees);
        fleck_node_set_text(render, "facing", "none");
        fleck_node_set_numbers(file->emitter, "start.orientation", degrees, 3);
        if (about_y)
            fleck_node_set_numbers(file->emitter, "start.spin_axis",
                                   lying ? (double[]){0, 0, -1} : (double[]){0, -1, 0}, 3);
    }
}

// The first image among a shader's parameters whose name suggests the colour, or NULL.
static const char *find_shader_texture(const godot_emitter *file, const fleck_node *material)
{
    static const char *const words[] = {"albedo", "main", "diffuse", "base", "color"};
    for (int word = 0; word < FLECK_COUNT_OF(words); word++) {
        for (int i = 0; i < fleck_node_count(material); i++) {
            const fleck_node *member = fleck_node_child(material, i);
            const char *key = fleck_node_key(member);
            if (fleck_starts_with(key, "shader_param") && fleck_find_word(key, words[word]) &&
                !strpbrk(key, ".[]") &&
                fleck_starts_with(fleck_godot_type(fleck_index_get(file->importer, "resource",
                                                                   fleck_node_text(member, ""))),
                                  "Texture"))
                return key;
        }
    }
    return NULL;
}

// A shader that was converted from a material keeps its parameters' names. Without a texture it is
// likely to shape the quad itself, so the soft dot stays.
static void convert_shader(const godot_emitter *file, const fleck_node *material,
                           fleck_node *render, appearance *drawn)
{
    const char *key = find_shader_texture(file, material);
    double pixels[2] = {1, 1};
    if (key)
        fleck_godot_convert_texture(file, material, key, render, pixels);
    fleck_godot_convert_flipbook(file, material,
                                 file->godot4 ? "shader_parameter/particles_anim_h_frames"
                                              : "shader_param/particles_anim_h_frames",
                                 file->godot4 ? "shader_parameter/particles_anim_v_frames"
                                              : "shader_param/particles_anim_v_frames",
                                 render, pixels);
    if (shader_holds(file, material, "MODELVIEW_MATRIX =") ||
        shader_holds(file, material, "billboard"))
        drawn->billboard = PARTICLE_BILLBOARD;
}

static const fleck_node *find_surface_material(const godot_emitter *file, const fleck_node *mesh)
{
    const fleck_node *surface = fleck_node_find(mesh, file->godot4 ? "_surfaces[0]" : "surfaces/0");
    const fleck_node *material =
        fleck_godot_resource(file->importer, file->node, "material_override");
    return material ? material
                    : fleck_godot_resource(file->importer, surface ? surface : mesh, "material");
}

static void convert_material(const godot_emitter *file, const fleck_node *material,
                             fleck_node *render, appearance *drawn)
{
    fleck_importer *importer = file->importer;
    double *albedo = drawn->albedo;
    double billboard = renamed(file, material, "params_billboard_mode", "billboard_mode", 0);
    drawn->billboard = (int)FLECK_CLAMP(billboard, 0, 3);
    // Godot 3's particle billboard keeps the scale unasked.
    drawn->unscaled =
        renamed(file, material, "params_billboard_keep_scale", "billboard_keep_scale", 0) == 0 &&
        drawn->billboard && (file->godot4 || drawn->billboard != PARTICLE_BILLBOARD);
    double pixels[2] = {1, 1};
    if (fleck_node_find(material, "albedo_texture") || !fleck_node_find(render, "mesh"))
        fleck_godot_convert_texture(file, material, "albedo_texture", render, pixels);
    fleck_godot_convert_flipbook(file, drawn->billboard == PARTICLE_BILLBOARD ? material : NULL,
                                 "particles_anim_h_frames", "particles_anim_v_frames", render,
                                 pixels);
    fleck_godot_numbers(importer, material, "albedo_color", albedo, 4);
    fleck_color_to_linear(albedo);
    double glow[4] = {0, 0, 0, 1};
    fleck_godot_numbers(importer, material, "emission", glow, 4);
    fleck_color_to_linear(glow);
    double energy = renamed(file, material, "emission_energy", "emission_energy_multiplier", 1);
    bool shaded = number(file, material, "flags_unshaded",
                         number(file, material, "shading_mode", 1) == 0) == 0;
    if (number(file, material, "emission_enabled", 0) != 0 && shaded) {
        fleck_import_warn(importer, "emission",
                          "is added to half the colour, which is then not shaded");
        for (int i = 0; i < 3; i++)
            albedo[i] = albedo[i] / 2 + glow[i] * energy;
        shaded = false;
    }
    bool is_mesh = fleck_node_find(render, "mesh");
    fleck_node_set_bool(render, "lit", shaded && is_mesh);
    bool transparent = renamed(file, material, "flags_transparent", "transparency", 0) != 0;
    if (fmod(number(file, material, "texture_filter", 1), 2) == 0)
        fleck_node_set_text(render, "filter", "nearest");
    if (is_mesh && !transparent &&
        !strcmp(fleck_node_text(fleck_node_find(render, "blend"), ""), "alpha"))
        fleck_node_set_text(render, "blend", "opaque");
    if (renamed(file, material, "proximity_fade_enable", "proximity_fade_enabled", 0) != 0)
        fleck_node_set_number(render, "soft",
                              fabs(number(file, material, "proximity_fade_distance", 1)));
    else
        fleck_setting_skip(importer, material, "proximity_fade_distance");
    if (number(file, material, "emission_enabled", 0) == 0)
        fleck_setting_skip(importer, material, "emission*");
    if (!shaded) // then nothing of its lighting is in use
        fleck_setting_skip(
            importer, material,
            "metallic* roughness* normal_* specular_mode diffuse_mode disable_ambient_light");
}

static void convert_3d_render(const godot_emitter *file, fleck_node *render, appearance *drawn)
{
    const char *key = file->gpu ? "draw_pass_1" : "mesh";
    const fleck_node *mesh = fleck_godot_resource(file->importer, file->node, key);
    if (!mesh) {
        fleck_import_warn(file->importer, key, "there is no mesh to draw; a soft dot stands in");
        fleck_godot_convert_rotation(file, true);
        fleck_setting_skip(file->importer, file->process, "anim_*");
        return;
    }
    const fleck_node *material = find_surface_material(file, mesh);
    drawn->material = convert_blend(file, material, render);
    convert_mesh(file, mesh, render, drawn->size);
    if (is_shader(material))
        convert_shader(file, material, render, drawn);
    else
        convert_material(file, material, render, drawn);
    convert_facing(file, mesh, drawn->billboard, render);
}

static void convert_size(const godot_emitter *file, const fleck_node *render, appearance *drawn)
{
    fleck_importer *importer = file->importer;
    fleck_min_max scale[3];
    fleck_import_curve by_speed[3];
    int axes = fleck_godot_scale(file, scale);
    int speed_axes =
        fleck_godot_curves(importer, file->process, "scale_over_velocity_curve", by_speed);
    fleck_min_max one = fleck_min_max_constants(1, 1);
    // The node's own scale reaches the particles only while they are in its space.
    for (int i = 0; file->local && !drawn->unscaled && i < 3; i++)
        drawn->size[i] *= fleck_scene_transform_scale_of(
            &file->to_effect, i == 2 && !fleck_node_find(render, "mesh") ? 0 : i);
    fleck_put_size(file->emitter, drawn->size, drawn->unscaled || axes > 1 ? &one : scale);
    if (drawn->unscaled) {
        fleck_setting_skip(importer, file->process, "scale_over_velocity_*");
        return;
    }

    if (axes > 1) {
        fleck_node *module = fleck_add_module(file->emitter, "size");
        for (int i = 0; i < 3; i++)
            fleck_put_seeded_min_max(module, "scale[+]", &scale[i], "scale");
    }

    double range = number(file, file->process, "scale_over_velocity_max", 0) -
                   number(file, file->process, "scale_over_velocity_min", 0);
    fleck_node *module = speed_axes ? fleck_add_module(file->emitter, "size") : NULL;
    for (int i = 0; i < speed_axes; i++) {
        fleck_node *value =
            fleck_put_curve(module, speed_axes > 1 ? "scale[+]" : "scale", &by_speed[i]);
        if (fleck_node_find(value, "curve")) {
            fleck_node_set_text(value, "by", "speed");
            fleck_node_set_numbers(value, "range",
                                   (double[]){0, fmax(range, 1e-3) * file->time_scale}, 2);
        }
    }
}

static void convert_trail(const godot_emitter *file, fleck_node *render)
{
    double seconds = number(file, file->node, "trail_lifetime", 0.3) / file->time_scale;
    if (number(file, file->node, "trail_enabled", 0) != 0)
        fleck_node_set_text(render, "type", "trail");
    if (!strcmp(fleck_node_text(fleck_node_find(render, "type"), ""), "trail"))
        fleck_node_set_number(render, "trail.lifetime", FLECK_CLAMP(seconds, 1e-3, 1e4));
}

void fleck_godot_convert_render(const godot_emitter *file, const double tint[4])
{
    fleck_node *render = fleck_node_at(file->emitter, "render");
    appearance drawn = {
        NULL, {1, 1, 1}, {tint[0], tint[1], tint[2], tint[3]}, .billboard = NO_BILLBOARD};
    if (file->is_2d)
        convert_sprite(file, render, drawn.size);
    else
        convert_3d_render(file, render, &drawn);
    convert_trail(file, render);
    convert_size(file, render, &drawn);
    fleck_godot_convert_colors(file, drawn.material, drawn.albedo);
    fleck_setting_skip(file->importer, drawn.material,
                       "particles_anim_*"); // but for a particle billboard

    // A CPU node by "lifetime", and a GPU node by its reverse, draw the oldest on top.
    double order = number(file, file->node, "draw_order", 0);
    if (file->is_2d && order == (file->gpu && file->godot4 ? 2 : 1))
        fleck_node_set_text(render, "sort", "newest_first");
}
