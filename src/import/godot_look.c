// How Godot's particles are drawn: textures, meshes, materials, sizes and colours.
#include "godot.h"

#include "images.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { STAND_IN_PIXELS = 32, GRADIENT_PIXELS = 512 };

static double number(const godot_emitter *file, const fleck_node *owner, const char *key,
                     double otherwise)
{
    return fleck_take_number(file->importer, owner, key, otherwise);
}

// For a property that Godot 4 renamed.
static double renamed(const godot_emitter *file, const fleck_node *owner, const char *in_3,
                      const char *in_4, double otherwise)
{
    return number(file, owner, in_3, number(file, owner, in_4, otherwise));
}

static const fleck_image *paint_gradient(const godot_emitter *file, const fleck_node *texture,
                                         double size[2])
{
    bool plane = fleck_find_word(fleck_godot_type(texture), "2D") != NULL;
    size[0] = number(file, texture, "width", plane ? 64 : file->godot4 ? 256 : 2048);
    size[1] = plane ? number(file, texture, "height", 64) : 1;
    int width = (int)FLECK_CLAMP(size[0], 1, GRADIENT_PIXELS);
    int height = (int)FLECK_CLAMP(size[1], 1, GRADIENT_PIXELS);
    double from[2] = {0, 0};
    double to[2] = {1, 0};
    fleck_godot_numbers(file->importer, texture, "fill_from", from, 2);
    fleck_godot_numbers(file->importer, texture, "fill_to", to, 2);
    double along[2] = {to[0] - from[0], to[1] - from[1]};
    double length = fmax(hypot(along[0], along[1]), 1e-9);
    double fill = number(file, texture, "fill", 0);
    fleck_leave_out(file->importer, texture, "repeat", 0);
    fleck_ramp ramp;
    fleck_godot_gradient(file->importer, texture, "gradient", &ramp);
    uint8_t *pixels = fleck_image_begin(file->importer, width, height);
    for (int i = 0; pixels && i < width * height; i++) {
        int row = i / width;
        double x = (double)(i % width) / FLECK_MAX(width - 1, 1) - from[0];
        double y = (double)row / FLECK_MAX(height - 1, 1) - from[1];
        double offset = (x * along[0] + y * along[1]) / (length * length);
        if (fill == 1)
            offset = hypot(x, y) / length;
        else if (fill == 2)
            offset = fmax(fabs(x), fabs(y)) / fmax(fmax(fabs(along[0]), fabs(along[1])), 1e-9);
        double color[4];
        fleck_ramp_at(&ramp, FLECK_CLAMP(offset, 0, 1), color);
        for (int channel = 0; channel < 4; channel++)
            pixels[4 * i + channel] = (uint8_t)(FLECK_CLAMP(color[channel], 0, 1) * 255 + 0.5);
    }
    return fleck_image_finish(file->importer, pixels, width, height);
}

static const fleck_image *embedded_image(const godot_emitter *file, const fleck_node *texture)
{
    fleck_text bytes = {0};
    const fleck_node *data = fleck_godot_image_data(file->importer, texture, &bytes);
    int width = fleck_take_integer(file->importer, data, "width", 0);
    int height = fleck_take_integer(file->importer, data, "height", 0);
    bool usable = fleck_same_word(fleck_take_text(file->importer, data, "format", ""), "RGBA8") &&
                  bytes.data && (double)width * height * 4 <= (double)bytes.size;
    uint8_t *pixels = usable ? fleck_image_begin(file->importer, width, height) : NULL;
    if (pixels)
        memcpy(pixels, bytes.data, (size_t)width * height * 4);
    fleck_text_free(&bytes);
    return fleck_image_finish(file->importer, pixels, width, height);
}

