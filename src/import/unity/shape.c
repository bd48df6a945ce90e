// Unity's shapes. They emit along their +Z, where Fleck's emit along +Y.
#include "import/unity/unity.h"

#include <math.h>

// clang-format off
enum {
    SPHERE, SPHERE_SHELL, HEMISPHERE, HEMISPHERE_SHELL, CONE, BOX, MESH, CONE_SHELL, CONE_VOLUME,
    CONE_VOLUME_SHELL, CIRCLE, CIRCLE_EDGE, EDGE, MESH_RENDERER, SKINNED_MESH, BOX_SHELL, BOX_EDGE,
    DONUT, RECTANGLE,
};
// clang-format on

// A radius or an arc was a plain number before it gained a mode.
static double read_value_with_mode(const unity_system *file, const fleck_node *module,
                                   const char *key, double otherwise)
{
    const fleck_node *node = fleck_node_find(module, key);
    return fabs(fleck_unity_number(file, node, fleck_node_count(node) ? "value" : "", otherwise));
}

// `laps` is how often a speed of 1 runs along the shape in a second.
static void put_spacing(const unity_system *file, const fleck_node *setting, fleck_node *shape,
                        double laps)
{
    static const char *const spacings[] = {"random", "sweep", "ping_pong", "even"};
    int mode = fleck_setting_integer(file->importer, setting, "mode", 0);
    fleck_node_set_text(shape, "spacing", spacings[FLECK_CLAMP(mode, 0, 3)]);
    fleck_min_max speed = fleck_unity_min_max(file, setting, "speed", 1, laps * file->time_scale);
    bool sweeps = mode == 1 || mode == 2;
    if (sweeps)
        fleck_node_set_number(shape, "sweep", fleck_min_max_mean(&speed));
    if (fleck_unity_number(file, setting, "spread", 0) != 0 ||
        (sweeps && !fleck_min_max_is(&speed, fleck_min_max_mean(&speed))))
        fleck_import_warn(file->importer, fleck_node_key(setting),
                          "its spread and the changes of its speed are left out");
}

static void put_round(fleck_node *shape, const char *type, double radius, double thickness)
{
    fleck_node_set_text(shape, "type", type);
    fleck_node_set_number(shape, "radius", radius);
    if (thickness <= 0)
        fleck_node_set_text(shape, "from", "surface");
    else
        fleck_node_set_number(shape, "inner_radius", radius * (1 - fmin(thickness, 1)));
}

// From the rim of its base a cone sends every particle at its full angle: outward from a circle by
// the sine, and along the axis by the cosine.
static void put_hollow_cone(const unity_system *file, double angle,
                            const fleck_scene_transform *to_effect)
{
    const fleck_node *initial = fleck_node_find(file->system, "InitialModule");
    double factor = file->scale * file->time_scale;
    fleck_scene_transform rotation = fleck_scene_transform_without_scale(to_effect);
    fleck_min_max speed =
        fleck_unity_min_max(file, initial, "startSpeed", 5, factor * sin(angle / FLECK_DEGREES));
    fleck_put_seeded_min_max(file->emitter, "start.speed", &speed, "speed");
    for (int i = 0; i < 3; i++) {
        double fraction = -rotation.axes[1][i] * cos(angle / FLECK_DEGREES);
        speed = fleck_unity_min_max(file, initial, "startSpeed", 5, factor * fraction);
        fleck_put_seeded_min_max(file->emitter, "start.velocity[+]", &speed, "speed");
    }
}

static void put_box(const unity_system *file, const fleck_node *module, fleck_node *shape, int type)
{
    // Old files keep a box's size apart from the shape's scale.
    double size[] = {fleck_unity_number(file, module, "boxX", 1),
                     type == RECTANGLE ? 0 : fleck_unity_number(file, module, "boxZ", 1),
                     fleck_unity_number(file, module, "boxY", 1)};
    fleck_node_set_text(shape, "type", "box");
    fleck_node_set_numbers(shape, "size", size, 3);
    fleck_node_set_text(shape, "from",
                        type == BOX_SHELL  ? "surface"
                        : type == BOX_EDGE ? "edge"
                                           : "volume");
}

