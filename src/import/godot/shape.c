// Where Godot's particles are born, and in which direction they start.
#include "import/godot/godot.h"

#include <math.h>
#include <string.h>

enum { POINT, SPHERE, SPHERE_SURFACE, BOX, POINTS, DIRECTED_POINTS, RING };
enum { MAX_POINTS = 65536 };

static double number(const godot_emitter *file, const char *key, double otherwise)
{
    return fleck_setting_number(file->importer, file->process, key, otherwise);
}

// Godot's "sphere" is a surface in 3, and in 4 a surface whose radius is uniformly random. In 2D
// all but Godot 4's CPU disc is such a sphere seen from the front.
static void convert_sphere(const godot_emitter *file, fleck_node *shape, bool filled)
{
    double radius = fabs(number(file, "emission_sphere_radius", 1));
    fleck_node_set_text(shape, "type", file->is_2d ? "circle" : "sphere");
    fleck_node_set_text(shape, "from", "surface");
    if (filled) {
        fleck_put_range(shape, "radius", 0,
                        file->is_2d && file->gpu ? radius * FLECK_PI / 4 : radius);
    } else if (file->is_2d) {
        // A sample between another and the rim: as dense toward it, and with the same mean, pi / 4.
        fleck_put_range(shape, "radius.min", (FLECK_PI - 3) * radius, radius);
        fleck_node_set_number(shape, "radius.max", radius);
    } else {
        fleck_node_set_number(shape, "radius", radius);
    }
}

static void convert_box(const godot_emitter *file, fleck_node *shape)
{
    double size[3] = {1, 1, 1};
    fleck_godot_vector(file, file->process,
                       file->is_2d && !file->gpu ? "emission_rect_extents" : "emission_box_extents",
                       size);
    for (int i = 0; i < 3; i++)
        size[i] = 2 * fabs(size[i]);
    fleck_node_set_text(shape, "type", "box");
    fleck_node_set_numbers(shape, "size", size, file->is_2d ? 2 : 3);
}

static void add_point(const godot_emitter *file, fleck_node *shape, double point[3])
{
    point[1] *= file->is_2d ? -1 : 1;
    if (fleck_length(point) < 1e30)
        fleck_node_set_numbers(shape, "points[+]", point, file->is_2d ? 2 : 3);
}

// A CPU node lists its points, and a material keeps them in a texture of floats.
static void convert_points(const godot_emitter *file, fleck_node *shape)
{
    fleck_importer *importer = file->importer;
    const fleck_node *list = fleck_setting(importer, file->process, "emission_points");
    fleck_text bytes = {0};
    const fleck_node *image = fleck_godot_image_data(
        importer, fleck_godot_resource(importer, file->process, "emission_point_texture"), &bytes);
    const char *format = fleck_setting_text(importer, image, "format", "");
    bool in_plane = list ? file->is_2d : fleck_same_word(format, "RGFloat");
    int parts = in_plane ? 2 : 3;
    int count = fleck_node_count(list) / parts;
    if (fleck_same_word(format, "RGFloat") || fleck_same_word(format, "RGBFloat"))
        count = FLECK_MIN(fleck_setting_integer(importer, file->process, "emission_point_count", 0),
                          (int)(bytes.size / sizeof(float)) / parts);
    // Many nodes may share one large texture, so all of a scene's points share one limit.
    int step = 1 + count / FLECK_MAX(MAX_POINTS - importer->points, 256);
    for (int i = 0; i < count; i += step, importer->points++) {
        double point[3] = {0};
        for (int axis = 0; axis < parts; axis++) {
            float value = 0;
            if (bytes.data && !list)
                memcpy(&value, bytes.data + (i * parts + axis) * sizeof value, sizeof value);
            point[axis] =
                fleck_setting_number(importer, fleck_node_child(list, i * parts + axis), "", value);
        }
        add_point(file, shape, point);
    }
    fleck_text_free(&bytes);
    if (fleck_node_find(shape, "points"))
        fleck_node_set_text(shape, "type", "points");
    if (count < 1 || step > 1)
        fleck_import_warn(importer, "emission_points", "%s",
                          count < 1 ? "are missing; a point stands in"
                                    : "are too many; some are left out");
}

