#include "actions.h"
#include "editor_state.h"

std::string caption(const char *name)
{
    std::string words = name;
    std::replace(words.begin(), words.end(), '_', ' ');
    if (words == "cpu" || words == "gpu")
        return words == "cpu" ? "CPU" : "GPU";
    if (words == "uv" || words.rfind("uv ", 0) == 0)
        words[1] = 'V';
    if (!words.empty() && words[0] >= 'a' && words[0] <= 'z')
        words[0] = static_cast<char>(words[0] - 'a' + 'A');
    return words;
}

ImTextureID texture_id(unsigned texture)
{
    return (ImTextureID)(intptr_t)texture; // NOLINT: a pointer in one release, a number in another
}

std::string *control_map()
{
    return static_cast<std::string *>(ImGui::GetIO().UserData);
}

void record_control_at(const std::string &name, ImVec2 at)
{
    if (control_map() && ImGui::IsRectVisible(at - ImVec2(1, 1), at + ImVec2(1, 1)))
        *control_map() += format("%s\t%.0f\t%.0f\n", name.c_str(), at.x, at.y);
}

void record_control(const std::string &name)
{
    record_control_at(name, (ImGui::GetItemRectMin() + ImGui::GetItemRectMax()) * 0.5F);
}

void draw_text(ImVec2 at, float width, ImU32 color, const std::string &words)
{
    std::string shown = words.substr(0, words.find('\n'));
    want_letters(shown.c_str());
    if (ImGui::CalcTextSize(shown.c_str()).x > width) {
        const char *end = nullptr;
        ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), std::max(width - px(12), 1.F), 0,
                                        shown.c_str(), nullptr, &end);
        shown.resize(end - shown.c_str());
        shown += "...";
    }
    ImGui::GetWindowDrawList()->AddText(at, color, shown.c_str());
}

void draw_text_right(ImVec2 end, ImU32 color, const std::string &words)
{
    draw_text({end.x - ImGui::CalcTextSize(words.c_str()).x, end.y}, FLT_MAX, color, words);
}

void paragraph(ImU32 color, const std::string &words, float width)
{
    want_letters(words.c_str());
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::PushTextWrapPos(ImGui::GetCursorPosX() +
                           (width > 0 ? width : ImGui::GetContentRegionAvail().x - px(8)));
    ImGui::TextUnformatted(words.c_str());
    ImGui::PopTextWrapPos();
    ImGui::PopStyleColor();
}

void tooltip(const std::string &words, const std::string &details)
{
    if (words.empty() || !ImGui::IsItemHovered() || ImGui::IsAnyMouseDown() ||
        ImGui::GetCurrentContext()->HoveredIdTimer < 0.45F)
        return;
    ImGui::BeginTooltip();
    paragraph(theme::text, words, px(320));
    if (!details.empty())
        paragraph(theme::soft, details, px(320));
    ImGui::EndTooltip();
}

bool menu_item(const std::string &words, bool checked, const char *shortcut, bool enabled)
{
    const ImVec2 at = ImGui::GetCursorScreenPos() + ImVec2(0, px(2));
    const float right = at.x + ImGui::GetContentRegionAvail().x;
    const float width = ImGui::CalcTextSize(words.c_str()).x + px(shortcut ? 140 : 44);
    ImGui::PushID(static_cast<int>(ImGui::GetCursorPosY()));
    const bool chosen = ImGui::Selectable("##item", false,
                                          ImGuiSelectableFlags_SpanAvailWidth |
                                              (enabled ? 0 : ImGuiSelectableFlags_Disabled),
                                          {width, px(20)});
    ImGui::PopID();
    record_control("menu " + words);
    if (checked)
        draw_icon(icon::check, at + ImVec2(px(9), px(8)), theme::accent, 11);
    draw_text(at + ImVec2(px(22), 0), FLT_MAX, enabled ? theme::text : theme::faint, words);
    if (shortcut)
        draw_text_right({right - px(4), at.y}, theme::faint, shortcut);
    return chosen;
}

