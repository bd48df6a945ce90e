// Unity's sub-emitters, as `spawn` modules of their parents.
#include "import/unity/unity.h"

#include <string.h>

enum { MAX_SUB_EMITTERS = 32 };
enum { ON_BIRTH, ON_COLLISION, ON_DEATH };

// The `index`th sub-emitter, or NULL. Old files have two slots for each event.
static fleck_node *sub_emitter(const unity_system *file, int index, int *event,
                               const fleck_node **entry)
{
    static const char *const slots[] = {"subEmitterBirth",     "subEmitterBirth1",
                                        "subEmitterCollision", "subEmitterCollision1",
                                        "subEmitterDeath",     "subEmitterDeath1"};
    const fleck_node *module = fleck_unity_module(file, "SubModule");
    *entry = fleck_node_child(fleck_node_find(module, "subEmitters"), index);
    *event = fleck_setting_integer(file->importer, *entry, "type", index / 2);
    fleck_node *child = *entry ? fleck_unity_object(file->importer, *entry, "emitter")
                        : index < FLECK_COUNT_OF(slots)
                            ? fleck_unity_object(file->importer, module, slots[index])
                            : NULL;
    return child != file->system && fleck_node_find(child, "@emitter") ? child : NULL;
}

static fleck_node *add_spawn(const unity_system *file, const fleck_node *child,
                             const fleck_node *entry, const char *moment)
{
    enum { COLOR = 1, SIZE = 2 };
    fleck_node *spawn = fleck_add_module(file->emitter, "spawn");
    int inherited = fleck_setting_integer(file->importer, entry, "properties", 0);
    double chance = fleck_unity_number(file, entry, "emitProbability", 1);
    const fleck_node *emitter =
        fleck_index_get(file->importer, "emitter", fleck_text_at(child, "@emitter"));
    fleck_node_set_text(spawn, "emitter", fleck_text_at(child, "@emitter"));
    fleck_node_set_text(spawn, "on", moment);
    fleck_node_set_number(spawn, "probability", FLECK_CLAMP(chance, 0, 1));
    fleck_node_set_copy(spawn, "inherit.motion", fleck_node_find(emitter, "inherit_velocity"));
    fleck_node_set_number(spawn, "inherit.color", (inherited & COLOR) != 0);
    fleck_node_set_number(spawn, "inherit.size", (inherited & SIZE) != 0);
    if (inherited & ~(COLOR | SIZE))
        fleck_import_warn(file->importer, "SubModule.properties",
                          "only colour and size are inherited");
    return spawn;
}

// A child's bursts fire at the event. After a birth its whole emission plays along the parent's
// life.
static void link_sub_emitter(const unity_system *file, const fleck_node *child, int event,
                             const fleck_node *entry)
{
    static const char *const moments[] = {"birth", "collision", "death"};
    if (event < ON_BIRTH || event > ON_DEATH) {
        fleck_import_warn(file->importer, "SubModule.type",
                          "a trigger or a script starts \"%.80s\"; emit it by hand",
                          fleck_text_at(child, "@emitter"));
        return;
    }
    fleck_setting_skip(file->importer, entry, "properties emitProbability"); // if it emits nothing
    const fleck_node *emission = fleck_node_find(child, "@emission");
    const fleck_node *bursts = fleck_node_find(emission, "bursts");
    for (int i = 0; i < fleck_node_count(bursts) && i < 4; i++) {
        const fleck_node *burst = fleck_node_child(bursts, i);
        double time = fleck_node_number(fleck_node_find(burst, "time"), 0);
        bool late = event == ON_BIRTH && time > file->life / 2;
        if (time > FLECK_FRAME_SECONDS || fleck_node_find(burst, "interval") ||
            fleck_node_count(bursts) > 4)
            fleck_import_warn(file->importer, "SubModule",
                              "the bursts of \"%.80s\" fire once, at the %s",
                              fleck_text_at(child, "@emitter"), moments[late ? ON_DEATH : event]);
        fleck_node_set_copy(add_spawn(file, child, entry, moments[late ? ON_DEATH : event]),
                            "count", fleck_node_find(burst, "count"));
    }
    const fleck_node *rate = fleck_node_find(emission, "rate");
    if (event == ON_BIRTH && fleck_node_number(rate, 1) != 0)
        fleck_node_set_copy(add_spawn(file, child, entry, "life"), "rate", rate);
    double per_distance = fleck_node_number(fleck_node_find(emission, "per_distance"), 1);
    if (event == ON_BIRTH && per_distance != 0) {
        fleck_node_set_number(add_spawn(file, child, entry, "life"), "rate",
                              per_distance * fleck_unity_typical_speed(file));
        fleck_import_warn(file->importer, "SubModule.rateOverDistance",
                          "becomes a rate in time, at the parent's usual speed");
    }
}

static void skip_empty_sub_emitter(const unity_system *file, const fleck_node *entry)
{
    const char *id = fleck_text_at(entry, "emitter.fileID");
    if (*id && strcmp(id, "0") != 0)
        fleck_import_warn(file->importer, "SubModule", "names a system that is not in the prefab");
    fleck_setting_skip(file->importer, entry, "*");
}

void fleck_unity_mark_sub_emitters(const unity_system *file)
{
    for (int i = 0; i < MAX_SUB_EMITTERS; i++) {
        int event;
        const fleck_node *entry;
        fleck_node_set_bool(sub_emitter(file, i, &event, &entry), "@spawned", true);
    }
}

void fleck_unity_link_sub_emitters(const unity_system *file)
{
    for (int i = 0; i < MAX_SUB_EMITTERS; i++) {
        int event;
        const fleck_node *entry;
        const fleck_node *child = sub_emitter(file, i, &event, &entry);
        if (child)
            link_sub_emitter(file, child, event, entry);
        else
            skip_empty_sub_emitter(file, entry);
    }
}
