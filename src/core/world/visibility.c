// Viewers: which instances they see, and at what detail.
#include "detail.h"
#include "game_mesh.h"
#include "validate.h"

// What is so many pixels across is at full detail.
#define FULL_DETAIL_PIXELS 16
#define MIN_DETAIL 0.125F
// At the least detail an instance steps this often, and unseen but awake this often.
#define SMALL_INTERVAL 0.06F
#define UNSEEN_INTERVAL 0.2F

bool fleck_world_set_viewer(fleck_world *world, int slot, const fleck_camera *camera)
{
    fleck_visibility *visibility = &world->visibility;
    if (slot < 0 || slot >= FLECK_MAX_VIEWERS)
        return false;
    if (!camera) {
        visibility->viewer_slots &= ~(1U << slot);
        return true;
    }

    fleck_camera own = fleck_camera_defaults(1, 1);
    fleck_adopt(&own, sizeof own, camera);
    bool valid = own.width > 0 && own.height > 0;
    for (int i = 0; i < 16; i++)
        valid &= number_is_valid(own.view[i]) && number_is_valid(own.projection[i]);
    if (!valid)
        return false;
    visibility->viewers[slot] = fleck_frustum_of(&own);
    visibility->viewer_slots |= 1U << slot;
    visibility->in_use = true;
    return true;
}

float fleck_viewer_distance(const fleck_world *world, fleck_vec3 position)
{
    const fleck_visibility *visibility = &world->visibility;
    float nearest = visibility->viewer_slots ? FLECK_FAR : 0;
    for (unsigned slots = visibility->viewer_slots; slots; slots &= slots - 1) {
        const fleck_frustum *viewer = &visibility->viewers[fleck_lowest_bit(slots)];
        fleck_vec3 offset = vec3_sub(position, viewer->eye);
        // An orthographic camera may stand anywhere along its axis, so its middle is what counts.
        if (!viewer->perspective) {
            const float *left = viewer->planes[0], *right = viewer->planes[1],
                        *bottom = viewer->planes[2], *top = viewer->planes[3];
            offset = fleck_xyz(vec3_dot(vec3_of(left), position) + (left[3] - right[3]) / 2,
                               vec3_dot(vec3_of(bottom), position) + (bottom[3] - top[3]) / 2, 0);
        }
        nearest = FLECK_MIN(vec3_length(offset), nearest);
    }
    return nearest;
}

void fleck_disturb(fleck_world *world, fleck_instance_state *instance)
{
    // What is done to it before its first step counts from its start.
    if (!instance->saved.fresh || instance->saved.slept_at < world->visibility.clock)
        instance->saved.disturbed_at = world->visibility.clock;
    instance->sphere_is_stale = true;
    set_listed(world, instance->order_index, true);
}

static fleck_sphere enclosing_sphere(fleck_sphere a, fleck_sphere b)
{
    const float gap = vec3_length(vec3_sub(b.center, a.center)),
                radius = (gap + a.radius + b.radius) / 2;
    if (radius <= a.radius || radius <= b.radius)
        return a.radius > b.radius ? a : b;
    return (fleck_sphere){vec3_mix(a.center, b.center, (radius - a.radius) / gap), radius};
}

// Where an instance shows, if nothing disturbs it: by its plan, or by its warm state if that is
// less.
static fleck_sphere expected_sphere(fleck_world *world, const fleck_instance_state *instance)
{
    const fleck_effect *effect = instance->effect;
    const fleck_uniforms *uniforms = &instance->uniforms;
    fleck_reach reach = effect->parameter_count ? fleck_effect_reach(effect, instance->parameters)
                                                : effect->plan.reach;
    if (uniforms->mesh)
        reach.radius += fleck_game_mesh_reach(instance);
    const fleck_vec3 half_fall =
        vec3_scale(upright_vector(uniforms->environment, reach.fall), uniforms->scale / 2);
    fleck_sphere sphere = {vec3_add(uniforms->matrix.origin, half_fall),
                           reach.radius * uniforms->max_scale + vec3_length(half_fall)};

    const fleck_warm_state *warm =
        effect->detail.radius > 0 ? NULL : fleck_find_warm_state(world, instance, false);
    if (warm && warm->sphere.radius >= 0) {
        const fleck_affine matrix = fleck_relative_matrix(warm->start, instance);
        const float radius = warm->sphere.radius * uniforms->scale / warm->start->uniforms.scale;
        if (radius < sphere.radius || (effect->plan.ties & FLECK_TIED_TO_FORCES))
            sphere = (fleck_sphere){affine_point(&matrix, warm->sphere.center), radius};
    }
    if (uniforms->flat)
        sphere.center = without_depth(uniforms->environment, sphere.center);

    if (instance->saved.moved) {
        const fleck_vec3 move =
            vec3_sub(instance->saved.target.position, instance->saved.transform.position);
        sphere =
            enclosing_sphere(sphere, (fleck_sphere){vec3_add(sphere.center, move), sphere.radius});
    }
    return sphere;
}