bool icon_button(Icon symbol, const std::string &name, bool on, const char *tip, float side)
{
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const ImVec2 size(px(side), side > 24 ? px(side) : ImGui::GetFrameHeight());
    const bool pressed = ImGui::InvisibleButton(name.c_str(), size);
    const bool hovered = ImGui::IsItemHovered();
    record_control(name);
    if (on || hovered)
        ImGui::GetWindowDrawList()->AddRectFilled(
            at, at + size, on ? theme::faded(theme::accent, hovered ? 70 : 42) : theme::hover,
            px(5));
    draw_icon(symbol, at + size * 0.5F, on ? theme::accent : hovered ? theme::text : theme::soft);
    tooltip(tip ? tip : name);
    return pressed;
}

bool button(const char *label, bool primary, float width)
{
    if (primary) {
        ImGui::PushStyleColor(ImGuiCol_Button, theme::accent);
        ImGui::PushStyleColor(ImGuiCol_ButtonHovered, theme::rgb(0xffab6b));
        ImGui::PushStyleColor(ImGuiCol_ButtonActive, theme::rgb(0xe07f38));
        ImGui::PushStyleColor(ImGuiCol_Text, theme::on_accent);
    }
    const bool pressed =
        ImGui::Button(label, {width > 0 ? width : ImGui::CalcTextSize(label).x + px(26), px(26)});
    ImGui::PopStyleColor(primary ? 4 : 0);
    record_control(label);
    return pressed;
}

bool check_box(const std::string &name, bool *value)
{
    const float height = ImGui::GetFrameHeight();
    const ImVec2 center = ImGui::GetCursorScreenPos() + ImVec2(px(8), height / 2);
    const ImVec2 half(px(7), px(7));
    const bool pressed = ImGui::InvisibleButton(name.c_str(), {px(18), height});
    record_control(name);
    *value = *value != pressed;
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddRectFilled(center - half, center + half, *value ? theme::accent : theme::well, px(3));
    if (*value)
        draw_icon(icon::check, center, theme::on_accent, 10);
    else
        list->AddRect(center - half, center + half,
                      ImGui::IsItemHovered() ? theme::soft : theme::faint, px(3));
    return pressed;
}

bool begin_choice(const std::string &name, const std::string &shown, float width)
{
    const ImVec2 at = ImGui::GetCursorScreenPos(), size(width, ImGui::GetFrameHeight());
    if (ImGui::InvisibleButton(name.c_str(), size))
        ImGui::OpenPopup(name.c_str());
    record_control(name);
    ImGui::GetWindowDrawList()->AddRectFilled(
        at, at + size, ImGui::IsItemHovered() ? theme::hover : theme::raised, px(4));
    draw_text(at + ImGui::GetStyle().FramePadding, width - px(26), theme::text, shown);
    draw_icon(icon::open, at + ImVec2(width - px(11), size.y / 2), theme::soft);
    // On the side that has more room.
    const float below = ImGui::GetIO().DisplaySize.y - at.y - size.y;
    const bool up = below < std::min(at.y, px(330));
    ImGui::SetNextWindowPos(at + ImVec2(width, up ? -px(2) : size.y + px(2)), ImGuiCond_Always,
                            {1, up ? 1.F : 0.F});
    ImGui::SetNextWindowSizeConstraints({width, 0}, {FLT_MAX, (up ? at.y : below) - px(6)});
    return ImGui::BeginPopup(name.c_str());
}

bool segments(const char *const *labels, int *chosen, float width)
{
    int count = 0;
    while (labels[count])
        count++;
    const ImVec2 size(width / static_cast<float>(count), ImGui::GetFrameHeight());
    const ImVec2 start = ImGui::GetCursorScreenPos();
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddRectFilled(start, start + ImVec2(width, size.y), theme::well, px(4));
    const int before = *chosen;
    for (int i = 0; i < count; i++) {
        if (i)
            ImGui::SameLine(0, 0);
        const ImVec2 at = ImGui::GetCursorScreenPos();
        if (ImGui::InvisibleButton(labels[i], size))
            *chosen = i;
        record_control(labels[i]);
        if (i == *chosen)
            list->AddRectFilled(at, at + size, theme::hover, px(4));
        draw_text(at + (size - ImGui::CalcTextSize(labels[i])) * 0.5F, FLT_MAX,
                  i == *chosen || ImGui::IsItemHovered() ? theme::text : theme::soft, labels[i]);
    }
    return *chosen != before;
}