// Returns the rotation that lays the ring's axis.
static fleck_scene_transform convert_ring(const godot_emitter *file, fleck_node *shape)
{
    double axis[3] = {0, 0, 1};
    fleck_godot_numbers(file->importer, file->process, "emission_ring_axis", axis, 3);
    double outer = fabs(number(file, "emission_ring_radius", 1));
    double inner = fabs(number(file, "emission_ring_inner_radius", 0));
    double height = number(file, "emission_ring_height", 1);
    fleck_warn_unless_default(file->importer, file->process, "emission_ring_cone_angle", 90);
    fleck_node_set_text(shape, "type", "circle");
    fleck_node_set_number(shape, "radius", fmax(outer, inner));
    fleck_node_set_number(shape, "inner_radius", fmin(outer, inner));
    fleck_node_set_text(shape, "distribution", file->godot4 ? "area" : "radius");
    if (file->is_2d && (axis[0] != 0 || axis[1] != 0))
        fleck_import_warn(file->importer, "emission_ring_axis", "is turned to face the screen");
    if (file->is_2d)
        return fleck_scene_transform_scaling(1, 1, 1);
    fleck_node_set_number(shape, "height", height);
    return fleck_scene_transform_from_up(axis);
}

// A ring's height is a range of positions along its axis, with one sample for all three
// coordinates.
static void put_ring_height(fleck_node *shape, const fleck_scene_transform *to_effect)
{
    double half = fleck_node_number(fleck_node_find(shape, "height"), 0) / 2;
    fleck_node_remove(fleck_node_find(shape, "height"));
    for (int i = 0; half != 0 && i < 3; i++) {
        fleck_node *place = fleck_node_child(fleck_node_find(shape, "position"), i);
        double extent = half * to_effect->axes[1][i];
        if (fabs(extent) > 1e-6)
            fleck_put_seed(fleck_node_set_range(place, "", to_effect->origin[i] - extent,
                                                to_effect->origin[i] + extent),
                           "height");
    }
}

// In 3D Godot turns the direction by two angles, each within the spread. This is the half-angle of
// the even cone whose directions have the same mean.
static double matching_cone(double spread)
{
    enum { STEPS = 32 };
    double sum = 0;
    for (int i = 0; i < STEPS; i++) {
        double pitch = spread / FLECK_DEGREES * (i + 0.5) / STEPS;
        double level = copysign(sqrt(fabs(cos(pitch))), cos(pitch));
        sum += level / hypot(level, sin(pitch));
    }

    double radians = spread / FLECK_DEGREES;
    double mean_cosine = radians > 0 ? sum / STEPS * sin(radians) / radians : 1;
    return acos(FLECK_CLAMP(2 * mean_cosine - 1, -1, 1)) * FLECK_DEGREES;
}

static void put_in_shape_axes(const godot_emitter *file, fleck_node *shape, const char *key,
                              const fleck_scene_transform *rotation, const double vector[3])
{
    double in_shape[3];
    for (int i = 0; i < 3; i++)
        in_shape[i] = rotation->axes[i][0] * vector[0] + rotation->axes[i][1] * vector[1] +
                      rotation->axes[i][2] * vector[2];
    in_shape[0] *= fleck_scene_transform_is_mirrored(&file->to_effect) ? -1 : 1;
    fleck_node_set_numbers(shape, key, in_shape, file->is_2d ? 2 : 3);
}

// `flatness` narrows the second angle. What is left of the first is a fan about the normal that is
// nearest to +Y.
static void convert_3d_spread(const godot_emitter *file, fleck_node *shape,
                              const fleck_scene_transform *rotation, const double direction[3],
                              double spread)
{
    double flatness = number(file, "flatness", 0);
    double kept = file->planar ? 0 : 1 - FLECK_CLAMP(flatness, 0, 1);
    fleck_node_set_number(shape, "spread", matching_cone(spread * kept));
    if (kept == 1)
        return;

    double level = hypot(direction[0], direction[2]);
    double normal[3] = {-direction[0] * direction[1], level * level, -direction[2] * direction[1]};
    if (file->planar || level < 1e-4) {
        memset(normal, 0, sizeof normal);
        normal[file->planar ? 2 : 0] = 1;
    }
    double fan = spread * sqrt(1 - kept * kept);
    fleck_put_range(shape, "swirl", -fan, fan);
    put_in_shape_axes(file, shape, "swirl_axis", rotation, normal);
}

