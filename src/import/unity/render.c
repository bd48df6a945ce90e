// Unity's renderer: meshes, sizes and facing.
#include "import/unity/unity.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BILLBOARD, STRETCHED, HORIZONTAL, VERTICAL, MESH, NONE };

// Unity mirrors a model in X, and Fleck mirrors Unity in Z: together, half a turn about Y.
static void put_model(const unity_system *file, fleck_node *node, const char *path,
                      const fleck_mesh *model, const char *name, double scale)
{
    fleck_mesh mesh = *model;
    fleck_mesh_vertex *vertices = malloc(mesh.vertex_count * sizeof *vertices);
    if (!vertices) {
        fleck_import_fail_memory(file->importer);
        return;
    }
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        vertices[i] = mesh.vertices[i];
        for (int axis = 0; axis < 3; axis++)
            vertices[i].position[axis] *= (float)scale;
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
    double id = fleck_unity_builtin(file, reference);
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
    const char *source = fleck_unity_path(file, reference);
    const fleck_node *meta = source ? fleck_unity_parse_meta(file->importer, source) : NULL,
                     *settings = fleck_node_find(meta, "meshes");
    // A particle is one of the model's meshes, as it is before its node turns it.
    const char *part = fleck_unity_number(file, settings, "bakeAxisConversion", 0) != 0
                           ? NULL
                           : fleck_unity_recycled_name(meta, reference);
    // Import settings from before `useFileScale` have the unit in their scale.
    bool in_metres = fleck_unity_number(file, settings, "useFileScale", !settings) != 0;
    const fleck_mesh *model =
        source ? fleck_mesh_from_file(file->importer, source, in_metres, part) : NULL;
    if (model)
        put_model(file, node, path, model, source,
                  fleck_unity_number(file, settings, "globalScale", 1));
    return model != NULL;
}

// A stretched quad is lengthScale · size + velocityScale · speed long. Of a horizontal or vertical
// one, the size is the diagonal.
static void convert_size(const unity_system *file, int mode)
{
    bool stretched = mode == STRETCHED;
    double scale = file->scale * (mode == HORIZONTAL || mode == VERTICAL ? sqrt(0.5) : 1);
    static const char *const keys[] = {"startSize", "startSizeY", "startSizeZ"};
    const fleck_node *initial = fleck_node_find(file->system, "InitialModule");
    bool separate = fleck_unity_number(file, initial, "size3D", 0) != 0;
    double length =
        stretched ? fabs(fleck_unity_number(file, file->renderer, "m_LengthScale", 2)) : 1;
    int parts = length != 1 ? 2 : 1;
    if (separate)
        parts = 3;

    for (int i = 0; i < parts; i++) {
        fleck_min_max size = fleck_unity_min_max(file, initial, keys[separate ? i : 0], 1,
                                                 scale * (i == 1 ? length : 1));
        fleck_node *part =
            fleck_put_min_max(file->emitter, parts > 1 ? "start.size[+]" : "start.size", &size);
        if (parts == 2)
            fleck_put_seed(part, "size");
    }
}

// Turns the particles with their system. Their own turn is about Z, then X, then Y, and Fleck's
// rotation about Z comes first too, so only X and Y join the system's.
static void orient_locally(const unity_system *file)
{
    double degrees[3];
    fleck_scene_transform_euler_angles(&file->to_effect, degrees);
    if (fleck_length(degrees) == 0)
        return;
    const fleck_node *initial = fleck_node_find(file->system, "InitialModule");
    fleck_scene_transform rotation = fleck_scene_transform_without_scale(&file->to_effect);
    bool varies = false;
    int tumbles = 0; // how many axes have a wide range
    for (int axis = 1; axis >= 0 && fleck_unity_number(file, initial, "rotation3D", 0) != 0;
         axis--) {
        fleck_min_max range = fleck_unity_min_max(
            file, initial, axis ? "startRotationY" : "startRotationX", 0, -FLECK_DEGREES);
        fleck_scene_transform own =
            fleck_scene_transform_rotation(axis, fleck_min_max_mean(&range));
        rotation = fleck_scene_transform_multiply(&rotation, &own);
        varies |= !fleck_min_max_is(&range, fleck_min_max_mean(&range));
        tumbles +=
            fabs(fleck_import_curve_mean(&range.high) - fleck_import_curve_mean(&range.low)) > 170;
    }
    if (tumbles == 2) // at random either way
        return;
    if (tumbles) {
        fleck_import_warn(file->importer, "rotation3D",
                          "is about the effect's axes, not the system's");
        return;
    }
    if (varies)
        fleck_import_warn(file->importer, "rotation3D", "takes its mean about X and Y");
    fleck_scene_transform_euler_angles(&rotation, degrees);
    fleck_node_set_numbers(file->emitter, "start.orientation", degrees, 3);
}