namespace
{

// Only one number box has the keys at a time.
struct NumberTyping {
    double start = 0;
    ImGuiID id = 0;
    std::string pending, applied; // an operation waits until the typing ends
};

NumberTyping &number_typing()
{
    static NumberTyping typing;
    return typing;
}

bool is_escape_pressed()
{
#if IMGUI_VERSION_NUM < 18700
    return ImGui::IsKeyPressedMap(ImGuiKey_Escape);
#else
    return ImGui::IsKeyPressed(ImGuiKey_Escape);
#endif
}

double held(double value, const Limits &limits)
{
    return std::clamp(limits.whole ? std::round(value) : value, limits.min, limits.max);
}

void drag_number(double *value, const Limits &limits)
{
    const double span = std::max(std::fabs(*value), limits.grain);
    const double pace = limits.whole ? std::max(span * 0.01, 0.1) : span * 0.01;
    if (limits.whole) {
        const int min = static_cast<int>(limits.min), max = static_cast<int>(limits.max);
        int whole = static_cast<int>(std::clamp(*value, -2e9, 2e9));
        if (ImGui::DragInt("##n", &whole, static_cast<float>(pace), min, max, "%d",
                           ImGuiSliderFlags_AlwaysClamp))
            *value = whole;
    } else if (ImGui::DragScalar("##n", ImGuiDataType_Double, value, static_cast<float>(pace),
                                 &limits.min, &limits.max, "%.6g",
                                 ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat)) {
        *value = std::clamp(round_within(*value, span), limits.min, limits.max);
    }
}

// Takes over from a drag that has turned into a text box. While the text is no sum, the value is
// that from which the typing began.
void type_number(double *value, const Limits &limits, float width)
{
    NumberTyping &typing = number_typing();
    const double start = typing.start;
    const ImGuiID id = ImGui::GetID("##n");
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const ImRect frame(at, at + ImVec2(width, ImGui::GetFrameHeight()));
    const std::string initial = format(limits.whole ? "%.0f" : "%.6g", start);
    char text[128];
    ImStrncpy(text, format(limits.whole ? "%.0f" : "%.6g", *value).c_str(), sizeof text);
    ImGui::ItemSize(frame, ImGui::GetStyle().FramePadding.y);
    ImGui::ItemAdd(frame, id, &frame, ImGuiItemFlags_Inputable);
    ImGui::TempInputText(frame, id, "##n", text, sizeof text, ImGuiInputTextFlags_AutoSelectAll);

    const ImGuiInputTextState *state = ImGui::GetInputTextState(id);
    const char *typed = state && !is_escape_pressed() ? state->TextA.Data : initial.c_str();
    double result = start;
    const bool sound = arithmetic_evaluate(typed, start, &result);
    if (!sound)
        ImGui::GetWindowDrawList()->AddRect(frame.Min, frame.Max, theme::danger, px(4));
    const bool waits = sound && arithmetic_goes_on(typed);
    if (waits || typing.id == id) {
        typing.id = id;
        typing.pending = waits ? typed : "";
    }
    *value = sound && typed != initial && !waits ? held(result, limits) : start;
}

} // namespace

bool number_box(const std::string &name, double *value, const Limits &limits, const char *unit,
                float width, ImU32 mark)
{
    NumberTyping &state = number_typing();
    const double before = *value;
    const bool typing = ImGui::GetIO().WantTextInput;
    ImGui::PushID(name.c_str());
    const ImGuiID id = ImGui::GetID("##n");
    if (ImGui::TempInputIsActive(id)) {
        type_number(value, limits, width);
    } else {
        ImGui::SetNextItemWidth(width);
        double dragged = before;
        drag_number(&dragged, limits);
        if (ImGui::TempInputIsActive(id))
            state.start = before;
        else if (ImGui::IsItemActive())
            *value = dragged;
    }

    double result;
    if (state.id == id && !ImGui::TempInputIsActive(id) &&
        arithmetic_evaluate(state.pending.c_str(), before, &result)) {
        *value = held(result, limits);
        state.applied = std::exchange(state.pending, "");
    }
    ImGui::PopID();
    record_control(name);
    const ImVec2 min = ImGui::GetItemRectMin(), max = ImGui::GetItemRectMax();
    if (mark)
        ImGui::GetWindowDrawList()->AddRectFilled({min.x + px(3), min.y + px(6)},
                                                  {min.x + px(5), max.y - px(6)}, mark, px(1));
    const float spare = (width - ImGui::CalcTextSize(format("%.6g", *value).c_str()).x) / 2;
    if (unit && !ImGui::IsItemActive() && ImGui::CalcTextSize(unit).x + px(9) < spare)
        draw_text_right({max.x - px(6), min.y + px(4)}, theme::faint, unit);
    if (ImGui::IsItemHovered() && !typing)
        ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    if (!std::isfinite(*value))
        *value = before;
    return *value != before;
}

