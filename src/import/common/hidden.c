// Emitters that their scene hides. Games often save a whole effect hidden and show it by script, so
// they are switched off only where something else is left to see.
#include "import/common/importer.h"

#include <string.h>

void fleck_mark_hidden(fleck_importer *importer, const char *setting)
{
    FLECK_ASSERT(importer->scope);
    fleck_node *note = fleck_source_add(importer, NULL, NULL);
    fleck_index_set(importer, "hidden", importer->scope, fleck_node_set_text(note, "", setting));
}

bool fleck_emitter_emits(const fleck_node *emitter)
{
    // A value that is no plain number is a range or a curve, and is taken to be above 0.
    static const char *const rates[] = {"emission.rate", "emission.per_distance"};
    for (int i = 0; i < FLECK_COUNT_OF(rates); i++) {
        const fleck_node *rate = fleck_node_find(emitter, rates[i]);
        if (rate && fleck_node_number(rate, 1) > 0)
            return true;
    }

    const fleck_node *bursts = fleck_node_find(emitter, "emission.bursts");
    for (int i = 0; i < fleck_node_count(bursts); i++) {
        const fleck_node *burst = fleck_node_child(bursts, i);
        if (fleck_node_number(fleck_node_find(burst, "count"), 1) > 0 &&
            fleck_node_number(fleck_node_find(burst, "probability"), 1) > 0)
            return true;
    }
    return false;
}

// The name of the setting that hides an emitter, or NULL.
static const char *hidden_by(const fleck_importer *importer, const fleck_node *emitter)
{
    const char *name = fleck_node_text(fleck_node_find(emitter, "name"), "");
    return fleck_node_text(fleck_index_get(importer, "hidden", name), NULL);
}

static bool is_seen(const fleck_importer *importer, const fleck_node *emitter)
{
    return !hidden_by(importer, emitter) && fleck_emitter_emits(emitter) &&
           fleck_node_number(fleck_node_find(emitter, "enabled"), 1) != 0 &&
           strcmp(fleck_node_text(fleck_node_find(emitter, "render.type"), ""), "none") != 0;
}

void fleck_switch_off_hidden(fleck_importer *importer)
{
    const fleck_node *emitters =
        fleck_node_find(fleck_description_root(importer->result), "emitters");
    bool any_seen = false;
    for (int i = 0; i < fleck_node_count(emitters); i++)
        any_seen |= is_seen(importer, fleck_node_child(emitters, i));

    for (int i = 0; i < fleck_node_count(emitters); i++) {
        fleck_node *emitter = fleck_node_child(emitters, i);
        const char *setting = hidden_by(importer, emitter);
        if (!setting)
            continue;

        importer->scope = fleck_node_text(fleck_node_find(emitter, "name"), NULL);
        if (any_seen)
            fleck_node_set_bool(emitter, "enabled", false);
        fleck_import_warn(
            importer, setting, "%s",
            any_seen ? "is off, so the emitter is switched off"
                     : "is off, as for all that emit; it plays as if a script had shown it");
    }
}
