// Unity's renderer, its materials, the flipbook and trails.
#include "unity.h"

#include "images.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BILLBOARD, STRETCHED, HORIZONTAL, VERTICAL, MESH, NONE };

static const char *guid_of(const fleck_node *reference)
{
    return fleck_node_text(fleck_node_find(reference, "guid"), "");
}

// The path of what a reference names, unless that is one of Unity's own.
static const char *path_of(const unity_system *file, const fleck_node *reference)
{
    const char *guid = guid_of(reference);
    return !*guid || fleck_unity_is_builtin(guid) ? NULL
                                                  : fleck_unity_find_asset(file->importer, guid);
}

static double builtin_id(const unity_system *file, const fleck_node *reference)
{
    return fleck_unity_is_builtin(guid_of(reference))
               ? fleck_unity_number(file, reference, "fileID", 0)
               : 0;
}

// Unity mirrors a model in X, and Fleck mirrors Unity in Z: together, half a turn about Y.
static void put_model(const unity_system *file, fleck_node *node, const char *path,
                      const fleck_mesh *model, const char *name)
{
    fleck_mesh mesh = *model;
    fleck_mesh_vertex *vertices = malloc(mesh.vertex_count * sizeof *vertices);
    if (!vertices) {
        fleck_import_fail_memory(file->importer);
        return;
    }
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        vertices[i] = mesh.vertices[i];
        for (int axis = 0; axis < 3; axis += 2) {
            vertices[i].position[axis] *= -1;
            vertices[i].normal[axis] *= -1;
        }
    }
    mesh.vertices = vertices;
    fleck_put_mesh(file->importer, node, path, &mesh, name);
    free(vertices);
}

double fleck_unity_put_mesh(const unity_system *file, fleck_node *node, const char *path,
                            const fleck_node *reference)
{
    enum { CUBE = 10202, CYLINDER = 10206, SPHERE, CAPSULE, PLANE, QUAD };
    double id = builtin_id(file, reference);
    if (id == CYLINDER || id == CAPSULE || id == PLANE)
        fleck_import_warn(file->importer, "m_Mesh",
                          "a sphere stands in for Unity's cylinder, capsule or plane");
    if (id != 0) {
        fleck_node_set_text(node, path,
                            id == CUBE   ? "builtin:cube"
                            : id == QUAD ? "builtin:quad"
                                         : "builtin:sphere");
        return 1;
    }
    const char *source = path_of(file, reference);
    const fleck_mesh *model = source ? fleck_mesh_from_file(file->importer, source, true) : NULL;
    if (model)
        put_model(file, node, path, model, source);
    return model != NULL;
}

static const fleck_node *load_material(const unity_system *file, const fleck_node *reference)
{
    const char *path = path_of(file, reference);
    const fleck_node *material = path ? fleck_recall(file->importer, "material", path) : NULL;
    fleck_text text;
    if (material || !path || !fleck_source_read(path, &text))
        return material;
    const fleck_node *objects = fleck_unity_parse(file->importer, path, &text);
    fleck_text_free(&text);
    for (int i = 0; i < fleck_node_count(objects); i++)
        if (fleck_node_find(fleck_node_child(objects, i), "m_SavedProperties"))
            material = fleck_node_child(objects, i);
    fleck_remember(file->importer, "material", path, material);
    return material;
}

// A property is {name: value}, or in old files {first: {name}, second: value}.
static const fleck_node *property(const fleck_node *material, const char *group, const char *name)
{
    const fleck_node *list = fleck_node_find(fleck_node_find(material, "m_SavedProperties"), group);
    for (int i = 0; i < fleck_node_count(list); i++) {
        const fleck_node *item = fleck_node_child(list, i);
        if (fleck_node_find(item, name))
            return fleck_node_find(item, name);
        if (!strcmp(fleck_node_text(fleck_node_find(item, "first.name"), ""), name))
            return fleck_node_find(item, "second");
    }
    return NULL;
}

static double factor_of(const unity_system *file, const fleck_node *material, const char *name,
                        const char *other_name)
{
    const fleck_node *value = property(material, "m_Floats", other_name);
    return fleck_unity_number(file, value ? value : property(material, "m_Floats", name), "", -1);
}

