#include "backend.h"
#include "editor_state.h"

namespace
{

constexpr float text_size = 15;
constexpr bool loads_letters_itself = IMGUI_VERSION_NUM >= 19200;

// The fonts' sizes and letters, which outlive a context. ImGui points into `ranges`.
struct Lettering {
    float pixels = text_size;
    std::set<ImWchar> wanted;
    size_t loaded = 0;
    std::vector<ImWchar> ranges;
};

Lettering &lettering()
{
    static Lettering letters;
    return letters;
}

ImFont *font(int index)
{
    const ImVector<ImFont *> &fonts = ImGui::GetIO().Fonts->Fonts;
    return index < fonts.Size ? fonts[index] : nullptr;
}

// Latin, Greek, Cyrillic, punctuation, arrows and signs.
constexpr ImWchar usual_letters[] = {0x20, 0x17F, 0x370, 0x45F, 0x2010, 0x2026, 0x2190, 0x2265};

bool is_usual(unsigned letter)
{
    for (int i = 0; i < IM_ARRAYSIZE(usual_letters); i += 2)
        if (letter >= usual_letters[i] && letter <= usual_letters[i + 1])
            return true;
    return false;
}

void merge_fallbacks(const Lettering &letters)
{
    ImFontConfig config;
    config.MergeMode = true;
    config.OversampleH = 2;
    std::set<std::string> merged;
    for (const font_role role : {FONT_JAPANESE, FONT_CHINESE, FONT_KOREAN}) {
        // Their lines are taller for letters of the same size.
        fleck_path file;
        if (font_find(role, file) && merged.insert(file).second)
            ImGui::GetIO().Fonts->AddFontFromFileTTF(file, std::round(letters.pixels * 1.2F),
                                                     &config, letters.ranges.data());
    }
}

void load_fonts()
{
    static const ImWchar icons[] = {0xF000, 0xF2FF, 0};
    Lettering &letters = lettering();
    letters.ranges.assign(std::begin(usual_letters), std::end(usual_letters));
    for (const ImWchar letter : letters.wanted)
        letters.ranges.insert(letters.ranges.end(), 2, letter);
    letters.ranges.push_back(0);
    letters.loaded = letters.wanted.size();

    ImFontAtlas *atlas = ImGui::GetIO().Fonts;
    ImFontConfig config;
    config.OversampleH = 2;
    config.SizePixels = letters.pixels;
    fleck_path file;
    for (const font_role role : {FONT_TEXT, FONT_TITLE}) {
        if (!font_find(role, file) ||
            !atlas->AddFontFromFileTTF(file, letters.pixels, &config, letters.ranges.data()))
            atlas->AddFontDefault(&config);
        if (loads_letters_itself || !letters.wanted.empty())
            merge_fallbacks(letters);
    }
    if (font_find(FONT_ICONS, file))
        atlas->AddFontFromFileTTF(file, letters.pixels, &config, icons);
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
    io.FontGlobalScale = 1 / density;
#endif
    lettering().pixels = std::round(text_size * scale) * (loads_letters_itself ? 1 : density);
    load_fonts();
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

void want_letters(const char *text)
{
    while (!loads_letters_itself && *text) {
        unsigned letter = static_cast<unsigned char>(*text);
        text += letter < 0x80 ? 1 : std::max(ImTextCharFromUtf8(&letter, text, nullptr), 1);
        if (letter >= 0x80 && letter < IM_UNICODE_CODEPOINT_INVALID && !is_usual(letter))
            lettering().wanted.insert(static_cast<ImWchar>(letter));
    }
}

bool load_wanted_letters()
{
    if (lettering().loaded == lettering().wanted.size())
        return false;
#if IMGUI_VERSION_NUM < 19200
    ImGui::GetIO().Fonts->Clear();
    load_fonts();
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    ImGui_ImplOpenGL3_CreateFontsTexture();
#endif
    return true;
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
    want_letters(words.c_str());
    ImGui::GetWindowDrawList()->AddText(font(FONT_TITLE), px(size), at, color, words.c_str());
}

float title_width(const std::string &words)
{
    return font(FONT_TITLE)->CalcTextSizeA(px(text_size), FLT_MAX, 0, words.c_str()).x;
}
