// A tool that checks an expression as it is typed, and reads sliders and vertex colours.
#include <fleck/effect.h>

#include "../0.1/expect.h"

#include <string.h>

static bool offers(const fleck_node *root, const char *place, const char *name)
{
    for (int i = 0; fleck_expression_name(root, place, NULL, i); i++)
        if (!strcmp(fleck_expression_name(root, place, NULL, i), name))
            return true;
    return false;
}

int main(void)
{
    fleck_description *description = fleck_description_create("tool", NULL, NULL);
    fleck_node *root = fleck_description_root(description);
    fleck_node_set_number(root, "parameters.heat.value", 2);
    fleck_node_set_number(root, "parameters.heat.max", 5);
    fleck_node_set_number(root, "emitters[+].attributes.mass", 1);

    fleck_error error;
    const char *start = "emitters[0].start.size", *module = "emitters[0].modules[0].scale";
    EXPECT(fleck_expression_check(root, module, NULL, "heat * mass * age", &error) == 0);
    EXPECT(fleck_expression_check(root, start, NULL, "heat * mass * age", &error) == 15);
    EXPECT(strstr(error.message, "age"));
    EXPECT(offers(root, start, "mass") && offers(root, start, "sin") && offers(root, module, "vx"));
    EXPECT(!offers(root, start, "vx") && !offers(root, "emitters[0].attributes.mass", "mass"));
    EXPECT(!strcmp(fleck_mesh_table()->fields[0].name, "shape"));

    const fleck_mesh_vertex corners[3] = {{.position = {1, 0, 0}}, {.position = {0, 1, 0}}};
    const fleck_mesh mesh = {.vertex_count = 3,
                             .index_count = 3,
                             .vertices = corners,
                             .indices = (uint32_t[]){0, 1, 2},
                             .colors = (uint8_t[12]){[11] = 7}};
    EXPECT(fleck_description_add_mesh(description, "plain", &mesh, NULL));
    EXPECT(fleck_description_add_colored_mesh(description, "colored", &mesh, NULL));
    EXPECT(!fleck_description_mesh(description, "plain")->colors);
    EXPECT(fleck_description_mesh(description, "colored")->colors[11] == 7);

    fleck_effect *effect = fleck_effect_compile(description, NULL, NULL);
    EXPECT(effect);
    const fleck_parameter_info *heat = fleck_effect_parameter(effect, 0);
    EXPECT(heat->initial[0] == 2 && !heat->has_min && heat->has_max && heat->max == 5);
    EXPECT(!*heat->help);
    fleck_effect_release(effect);
    fleck_description_destroy(description);
    return 0;
}