// By the material's blend factors, or NULL if they say nothing.
static const char *blend_by_factors(const unity_system *file, const fleck_node *material)
{
    enum {
        ZERO,
        ONE,
        TARGET_COLOR,
        ONE_MINUS_TARGET_COLOR = 4,
        ONE_MINUS_SOURCE_COLOR = 6,
        ONE_MINUS_SOURCE_ALPHA = 10
    };
    double source = factor_of(file, material, "_SrcBlend", "_BlendSrc");
    double target = factor_of(file, material, "_DstBlend", "_BlendDst");
    if (source == TARGET_COLOR || source == ZERO)
        return "multiply";
    if (source == ONE_MINUS_TARGET_COLOR || target == ONE_MINUS_SOURCE_COLOR)
        return "screen";
    return target == ONE ? "additive" : target == ONE_MINUS_SOURCE_ALPHA ? "alpha" : NULL;
}

typedef struct builtin_shader {
    int id;
    const char *blend; // NULL where the material's factors decide
    const char *color; // the property that tints
    double gain;
} builtin_shader;

static const builtin_shader builtin_shaders[] = {
    {46, NULL, "_Color", 1},            // Standard
    {200, "additive", "_TintColor", 2}, // Particles/Additive
    {201, "additive", "_TintColor", 2}, // Particles/~Additive-Multiply
    {202, "screen", "", 1},             // Particles/Additive (Soft)
    {203, "alpha", "_TintColor", 2},    // Particles/Alpha Blended
    {205, "multiply", "", 1},           // Particles/Multiply
    {207, "premultiplied", "", 1},      // Particles/Alpha Blended Premultiply
    {210, NULL, "_Color", 1},           // Particles/Standard Surface
    {211, NULL, "_Color", 1},           // Particles/Standard Unlit
    {10720, "additive", "", 1},         // Mobile/Particles/Additive
    {10721, "alpha", "", 1},            // Mobile/Particles/Alpha Blended
    {10723, "multiply", "", 1},         // Mobile/Particles/Multiply
    {10753, "alpha", "_Color", 1},      // Sprites/Default
};

// Any other shader is judged by the material's factors, and then by the names.
static builtin_shader judge_shader(const unity_system *file, const fleck_node *material)
{
    const fleck_node *reference = fleck_node_find(material, "m_Shader");
    for (int i = 0; i < FLECK_COUNT_OF(builtin_shaders); i++) {
        builtin_shader shader = builtin_shaders[i];
        if (shader.id != builtin_id(file, reference))
            continue;
        shader.blend = shader.blend ? shader.blend : blend_by_factors(file, material);
        shader.blend = shader.blend ? shader.blend : "opaque";
        return shader;
    }
    builtin_shader shader = {0, blend_by_factors(file, material),
                             property(material, "m_Colors", "_BaseColor") ? "_BaseColor" : "_Color",
                             1};
    const char *path = shader.blend ? NULL : path_of(file, reference);
    const char *name = fleck_node_text(fleck_node_find(material, "m_Name"), "");
    if (!shader.blend)
        shader.blend =
            fleck_find_word(name, "add") || (path && fleck_find_word(fleck_path_leaf(path), "add"))
                ? "additive"
                : "alpha";
    fleck_import_warn(file->importer, "m_Shader",
                      "of \"%.80s\" is not known; its main texture is drawn with `%s`", name,
                      shader.blend);
    return shader;
}

static const fleck_node *main_texture(const fleck_node *material)
{
    static const char *const names[] = {"_BaseMap", "_MainTex", "_BaseColorMap", "_MainTexture",
                                        "_Texture"};
    for (int i = 0; i < FLECK_COUNT_OF(names); i++) {
        const fleck_node *reference =
            fleck_node_find(property(material, "m_TexEnvs", names[i]), "m_Texture");
        if (*guid_of(reference))
            return reference;
    }
    return NULL;
}

