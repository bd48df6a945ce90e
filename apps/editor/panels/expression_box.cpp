// An expression's text, with its fault marked and the names that may come next.
#include "actions.h"
#include "editor_state.h"

namespace
{

constexpr int shown_names = 7;

struct Typing {
    Editor &editor;
    const NodeRef &value;
    const fleck_field &field;

    completions complete(const char *text) const
    {
        completions found;
        expression_complete(document_root(editor.doc), value.place.c_str(), &field, text,
                            editor.expression.cursor, &found);
        return found;
    }
};

std::string completed(const char *name)
{
    return std::string(name) + (expression_is_function(name) ? "(" : "");
}

int follow_typing(ImGuiInputTextCallbackData *data)
{
    const Typing &typing = *static_cast<const Typing *>(data->UserData);
    ExpressionEditing &state = typing.editor.expression;
    if (std::exchange(state.resumes, false))
        data->CursorPos = data->SelectionStart = data->SelectionEnd =
            std::min(state.cursor, data->BufTextLen);
    if (std::exchange(state.cursor, data->CursorPos) != data->CursorPos)
        state.choice = 0;

    const completions found = typing.complete(data->Buf);
    if (!found.count)
        return 0;
    if (data->EventFlag == ImGuiInputTextFlags_CallbackHistory)
        state.choice += data->EventKey == ImGuiKey_UpArrow ? found.count - 1 : 1;
    state.choice %= found.count;
    if (data->EventFlag == ImGuiInputTextFlags_CallbackCompletion) {
        const std::string word = completed(found.names[state.choice]);
        data->DeleteChars(static_cast<int>(found.start), static_cast<int>(found.end - found.start));
        data->InsertChars(static_cast<int>(found.start), word.c_str());
        data->CursorPos = static_cast<int>(found.start + word.size());
    }
    return 0;
}

float scroll_of(ImGuiID id)
{
    const ImGuiInputTextState *state = ImGui::GetInputTextState(id);
    if (!state || ImGui::GetActiveID() != id)
        return 0;
#if IMGUI_VERSION_NUM < 19110
    return state->ScrollX;
#else
    return state->Scroll.x;
#endif
}

// A wavy line under the word at a column.
void mark_fault(const std::string &text, int column, const ImRect &frame, float scroll)
{
    const size_t start = expression_offset(text.c_str(), column);
    const size_t end = std::min(text.find_first_of(" +-*/%(),<>=!&|?:", start + 1), text.size());
    const auto across = [&](size_t offset) {
        return frame.Min.x + ImGui::GetStyle().FramePadding.x - scroll +
               ImGui::CalcTextSize(text.c_str(), text.c_str() + offset).x;
    };
    const float left = across(start), y = frame.Max.y - px(4);
    const int teeth = std::max(static_cast<int>((across(end) - left) / px(2)), 4);

    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddRect(frame.Min, frame.Max, theme::faded(theme::danger, 150), px(4));
    list->PushClipRect(frame.Min, frame.Max, true);
    for (int i = 0; i <= teeth; i++)
        list->PathLineTo({left + px(2) * static_cast<float>(i), y + (i % 2 ? px(2) : 0)});
    list->PathStroke(theme::danger, 0, px(1));
    list->PopClipRect();
    record_control_at(format("expression fault %d", column), {left, y});
}

// Returns the name that was clicked, if any.
const char *completion_list(const ExpressionEditing &state, const completions &found,
                            const char *fault, const ImRect &frame)
{
    const bool up = ImGui::GetIO().DisplaySize.y - frame.Max.y < px(230);
    ImGui::SetNextWindowPos({frame.Min.x, up ? frame.Min.y - px(2) : frame.Max.y + px(2)},
                            ImGuiCond_Always, {0, up ? 1.F : 0.F});
    ImGui::SetNextWindowSize({frame.GetWidth(), 0});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, theme::chrome);
    ImGui::Begin("completions", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoNav |
                     ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PopStyleColor();
    ImGui::BringWindowToDisplayFront(ImGui::GetCurrentWindow());
    if (fault)
        paragraph(theme::danger, fault);

    const char *clicked = nullptr;
    const int first = std::max(state.choice - shown_names + 1, 0);
    for (int i = first; i < std::min(found.count, first + shown_names); i++) {
        const std::string name = found.names[i];
        const char *help = expression_help(found.names[i]);
        const ImVec2 at = ImGui::GetCursorScreenPos(),
                     size(ImGui::GetContentRegionAvail().x, px(18));
        const bool hovered = ImGui::IsMouseHoveringRect(at, at + size);
        ImGui::Dummy(size);
        record_control("complete " + name);
        if (hovered && ImGui::IsMouseClicked(ImGuiMouseButton_Left))
            clicked = found.names[i];
        if (hovered || i == state.choice)
            ImGui::GetWindowDrawList()->AddRectFilled(
                at - ImVec2(px(4), px(1)), at + size + ImVec2(px(4), px(1)),
                hovered ? theme::hover : theme::raised, px(4));
        const float used = ImGui::CalcTextSize(name.c_str()).x;
        draw_text(at + ImVec2(0, px(1)), size.x, help ? theme::text : theme::blue, name);
        draw_text(at + ImVec2(used, px(1)), size.x - used, theme::faint,
                  help ? help + name.size() : "");
    }
    ImGui::End();
    return clicked;
}

} // namespace

