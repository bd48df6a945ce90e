// A Unity prefab to an effect: its transforms, and each system's main settings and emission.
#include "import/unity/unity.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MAX_DEPTH = 64, MAX_BURSTS = 32 };

static bool is_class(const fleck_node *object, const char *name)
{
    return fleck_same_word(fleck_text_at(object, "@class"), name);
}

// The component of this class on the same GameObject.
static fleck_node *sibling(fleck_importer *importer, const fleck_node *component, const char *name)
{
    return fleck_index_get(importer, name, fleck_text_at(component, "m_GameObject.fileID"));
}

static fleck_scene_transform local_transform(fleck_importer *importer, const fleck_node *transform)
{
    double rotation[3] = {0};
    double scale[3] = {1, 1, 1};
    fleck_unity_vector(importer, transform, "m_LocalRotation", rotation);
    fleck_unity_vector(importer, transform, "m_LocalScale", scale);
    double w = fleck_setting_number(importer, transform, "m_LocalRotation.w", 1);
    double twice = 2 / fmax(w * w + pow(fleck_length(rotation), 2), 1e-12);
    fleck_scene_transform to_effect = {0};
    for (int i = 0; i < 3; i++) { // the quaternion's matrix
        int j = (i + 1) % 3;
        int k = (i + 2) % 3;
        to_effect.axes[i][i] =
            scale[i] * (1 - twice * (rotation[j] * rotation[j] + rotation[k] * rotation[k]));
        to_effect.axes[i][j] = scale[i] * twice * (rotation[i] * rotation[j] + rotation[k] * w);
        to_effect.axes[i][k] = scale[i] * twice * (rotation[i] * rotation[k] - rotation[j] * w);
    }
    // The root's position is only where it stood when the prefab was made.
    if (fleck_unity_object(importer, transform, "m_Father"))
        fleck_unity_vector(importer, transform, "m_LocalPosition", to_effect.origin);
    // A canvas is saved with a scale of 0, and sets its own when it runs.
    if (fleck_length(scale) == 0)
        to_effect = fleck_scene_transform_scaling(1, 1, 1);
    return fleck_scene_transform_mirrored(&to_effect, 2);
}

fleck_scene_transform fleck_unity_transform(fleck_importer *importer, const fleck_node *transform)
{
    fleck_scene_transform to_effect = fleck_scene_transform_scaling(1, 1, 1);
    for (int depth = 0; transform && depth < MAX_DEPTH; depth++) {
        fleck_scene_transform own = local_transform(importer, transform);
        to_effect = fleck_scene_transform_multiply(&own, &to_effect);
        transform = fleck_unity_object(importer, transform, "m_Father");
    }
    return to_effect;
}

static unity_system open_system(fleck_importer *importer, const fleck_node *system,
                                fleck_color_space space)
{
    enum { HIERARCHY, LOCAL, SHAPE };
    const fleck_node *transform = sibling(importer, system, "Transform");
    unity_system file = {importer,
                         system,
                         sibling(importer, system, "ParticleSystemRenderer"),
                         fleck_index_get(importer, "emitter", fleck_text_at(system, "@emitter")),
                         space,
                         fleck_unity_transform(importer, transform),
                         1,
                         fleck_setting_number(importer, system, "simulationSpeed",
                                              fleck_setting_number(importer, system, "speed", 1)),
                         .life = 0};
    int mode = fleck_setting_integer(importer, system, "scalingMode", SHAPE);
    if (mode == LOCAL) {
        fleck_scene_transform own = local_transform(importer, transform);
        fleck_scene_transform rotation = fleck_scene_transform_without_scale(&file.to_effect);
        for (int i = 0; i < 9; i++)
            file.to_effect.axes[i / 3][i % 3] =
                rotation.axes[i / 3][i % 3] * fleck_scene_transform_scale_of(&own, i / 3);
    }
    double stretch[3];
    for (int i = 0; i < 3; i++)
        stretch[i] = mode == SHAPE ? 1 : fleck_scene_transform_scale_of(&file.to_effect, i);
    file.scale = (stretch[0] + stretch[1] + stretch[2]) / 3;
    if (fabs(stretch[0] - file.scale) + fabs(stretch[1] - file.scale) > 0.02 * file.scale)
        fleck_import_warn(importer, "m_LocalScale", "is uneven; sizes and speeds take its mean");
    if (file.time_scale <= 0) {
        fleck_import_warn(importer, "simulationSpeed",
                          "stops the particles; they play at full speed");
        file.time_scale = 1;
    }
    if (fleck_node_find(system, "@spawned")) // born where its parent's particle is
        memset(file.to_effect.origin, 0, sizeof file.to_effect.origin);
    fleck_min_max life =
        fleck_unity_min_max(&file, system, "InitialModule.startLifetime", 5, 1 / file.time_scale);
    file.life = fleck_min_max_mean(&life);
    return file;
}

