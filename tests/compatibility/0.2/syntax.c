// A tool that learns the forms of values from the library.
#include <fleck/effect.h>

#include "../0.1/expect.h"

#include <string.h>

int main(void)
{
    bool has_times = false;
    for (int i = 0; fleck_syntax_at(i); i++) {
        const fleck_syntax *syntax = fleck_syntax_at(i);
        EXPECT(syntax->example && syntax->help && syntax->keys[0].name);
        if (syntax->id == FLECK_SYNTAX_TIMES)
            has_times = syntax->is_modifier && syntax->keys[0].kind == FLECK_KEY_TEXT;
    }
    EXPECT(has_times);

    fleck_description *description = fleck_description_create("tool", NULL, NULL);
    fleck_node *value = fleck_node_set_range(fleck_description_root(description), "size", 1, 2);
    const fleck_syntax *form = fleck_syntax_of(value, FLECK_VALUE_SCALAR);
    EXPECT(form && form->id == FLECK_SYNTAX_RANGE && !strcmp(form->keys[1].name, "max"));
    EXPECT(!fleck_syntax_of(fleck_node_find(value, "max"), FLECK_VALUE_SCALAR));

    fleck_node_set_text(fleck_node_set_empty(value, "", FLECK_NODE_OBJECT), "pick[+]", "#fff");
    EXPECT(fleck_syntax_of(value, FLECK_VALUE_COLOR) &&
           !fleck_syntax_of(value, FLECK_VALUE_VECTOR));
    fleck_description_destroy(description);
    return 0;
}