static void convert_facing(const unity_system *file, fleck_node *render, int mode)
{
    enum { VIEW, WORLD, LOCAL, FACING, VELOCITY };
    // Before there was a choice, a mesh turned with its system.
    int alignment = fleck_setting_integer(file->importer, file->renderer, "m_RenderAlignment",
                                          mode == MESH ? LOCAL : VIEW);
    if (mode == STRETCHED) {
        fleck_node_set_text(render, "facing", "velocity");
        double length = fleck_unity_number(file, file->renderer, "m_LengthScale", 2);
        double stretch =
            fleck_unity_number(file, file->renderer, "m_VelocityScale", 0) / file->time_scale;
        bool forward = length < 0 || (length == 0 && stretch < 0);
        fleck_node_set_number(render, "stretch", forward ? -stretch : stretch);
        fleck_node_set_number(file->emitter, "start.rotation", forward ? 180 : 0);
        fleck_warn_unless_default(file->importer, file->renderer, "m_CameraVelocityScale", 0);
    } else if (mode == HORIZONTAL || mode == VERTICAL) {
        fleck_node_set_text(render, "facing", mode == HORIZONTAL ? "horizontal" : "vertical");
    } else if (alignment == VELOCITY) {
        fleck_node_set_text(render, "facing", "velocity");
    } else if ((alignment == WORLD || alignment == LOCAL) && !fleck_node_find(render, "facing")) {
        fleck_node_set_text(render, "facing", "none");
        if (alignment == LOCAL)
            orient_locally(file);
    }
    double pivot[3] = {0};
    double flip[3] = {0};
    fleck_unity_vector(file->importer, file->renderer, "m_Pivot", pivot);
    fleck_unity_vector(file->importer, file->renderer, "m_Flip", flip);
    const fleck_node *sheet =
        fleck_unity_module(file, "UVModule"); // which had the flips before 2018.3
    flip[0] = fmax(flip[0], fleck_unity_number(file, sheet, "flipU", 0));
    flip[1] = fmax(flip[1], fleck_unity_number(file, sheet, "flipV", 0));
    if (pivot[2] != 0 && mode != MESH)
        fleck_import_warn(file->importer, "m_Pivot", "is left out along Z");

    // A stretched quad has its head at the particle.
    if (mode == STRETCHED &&
        fleck_unity_number(file, file->renderer, "m_FreeformStretching", 0) == 0)
        pivot[1] -= 0.5;
    if (mode != MESH)
        fleck_node_set_numbers(render, "pivot", (double[]){-pivot[0], -pivot[1]}, 2);
    else if (fleck_length(pivot) != 0)
        fleck_import_warn(file->importer, "m_Pivot", "is left out for a mesh");
    fleck_node_set_numbers(render, "flip",
                           (double[]){FLECK_CLAMP(flip[0], 0, 1), FLECK_CLAMP(flip[1], 0, 1)}, 2);
}

// A mesh with a single angle turns about an axis that follows from its position in the shape.
static bool turns_about_any_axis(const unity_system *file)
{
    const fleck_node *initial = fleck_node_find(file->system, "InitialModule");
    const fleck_node *spin = fleck_unity_module(file, "RotationModule");
    fleck_min_max angle = fleck_unity_min_max(file, initial, "startRotation", 0, 1);
    return fleck_unity_module(file, "ShapeModule") && (spin || !fleck_min_max_is(&angle, 0)) &&
           fleck_unity_number(file, initial, "rotation3D", 0) == 0 &&
           fleck_unity_number(file, spin, "separateAxes", 0) == 0;
}