static void put_positive(fleck_node *node, const char *path, fleck_min_max range)
{
    for (int i = 0; i < FLECK_MAX_KEYFRAMES; i++) {
        range.low.keys[i].y = fmax(range.low.keys[i].y, 0);
        range.high.keys[i].y = fmax(range.high.keys[i].y, 0);
    }
    fleck_put_min_max(node, path, &range);
}

// Bursts are a list; old files have cnt0..3 and time0..3, and before `countCurve` a minCount.
static void convert_burst(const unity_system *file, const fleck_node *module, int index,
                          fleck_node *burst)
{
    const fleck_node *source = fleck_node_child(fleck_node_find(module, "m_Bursts"), index);
    char keys[3][32];
    snprintf(keys[0], sizeof keys[0], "time%d", index);
    snprintf(keys[1], sizeof keys[1], "cnt%d", index);
    snprintf(keys[2], sizeof keys[2], "cntmax%d", index);
    double time = fleck_unity_number(file, source ? source : module, source ? "time" : keys[0], 0);
    double least =
        fleck_unity_number(file, source ? source : module, source ? "minCount" : keys[1], 0);
    double most =
        fleck_unity_number(file, source ? source : module, source ? "maxCount" : keys[2], least);
    fleck_node_set_number(burst, "time", fmax(time, 0) / file->time_scale);
    put_positive(burst, "count",
                 fleck_node_find(source, "countCurve")
                     ? fleck_unity_min_max(file, source, "countCurve", 0, 1)
                     : fleck_min_max_constants(least, most));
    int cycles = fleck_setting_integer(file->importer, source, "cycleCount", 1);
    fleck_node_set_number(burst, "cycles", FLECK_MAX(cycles, 0));
    fleck_setting_skip(file->importer, source, "repeatInterval");
    if (cycles != 1)
        fleck_node_set_number(burst, "interval",
                              fmax(fleck_unity_number(file, source, "repeatInterval", 0.01), 1e-4) /
                                  file->time_scale);
    double chance = fleck_unity_number(file, source, "probability", 1);
    fleck_node_set_number(burst, "probability", FLECK_CLAMP(chance, 0, 1));
}

static void convert_emission(const unity_system *file)
{
    const fleck_node *module = fleck_unity_module(file, "EmissionModule");
    fleck_node *emission = fleck_node_set_empty(file->emitter, "emission", FLECK_NODE_OBJECT);
    bool old = fleck_node_find(module, "rate");
    bool by_distance = fleck_unity_number(file, module, "m_Type", 0) != 0;
    put_positive(emission, "rate",
                 fleck_unity_min_max(file, module, old && !by_distance ? "rate" : "rateOverTime", 0,
                                     file->time_scale));
    put_positive(
        emission, "per_distance",
        fleck_unity_min_max(file, module, old && by_distance ? "rate" : "rateOverDistance", 0, 1));
    int listed = fleck_node_count(fleck_node_find(module, "m_Bursts"));
    int count = fleck_setting_integer(file->importer, module, "m_BurstCount", listed);
    if (FLECK_MIN(count, listed) > MAX_BURSTS)
        fleck_import_warn(file->importer, "m_Bursts", "only the first %d are kept", MAX_BURSTS);

    // Old files have four slots, used or not.
    count =
        FLECK_MIN(count, fleck_node_find(module, "m_Bursts") ? FLECK_MIN(listed, MAX_BURSTS) : 4);
    for (int i = 0; i < count; i++)
        convert_burst(file, module, i, fleck_node_at(emission, "bursts[+]"));
    for (int i = FLECK_MAX(count, 0); i < listed; i++)
        fleck_setting_skip(file->importer, fleck_node_child(fleck_node_find(module, "m_Bursts"), i),
                           "*");
    fleck_setting_skip(file->importer, module, "time* cnt*");
}

