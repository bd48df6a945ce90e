#include "editor_state.h"

namespace
{

enum { FONT_TEXT, FONT_TITLE, FONT_ICONS };
constexpr float text_size = 15;

ImFont *font(int index)
{
    const ImVector<ImFont *> &fonts = ImGui::GetIO().Fonts->Fonts;
    return index < fonts.Size ? fonts[index] : nullptr;
}

void load_fonts(float pixels)
{
    // Latin, Greek, Cyrillic, punctuation, arrows and signs.
    static const ImWchar letters[] = {0x20, 0x17F, 0x370, 0x45F, 0x2010, 0x2026, 0x2190, 0x2265, 0};
    static const ImWchar icons[] = {0xF000, 0xF2FF, 0};
    ImFontAtlas *atlas = ImGui::GetIO().Fonts;
    ImFontConfig config;
    config.OversampleH = 2;
    fleck_path file;
    for (const bool bold : {false, true}) {
        config.SizePixels = pixels;
        if (!(font_find("Inter", bold, true, file) || font_find("sans-serif", bold, false, file)) ||
            !atlas->AddFontFromFileTTF(file, pixels, &config, letters))
            atlas->AddFontDefault(&config);
    }
    if (font_find("FontAwesome", false, true, file))
        atlas->AddFontFromFileTTF(file, pixels, &config, icons);
}

void set_colors(ImGuiStyle &style)
{
    const std::pair<ImGuiCol, ImU32> colors[] = {
        {ImGuiCol_Text, theme::text},
        {ImGuiCol_TextDisabled, theme::faint},
        {ImGuiCol_WindowBg, theme::chrome},
        {ImGuiCol_ChildBg, 0},
        {ImGuiCol_PopupBg, theme::rgb(0x262930)},
        {ImGuiCol_Border, theme::rgb(0x3a3f4a)},
        {ImGuiCol_FrameBg, theme::well},
        {ImGuiCol_FrameBgHovered, theme::rgb(0x2c303a)},
        {ImGuiCol_FrameBgActive, theme::raised},
        {ImGuiCol_ScrollbarBg, 0},
        {ImGuiCol_ScrollbarGrab, theme::raised},
        {ImGuiCol_ScrollbarGrabHovered, theme::hover},
        {ImGuiCol_ScrollbarGrabActive, theme::faint},
        {ImGuiCol_Button, theme::raised},
        {ImGuiCol_ButtonHovered, theme::hover},
        {ImGuiCol_ButtonActive, theme::line},
        {ImGuiCol_Header, theme::faded(theme::accent, 50)},
        {ImGuiCol_HeaderHovered, theme::hover},
        {ImGuiCol_HeaderActive, theme::faded(theme::accent, 80)},
        {ImGuiCol_Separator, theme::hover},
        {ImGuiCol_PlotHistogram, theme::accent},
        {ImGuiCol_TextSelectedBg, theme::faded(theme::accent, 90)},
        {ImGuiCol_ModalWindowDimBg, theme::rgb(0x060709, 170)},
    };
    for (const auto &[index, color] : colors)
        style.Colors[index] = ImGui::ColorConvertU32ToFloat4(color);
}

} // namespace

ImU32 theme::of_emitter(int index)
{
    constexpr unsigned hues[] = {0x62b4ff, 0xffa35c, 0x6fd6a0, 0xd68cf5, 0xf2d264, 0xf5809c};
    return rgb(hues[index % IM_ARRAYSIZE(hues)]);
}

void theme_apply(float scale, float density)
{
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigDragClickToInputText = true;
#if IMGUI_VERSION_NUM >= 18700
    // read_input paces the events. Held back again, typed letters would come after a shortcut.
    io.ConfigInputTrickleEventQueue = false;
#endif
#if IMGUI_VERSION_NUM < 19200
    load_fonts(std::round(text_size * scale) * density);
    io.FontGlobalScale = 1 / density;
#else
    (void)density; // fonts follow the framebuffer by themselves
    load_fonts(std::round(text_size * scale));
#endif
    ImGuiStyle &style = ImGui::GetStyle();
    style.WindowPadding = {10, 10};
    style.FramePadding = {7, 4};
    style.ItemSpacing = style.ItemInnerSpacing = {4, 4};
    style.FrameRounding = style.GrabRounding = 4;
    style.WindowRounding = style.PopupRounding = style.ScrollbarRounding = 7;
    style.WindowBorderSize = style.ChildBorderSize = 0;
    style.ScrollbarSize = 10;
    style.ScaleAllSizes(scale);
    set_colors(style);
}

float px(float length)
{
    return std::round(length * ImGui::GetFontSize() / text_size);
}

void draw_icon(Icon symbol, ImVec2 center, ImU32 color, float size)
{
    ImFont *face = font(FONT_ICONS) ? font(FONT_ICONS) : font(FONT_TITLE);
    const char *glyph = font(FONT_ICONS) ? symbol.glyph : symbol.plain;
    const ImVec2 extent = face->CalcTextSizeA(px(size), FLT_MAX, 0, glyph);
    ImGui::GetWindowDrawList()->AddText(face, px(size), center - extent * 0.5F + ImVec2(0.5F, 0.5F),
                                        ImGui::GetColorU32(color), glyph);
}

void draw_title(ImVec2 at, ImU32 color, const std::string &words, float size)
{
    ImGui::GetWindowDrawList()->AddText(font(FONT_TITLE), px(size), at, color, words.c_str());
}

float title_width(const std::string &words)
{
    return font(FONT_TITLE)->CalcTextSizeA(px(text_size), FLT_MAX, 0, words.c_str()).x;
}
