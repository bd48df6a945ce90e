// How Godot's particles move and turn. `speed_scale` is worked into each value, by its power of
// time.
#include "import/godot/godot.h"

#include <math.h>

// A module's field, unless the setting is zero. The module is added by the first field that needs
// it.
static void put_field(const godot_emitter *file, fleck_node **module, const char *type,
                      const char *field, const char *setting, double factor)
{
    fleck_min_max range = fleck_godot_setting(file, setting, false);
    fleck_min_max_scale(&range, factor);
    if (fleck_min_max_is(&range, 0))
        return;
    if (!*module)
        *module = fleck_add_module(file->emitter, type);
    fleck_put_min_max(*module, field, &range);
}

// `pivot` is in the node's own space.
static void put_center(const godot_emitter *file, fleck_node *module, const double pivot[3],
                       const double axis[3])
{
    double center[3] = {pivot[0], pivot[1], pivot[2]};
    fleck_scene_transform_apply(&file->to_effect, center);
    for (int i = 0; i < 3; i++)
        center[i] += file->to_effect.origin[i];

    fleck_node_set_numbers(module, "position", center, file->is_2d ? 2 : 3);
    if (!file->is_2d)
        fleck_node_set_numbers(module, "axis", axis, 3);
}

// Leaves in `up` the axis of the tangential acceleration, which is against gravity.
static void convert_gravity(const godot_emitter *file, double up[3])
{
    // A 2D node gives a new material its own gravity; one that has `disable_z` already keeps that
    // of 3D.
    double gravity[3] = {0, -9.8, 0};
    if (file->is_2d && !file->gpu)
        gravity[1] = file->godot4 ? 980 : 98;
    else if (file->is_2d && !fleck_godot_flag(file, "disable_z"))
        gravity[1] = 98;
    fleck_godot_vector(file, file->process, "gravity", gravity);
    if (file->planar)
        gravity[2] = 0;
    if (file->local)
        fleck_scene_transform_apply(&file->to_effect, gravity);

    double length = fleck_length(gravity);
    for (int i = 0; i < 3; i++) {
        up[i] = length > 0 ? -gravity[i] / length : i == 1;
        gravity[i] *= file->time_scale * file->time_scale;
    }
    if (length == 0)
        return;
    fleck_node *force = fleck_add_module(file->emitter, "force");
    fleck_node_set_numbers(force, "acceleration", gravity, file->is_2d ? 2 : 3);
    fleck_node_set_text(force, "space", file->local ? "instance" : "world");
}

// In 3D only a curve makes an orbit, and it does so about each of the node's axes.
static void convert_orbits(const godot_emitter *file, const double pivot[3])
{
    fleck_importer *importer = file->importer;
    fleck_import_curve curves[3];
    fleck_scene_transform rotation = fleck_scene_transform_without_scale(&file->to_effect);
    bool orbits = fleck_godot_curves(importer, file->process, "orbit_velocity_curve", curves) > 0;
    for (int i = 0; orbits && i < 3; i++) {
        fleck_min_max speed = fleck_min_max_scaled(
            &curves[i], fleck_setting_number(importer, file->process, "orbit_velocity_min", 0),
            fleck_setting_number(importer, file->process, "orbit_velocity_max", 0));
        fleck_min_max_scale(&speed, 360 * file->time_scale);
        if (fleck_min_max_is(&speed, 0))
            continue;
        fleck_node *orbit = fleck_add_module(file->emitter, "orbit");
        fleck_put_seeded_min_max(orbit, "speed", &speed, "orbit");
        put_center(file, orbit, pivot, rotation.axes[i]);
    }
}

// It scales a curve for each axis. Those are the node's axes only in its own space.
static void convert_directional_velocity(const godot_emitter *file)
{
    double least =
        fleck_setting_number(file->importer, file->process, "directional_velocity_min", 1);
    double most =
        fleck_setting_number(file->importer, file->process, "directional_velocity_max", 1);
    fleck_import_curve curves[3];
    if (!fleck_godot_curves(file->importer, file->process, "directional_velocity_curve", curves))
        return;

    int dimensions = file->is_2d ? 2 : 3;
    for (int axis = 0; axis < dimensions; axis++) {
        fleck_min_max speed = fleck_min_max_scaled(&curves[axis], least, most);
        if (fleck_min_max_is(&speed, 0))
            continue;

        double direction[3] = {0};
        direction[axis] = file->is_2d && axis == 1 ? -file->time_scale : file->time_scale;
        if (file->local)
            fleck_scene_transform_apply(&file->to_effect, direction);
        fleck_node *module = fleck_add_module(file->emitter, "velocity");
        for (int i = 0; i < dimensions; i++) {
            fleck_min_max part = speed;
            fleck_min_max_scale(&part, direction[i]);
            fleck_put_seeded_min_max(module, "velocity[+]", &part, "directional velocity");
        }
    }
}