// Rotations are radians, and a positive one turns a billboard clockwise.
static void convert_start(const unity_system *file)
{
    fleck_node *emitter = file->emitter;
    const fleck_node *initial = fleck_setting(file->importer, file->system, "InitialModule");
    fleck_min_max range =
        fleck_unity_min_max(file, initial, "startLifetime", 5, 1 / file->time_scale);
    if (file->life <= 0) {
        fleck_import_warn(file->importer, "startLifetime", "is 0; it becomes a millisecond");
        range = fleck_min_max_constants(1e-3, 1e-3);
    }
    fleck_put_min_max(emitter, "start.lifetime", &range);
    range = fleck_unity_min_max(file, initial, "startSpeed", 5, file->scale * file->time_scale);
    fleck_put_min_max(emitter, "start.speed", &range);
    fleck_unity_put_color(file, emitter, "start.color", fleck_node_find(initial, "startColor"),
                          NULL);
    range = fleck_unity_min_max(file, initial, "startRotation", 0, -FLECK_DEGREES);
    fleck_put_min_max(emitter, "start.rotation", &range);
    for (int i = 0; i < 2 && fleck_unity_number(file, initial, "rotation3D", 0) != 0; i++) {
        range = fleck_unity_min_max(file, initial, i ? "startRotationY" : "startRotationX", 0,
                                    -FLECK_DEGREES);
        fleck_put_min_max(emitter, "start.orientation[+]", &range);
    }
    fleck_setting_skip(file->importer, initial,
                       "startRotationX startRotationY startSizeY startSizeZ");
    fleck_warn_unless_default(file->importer, initial, "randomizeRotationDirection", 0);
    int capacity = fleck_setting_integer(file->importer, initial, "maxNumParticles", 1000);
    // Particles that die never reach so high a cap, and a fixed pool would take all that memory.
    if (capacity <= 100000 || file->life > 1000)
        fleck_node_set_number(emitter, "capacity", FLECK_MAX(capacity, 1));
    if (capacity < 1)
        fleck_node_set_bool(emitter, "enabled", false);
}

static bool is_inactive(fleck_importer *importer, const fleck_node *game_object)
{
    return !fleck_setting_flag(importer, game_object, "m_IsActive", true);
}

// By an outer prefab.
static bool is_removed(fleck_importer *importer, const fleck_node *object)
{
    (void)importer;
    return fleck_node_find(object, "@removed") != NULL;
}

// Whether a test holds for a component's GameObject, or for one above it.
static bool has_ancestor(fleck_importer *importer, const fleck_node *component,
                         bool (*test)(fleck_importer *, const fleck_node *))
{
    const fleck_node *transform = sibling(importer, component, "Transform");
    bool found = test(importer, fleck_unity_object(importer, component, "m_GameObject"));
    for (int depth = 0; transform && !found && depth < MAX_DEPTH; depth++) {
        found = test(importer, fleck_unity_object(importer, transform, "m_GameObject"));
        transform = fleck_unity_object(importer, transform, "m_Father");
    }
    return found;
}

static void convert_space(const unity_system *file)
{
    enum { LOCAL, WORLD, CUSTOM };
    double space = fleck_unity_number(file, file->system, "moveWithTransform", LOCAL);

    // Before Unity 5.5 it was a flag, which was set for local space.
    if (!fleck_node_find(file->system, "moveWithCustomTransform") &&
        fleck_unity_number(file, file->system, "serializedVersion", 5) < 5)
        space = fleck_unity_number(file, file->system, "moveWithTransform", 1) != 0 ? LOCAL : WORLD;

    if (space != WORLD)
        fleck_node_set_text(file->emitter, "space", "local");
    if (space == CUSTOM)
        fleck_import_warn(file->importer, "moveWithCustomTransform",
                          "is left out: the particles move with the instance");
    fleck_setting_skip(file->importer, file->system, "moveWithCustomTransform");
}