// Gives the texture's size in pixels. With no texture Godot draws plain squares of one pixel.
static void convert_texture(const godot_emitter *file, const fleck_node *owner, const char *key,
                            fleck_node *render, double size[2])
{
    fleck_importer *importer = file->importer;
    size[0] = size[1] = 1;
    if (!fleck_take(importer, owner, key)) {
        fleck_node_set_text(render, "texture", "builtin:square");
        return;
    }
    const fleck_node *texture = fleck_godot_resource(importer, owner, key);
    double region[4] = {0};
    if (fleck_same_word(fleck_godot_type(texture), "AtlasTexture") &&
        !fleck_node_find(texture, "@path")) {
        fleck_godot_numbers(importer, texture, "region", region, 4);
        texture = fleck_godot_resource(importer, texture, "atlas");
    }
    const char *path = fleck_take_text(importer, texture, "@file", NULL);
    bool painted = !path && fleck_starts_with(fleck_godot_type(texture), "Gradient");
    const fleck_image *image = path      ? fleck_image_from_file(importer, path)
                               : painted ? paint_gradient(file, texture, size)
                                         : embedded_image(file, texture);
    int box[4];
    for (int i = 0; i < 4; i++)
        box[i] = (int)FLECK_CLAMP(region[i], -1e6, 1e6);
    if (box[2] > 0)
        image = fleck_image_crop(importer, image, box);
    if (!painted) {
        size[0] = image ? image->width : STAND_IN_PIXELS;
        size[1] = image ? image->height : STAND_IN_PIXELS;
    }
    const char *name = fleck_take_text(importer, texture, "@path",
                                       painted ? "gradient" : fleck_godot_type(texture));
    fleck_put_texture(importer, render, image, key, *name ? name : key);
}

// The frame is (anim_offset + anim_speed · the share of life) · the number of frames.
static void convert_flipbook(const godot_emitter *file, const fleck_node *material, bool enabled,
                             fleck_node *render, double size[2])
{
    int columns = FLECK_CLAMP(
        fleck_take_integer(file->importer, material, "particles_anim_h_frames", 1), 1, 256);
    int rows = FLECK_CLAMP(
        fleck_take_integer(file->importer, material, "particles_anim_v_frames", 1), 1, 256);
    bool loops = number(file, material, "particles_anim_loop", 0) != 0;
    fleck_band offset = fleck_godot_setting(file, "anim_offset", false);
    fleck_band speed = fleck_godot_setting(file, "anim_speed", false);
    int frames = columns * rows;
    if (!enabled || frames == 1 || !fleck_node_find(render, "texture"))
        return;
    size[0] /= columns;
    size[1] /= rows;
    fleck_node *flipbook = fleck_node_at(render, "flipbook");
    fleck_node_set_number(flipbook, "columns", columns);
    fleck_node_set_number(flipbook, "rows", rows);
    if (fleck_band_is(&offset, 0) && fleck_band_is(&speed, 1))
        return;
    double samples[2][FLECK_TRACK_SAMPLES];
    for (int i = 0; i < FLECK_TRACK_SAMPLES; i++) {
        double x = (double)i / (FLECK_TRACK_SAMPLES - 1);
        samples[0][i] =
            frames * (fleck_track_at(&offset.low, x) + x * fleck_track_at(&speed.low, x));
        samples[1][i] =
            frames * (fleck_track_at(&offset.high, x) + x * fleck_track_at(&speed.high, x));
    }
    fleck_band frame = {fleck_track_fit(samples[0]), fleck_track_fit(samples[1])};
    fleck_node_set_text(flipbook, "mode", "curve");
    fleck_node *value = fleck_put_band(flipbook, "frame", &frame);
    if (!loops && fleck_node_kind_of(value) == FLECK_NODE_OBJECT)
        fleck_node_set_numbers(value, "clamp", (double[]){0, frames - 1}, 2);
    else if (!loops)
        fleck_node_set_number(value, "", FLECK_CLAMP(samples[0][0], 0, frames - 1));
}