// `turned` is a sheet whose frames need a quarter turn clockwise, or NULL. Returns whether the
// render has a texture from a file.
static bool convert_material(const unity_system *file, fleck_node *render, int index,
                             const fleck_sheet *turned)
{
    fleck_importer *importer = file->importer;
    const fleck_node *reference =
        fleck_node_child(fleck_node_find(file->renderer, "m_Materials"), index);
    const fleck_node *material = load_material(file, reference);
    bool solid = fleck_node_find(render, "mesh");
    if (!material) {
        if (builtin_id(file, reference) == 0) // Unity's default particle is a soft dot too
            fleck_import_warn(importer, "m_Materials",
                              "a material is missing; a plain one stands in");
        return false;
    }
    builtin_shader shader = judge_shader(file, material);
    fleck_node_set_text(render, "blend", shader.blend);
    fleck_node_set_bool(render, "lit", solid && (shader.id == 46 || shader.id == 210));
    const fleck_node *tint = *shader.color ? property(material, "m_Colors", shader.color) : NULL;
    if (shader.id == 46) // it does not read the particle's colour
        fleck_node_remove(fleck_node_find(file->emitter, "start.color"));
    if (tint) {
        double color[4];
        fleck_unity_color(importer, tint, color);
        for (int i = 0; i < 4; i++)
            color[i] *= shader.gain;
        color[3] = fmin(color[3], 1);
        if (file->space == FLECK_LINEAR)
            fleck_color_to_linear(color);
        fleck_ramp ramp = fleck_ramp_constant(color);
        if (!index)
            fleck_put_tint(file->emitter, &ramp, file->space);
    }
    const fleck_node *texture = main_texture(material);
    if (!texture && !solid && shader.id) // any other shader is likely to shape the quad itself
        fleck_node_set_text(render, "texture", "builtin:square");
    if (!texture || builtin_id(file, texture) != 0)
        return false;
    const char *path = path_of(file, texture);
    const fleck_image *image = path ? fleck_image_from_file(importer, path) : NULL;
    if (turned)
        image = fleck_image_turn(importer, image, turned->columns, turned->rows, 3);
    fleck_put_texture(importer, render, image, "m_Texture", path ? path : guid_of(texture));
    // A soft dot cannot stand in for a texture that is drawn opaque.
    if (!image && !solid && !strcmp(shader.blend, "opaque"))
        fleck_node_set_text(render, "blend", "alpha");
    return image != NULL;
}

// frameOverTime and startFrame are shares of the sheet, or of one row.
static void convert_flipbook(const unity_system *file, const fleck_node *module,
                             const fleck_sheet *sheet, fleck_node *render)
{
    bool one_row = fleck_unity_number(file, module, "animationType", 0) == 1 && sheet->rows > 1;
    double frames = one_row ? sheet->columns : sheet->columns * sheet->rows;
    double cycles = fleck_unity_number(file, module, "cycles", 1);
    double time_mode = fleck_unity_number(file, module, "timeMode", 0);
    fleck_node *flipbook = fleck_node_at(render, "flipbook");
    fleck_node_set_number(flipbook, "columns", sheet->columns);
    fleck_node_set_number(flipbook, "rows", one_row ? 1 : sheet->rows);
    if (one_row) {
        double row = fleck_unity_number(file, module, "rowIndex", 0);
        row = FLECK_CLAMP(row, 0, sheet->rows - 1);
        fleck_node_set_numbers(render, "region",
                               (double[]){0, row / sheet->rows, 1, 1.0 / sheet->rows}, 4);
        if (fleck_unity_number(file, module, "rowMode",
                               fleck_unity_number(file, module, "randomRow", 0)) != 0)
            fleck_import_warn(file->importer, "rowMode", "is left out: all particles play one row");
    }
    fleck_band band = fleck_unity_band(file, module, "startFrame", 0, frames);
    fleck_put_band(flipbook, "start", &band);
    band = fleck_unity_band(file, module, "frameOverTime", 0, frames);
    bool even = fabs(fleck_track_at(&band.low, 0.25) / frames - 0.25) < 0.01 &&
                fabs(fleck_track_at(&band.high, 0.75) / frames - 0.75) < 0.01;
    if (time_mode == 2) {
        fleck_node_set_text(flipbook, "mode", "fps");
        fleck_node_set_number(flipbook, "fps",
                              fabs(fleck_unity_number(file, module, "fps", 30)) * file->pace);
    } else if (even) {
        fleck_node_set_number(flipbook, "cycles", fabs(cycles));
    } else {
        fleck_node_set_text(flipbook, "mode", "curve");
        fleck_put_band(flipbook, "frame", &band);
        if (cycles != 1 && !fleck_band_is_flat(&band))
            fleck_import_warn(file->importer, "cycles",
                              "is left out: the curve of frames plays once");
    }
    if (time_mode == 1)
        fleck_import_warn(file->importer, "timeMode", "frames follow the life, not the speed");
}

