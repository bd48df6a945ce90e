// Calls into each library, so that linking needs all that they need. It is C99 and C++.
#include <fleck/fleck.h>
#include <fleck/gl.h>
#include <fleck/import.h>

static void *find_nothing(const char *name)
{
    (void)name;
    return NULL;
}

int main(void)
{
    fleck_effect *effect = fleck_effect_import("burst.fleck.json", NULL, NULL);
    const bool sound = effect && fleck_effect_about(effect)->dimensions == 2 &&
                       !fleck_gl_create(find_nothing, NULL, NULL);
    fleck_effect_release(effect);
    return sound ? 0 : 1;
}