// Writes the shape's own fields, and returns the rotation from Fleck's axes for it to Unity's.
static fleck_scene_transform put_fields(const unity_system *file, const fleck_node *module,
                                        fleck_node *shape, int type, double thickness)
{
    double radius = read_value_with_mode(file, module, "radius", 1);
    double arc = fmin(read_value_with_mode(file, module, "arc", 360), 360);
    fleck_scene_transform rotation = fleck_scene_transform_rotation(0, -90);
    bool cone = type == CONE || (type >= CONE_SHELL && type <= CONE_VOLUME_SHELL);
    if (type <= HEMISPHERE_SHELL && type >= SPHERE) {
        put_round(shape, type < HEMISPHERE ? "sphere" : "hemisphere", radius, thickness);
    } else if (type == CIRCLE || type == CIRCLE_EDGE) {
        put_round(shape, "circle", radius, thickness);
        fleck_node_set_number(shape, "arc", arc);
        put_spacing(file, fleck_node_find(module, "arc"), shape, 360 / fmax(arc, 1));
        return fleck_scene_transform_rotation(0, 90);
    } else if (cone) {
        fleck_node_set_text(shape, "type", "cone");
        fleck_node_set_number(shape, "radius", radius);
        fleck_node_set_number(shape, "angle",
                              fmin(fabs(fleck_unity_number(file, module, "angle", 25)), 90));
        if (type >= CONE_VOLUME)
            fleck_node_set_number(shape, "length",
                                  fabs(fleck_unity_number(file, module, "length", 5)));
        // Turned to Unity's axes, Fleck's arc runs the other way round.
        if (arc < 360 || fleck_unity_number(file, module, "arc.mode", 0) != 0)
            fleck_node_set_number(shape, "arc", -arc);
        put_spacing(file, fleck_node_find(module, "arc"), shape, 360 / fmax(arc, 1));
        if (thickness <= 0)
            fleck_node_set_text(shape, "from", "surface");
        else if (thickness < 1)
            fleck_import_warn(file->importer, "radiusThickness", "is left out: the cone is filled");
    } else if (type == BOX || type == BOX_SHELL || type == BOX_EDGE || type == RECTANGLE) {
        put_box(file, module, shape, type);
        return rotation;
    } else if (type == EDGE) {
        fleck_node_set_text(shape, "type", "line");
        fleck_node_set_numbers(shape, "start", (double[]){-radius, 0, 0}, 3);
        fleck_node_set_numbers(shape, "end", (double[]){radius, 0, 0}, 3);
        put_spacing(file, fleck_node_find(module, "radius"), shape, 1);
        return fleck_scene_transform_scaling(1, 1, 1);
    } else if (type == DONUT) {
        fleck_node_set_text(shape, "type", "torus");
        fleck_node_set_number(shape, "radius", radius);
        fleck_node_set_number(shape, "tube",
                              fabs(fleck_unity_number(file, module, "donutRadius", 0.2)));
        fleck_node_set_text(shape, "from", thickness <= 0 ? "surface" : "volume");
        if (thickness > 0 && thickness < 1)
            fleck_import_warn(file->importer, "radiusThickness",
                              "is left out: the donut is filled");
        fleck_node_set_number(shape, "arc", arc);
        put_spacing(file, fleck_node_find(module, "arc"), shape, 360 / fmax(arc, 1));
        return fleck_scene_transform_rotation(0, 90);
    } else {
        double size = type == MESH ? fleck_unity_put_mesh(file, shape, "file",
                                                          fleck_node_find(module, "m_Mesh"))
                                   : 0;
        fleck_node_set_text(shape, "type", size > 0 ? "mesh" : "point");
        if (size > 0) {
            static const char *const parts[] = {"vertex", "edge", "surface"};
            int part = fleck_setting_integer(file->importer, module, "placementMode", 0);
            fleck_node_set_text(shape, "from", parts[FLECK_CLAMP(part, 0, 2)]);
        } else {
            fleck_import_warn(file->importer, "ShapeModule",
                              "its mesh or sprite is missing; a point stands in");
        }
        return size > 0 ? fleck_scene_transform_scaling(size, size, size) : rotation;
    }
    if (!cone && (arc < 360 || fleck_unity_number(file, module, "arc.mode", 0) != 0))
        fleck_import_warn(file->importer, "arc", "is left out: in Fleck a sphere has none");
    return rotation;
}

