#include "fonts.h"

#include <fontconfig/fontconfig.h>

// `name` is in fontconfig's syntax. The match must be of `family` and have `letter`, where given.
static bool find_match(const char *name, const char *family, FcChar32 letter, fleck_path file)
{
    FcPattern *wish = FcNameParse((const FcChar8 *)name);
    if (!wish)
        return false;

    FcPatternAddBool(wish, FC_SCALABLE, FcTrue);
    FcConfigSubstitute(NULL, wish, FcMatchPattern);
    FcDefaultSubstitute(wish);
    FcResult result;
    FcPattern *match = FcFontMatch(NULL, wish, &result);
    FcChar8 *path = NULL, *its_family = NULL;
    FcCharSet *letters = NULL;
    const bool found = match && FcPatternGetString(match, FC_FILE, 0, &path) == FcResultMatch &&
                       FcPatternGetString(match, FC_FAMILY, 0, &its_family) == FcResultMatch &&
                       FcPatternGetCharSet(match, FC_CHARSET, 0, &letters) == FcResultMatch &&
                       (!family || fleck_same_word((char *)its_family, family)) &&
                       (!letter || FcCharSetHasChar(letters, letter)) &&
                       fleck_path_ends_with((char *)path, ".ttf .otf .ttc") &&
                       fleck_path_format(file, "%s", (char *)path) && fleck_file_stamp(file).exists;
    if (match)
        FcPatternDestroy(match);
    FcPatternDestroy(wish);
    return found;
}

bool font_find(font_role role, fleck_path file)
{
    switch (role) {
    case FONT_TEXT:
        return find_match("Inter:medium", "Inter", 0, file) ||
               find_match("sans\\-serif:medium", NULL, 0, file);
    case FONT_TITLE:
        return find_match("Inter:semibold", "Inter", 0, file) ||
               find_match("sans\\-serif:semibold", NULL, 0, file);
    case FONT_ICONS:
        return find_match("FontAwesome", "FontAwesome", 0, file);
    case FONT_JAPANESE:
        return find_match("sans\\-serif:lang=ja", NULL, 0x3042, file);
    case FONT_CHINESE:
        return find_match("sans\\-serif:lang=zh-cn", NULL, 0x8FD9, file);
    case FONT_KOREAN:
        return find_match("sans\\-serif:lang=ko", NULL, 0xD55C, file);
    }
    return false;
}