// Widens a sphere to the particles that there are, and to how far they may get before the next
// look.
static fleck_sphere include_particles(fleck_sphere sphere, const fleck_instance_state *instance)
{
    const fleck_box box = fleck_instance_box(instance, -1);
    if (!(box.min.x <= box.max.x))
        return sphere;
    const fleck_vec3 center = vec3_mix(box.min, box.max, 0.5F);
    return enclosing_sphere(sphere,
                            (fleck_sphere){center, 1.1F * vec3_length(vec3_sub(box.max, center))});
}

static fleck_sphere sphere_of(const fleck_visibility *visibility, int entry)
{
    float *const *parts = visibility->spheres;
    return (fleck_sphere){{parts[0][entry], parts[1][entry], parts[2][entry]}, parts[3][entry]};
}

static void set_sphere(fleck_visibility *visibility, int entry, fleck_sphere sphere)
{
    visibility->spheres[0][entry] = sphere.center.x;
    visibility->spheres[1][entry] = sphere.center.y;
    visibility->spheres[2][entry] = sphere.center.z;
    visibility->spheres[3][entry] = FLECK_MIN(sphere.radius, FLECK_FAR);
}

// The highest detail that any viewer asks for; 0 if none sees it.
static float wanted_detail(const fleck_world *world, const fleck_instance_state *instance,
                           fleck_sphere sphere)
{
    const fleck_visibility *visibility = &world->visibility;
    const fleck_detail *asked = &instance->effect->detail;
    float detail = 0;
    for (unsigned slots = visibility->viewer_slots; slots; slots &= slots - 1) {
        const fleck_frustum *viewer = &visibility->viewers[fleck_lowest_bit(slots)];
        if (!frustum_touches(viewer, sphere.center, sphere.radius))
            continue;
        const float depth =
            vec3_dot(vec3_sub(sphere.center, viewer->eye), viewer->forward) - sphere.radius;
        const float pixel = viewer->pixel[0] + viewer->pixel[1] * FLECK_MAX(depth, 0);
        const float full = FULL_DETAIL_PIXELS * pixel;
        detail = FLECK_MAX(detail, 2 * sphere.radius >= full
                                       ? 1
                                       : FLECK_MAX(2 * sphere.radius / full, MIN_DETAIL));
    }
    if (detail == 0 || (asked->full_distance == 0 && asked->max_distance == 0))
        return detail;

    const float distance = fleck_viewer_distance(world, instance->saved.target.position);
    if (asked->max_distance > 0 && distance > asked->max_distance * instance->uniforms.scale)
        return 0;
    const float full = (float)asked->full_distance * instance->uniforms.scale;
    if (full > 0)
        return distance <= full ? 1 : FLECK_MAX(full / distance, MIN_DETAIL);
    return detail;
}

// Whether a viewer would see it if it turned round.
static bool is_in_range(const fleck_world *world, const fleck_instance_state *instance,
                        fleck_sphere sphere)
{
    const fleck_visibility *visibility = &world->visibility;
    const double limit = instance->effect->detail.max_distance * instance->uniforms.scale;
    if (limit > 0 && fleck_viewer_distance(world, instance->saved.target.position) > limit)
        return false;

    for (unsigned slots = visibility->viewer_slots; slots; slots &= slots - 1) {
        const fleck_frustum *viewer = &visibility->viewers[fleck_lowest_bit(slots)];
        const float gap = vec3_length(vec3_sub(sphere.center, viewer->eye));
        const fleck_vec3 ahead = vec3_add(viewer->eye, vec3_scale(viewer->forward, gap / 1.5F));
        // A flat view scrolls and does not turn: it reaches a few of its widths.
        const float width = viewer->planes[0][3] + viewer->planes[1][3];
        if (viewer->perspective
                ? frustum_touches(viewer, ahead, sphere.radius) || gap <= sphere.radius
                : frustum_touches(viewer, sphere.center, sphere.radius + 2 * width))
            return true;
    }
    return false;
}

static void set_interval(fleck_instance_state *instance, float seconds)
{
    // A part of the seed keeps instances from all stepping in one frame.
    instance->tick.interval = seconds * (0.75F + (float)(instance->saved.seed % 64) / 128);
}