static void convert_particles(const unity_system *file, fleck_node *render, int mode,
                              const unity_material *surface)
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
    if (mode == MESH && turns_about_any_axis(file))
        fleck_node_set_bool(file->emitter, "start.random_axis", true);
    fleck_import_gradient tint = fleck_import_gradient_constant(surface->tint);
    fleck_put_tint(file->emitter, &tint, file->space);
    // A stretched texture's left leads, where Fleck leads with its top.
    fleck_unity_put_material(file, render, surface, fleck_unity_module(file, "UVModule"),
                             mode == STRETCHED);
    fleck_warn_unless_default(importer, file->renderer, "m_SortingFudge", 0);
    if (fleck_unity_number(file, file->renderer, "m_MaxParticleSize", 0.5) < 0.5 && mode != MESH)
        fleck_import_warn(importer, "m_MaxParticleSize",
                          "is left out: nothing limits the size on the screen");

    // The fields of the other render modes. Further meshes have had a warning.
    fleck_setting_skip(importer, file->renderer, "m_Mesh* m_Materials m_ApplyActiveColorSpace");
    if (mode != STRETCHED)
        fleck_setting_skip(importer, file->renderer,
                           "m_LengthScale m_VelocityScale m_CameraVelocityScale "
                           "m_FreeformStretching m_RotateWithStretchDirection");
    if (mode == MESH)
        fleck_setting_skip(importer, file->renderer,
                           "m_MinParticleSize m_NormalDirection m_AllowRoll");

    int order = fleck_setting_integer(importer, file->renderer, "m_SortMode", 0);
    if (order == 2 || order == 3)
        fleck_node_set_text(render, "sort", order == 2 ? "newest_first" : "oldest_first");
}

// Artists hide the head of a trail by its size or its alpha as often as by the render mode.
static bool is_invisible(const unity_system *file)
{
    const fleck_node *initial = fleck_node_find(file->system, "InitialModule");
    const fleck_node *over_life =
        fleck_node_find(fleck_unity_module(file, "ColorModule"), "gradient");
    fleck_min_max size = fleck_unity_min_max(file, initial, "startSize", 1, 1);
    return fleck_min_max_is(&size, 0) || fleck_unity_is_clear(file, over_life) ||
           fleck_unity_is_clear(file, fleck_node_find(initial, "startColor"));
}

bool fleck_unity_draws_particles(const unity_system *file)
{
    return !fleck_node_find(file->renderer, "@hidden") &&
           fleck_setting_integer(file->importer, file->renderer, "m_RenderMode", BILLBOARD) !=
               NONE &&
           !(fleck_unity_module(file, "TrailModule") && is_invisible(file));
}

// The sorting layer comes before the order within it.
static int read_layer(const unity_system *file)
{
    enum { ORDERS = 65536, MAX_LAYER = 14 };
    int layer = fleck_setting_integer(file->importer, file->renderer, "m_SortingLayer", 0);
    int order = fleck_setting_integer(file->importer, file->renderer, "m_SortingOrder", 0);
    return FLECK_CLAMP(layer, -MAX_LAYER, MAX_LAYER) * ORDERS +
           FLECK_CLAMP(order, -ORDERS / 2, ORDERS / 2 - 1);
}

void fleck_unity_convert_render(const unity_system *file, const unity_material *surface)
{
    int mode = fleck_setting_integer(file->importer, file->renderer, "m_RenderMode", BILLBOARD);
    bool trails =
        fleck_unity_module(file, "TrailModule") && !fleck_node_find(file->renderer, "@hidden");
    fleck_node *render = fleck_node_at(file->emitter, "render");
    convert_size(file, surface ? mode : NONE);
    if (!surface) { // then the renderer has only the trail's material and order to give
        fleck_setting_skip(file->importer, file->renderer, "*");
        fleck_setting_skip(file->importer, fleck_unity_module(file, "UVModule"), "*");
    }
    if (!trails)
        fleck_setting_skip(file->importer, fleck_unity_module(file, "TrailModule"), "*");
    if (!surface && !trails) {
        fleck_node_set_text(fleck_node_set_empty(render, "", FLECK_NODE_OBJECT), "type", "none");
        return;
    }
    if (surface)
        convert_particles(file, render, mode, surface);
    else
        fleck_node_set_empty(render, "", FLECK_NODE_OBJECT);

    int layer = read_layer(file);
    fleck_node_set_number(render, "layer", layer);
    if (trails && surface) { // the head's object becomes the first of a list
        fleck_node_set_copy(render, "[0]", render);
        render = fleck_node_at(render, "[1]");
        fleck_node_set_number(render, "layer", layer);
    }
    if (trails)
        fleck_unity_convert_trail(file, render, surface);
}