static void convert_system(const unity_system *file)
{
    fleck_importer *importer = file->importer;
    fleck_node *emitter = file->emitter;
    double duration =
        fmax(fleck_unity_number(file, file->system, "lengthInSec", 5), 1e-3) / file->time_scale;
    bool looping = fleck_setting_flag(importer, file->system, "looping", true);
    bool warm = looping && fleck_setting_flag(importer, file->system, "prewarm", false);
    fleck_min_max delay =
        fleck_unity_min_max(file, file->system, "startDelay", 0, 1 / file->time_scale);
    fleck_node_set_number(emitter, "duration", duration);
    fleck_node_set_bool(emitter, "loop", looping);
    fleck_node_set_number(emitter, warm ? "prewarm" : "delay",
                          warm ? duration : fmax(fleck_min_max_mean(&delay), 0));
    if (!warm && !fleck_min_max_is(&delay, fleck_min_max_mean(&delay)))
        fleck_import_warn(importer, "startDelay", "is a range; its middle is taken");
    convert_space(file);
    fleck_setting_skip(importer, file->system,
                       "prewarm ringBufferLoopRange"); // of a loop, and of that mode
    fleck_warn_unless_default(importer, file->system, "ringBufferMode", 0);
    convert_emission(file);
    bool drawn = fleck_unity_draws_particles(file);
    unity_material surface = drawn ? fleck_unity_material(file, 0) : (unity_material){0};
    drawn &= surface.tint[3] > 0 || !fleck_unity_module(file, "TrailModule");
    unity_system seen = *file;
    seen.ignores_alpha = surface.ignores_alpha;
    seen.ignores_color = surface.ignores_color;
    convert_start(&seen);
    fleck_unity_convert_shape(file);
    fleck_unity_convert_modules(&seen);
    fleck_unity_convert_render(file, drawn ? &surface : NULL);

    if (has_ancestor(importer, file->system, is_inactive))
        fleck_mark_hidden(importer, "m_IsActive");
}

static void check_components(fleck_importer *importer, const fleck_node *object)
{
    const fleck_node *components = fleck_node_find(object, "m_Component");
    for (int i = 0; i < fleck_node_count(components); i++) {
        const fleck_node *reference = fleck_node_child(fleck_node_child(components, i), 0);
        if (strcmp(fleck_text_at(reference, "fileID"), "0") != 0 &&
            !fleck_unity_object(importer, reference, ""))
            fleck_import_fail(importer, NULL, fleck_setting_integer(importer, object, "@line", 0),
                              "a component of this object is not in the file; is it cut off?");
    }
}

// Returns the systems, as a list of their ids.
static const fleck_node *index_prefab(fleck_importer *importer, const fleck_node *objects)
{
    fleck_node *systems = fleck_source_add(importer, NULL, NULL);
    for (int i = 0; i < fleck_node_count(objects) && !fleck_import_failed(importer); i++) {
        fleck_node *object = fleck_node_child(objects, i);
        importer->scope = NULL;
        check_components(importer, object);
        fleck_index_set(importer,
                        is_class(object, "RectTransform") ? "Transform"
                                                          : fleck_text_at(object, "@class"),
                        fleck_text_at(object, "m_GameObject.fileID"), object);
        if (is_class(object, "Animator") || is_class(object, "Animation"))
            fleck_import_warn(importer, fleck_text_at(object, "@class"),
                              "is left out; whatever it animates keeps its saved value");
    }
    for (int i = 0; i < fleck_node_count(objects) && !fleck_import_failed(importer); i++) {
        fleck_node *object = fleck_node_child(objects, i);
        if (!is_class(object, "ParticleSystem") || !fleck_node_find(object, "InitialModule") ||
            is_removed(importer, object) || has_ancestor(importer, object, is_removed))
            continue;
        fleck_add_emitter(
            importer,
            fleck_text_at(fleck_unity_object(importer, object, "m_GameObject"), "m_Name"));
        fleck_node_set_text(object, "@emitter", importer->scope);
        fleck_node_set_text(systems, "[+]", fleck_text_at(object, "@id"));
    }
    if (!fleck_node_count(systems))
        fleck_import_fail(importer, NULL, 0, "the prefab has no ParticleSystem");
    return systems;
}

static fleck_node *system_at(fleck_importer *importer, const fleck_node *systems, int index)
{
    const char *id = fleck_node_text(fleck_node_child(systems, index), NULL);
    fleck_node *system =
        id && !fleck_import_failed(importer) ? fleck_index_get(importer, "object", id) : NULL;
    importer->scope = fleck_text_at(system, "@emitter");
    return system;
}

// Where every renderer is off, a script draws the particles, as those for user interfaces do.
static void hide_renderers(fleck_importer *importer, const fleck_node *systems)
{
    bool any_on = false;
    const fleck_node *system;
    for (int i = 0; (system = system_at(importer, systems, i)); i++)
        any_on |= fleck_setting_flag(importer, sibling(importer, system, "ParticleSystemRenderer"),
                                     "m_Enabled", true);
    for (int i = 0; (system = system_at(importer, systems, i)); i++) {
        fleck_node *renderer = sibling(importer, system, "ParticleSystemRenderer");
        if (!any_on)
            fleck_import_warn(
                importer, "m_Enabled",
                "every renderer is off, so a script draws them; they are drawn as if on");
        else if (!fleck_setting_flag(importer, renderer, "m_Enabled", true))
            fleck_node_set_bool(renderer, "@hidden", true);
    }
}

