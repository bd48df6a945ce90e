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

static void put_center(const godot_emitter *file, fleck_node *module, const double axis[3])
{
    fleck_node_set_numbers(module, "position", file->to_effect.origin, file->is_2d ? 2 : 3);
    if (!file->is_2d)
        fleck_node_set_numbers(module, "axis", axis, 3);
}

// Leaves in `up` the axis of the tangential acceleration, which is against gravity.
static void convert_gravity(const godot_emitter *file, double up[3])
{
    double gravity[3] = {0, !file->is_2d ? -9.8 : file->godot4 && !file->gpu ? 980 : 98, 0};
    fleck_godot_vector(file, file->process, "gravity", gravity);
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
static void convert_orbits(const godot_emitter *file)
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
        fleck_put_seed(fleck_put_min_max(orbit, "speed", &speed), "orbit");
        put_center(file, orbit, rotation.axes[i]);
    }
}

// `directional_velocity` scales a curve for each axis.
static void convert_directional_velocity(const godot_emitter *file, double scale)
{
    fleck_importer *importer = file->importer;
    fleck_import_curve curves[3];
    if (!fleck_godot_curves(importer, file->process, "directional_velocity_curve", curves))
        return;
    fleck_node *drift = fleck_add_module(file->emitter, "velocity");
    for (int i = 0; i < 3 - file->is_2d; i++) {
        fleck_min_max speed = fleck_min_max_scaled(
            &curves[i],
            fleck_setting_number(importer, file->process, "directional_velocity_min", 1),
            fleck_setting_number(importer, file->process, "directional_velocity_max", 1));
        fleck_min_max_scale(&speed, scale * file->time_scale * (file->is_2d && i == 1 ? -1 : 1));
        fleck_put_seed(fleck_put_min_max(drift, "velocity[+]", &speed), "drift");
    }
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
    put_center(file, module, up);
    module = NULL;
    bool planar = fleck_godot_flag(file, "disable_z");
    if (file->is_2d || planar)
        put_field(file, &module, "orbit", "speed", "orbit_velocity",
                  handedness * 360 * file->time_scale);
    put_field(file, &module, "orbit", "radial", "radial_velocity", scale * file->time_scale);
    put_center(file, module, (double[]){0, !planar, -planar});
    if (!file->is_2d && !planar && file->godot4 && file->gpu)
        convert_orbits(file);
    convert_directional_velocity(file, scale);
    if (planar && !file->is_2d)
        fleck_import_warn(file->importer, "disable_z",
                          "is left out: in a 3D effect particles may leave the plane");
    module = NULL;
    if (fleck_godot_flag(file,
                         "damping_as_friction")) // which takes 0.05 · damping · speed² a second
        put_field(file, &module, "drag", "quadratic", "damping", 0.05 / fmax(scale, 1e-9));
    else
        put_field(file, &module, "drag", "friction", "damping", force);

    fleck_import_curve limit;
    if (fleck_godot_curve(file->importer, file->process, "velocity_limit_curve", &limit)) {
        limit = fleck_import_curve_mapped(&limit, scale * file->time_scale, 0);
        fleck_put_curve(fleck_add_module(file->emitter, "limit_speed"), "speed", &limit);
    }
    fleck_node_set_number(
        file->emitter, "inherit_velocity",
        fleck_setting_number(file->importer, file->process, "inherit_velocity_ratio", 0));
}

// Godot's turbulence steers the velocity toward a noise field, where Fleck's adds to the motion.
static void convert_turbulence(const godot_emitter *file, double speed)
{
    fleck_importer *importer = file->importer;
    if (!fleck_setting_flag(importer, file->process, "turbulence_enabled", false))
        return;
    double influence =
        (fleck_setting_number(importer, file->process, "turbulence_influence_min", 0.1) +
         fleck_setting_number(importer, file->process, "turbulence_influence_max", 0.1)) /
        2;
    double noise_scale =
        fmax(fleck_setting_number(importer, file->process, "turbulence_noise_scale", 9), 0.1);
    fleck_node *noise = fleck_add_module(file->emitter, "noise");
    fleck_node_set_number(noise, "strength", fabs(speed) * FLECK_CLAMP(influence * 8, 0, 1));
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
    fleck_min_max_scale(&angle, file->is_2d ? 1 : -1);
    fleck_min_max_scale(&spin, file->is_2d ? 1 : -1);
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
        fleck_min_max_scale(&spin, file->life);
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