// The limit slows the move and leaves the stored velocity as it is. So the move is scaled by
// limit / speed, and at most by 1.
static void convert_velocity_limit(const godot_emitter *file, double scale)
{
    enum { KEYS = 48 };
    fleck_import_curve limit;
    if (!fleck_godot_curve(file->importer, file->process, "velocity_limit_curve", &limit))
        return;

    double highest = 1e-6;
    for (int i = 0; i < limit.count; i++)
        highest = fmax(highest, fabs(limit.keys[i].y));
    limit = fleck_import_curve_mapped(&limit, 1 / highest, 0);

    // 1 / speed, in multiples of the highest limit, on keys that each lie a fifth above the last.
    double top = 0.02 * pow(1.2, KEYS - 1);
    fleck_import_curve inverse = {FLECK_KEYS_SMOOTH, .count = 0};
    for (int i = 0; i < KEYS; i++) {
        double speed = 0.02 * pow(1.2, i);
        double slope = -top / (speed * speed);
        fleck_import_curve_add(&inverse, (fleck_keyframe){speed / top, 1 / speed, slope, slope});
    }

    fleck_node *factor = fleck_node_at(fleck_add_module(file->emitter, "velocity"), "scale");
    fleck_node_set_number(factor, "from", 0);
    fleck_put_curve(factor, "to", &inverse);
    fleck_node_set_text(factor, "to.by", "speed");
    fleck_node_set_numbers(factor, "to.range",
                           (double[]){0, top * highest * scale * file->time_scale}, 2);
    fleck_put_keys(factor, "curve", &limit);
    fleck_node_set_numbers(factor, "clamp", (double[]){0, 1}, 2);

    static const char *const unstored[] = {"radial_velocity_max", "orbit_velocity_max",
                                           "directional_velocity_curve"};
    for (int i = 0; i < FLECK_COUNT_OF(unstored); i++)
        if (fleck_node_find(file->process, unstored[i]))
            fleck_import_warn(file->importer, "velocity_limit_curve",
                              "goes by the speed without radial, orbit and directional velocity");
}

// Velocities that move a particle without being stored.
static void convert_animated_velocities(const godot_emitter *file, double scale, double handedness)
{
    static const double origin[3] = {0};
    double pivot[3] = {0};
    fleck_godot_vector(file, file->process, "velocity_pivot", pivot);

    fleck_node *module = NULL;
    if (file->planar)
        put_field(file, &module, "orbit", "speed", "orbit_velocity",
                  handedness * 360 * file->time_scale);
    else if (!file->is_2d && file->godot4 && file->gpu)
        convert_orbits(file, pivot);
    fleck_setting_skip(file->importer, file->process, "orbit_velocity*");
    put_center(file, module, origin, (double[]){0, 0, -1});

    module = NULL;
    put_field(file, &module, "orbit", "radial", "radial_velocity", scale * file->time_scale);
    put_center(file, module, pivot, (double[]){0, 1, 0});
    convert_directional_velocity(file);
    convert_velocity_limit(file, scale);
}

static void convert_forces(const godot_emitter *file)
{
    double up[3];
    convert_gravity(file, up);
    double scale = file->local ? file->scale : 1;
    double force = scale * file->time_scale * file->time_scale;
    // On the screen a positive tangential acceleration turns clockwise, and an orbit the other way.
    double handedness = file->local && fleck_scene_transform_is_mirrored(&file->to_effect) ? -1 : 1;
    fleck_node *module = NULL;
    put_field(file, &module, "thrust", "acceleration", "linear_accel", force);
    module = NULL;
    put_field(file, &module, "radial", "acceleration", "radial_accel", force);
    put_field(file, &module, "radial", "tangential", "tangential_accel",
              (file->is_2d ? -handedness : handedness) * force);
    put_center(file, module, (double[]){0, 0, 0}, file->planar ? (double[]){0, 0, 1} : up);
    if (file->planar && !file->is_2d)
        fleck_import_warn(file->importer, "disable_z", "does not flatten the emission shape");

    module = NULL;
    // As friction it takes 0.05 · damping · speed² a second.
    if (fleck_godot_flag(file, "damping_as_friction"))
        put_field(file, &module, "drag", "quadratic", "damping", 0.05 / fmax(scale, 1e-9));
    else
        put_field(file, &module, "drag", "friction", "damping", force);

    convert_animated_velocities(file, scale, handedness);
    fleck_node_set_number(
        file->emitter, "inherit_velocity",
        fleck_setting_number(file->importer, file->process, "inherit_velocity_ratio", 0));
}

