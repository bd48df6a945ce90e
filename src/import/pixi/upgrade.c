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

static void copy_setting(const upgrader *upgrade, const char *from, fleck_node *config,
                         const char *to)
{
    const fleck_node *value = fleck_setting(upgrade->importer, upgrade->old, from);
    if (value)
        fleck_node_set_copy(config, to, value);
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

static void upgrade_motion(const upgrader *upgrade)
{
    bool accelerates =
        number(upgrade, "acceleration.x") != 0 || number(upgrade, "acceleration.y") != 0;
    bool has_path = fleck_node_find(upgrade->old, "extraData.path");
    bool upright = number(upgrade, "noRotation") != 0;
    fleck_node *config = upgrade_list(upgrade, "speed",
                                      has_path      ? "movePath"
                                      : accelerates ? "moveAcceleration"
                                                    : "moveSpeed");
    copy_setting(upgrade, "minimumSpeedMultiplier", config, "minMult");
    copy_setting(upgrade, "speed.minimumSpeedMultiplier", config, "minMult");
    copy_setting(upgrade, "extraData.path", config, "path");
    if (accelerates && !has_path) {
        config = config ? config : add_behavior(upgrade, "moveAcceleration");
        double start = number(upgrade, "speed.start") + number(upgrade, "speed.list[0].value");
        fleck_node_set_number(config, "minStart",
                              start *
                                  fleck_setting_number(upgrade->importer, config, "minMult", 1));
        fleck_node_set_number(config, "maxStart", start);
        fleck_node_set_bool(config, "rotate", !upright);
        fleck_setting(upgrade->importer, config, "speed");
        copy_setting(upgrade, "acceleration", config, "accel");
        copy_setting(upgrade, "maxSpeed", config, "maxSpeed");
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
    copy_setting(&upgrade, "minimumScaleMultiplier", scale, "minMult");
    copy_setting(&upgrade, "scale.minimumScaleMultiplier", scale, "minMult");
    copy_setting(&upgrade, "blendMode", add_behavior(&upgrade, "blendMode"), "blendMode");
    upgrade_motion(&upgrade);
    upgrade_spawn(&upgrade);
}
