// Runs one format's importer, and tidies what it made.
#include "import/common/importer.h"

#include <math.h>
#include <stdio.h>

// The engines work in floats, and what lies past the sixth digit is the noise of their arithmetic
// or of ours.
static void round_numbers(fleck_node *node)
{
    for (int i = 0; i < fleck_node_count(node); i++)
        round_numbers(fleck_node_child(node, i));
    double value = fleck_node_number(node, 0);
    if (fleck_node_kind_of(node) == FLECK_NODE_NUMBER && (value == 0 || value != floor(value)))
        fleck_node_set_number(node, "", fabs(value) < 1e-7 ? 0 : fleck_number_round(value, 6));
}

fleck_description *fleck_convert(const fleck_format *format, const fleck_text *text,
                                 const char *path, const fleck_effect_definition *definition,
                                 fleck_error *error)
{
    fleck_importer importer;
    if (fleck_importer_open(&importer, path, definition)) {
        const char *leaf = fleck_path_leaf(path);
        char name[256];
        snprintf(name, sizeof name, "%.*s", (int)(fleck_path_extension(leaf) - leaf), leaf);
        fleck_node *root = fleck_description_root(importer.result);
        fleck_node_set_number(root, "version", FLECK_FORMAT_VERSION);
        fleck_node_set_text(root, "name", name);
        format->read(&importer, text);
        fleck_switch_off_hidden(&importer);
        round_numbers(root);
        fleck_clamp_to_fields(&importer);
        fleck_description_tidy(importer.result, definition);
    }
    if (!fleck_import_failed(&importer) &&
        fleck_description_intact(importer.source, &importer.error))
        fleck_description_intact(importer.result, &importer.error);
    fleck_importer_close(&importer);
    if (!fleck_import_failed(&importer))
        return importer.result;
    if (error)
        *error = importer.error;
    fleck_description_destroy(importer.result);
    return NULL;
}