static void show(fleck_world *world, fleck_instance_state *instance, float detail)
{
    fleck_saved_instance *saved = &instance->saved;
    instance->uniforms.detail = detail;
    // One that is carried along must keep up.
    set_interval(instance, saved->moved ? 0 : SMALL_INTERVAL * (1 - detail) / (1 - MIN_DETAIL));
    if (saved->asleep && !fleck_wake(world, instance))
        return;

    // A loop fills up by itself as it comes nearer, unless that is sudden.
    const float tolerated = instance->effect->info.endless ? 1.5F : detail < 1 ? 1.25F : 1;
    if (detail > tolerated * saved->density)
        fleck_refill(world, instance);
}

// Particles that trail behind a moving instance, or that go no one knows where, must be simulated
// to be right when a viewer turns to them.
static void hide(fleck_world *world, fleck_instance_state *instance, fleck_sphere sphere,
                 bool roams)
{
    const fleck_effect *effect = instance->effect;
    const bool unbounded = (effect->plan.ties & FLECK_UNBOUNDED) && effect->detail.radius == 0;
    if (effect->detail.unseen == FLECK_UNSEEN_RUN) {
        show(world, instance, 1);
    } else if (effect->detail.unseen == FLECK_UNSEEN_KILL &&
               !(unbounded && instance->saved.fresh)) {
        fleck_end_instance(world, instance);
    } else if (effect->detail.unseen != FLECK_UNSEEN_PAUSE
                   ? unbounded || (roams && is_in_range(world, instance, sphere))
                   : unbounded && instance->saved.fresh) {
        set_interval(instance, instance->saved.fresh ? 0 : UNSEEN_INTERVAL);
        if (instance->saved.asleep)
            fleck_wake(world, instance);
    } else {
        if (!instance->saved.asleep)
            fleck_put_to_sleep(world, instance);
        if (instance->saved.moved) {
            fleck_place_instance(instance, &instance->saved.target);
            instance->sphere_is_stale = true;
        }
        set_listed(world, instance->order_index, instance->sphere_is_stale);
    }
}

static void look_at_instance(fleck_world *world, fleck_instance_state *instance)
{
    fleck_visibility *visibility = &world->visibility;
    const fleck_saved_instance *saved = &instance->saved;
    const int entry = instance->order_index;
    const bool roams = (visibility->clock - saved->disturbed_at) * saved->time_scale <=
                       instance->effect->info.lifetime + saved->max_given_life;
    const bool loose = roams || (instance->effect->plan.ties & FLECK_UNBOUNDED);

    // A sleeper's new sphere must still hold the particles that the game has put elsewhere.
    const bool may_stray = !saved->asleep || (instance->sphere_is_stale && saved->altered);

    fleck_sphere sphere = sphere_of(visibility, entry);
    if (instance->sphere_is_stale) {
        sphere = expected_sphere(world, instance);
        // It is looked at once more after it has come to rest.
        instance->sphere_is_stale = loose && !saved->asleep;
    }
    float detail = wanted_detail(world, instance, sphere);
    // Nothing that is in sight goes to sleep or thins, wherever it has strayed.
    if (may_stray && detail < 1 && (loose || detail == 0)) {
        sphere = include_particles(sphere, instance);
        detail = wanted_detail(world, instance, sphere);
    }
    set_sphere(visibility, entry, sphere);

    if (detail > 0)
        show(world, instance, detail);
    else
        hide(world, instance, sphere, roams);
}

// With the last viewer gone, all run as if there had been none.
static void wake_all(fleck_world *world)
{
    world->visibility.in_use = false;
    for (int i = 0; i < world->order_count; i++) {
        fleck_instance_state *instance = world->order[i].instance;
        if (!instance || instance->saved.ended)
            continue;
        show(world, instance, 1);
        world->visibility.in_use |= instance->saved.asleep;
    }
    fleck_drop_warm_states(world, true);
}

void fleck_update_visibility(fleck_world *world)
{
    fleck_visibility *visibility = &world->visibility;
    if (!visibility->viewer_slots) {
        wake_all(world);
        return;
    }

    const int words = (world->order_count + 63) / 64;
    for (int word = 0; word < words; word++)
        visibility->seen[word] = visibility->listed[word];
    for (unsigned slots = visibility->viewer_slots; slots; slots &= slots - 1)
        world->kernels->find_spheres((const float *const *)visibility->spheres, world->order_count,
                                     &visibility->viewers[fleck_lowest_bit(slots)],
                                     visibility->seen);

    for (int word = 0; word < words; word++) {
        for (uint64_t bits = visibility->seen[word]; bits; bits &= bits - 1) {
            const int entry = 64 * word + fleck_lowest_bit(bits);
            fleck_instance_state *instance =
                entry < world->order_count ? world->order[entry].instance : NULL;
            if (instance && !instance->saved.essential && !instance->saved.ended)
                look_at_instance(world, instance);
        }
    }
}