std::string take_typed_operation()
{
    return std::exchange(number_typing().applied, "");
}

bool slider(const std::string &name, double *value, double min, double max, const Limits &limits,
            const char *unit, float width, const std::function<ImU32(double)> &paint)
{
    const double before = *value;
    const float box = std::min(px(62), width / 2), knob = px(6);
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const ImVec2 size(width - box - px(4), ImGui::GetFrameHeight());
    const float left = at.x + knob, right = at.x + size.x - knob, middle = at.y + size.y / 2;
    ImGui::InvisibleButton((name + " slider").c_str(), size);
    record_control(name + " slider");
    if (ImGui::IsItemActive()) {
        const double fraction = ImSaturate((ImGui::GetMousePos().x - left) / (right - left));
        *value = std::clamp(round_within(min + (max - min) * fraction, max - min), min, max);
    }

    ImDrawList *list = ImGui::GetWindowDrawList();
    const double fraction = max > min ? std::clamp((*value - min) / (max - min), 0.0, 1.0) : 0;
    const float x = ImLerp(left, right, static_cast<float>(fraction));
    constexpr int pieces = 36;
    for (int i = 0; paint && i < pieces; i++) {
        const float from = static_cast<float>(i) / pieces, to = static_cast<float>(i + 1) / pieces;
        const ImU32 first = paint(min + (max - min) * from), last = paint(min + (max - min) * to);
        list->AddRectFilledMultiColor({ImLerp(left, right, from), middle - px(4)},
                                      {ImLerp(left, right, to), middle + px(4)}, first, last, last,
                                      first);
    }
    if (!paint) {
        list->AddRectFilled({left, middle - px(2)}, {right, middle + px(2)}, theme::well, px(2));
        list->AddRectFilled({left, middle - px(2)}, {x, middle + px(2)}, theme::accent, px(2));
    }
    list->AddCircleFilled({x, middle}, knob + 1, theme::card);
    list->AddCircleFilled({x, middle}, knob,
                          ImGui::IsItemHovered() || ImGui::IsItemActive() ? IM_COL32_WHITE
                                                                          : theme::text);

    ImGui::SameLine(0, px(4));
    number_box(name, value, limits, unit, box);
    return *value != before;
}

bool text_box(const std::string &name, std::string *words, float width, const char *hint, bool live)
{
    // While it is active ImGui keeps the text itself, and hands it over once more at the end.
    std::string buffer = *words;
    buffer.resize(buffer.size() + FLECK_PATH_BYTES);
    ImGui::PushID(name.c_str());
    ImGui::SetNextItemWidth(width);
    const bool changed = ImGui::InputTextWithHint("##t", hint, buffer.data(), buffer.size(),
                                                  ImGuiInputTextFlags_AutoSelectAll);
    const ImGuiInputTextState *state = ImGui::GetInputTextState(ImGui::GetID("##t"));
    ImGui::PopID();
    record_control(name);
    want_letters(buffer.c_str());
    const bool done = live ? changed : ImGui::IsItemDeactivatedAfterEdit();
    if (done)
        *words = !changed && state ? state->TextA.Data : buffer.c_str();
    return done;
}

void draw_checker(ImVec2 min, ImVec2 max)
{
    ImGui::RenderColorRectWithAlphaCheckerboard(ImGui::GetWindowDrawList(), min, max,
                                                theme::faded(theme::well, 185), px(6), {0, 0});
}

void begin_float(const char *name, ImVec2 at, ImVec2 size)
{
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddRectFilled(at, at + size, theme::faded(theme::panel, 235), px(8));
    list->AddRect(at, at + size, theme::line, px(8));
    const ImVec2 padding(px(4), px(4));
    ImGui::SetCursorScreenPos(at + padding);
    ImGui::BeginChild(name, size - padding * 2);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(px(2), px(2)));
}

void end_float()
{
    ImGui::PopStyleVar();
    ImGui::EndChild();
}