// Unity turns about Z, then X, then Y.
static fleck_scene_transform read_transform(const unity_system *file, const fleck_node *module)
{
    double scale[3] = {1, 1, 1};
    double angles[3] = {0};
    fleck_unity_vector(file->importer, module, "m_Scale", scale);
    fleck_unity_vector(file->importer, module, "m_Rotation", angles);
    for (int i = 0; i < 3; i++) // a flattened axis must still tell which way it points
        scale[i] = scale[i] == 0 ? 1e-9 : scale[i];
    fleck_scene_transform to_effect = fleck_scene_transform_scaling(scale[0], scale[1], scale[2]);
    for (int i = 2; i < 5; i++) {
        fleck_scene_transform rotation = fleck_scene_transform_rotation(i % 3, angles[i % 3]);
        to_effect = fleck_scene_transform_multiply(&rotation, &to_effect);
    }
    fleck_unity_vector(file->importer, module, "m_Position", to_effect.origin);
    to_effect = fleck_scene_transform_mirrored(&to_effect, 2);
    return fleck_scene_transform_multiply(&file->to_effect, &to_effect);
}

static bool is_shell(int type)
{
    return type == SPHERE_SHELL || type == HEMISPHERE_SHELL || type == CONE_SHELL ||
           type == CONE_VOLUME_SHELL || type == CIRCLE_EDGE;
}

// Every shape's fields are saved. Those that this one has a use for are read, or left to be warned
// of.
static void skip_other_shapes(const unity_system *file, const fleck_node *module, int type)
{
    fleck_importer *importer = file->importer;
    fleck_setting_skip(
        importer, module,
        "radius arc angle length donutRadius boxX boxY boxZ placementMode m_Texture* "
        "m_Mesh m_MeshRenderer m_SkinnedMeshRenderer m_Sprite* m_MeshMaterialIndex");
    if (type != BOX_SHELL && type != BOX_EDGE)
        fleck_setting_skip(importer, module, "boxThickness");
    if (type != MESH)
        fleck_setting_skip(importer, module, "m_Mesh* m_UseMesh*");
    if (is_shell(type))
        fleck_setting_skip(importer, module, "radiusThickness");
}

void fleck_unity_convert_shape(const unity_system *file)
{
    fleck_importer *importer = file->importer;
    const fleck_node *module = fleck_unity_module(file, "ShapeModule");
    fleck_node *shape = fleck_node_at(file->emitter, "shape");
    int type = fleck_setting_integer(importer, module, "type", CONE);
    double thickness = is_shell(type) ? 0 : fleck_unity_number(file, module, "radiusThickness", 1);
    bool hollow = module && (type == CONE || type == CONE_SHELL) && thickness <= 0;
    fleck_scene_transform rotation = fleck_scene_transform_rotation(0, -90);
    if (module)
        rotation = put_fields(file, module, shape, hollow ? CIRCLE : type, thickness);
    else // from a point, straight ahead
        fleck_node_set_numbers(shape, "direction", (double[]){0, 1, 0}, 3);
    fleck_scene_transform to_effect = read_transform(file, module);
    to_effect = fleck_scene_transform_multiply(&to_effect, &rotation);
    fleck_put_transform(shape, &to_effect);
    if (hollow)
        put_hollow_cone(file, fleck_unity_number(file, module, "angle", 25), &to_effect);
    double scatter = fleck_unity_number(file, module, "randomDirectionAmount",
                                        fleck_unity_number(file, module, "randomDirection", 0));
    fleck_node_set_number(shape, "randomize", FLECK_CLAMP(scatter, 0, 1));
    fleck_warn_unless_default(importer, module, "sphericalDirectionAmount", 0);
    fleck_warn_unless_default(importer, module, "randomPositionAmount", 0);
    if (fleck_setting_flag(importer, module, "alignToDirection", false))
        fleck_node_set_text(file->emitter, "render.facing", "direction");
    if (fleck_node_find(module, "m_Texture.guid"))
        fleck_import_warn(importer, "ShapeModule.m_Texture",
                          "is left out: it neither tints nor clips");
    skip_other_shapes(file, module, type);
}