// A script that makes each particle itself may leave the system's own size and alpha at 0.
static void show_if_unset(const unity_system *file)
{
    const fleck_node *initial = fleck_node_find(file->system, "InitialModule");
    fleck_min_max size = fleck_unity_min_max(file, initial, "startSize", 1, 1);
    if (fleck_min_max_is(&size, 0)) {
        fleck_node_set_number(file->emitter, "start.size", file->scale);
        fleck_import_warn(file->importer, "startSize", "is 0, for a script to set; 1 stands in");
    }
    if (fleck_unity_is_clear(file, fleck_node_find(initial, "startColor"))) {
        fleck_node_remove(fleck_node_find(file->emitter, "start.color"));
        fleck_import_warn(file->importer, "startColor",
                          "is clear, for a script to set; white stands in");
    }
}

// Where no system emits, a script switches the emission on or emits by hand.
static void start_if_silent(fleck_importer *importer, const fleck_node *systems,
                            fleck_color_space space)
{
    enum { DEFAULT_RATE = 10 };
    fleck_node *system;
    for (int i = 0; system_at(importer, systems, i); i++)
        if (fleck_emitter_emits(fleck_index_get(importer, "emitter", importer->scope)))
            return;
    for (int i = 0; (system = system_at(importer, systems, i)); i++) {
        if (fleck_node_find(system, "@spawned"))
            continue;
        unity_system file = open_system(importer, system, space);
        fleck_node_set_bool(system, "EmissionModule.enabled", true);
        convert_emission(&file);
        fleck_node *emission = fleck_node_find(file.emitter, "emission");
        const fleck_node *bursts = fleck_node_find(emission, "bursts");
        for (int k = 0; k < fleck_node_count(bursts); k++)
            fleck_node_set_number(fleck_node_child(bursts, k), "probability", 1);
        if (!fleck_emitter_emits(file.emitter))
            fleck_node_set_number(emission, "rate", DEFAULT_RATE);
        show_if_unset(&file);
        fleck_import_warn(importer, "EmissionModule",
                          "no system emits as it is saved; this one is switched on");
    }
}

// The project's setting, or else what Unity's templates had when the file was saved.
static fleck_color_space find_color_space(fleck_importer *importer, const fleck_node *system)
{
    char path[FLECK_PATH_BYTES];
    fleck_text text;
    if (!fleck_unity_find_settings(importer, path) || !fleck_source_read(path, &text))
        return fleck_setting_integer(importer, system, "serializedVersion", 8) >= 7 ? FLECK_LINEAR
                                                                                    : FLECK_GAMMA;
    bool linear = strstr(text.data, "m_ActiveColorSpace: 1") != NULL;
    fleck_text_free(&text);
    return linear ? FLECK_LINEAR : FLECK_GAMMA;
}

static void read_unity(fleck_importer *importer, const fleck_text *text)
{
    enum { MARK, CONVERT, LINK, PASSES };
    const fleck_node *systems = index_prefab(importer, fleck_unity_open(importer, text));
    fleck_color_space space = find_color_space(importer, system_at(importer, systems, 0));
    fleck_node_set_text(fleck_description_root(importer->result), "color_space",
                        space == FLECK_LINEAR ? "linear" : "gamma");
    hide_renderers(importer, systems);
    for (int pass = MARK; pass < PASSES; pass++) {
        fleck_node *system;
        for (int i = 0; (system = system_at(importer, systems, i)); i++) {
            unity_system file = open_system(importer, system, space);
            if (pass == CONVERT)
                convert_system(&file);
            if (pass == CONVERT && fleck_node_find(system, "@spawned")) { // its parents emit for it
                fleck_node_set_copy(system, "@emission", fleck_node_find(file.emitter, "emission"));
                fleck_node_remove(fleck_node_find(file.emitter, "emission"));
                fleck_node_set_bool(file.emitter, "loop", false);
            }
            if (pass == MARK)
                fleck_unity_mark_sub_emitters(&file);
            if (pass == LINK) {
                fleck_unity_link_sub_emitters(&file);
                fleck_unity_warn_of_unread(&file);
            }
        }
    }
    start_if_silent(importer, systems, space);
}

static bool recognises_unity(const char *text)
{
    return (fleck_starts_with(text, "%YAML") && strstr(text, "!u!")) ||
           fleck_starts_with(text, "--- !u!");
}

const fleck_format fleck_unity_format = {"unity", recognises_unity, read_unity};
