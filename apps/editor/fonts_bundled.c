// Where there is no fontconfig, the fonts come with the program, in share/fleck/fonts.
#include "fonts.h"

#include "common/folders.h"

bool font_find(font_role role, fleck_path file)
{
    static const char *const names[] = {
        [FONT_TEXT] = "Inter-Medium.otf",           [FONT_TITLE] = "Inter-SemiBold.otf",
        [FONT_ICONS] = "FontAwesome.otf",           [FONT_JAPANESE] = "NotoSansCJK-Regular.ttc",
        [FONT_CHINESE] = "NotoSansCJK-Regular.ttc", [FONT_KOREAN] = "NotoSansCJK-Regular.ttc"};
    fleck_path folder;
    return shared_folder("fonts", folder, NULL) &&
           fleck_path_format(file, "%s/%s", folder, names[role]) && fleck_file_stamp(file).exists;
}