// Returns the material, or NULL if it is none of Godot's own.
static const fleck_node *convert_blend(const godot_emitter *file, const fleck_node *material,
                                       fleck_node *render)
{
    static const char *const blends[] = {"alpha", "additive", NULL, "multiply", "premultiplied"};
    if (fleck_same_word(fleck_godot_type(material), "ShaderMaterial")) {
        const fleck_node *shader = fleck_godot_resource(file->importer, material, "shader");
        fleck_text text = {0};
        fleck_source_read(fleck_take_text(file->importer, shader, "@file", ""), &text);
        if (strstr(text.data ? text.data : fleck_take_text(file->importer, shader, "code", ""),
                   "blend_add"))
            fleck_node_set_text(render, "blend", "additive");
        fleck_text_free(&text);
        fleck_import_warn(file->importer, "material",
                          "is a shader, of which only the blend mode is kept");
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
    convert_texture(file, file->node, "texture", render, size);
    convert_flipbook(file, material, number(file, material, "particles_animation", 0) != 0, render,
                     size);
    double filter = number(file, file->node, "texture_filter", 0);
    if (filter == 1 || filter == 3 || filter == 5)
        fleck_node_set_text(render, "filter", "nearest");
    size[2] = size[0];
    fleck_warn_of_the_rest(file->importer, material, "@ resource_ light_mode");
}

static void convert_solid(const godot_emitter *file, const fleck_node *mesh, fleck_node *render,
                          double size[3])
{
    fleck_importer *importer = file->importer;
    const char *type = fleck_godot_type(mesh);
    const char *path = fleck_take_text(importer, mesh, "@file", NULL);
    const fleck_mesh *loaded = path ? fleck_mesh_from_file(importer, path, true) : NULL;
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
        size[i] = fleck_take_number(importer, fleck_node_child(bounds, 3 + i), "", size[i]);
    box |= fleck_same_word(type, "PrismMesh");
    fleck_node_set_text(render, "mesh", box ? "builtin:cube" : "builtin:sphere");
    if (!fleck_starts_with(type, "Box") && !fleck_starts_with(type, "Cube") &&
        !fleck_starts_with(type, "Sphere"))
        fleck_import_warn(importer, "mesh", "a %s of its size stands in for the %.60s",
                          box ? "cube" : "sphere", type);
}

static void convert_mesh(const godot_emitter *file, const fleck_node *mesh, double billboard,
                         fleck_node *render, double size[3])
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
        bool lying = number(file, mesh, "orientation", plane ? 1 : 2) == 1;
        if (!fleck_node_find(render, "facing"))
            fleck_node_set_text(render, "facing",
                                billboard == 2   ? "vertical"
                                : billboard != 0 ? "camera"
                                : lying          ? "horizontal"
                                                 : "none");
    } else {
        convert_solid(file, mesh, render, size);
    }
}

static const fleck_node *find_surface_material(const godot_emitter *file, const fleck_node *mesh)
{
    const fleck_node *surface = fleck_node_find(mesh, file->godot4 ? "_surfaces[0]" : "surfaces/0");
    const fleck_node *material =
        fleck_godot_resource(file->importer, file->node, "material_override");
    return material ? material
                    : fleck_godot_resource(file->importer, surface ? surface : mesh, "material");
}

// Multiplies `albedo` by the material's colour, and returns the material if it is Godot's own.
static const fleck_node *convert_solid_look(const godot_emitter *file, fleck_node *render,
                                            double size[3], double albedo[4])
{
    fleck_importer *importer = file->importer;
    const char *key = file->gpu ? "draw_pass_1" : "mesh";
    const fleck_node *mesh = fleck_godot_resource(importer, file->node, key);
    if (!mesh) {
        fleck_import_warn(importer, key, "there is no mesh to draw; a soft dot stands in");
        return NULL;
    }
    const fleck_node *material = convert_blend(file, find_surface_material(file, mesh), render);
    double billboard = renamed(file, material, "params_billboard_mode", "billboard_mode", 0);
    convert_mesh(file, mesh, billboard, render, size);
    double pixels[2] = {1, 1};
    if (fleck_node_find(material, "albedo_texture") || !fleck_node_find(render, "mesh"))
        convert_texture(file, material, "albedo_texture", render, pixels);
    convert_flipbook(file, material, billboard == 3, render, pixels);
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
    bool solid = fleck_node_find(render, "mesh");
    fleck_node_set_bool(render, "lit", shaded && solid);
    bool transparent = renamed(file, material, "flags_transparent", "transparency", 0) != 0;
    if (fmod(number(file, material, "texture_filter", 1), 2) == 0)
        fleck_node_set_text(render, "filter", "nearest");
    if (solid && !transparent &&
        !strcmp(fleck_node_text(fleck_node_find(render, "blend"), ""), "alpha"))
        fleck_node_set_text(render, "blend", "opaque");
    if (renamed(file, material, "proximity_fade_enable", "proximity_fade_enabled", 0) != 0)
        fleck_node_set_number(render, "soft",
                              fabs(number(file, material, "proximity_fade_distance", 1)));
    return material;
}