void expression_box(Editor &editor, const NodeRef &value, const fleck_field &field, float width)
{
    ExpressionEditing &state = editor.expression;
    Typing typing = {editor, value, field};
    const std::string name = value.place + ".expr";
    std::string text = node_text_at(value.node(), "expr", "");
    text.resize(text.size() + FLECK_MAX_EXPRESSION);
    const bool resumes = state.place == value.place && state.resumes;
    if (resumes)
        ImGui::SetKeyboardFocusHere();

    ImGui::PushID(name.c_str());
    ImGui::SetNextItemWidth(width);
    const bool changed = ImGui::InputTextWithHint(
        "##e", "2 * sin(age * 6)", text.data(), text.size(),
        ImGuiInputTextFlags_CallbackAlways | ImGuiInputTextFlags_CallbackCompletion |
            ImGuiInputTextFlags_CallbackHistory,
        follow_typing, &typing);
    const float scroll = scroll_of(ImGui::GetID("##e"));
    ImGui::PopID();
    record_control(name);
    text.resize(strlen(text.c_str()));
    want_letters(text.c_str());
    if (changed)
        fleck_node_set_text(value.node(), "expr", text.c_str());

    const bool has_keys = ImGui::IsItemActive() || ImGui::IsItemDeactivated() || resumes;
    const ImRect frame(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
    fleck_error error;
    const int column = fleck_expression_check(document_root(editor.doc), value.place.c_str(),
                                              &field, text.c_str(), &error);
    if (column)
        mark_fault(text, column, frame, scroll);
    if (!has_keys)
        return;

    state.place = value.place;
    state.seen = true;
    show_hint(editor, "Tab completes a name  ·  Up and Down choose one  ·  Enter ends");
    const completions found = typing.complete(text.c_str());
    // While a name is half typed, that it is unknown is no news.
    const bool half_typed = found.count && expression_offset(text.c_str(), column) >= found.start;
    const char *fault = column && !half_typed ? error.message : nullptr;
    const char *clicked =
        found.count || fault ? completion_list(state, found, fault, frame) : nullptr;
    if (clicked) {
        const std::string word = completed(clicked);
        text.replace(found.start, found.end - found.start, word);
        fleck_node_set_text(value.node(), "expr", text.c_str());
        state.cursor = static_cast<int>(found.start + word.size());
        state.resumes = true;
    }
}