static void convert_trail(const unity_system *file, const fleck_node *module, fleck_node *render)
{
    fleck_band life = fleck_unity_band(file, module, "lifetime", 1, file->life);
    fleck_band width = fleck_unity_band(file, module, "widthOverTrail", 1, 1);
    if (fleck_unity_number(file, module, "sizeAffectsWidth", 1) == 0) {
        fleck_band size = fleck_unity_band(file, file->system, "InitialModule.startSize", 1, 1);
        fleck_band_scale(&width, 1 / fmax(fleck_band_mean(&size), 1e-6));
    }
    fleck_node_set_text(render, "type",
                        fleck_unity_number(file, module, "mode", 0) != 0 ? "ribbon" : "trail");
    fleck_node_set_number(render, "trail.lifetime", FLECK_CLAMP(fleck_band_mean(&life), 1e-3, 1e4));
    fleck_put_band(render, "trail.width", &width);
    fleck_unity_put_color(file, render, "trail.color", fleck_node_find(module, "colorOverTrail"));
    if (fleck_unity_number(file, module, "textureMode", 0) == 1)
        fleck_node_set_text(render, "trail.uv", "tile");
    fleck_leave_out(file->importer, module, "ratio", 1);
    fleck_leave_out(file->importer, module, "inheritParticleColor", 1);
    fleck_leave_out(file->importer, module, "colorOverLifetime.minMaxState", 0);
    convert_material(file, render, 1, NULL);
}

// A stretched quad is lengthScale · size + velocityScale · speed long.
static void convert_size(const unity_system *file, bool stretched)
{
    static const char *const keys[] = {"startSize", "startSizeY", "startSizeZ"};
    const fleck_node *initial = fleck_node_find(file->system, "InitialModule");
    bool separate = fleck_unity_number(file, initial, "size3D", 0) != 0;
    double length =
        stretched ? fabs(fleck_unity_number(file, file->renderer, "m_LengthScale", 2)) : 1;
    int parts = separate ? 3 : length != 1 ? 2 : 1;
    for (int i = 0; i < parts; i++) {
        fleck_band size = fleck_unity_band(file, initial, keys[separate ? i : 0], 1,
                                           file->scale * (i == 1 ? length : 1));
        fleck_node *part =
            fleck_put_band(file->emitter, parts > 1 ? "start.size[+]" : "start.size", &size);
        if (parts == 2)
            fleck_share_draw(part, "size");
    }
}