static void convert_colors(const godot_emitter *file, const fleck_node *material,
                           const double tint[4])
{
    fleck_importer *importer = file->importer;
    double color[4] = {1, 1, 1, 1};
    fleck_ramp ramp;
    fleck_ramp first;
    fleck_track alpha;
    fleck_godot_numbers(importer, file->process, "color", color, 4);
    fleck_godot_gradient(importer, file->process, "color_ramp", &ramp);
    bool varies = fleck_godot_gradient(importer, file->process, "color_initial_ramp", &first);
    bool fades = fleck_godot_curve(importer, file->process, "alpha_curve", &alpha);
    fleck_band hue = fleck_godot_setting(file, "hue_variation", true);
    // A 3D material shows the particle's colour only if it is told to, and as linear light.
    bool srgb = number(file, material, "vertex_color_is_srgb", 0) != 0;
    bool shown = !material || number(file, material, "vertex_color_use_as_albedo", 0) != 0;
    if (!file->flat && (srgb || file->gpu))
        fleck_color_to_linear(color);
    if (srgb) {
        fleck_ramp_to_linear(&ramp);
        fleck_ramp_to_linear(&first);
    }
    if (shown && varies)
        fleck_put_ramp(file->emitter, "start.color.sample", &first, file->space);
    for (int i = 0; i < 4; i++)
        color[i] = (shown ? color[i] : 1) * tint[i];
    fleck_ramp constant = fleck_ramp_constant(color);
    fleck_put_tint(file->emitter, &constant, file->space);
    if (!shown)
        return;
    fleck_put_tint(file->emitter, &ramp, file->space);
    if (fades)
        fleck_put_track(fleck_add_module(file->emitter, "opacity"), "alpha", &alpha);
    fleck_band_scale(&hue, 360);
    if (!fleck_band_is(&hue, 0))
        fleck_put_band(fleck_add_module(file->emitter, "hue"), "shift", &hue);
}

static void convert_trail(const godot_emitter *file, fleck_node *render)
{
    double seconds = number(file, file->node, "trail_lifetime", 0.3) / file->pace;
    if (number(file, file->node, "trail_enabled", 0) != 0)
        fleck_node_set_text(render, "type", "trail");
    if (!strcmp(fleck_node_text(fleck_node_find(render, "type"), ""), "trail"))
        fleck_node_set_number(render, "trail.lifetime", FLECK_CLAMP(seconds, 1e-3, 1e4));
}

void fleck_godot_convert_look(const godot_emitter *file, const double tint[4])
{
    fleck_node *render = fleck_node_at(file->emitter, "render");
    double size[3] = {1, 1, 1};
    double albedo[4] = {tint[0], tint[1], tint[2], tint[3]};
    const fleck_node *material = NULL;
    if (file->flat)
        convert_sprite(file, render, size);
    else
        material = convert_solid_look(file, render, size, albedo);
    convert_trail(file, render);
    // The node's own scale reaches the particles only while they are in its space.
    for (int i = 0; file->local && i < 3; i++)
        size[i] *= fleck_placement_stretch(&file->placement,
                                           i == 2 && !fleck_node_find(render, "mesh") ? 0 : i);
    fleck_band scale = fleck_godot_scale(file);
    fleck_put_sized(file->emitter, size, &scale);
    convert_colors(file, material, albedo);
    fleck_warn_of_the_rest(file->importer, material,
                           "@ resource_ particles_anim_ billboard_keep_scale params_billboard_keep "
                           "cull_mode params_cull use_particle_trails proximity_fade emission_ "
                           "disable_receive_shadows flags_do_not_receive render_priority");
    // A CPU node by "lifetime", and a GPU node by its reverse, draw the oldest on top.
    double order = number(file, file->node, "draw_order", 0);
    if (file->flat && order == (file->gpu && file->godot4 ? 2 : 1))
        fleck_node_set_text(render, "sort", "newest_first");
    int layer = fleck_take_integer(file->importer, file->node, "z_index", 0);
    fleck_node_set_number(render, "layer", FLECK_CLAMP(layer, -4096, 4096));
}
