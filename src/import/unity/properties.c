// The saved properties and keywords of a material, and the custom data that may drive them.
#include "import/unity/layers.h"

#include <stdio.h>
#include <string.h>

// A property is {name: value}, or in old files {first: {name}, second: value}.
const fleck_node *fleck_unity_property(const fleck_node *material, const char *group,
                                       const char *name)
{
    const fleck_node *list = fleck_node_find(fleck_node_find(material, "m_SavedProperties"), group);
    for (int i = 0; i < fleck_node_count(list); i++) {
        const fleck_node *item = fleck_node_child(list, i);
        if (fleck_node_find(item, name))
            return fleck_node_find(item, name);
        if (!strcmp(fleck_node_text(fleck_node_find(item, "first.name"), ""), name))
            return fleck_node_find(item, "second");
    }
    return NULL;
}

double fleck_unity_float(const unity_system *file, const fleck_node *material, const char *name,
                         double otherwise)
{
    return fleck_unity_number(file, fleck_unity_property(material, "m_Floats", name), "",
                              otherwise);
}

// Keywords are one text in older files, and a list in newer ones.
bool fleck_unity_has_keyword(const fleck_node *material, const char *keyword)
{
    const fleck_node *list = fleck_node_find(material, "m_ValidKeywords");
    for (int i = 0; i < fleck_node_count(list); i++)
        if (!strcmp(fleck_node_text(fleck_node_child(list, i), ""), keyword))
            return true;
    return strstr(fleck_node_text(fleck_node_find(material, "m_ShaderKeywords"), ""), keyword) !=
           NULL;
}

static void warn_of_keyword(const unity_system *file, const char *keyword, const char *handled)
{
    const size_t length = strlen(keyword);
    for (const char *at = length ? strstr(handled, keyword) : NULL; at;
         at = strstr(at + 1, keyword))
        if ((at == handled || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return;
    fleck_import_warn(file->importer, keyword,
                      "is left out: this option of the shader is drawn as if off");
}

void fleck_unity_warn_of_keywords(const unity_system *file, const fleck_node *material,
                                  const char *handled)
{
    const fleck_node *list = fleck_node_find(material, "m_ValidKeywords");
    for (int i = 0; i < fleck_node_count(list); i++)
        warn_of_keyword(file, fleck_node_text(fleck_node_child(list, i), "m_ValidKeywords"),
                        handled);

    const char *text = fleck_node_text(fleck_node_find(material, "m_ShaderKeywords"), "");
    for (text += strspn(text, " "); *text; text += strspn(text, " ")) {
        char keyword[128];
        size_t length = strcspn(text, " ");
        snprintf(keyword, sizeof keyword, "%.*s", (int)length, text);
        warn_of_keyword(file, keyword, handled);
        text += length;
    }
}

int fleck_unity_custom_count(const unity_system *file, int stream)
{
    enum { DISABLED, VECTOR, COLOR };
    const fleck_node *module = fleck_unity_module(file, "CustomDataModule");
    const double mode = fleck_unity_number(file, module, stream ? "mode1" : "mode0", DISABLED);
    const double count = fleck_unity_number(
        file, module, stream ? "vectorComponentCount1" : "vectorComponentCount0", 4);
    fleck_setting_skip(file->importer, module, "*");

    if (mode == COLOR)
        fleck_import_warn(file->importer, "CustomDataModule",
                          "a colour is left out; vectors carry over");
    return mode == VECTOR ? (int)FLECK_CLAMP(count, 0, 4) : 0;
}

fleck_min_max fleck_unity_custom_data(const unity_system *file, int stream, int component)
{
    char key[32];
    snprintf(key, sizeof key, "vector%d_%d", stream, component);
    if (component >= fleck_unity_custom_count(file, stream))
        return fleck_min_max_constants(0, 0);
    return fleck_unity_min_max(file, fleck_unity_module(file, "CustomDataModule"), key, 0, 1);
}
