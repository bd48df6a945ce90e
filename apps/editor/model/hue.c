#include "hue.h"

#include "core/base/maths.h"
#include "curve.h"
#include "tree.h"

typedef struct color_sum {
    fleck_color_space space;
    fleck_vec3 chroma;
} color_sum;

static fleck_vec3 without_grey(fleck_vec3 color)
{
    const float grey = fminf(color.x, fminf(color.y, color.z));
    return vec3_sub(color, fleck_xyz(grey, grey, grey));
}

static void add_colors(color_sum *sum, const fleck_node *value)
{
    const bool is_plain = fleck_node_kind_of(value) == FLECK_NODE_TEXT ||
                          fleck_node_kind_of(fleck_node_find(value, "[2]")) == FLECK_NODE_NUMBER;
    if (is_plain) {
        const fleck_color color = color_read(value, sum->space, (fleck_color){0});
        const fleck_vec3 chroma = without_grey(fleck_xyz(color.r, color.g, color.b));
        sum->chroma = vec3_add(sum->chroma, vec3_scale(chroma, 1 / fmaxf(vec3_length(chroma), 1)));
        return;
    }
    for (int i = 0; i < fleck_node_count(value); i++)
        add_colors(sum, fleck_node_child(value, i));
}

static void visit_color(void *user, const fleck_field *field, fleck_node *value)
{
    if (field->kind == FLECK_FIELD_COLOR)
        add_colors(user, value);
}

static fleck_color at_full_strength(fleck_vec3 color)
{
    const fleck_vec3 chroma = without_grey(color);
    const float peak = fmaxf(chroma.x, fmaxf(chroma.y, chroma.z));
    return peak > 0.01F ? (fleck_color){chroma.x / peak, chroma.y / peak, chroma.z / peak, 1}
                        : (fleck_color){1, 0, 0, 1};
}

fleck_color main_color(const document *doc)
{
    color_sum sum = {document_color_space(doc), {0, 0, 0}};
    const fleck_node *inner = fleck_description_root(doc->outline.files);
    tree_visit(document_root(doc), fleck_effect_table(), visit_color, &sum);
    for (int i = 0; i < fleck_node_count(inner); i++)
        tree_visit(fleck_node_child(inner, i), fleck_effect_table(), visit_color, &sum);
    return at_full_strength(sum.chroma);
}

fleck_color hue_shifted(fleck_color color, float degrees)
{
    const float angle = degrees * (float)(FLECK_TAU / 360);
    const fleck_vec3 rgb = {color.r, color.g, color.b};
    const fleck_vec3 across = vec3_cross(vec3_unit(fleck_xyz(1, 1, 1), rgb), rgb);
    return at_full_strength(
        vec3_add(vec3_scale(rgb, cosf(angle)), vec3_scale(across, sinf(angle))));
}
