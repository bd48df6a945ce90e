// The configurations of particle-emitter 1 to 4 as those of version 5, which has the same meaning.
#include "import/pixi/pixi.h"

typedef struct upgrader {
    fleck_importer *importer;
    fleck_node *old;
} upgrader;

static fleck_node *add_behavior(const upgrader *upgrade, const char *type)
{
    fleck_node *behavior = fleck_node_at(upgrade->old, "behaviors[+]");
    fleck_node_set_text(behavior, "type", type);
    return fleck_node_set_empty(behavior, "config", FLECK_NODE_OBJECT);
}

// The copy is checked for unread keys in the original's place.
static void copy_setting(const upgrader *upgrade, const char *from, fleck_node *config,
                         const char *to)
{
    const fleck_node *value = fleck_setting(upgrade->importer, upgrade->old, from);
    if (!value || !config)
        return;

    fleck_node_set_copy(config, to, value);
    if (fleck_node_count(value))
        fleck_setting_skip(upgrade->importer, upgrade->old, from);
}

// Version 5 has the factor beside the list; before, it may also be inside.
static void upgrade_multiplier(const upgrader *upgrade, fleck_node *config, const char *list,
                               const char *key)
{
    copy_setting(upgrade, key, config, "minMult");
    const fleck_node *inner = fleck_setting(upgrade->importer, fleck_node_find(config, list), key);
    if (inner)
        fleck_node_set_copy(config, "minMult", inner);
}

static double number(const upgrader *upgrade, const char *path)
{
    return fleck_setting_number(upgrade->importer, upgrade->old, path, 0);
}

// `start` and `end` pairs are left as they are: the reader of lists takes both forms.
static fleck_node *upgrade_list(const upgrader *upgrade, const char *key, const char *type)
{
    if (!fleck_setting(upgrade->importer, upgrade->old, key))
        return NULL;
    fleck_node *config = add_behavior(upgrade, type);
    copy_setting(upgrade, key, config, key);
    return config;
}

// A speed that never changes becomes the Static behaviour, which may be negative.
static void upgrade_steady_speed(const upgrader *upgrade)
{
    bool is_list = fleck_node_find(upgrade->old, "speed.list");
    double speed = number(upgrade, is_list ? "speed.list[0].value" : "speed.start");
    double factor =
        fleck_setting_number(upgrade->importer, upgrade->old, "minimumSpeedMultiplier", 1);
    factor = fleck_setting_number(upgrade->importer, upgrade->old, "speed.minimumSpeedMultiplier",
                                  factor);

    fleck_node *config = add_behavior(upgrade, "moveSpeedStatic");
    fleck_node_set_number(config, "min", speed * factor);
    fleck_node_set_number(config, "max", speed);
    fleck_setting_skip(upgrade->importer, upgrade->old, "speed");
}

static bool has_steady_speed(const upgrader *upgrade)
{
    if (fleck_node_find(upgrade->old, "speed.start"))
        return number(upgrade, "speed.start") == number(upgrade, "speed.end");
    return fleck_node_count(fleck_node_find(upgrade->old, "speed.list")) == 1;
}

static void upgrade_motion(const upgrader *upgrade)
{
    bool accelerates =
        number(upgrade, "acceleration.x") != 0 || number(upgrade, "acceleration.y") != 0;
    bool has_path = fleck_node_find(upgrade->old, "extraData.path");
    bool upright = number(upgrade, "noRotation") != 0;

    const char *type = has_path ? "movePath" : "moveSpeed";
    fleck_node *config = NULL;
    if (!accelerates && !has_path && has_steady_speed(upgrade))
        upgrade_steady_speed(upgrade);
    else
        config = upgrade_list(upgrade, "speed", accelerates ? "moveAcceleration" : type);
    upgrade_multiplier(upgrade, config, "speed", "minimumSpeedMultiplier");

    if (accelerates) { // then only the first speed counts
        config = config ? config : add_behavior(upgrade, "moveAcceleration");
        double start = number(upgrade, "speed.start") + number(upgrade, "speed.list[0].value");
        fleck_node_set_number(config, "minStart",
                              start *
                                  fleck_setting_number(upgrade->importer, config, "minMult", 1));
        fleck_node_set_number(config, "maxStart", start);
        fleck_node_set_bool(config, "rotate", !upright);
        fleck_setting_skip(upgrade->importer, config, "speed");
        copy_setting(upgrade, "acceleration", config, "accel");
        copy_setting(upgrade, "maxSpeed", config, "maxSpeed");
    } else {
        copy_setting(upgrade, "extraData.path", config, "path");
        fleck_setting_skip(upgrade->importer, upgrade->old, "acceleration maxSpeed");
    }

    config = add_behavior(upgrade, "rotation");
    copy_setting(upgrade, "startRotation.min", config, "minStart");
    copy_setting(upgrade, "startRotation.max", config, "maxStart");
    copy_setting(upgrade, "rotationSpeed.min", config, "minSpeed");
    copy_setting(upgrade, "rotationSpeed.max", config, "maxSpeed");
    copy_setting(upgrade, "rotationAcceleration", config, "accel");
    if (upright)
        add_behavior(upgrade, "noRotation");
}

static void upgrade_spawn(const upgrader *upgrade)
{
    const char *type = fleck_setting_text(upgrade->importer, upgrade->old, "spawnType", "point");
    bool ring = fleck_same_word(type, "ring");
    if (fleck_same_word(type, "point"))
        return;
    if (fleck_same_word(type, "burst")) {
        fleck_node *config = add_behavior(upgrade, "spawnBurst");
        copy_setting(upgrade, "angleStart", config, "start");
        copy_setting(upgrade, "particleSpacing", config, "spacing");
        return;
    }
    fleck_node *config = add_behavior(upgrade, "spawnShape");
    if (ring || fleck_same_word(type, "circle")) {
        fleck_node_set_text(config, "type", "torus");
        copy_setting(upgrade, "spawnCircle.x", config, "data.x");
        copy_setting(upgrade, "spawnCircle.y", config, "data.y");
        copy_setting(upgrade, "spawnCircle.r", config, "data.radius");
        if (ring)
            copy_setting(upgrade, "spawnCircle.minR", config, "data.innerRadius");
        fleck_node_set_bool(config, "data.affectRotation", ring);
    } else {
        fleck_node_set_text(config, "type", type);
        copy_setting(upgrade, fleck_same_word(type, "rect") ? "spawnRect" : "spawnPolygon", config,
                     "data");
    }
}

void fleck_pixi_upgrade(fleck_importer *importer, fleck_node *config)
{
    upgrader upgrade = {importer, config};
    upgrade_list(&upgrade, "alpha", "alpha");
    upgrade_list(&upgrade, "color", "color");
    fleck_node *scale = upgrade_list(&upgrade, "scale", "scale");
    upgrade_multiplier(&upgrade, scale, "scale", "minimumScaleMultiplier");
    copy_setting(&upgrade, "blendMode", add_behavior(&upgrade, "blendMode"), "blendMode");
    upgrade_motion(&upgrade);
    upgrade_spawn(&upgrade);

    // PixiJS takes an old file's textures from the game. Here they may be named in the file.
    if (fleck_node_find(config, "textures"))
        copy_setting(&upgrade, "textures", add_behavior(&upgrade, "textureRandom"), "textures");

    // The settings of other spawn types linger in these files, and `extraData` is for the game.
    fleck_setting_skip(importer, config,
                       "spawnRect spawnCircle spawnPolygon angleStart particleSpacing extraData");
}