static void convert_facing(const unity_system *file, fleck_node *render, int mode)
{
    enum { VIEW, WORLD, LOCAL, FACING, VELOCITY };
    int alignment = fleck_take_integer(file->importer, file->renderer, "m_RenderAlignment", VIEW);
    if (mode == STRETCHED) {
        fleck_node_set_text(render, "facing", "velocity");
        fleck_node_set_number(render, "stretch",
                              fleck_unity_number(file, file->renderer, "m_VelocityScale", 0) /
                                  file->pace);
        fleck_node_remove(fleck_node_find(file->emitter, "start.rotation"));
    } else if (mode == HORIZONTAL || mode == VERTICAL) {
        fleck_node_set_text(render, "facing", mode == HORIZONTAL ? "horizontal" : "vertical");
    } else if (alignment == VELOCITY) {
        fleck_node_set_text(render, "facing", "velocity");
    } else if ((alignment == WORLD || alignment == LOCAL) && !fleck_node_find(render, "facing")) {
        fleck_node_set_text(render, "facing", "none");
        double degrees[3];
        fleck_placement_angles(&file->placement, degrees);
        if (alignment == LOCAL && !fleck_node_find(file->emitter, "start.orientation"))
            fleck_node_set_numbers(file->emitter, "start.orientation", degrees, 3);
    }
    double pivot[3] = {0};
    double flip[3] = {0};
    fleck_unity_vector(file->importer, file->renderer, "m_Pivot", pivot);
    fleck_unity_vector(file->importer, file->renderer, "m_Flip", flip);
    if (mode != MESH)
        fleck_node_set_numbers(render, "pivot", (double[]){-pivot[0], -pivot[1]}, 2);
    else if (fleck_length(pivot) != 0)
        fleck_import_warn(file->importer, "m_Pivot", "is left out for a mesh");
    fleck_node_set_numbers(render, "flip",
                           (double[]){FLECK_CLAMP(flip[0], 0, 1), FLECK_CLAMP(flip[1], 0, 1)}, 2);
}

static void convert_particles(const unity_system *file, fleck_node *render, int mode)
{
    fleck_importer *importer = file->importer;
    if (mode == MESH) {
        fleck_node_set_text(render, "type", "mesh");
        if (fleck_unity_put_mesh(file, render, "mesh", fleck_node_find(file->renderer, "m_Mesh")) ==
            0) {
            fleck_node_set_text(render, "mesh", "builtin:cube");
            fleck_import_warn(importer, "m_Mesh", "is missing or cannot be read; a cube stands in");
        }
        if (fleck_node_find(file->renderer, "m_Mesh1.guid"))
            fleck_import_warn(importer, "m_Mesh1",
                              "is left out: all particles have the first mesh");
    }
    convert_facing(file, render, mode);
    const fleck_node *module = fleck_unity_module(file, "UVModule");
    if (fleck_unity_number(file, module, "mode", 0) != 0) {
        fleck_import_warn(importer, "UVModule",
                          "its sprites are left out; the material's texture is drawn");
        module = NULL;
    }
    int columns = fleck_take_integer(importer, module, "tilesX", 1);
    int rows = fleck_take_integer(importer, module, "tilesY", 1);
    fleck_sheet sheet = {NULL, FLECK_CLAMP(columns, 1, 256), FLECK_CLAMP(rows, 1, 256), 0};
    // A stretched texture's left leads, where Fleck leads with its top.
    if (convert_material(file, render, 0, mode == STRETCHED ? &sheet : NULL) &&
        sheet.columns * sheet.rows > 1)
        convert_flipbook(file, module, &sheet, render);
    int order = fleck_take_integer(importer, file->renderer, "m_SortMode", 0);
    if (order == 2 || order == 3)
        fleck_node_set_text(render, "sort", order == 2 ? "newest_first" : "oldest_first");
}

void fleck_unity_convert_render(const unity_system *file)
{
    int mode = fleck_take_integer(file->importer, file->renderer, "m_RenderMode", BILLBOARD);
    bool hidden = fleck_node_find(file->renderer, "@hidden");
    const fleck_node *trail = fleck_unity_module(file, "TrailModule");
    fleck_node *render = fleck_node_at(file->emitter, "render");
    convert_size(file, mode == STRETCHED);
    if (hidden || (mode == NONE && !trail)) {
        fleck_node_set_text(fleck_node_set_empty(render, "", FLECK_NODE_OBJECT), "type", "none");
        return;
    }
    if (mode != NONE)
        convert_particles(file, render, mode);
    int order = fleck_take_integer(file->importer, file->renderer, "m_SortingOrder", 0);
    fleck_node_set_number(render, "layer", FLECK_CLAMP(order, -32768, 32767));
    if (trail && mode != NONE) { // the head's object becomes the first of a list
        fleck_node_set_copy(render, "[0]", render);
        render = fleck_node_at(render, "[1]");
        fleck_node_set_number(render, "layer", FLECK_CLAMP(order, -32768, 32767));
    }
    if (trail)
        convert_trail(file, trail, render);
}
