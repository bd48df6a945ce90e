// What is selected, as a column of cards below its name and the search among its fields.
#include "actions.h"
#include "cards.h"
#include "clipboard.h"
#include "editor_state.h"
#include "panels.h"

namespace
{

std::string part_label(const Editor &editor)
{
    const outline &tree = editor.doc->outline;
    const outline_row *row =
        std::find_if(tree.rows, tree.rows + tree.count,
                     [&](const outline_row &at) { return at.part == editor.part; });
    return row < tree.rows + tree.count ? row->label : "";
}

// The emitter's switch and name, which stay in sight.
void name_bar(Editor &editor, float width)
{
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const int count = selection_count(&editor.selected);
    const auto title = [&](ImVec2 from, ImU32 color, const std::string &words) {
        ImGui::PushClipRect(at, at + ImVec2(width, px(24)), true);
        draw_title(from + ImVec2(px(4), px(4)), color, words);
        ImGui::PopClipRect();
    };
    if (!count)
        return title(at, theme::text, editor.part < 0 ? "Effect settings" : part_label(editor));

    fleck_node *emitter = emitter_at(editor.doc, editor.selected.lead);
    bool enabled = node_number_at(emitter, "enabled", 1) != 0;
    ImGui::SetCursorScreenPos(at + ImVec2(px(9), 0));
    if (check_box("enabled", &enabled))
        fleck_node_set_bool(emitter, "enabled", enabled);
    tooltip("Switches the emitter on, in the saved effect too.");
    ImGui::SameLine(0, px(5));
    if (count > 1 && !editor.wants_name) {
        title(ImGui::GetCursorScreenPos(), theme::accent, format("%d emitters", count));
        ImGui::InvisibleButton("several", {width - px(32), ImGui::GetFrameHeight()});
        record_control(format("%d emitters", count));
        tooltip(format("These are the fields of %s. A change goes to all that are selected.",
                       emitter_name(editor.doc, editor.selected.lead)),
                "A dot marks a field in which they differ.");
        return;
    }

    std::string name = emitter_name(editor.doc, editor.selected.lead);
    if (std::exchange(editor.wants_name, false)) {
        select_emitter(editor, editor.selected.lead);
        ImGui::SetKeyboardFocusHere();
    }
    fleck_error error;
    // The edit may end with a click that selects another emitter.
    if (text_box("name", &name, width - px(32)) &&
        !emitter_rename(editor.doc, editor.named, name.c_str(), &error))
        show_error(editor, error);
    if (ImGui::IsItemActivated())
        editor.named = editor.selected.lead;
}

void filter_box(Editor &editor, float width)
{
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float room = editor.filter.empty() ? width : width - px(22);
    if (std::exchange(editor.wants_filter, false))
        ImGui::SetKeyboardFocusHere();
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding,
                        ImVec2(px(24), ImGui::GetStyle().FramePadding.y));
    text_box("find", &editor.filter, room, "Find a field", true);
    ImGui::PopStyleVar();
    const bool escaped = editor.escape_pressed && editor.dialog == Dialog::None &&
                         (ImGui::IsItemDeactivated() || !ImGui::GetIO().WantTextInput);
    draw_icon(icon::search, at + ImVec2(px(12), ImGui::GetFrameHeight() / 2), theme::faint, 11);

    ImGui::SetCursorScreenPos(at + ImVec2(width - px(20), 0));
    if (room < width &&
        (icon_button(icon::close, "Show every field", false, nullptr, 20) || escaped))
        editor.filter.clear();
}

} // namespace

int drop_index(const std::vector<ImRect> &frames, int *dragged)
{
    const int from = *dragged, count = static_cast<int>(frames.size());
    if (from < 0 || from >= count) {
        *dragged = -1;
        return -1;
    }
    int gap = 0;
    while (gap < count && frames[gap].GetCenter().y < ImGui::GetMousePos().y)
        gap++;
    const float y = gap < count ? frames[gap].Min.y - px(2) : frames.back().Max.y + px(1);
    ImGui::GetWindowDrawList()->AddLine({frames[0].Min.x, y}, {frames[0].Max.x, y}, theme::accent,
                                        px(2));
    if (ImGui::IsMouseDown(ImGuiMouseButton_Left))
        return -1;
    *dragged = -1;
    return gap > from ? gap - 1 : gap;
}

void inspector(Editor &editor)
{
    const bool of_emitter = editor.selected.lead >= 0;
    const float width = ImGui::GetWindowWidth() - px(20), finding = std::round(width * 0.42F);
    ImGui::SetCursorPos({px(8), px(9)});
    name_bar(editor, width - finding - px(6));
    ImGui::SetCursorPos({px(8) + width - finding, px(9)});
    filter_box(editor, finding);

    editor.expression.seen = false;
    ImGui::SetCursorPos({px(8), px(41)});
    ImGui::BeginChild(of_emitter        ? "emitter"
                      : editor.part < 0 ? "effect"
                                        : "part",
                      {-px(2), -px(of_emitter ? 42 : 4)}, false,
                      ImGuiWindowFlags_AlwaysVerticalScrollbar);
    record_control_at("inspector",
                      ImGui::GetWindowPos() + ImVec2(px(4), ImGui::GetWindowHeight() / 2));
    const float top = ImGui::GetCursorPosY();
    if (of_emitter)
        emitter_cards(editor);
    else if (editor.part >= 0)
        part_cards(editor);
    else
        effect_cards(editor);
    if (ImGui::GetCursorPosY() == top)
        paragraph(theme::faint, "No field matches.");
    context_menu(editor);
    ImGui::EndChild();
    if (!editor.expression.seen)
        editor.expression = {};

    if (of_emitter) {
        ImGui::SetCursorPos({px(8), ImGui::GetWindowHeight() - px(34)});
        add_module_button(editor, width);
    }
    if (ImGui::IsWindowHovered(ImGuiHoveredFlags_ChildWindows))
        editor.delete_pressed = false; // here it is for keys and markers alone
}