static void convert_direction(const godot_emitter *file, fleck_node *shape,
                              const fleck_scene_transform *rotation, bool directed)
{
    double direction[3] = {1, 0, 0};
    fleck_godot_vector(file, file->process, "direction", direction);
    if (file->planar)
        direction[2] = 0;
    if (fleck_length(direction) == 0)
        direction[file->planar || file->is_2d ? 0 : 2] = 1;
    put_in_shape_axes(file, shape, "direction", rotation, direction);

    double spread = fmin(fabs(number(file, "spread", 45)), 180);
    if (file->is_2d)
        fleck_node_set_number(shape, "spread", spread);
    else
        convert_3d_spread(file, shape, rotation, direction, spread);

    if (directed)
        fleck_import_warn(file->importer, "emission_normals",
                          "are left out: all points emit along `direction`");
    fleck_setting_skip(file->importer, file->process,
                       "flatness emission_normals emission_normal_texture");
}

// At the pivot `radial_velocity` has no direction, so Godot takes its first step in a random
// direction.
static void scatter_from_pivot(const godot_emitter *file, fleck_node *shape)
{
    double speed = fmax(number(file, "radial_velocity_max", 0), 0);
    if (speed == 0)
        return;

    fleck_node_set_text(shape, "type", file->is_2d ? "circle" : "sphere");
    fleck_node_set_text(shape, "from", "surface");
    fleck_put_range(shape, "radius",
                    fmax(number(file, "radial_velocity_min", 0), speed / 10) * FLECK_FRAME_SECONDS,
                    speed * FLECK_FRAME_SECONDS);
}

void fleck_godot_convert_shape(const godot_emitter *file)
{
    fleck_node *shape = fleck_node_at(file->emitter, "shape");
    int kind = fleck_setting_integer(file->importer, file->process, "emission_shape", POINT);
    if (!file->godot4 && kind >= SPHERE) // Godot 3's sphere is a surface, and it has no other
        kind++;

    fleck_scene_transform rotation = fleck_scene_transform_scaling(1, 1, 1);
    if (kind == SPHERE || kind == SPHERE_SURFACE)
        convert_sphere(file, shape, kind == SPHERE);
    else if (kind == BOX)
        convert_box(file, shape);
    else if (kind == POINTS || kind == DIRECTED_POINTS)
        convert_points(file, shape);
    else if (kind == RING)
        rotation = convert_ring(file, shape);
    else if (kind == POINT)
        scatter_from_pivot(file, shape);
    else
        fleck_import_warn(file->importer, "emission_shape", "is unknown; a point stands in");
    convert_direction(file, shape, &rotation, kind == DIRECTED_POINTS);

    // The settings of the other shapes.
    fleck_setting_skip(file->importer, file->process,
                       "emission_sphere_radius emission_box_extents emission_rect_extents "
                       "emission_points emission_point_*");
    if (kind != RING)
        fleck_setting_skip(file->importer, file->process, "emission_ring_*");
    if (kind != POINTS && kind != DIRECTED_POINTS)
        fleck_setting_skip(file->importer, file->process, "emission_colors emission_color_texture");

    double scale[3] = {1, 1, 1};
    fleck_godot_numbers(file->importer, file->process, "emission_shape_scale", scale, 3);
    fleck_scene_transform to_effect = fleck_scene_transform_scaling(scale[0], scale[1], scale[2]);
    fleck_godot_vector(file, file->process, "emission_shape_offset", to_effect.origin);
    to_effect = fleck_scene_transform_multiply(&to_effect, &rotation);
    to_effect = fleck_scene_transform_multiply(&file->to_effect, &to_effect);
    fleck_put_transform(shape, &to_effect);
    put_ring_height(shape, &to_effect);
}