// Godot's turbulence steers the velocity toward a noise field, where Fleck's adds to the motion.
static void convert_turbulence(const godot_emitter *file, double speed)
{
    fleck_importer *importer = file->importer;
    if (!fleck_setting_flag(importer, file->process, "turbulence_enabled", false)) {
        fleck_setting_skip(importer, file->process, "turbulence_*");
        return;
    }

    double influence =
        (fleck_setting_number(importer, file->process, "turbulence_influence_min", 0.1) +
         fleck_setting_number(importer, file->process, "turbulence_influence_max", 0.1)) /
        2;
    double noise_scale =
        fmax(fleck_setting_number(importer, file->process, "turbulence_noise_scale", 9), 0.1);
    fleck_node *noise = fleck_add_module(file->emitter, "noise");
    fleck_import_curve strength;
    if (!fleck_godot_curve(importer, file->process, "turbulence_influence_over_life", &strength))
        strength = fleck_import_curve_constant(1);
    strength =
        fleck_import_curve_mapped(&strength, fabs(speed) * FLECK_CLAMP(influence * 8, 0, 1), 0);
    fleck_put_curve(noise, "strength", &strength);
    fleck_node_set_number(noise, "frequency", (file->is_2d ? 0.06 : 6) / noise_scale);
    fleck_import_warn(importer, "turbulence_enabled",
                      "is approximated by `noise`; tune its strength and frequency");
}

// The angle is `angle` + age · `angular_velocity`, with both curves taken at that age: not a sum.
void fleck_godot_convert_rotation(const godot_emitter *file, bool turns)
{
    fleck_min_max angle = fleck_godot_setting(file, "angle", false);
    fleck_min_max spin = fleck_godot_setting(file, "angular_velocity", true);
    if (!turns)
        return;

    // In its own space a sprite turns and is mirrored with its node.
    double sign = file->is_2d ? 1 : -1;
    double node_degrees[3] = {0};
    if (file->is_2d && file->local) {
        fleck_scene_transform_euler_angles(&file->to_effect, node_degrees);
        sign = fleck_scene_transform_is_mirrored(&file->to_effect) ? -1 : 1;
    }
    angle.low = fleck_import_curve_mapped(&angle.low, sign, node_degrees[2]);
    angle.high = fleck_import_curve_mapped(&angle.high, sign, node_degrees[2]);
    fleck_min_max_scale(&spin, sign);

    if (fleck_min_max_is_flat(&angle))
        fleck_put_min_max(file->emitter, "start.rotation", &angle);
    else
        fleck_put_min_max(fleck_add_module(file->emitter, "rotation"), "angle", &angle);
    if (fleck_min_max_is_flat(&spin)) {
        fleck_min_max_scale(&spin, file->time_scale);
        fleck_put_min_max(file->emitter, "start.spin", &spin);
    } else {
        spin = (fleck_min_max){fleck_import_curve_times_x(&spin.low),
                               fleck_import_curve_times_x(&spin.high)};
        // The curve runs over the particle's own life, for which the mean stands.
        double shortening =
            fleck_setting_number(file->importer, file->process, "lifetime_randomness", 0);
        fleck_min_max_scale(&spin, file->life * (1 - FLECK_CLAMP(shortening, 0, 1) / 2));
        fleck_put_min_max(fleck_add_module(file->emitter, "rotation"), "angle", &spin);
    }
}

void fleck_godot_convert_motion(const godot_emitter *file)
{
    // The node's scale stretches the first velocity in either space.
    fleck_min_max speed = fleck_godot_setting(file, "initial_velocity", false);
    fleck_min_max_scale(&speed, file->scale * file->time_scale);
    fleck_put_min_max(file->emitter, "start.speed", &speed);
    convert_forces(file);
    convert_turbulence(file, fleck_min_max_mean(&speed));
}
