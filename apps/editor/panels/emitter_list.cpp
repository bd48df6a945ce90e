// The effect and its emitters, over the top left of the viewport.
#include "actions.h"
#include "editor_state.h"
#include "panels.h"

namespace
{

// Returns whether it was clicked. The buttons at its right end are made first, and so take theirs.
bool list_row(const std::string &name, ImVec2 at, ImVec2 size)
{
    ImGui::SetCursorScreenPos(at);
    ImGui::InvisibleButton(name.c_str(), size);
    record_control_at(name, at + ImVec2(px(50), size.y / 2));
    return ImGui::IsItemClicked(ImGuiMouseButton_Left) ||
           ImGui::IsItemClicked(ImGuiMouseButton_Right);
}

void row_background(ImVec2 at, ImVec2 size, bool selected)
{
    if (selected || (ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect(at, at + size)))
        ImGui::GetWindowDrawList()->AddRectFilled(at, at + size,
                                                  selected ? theme::raised : theme::card, px(5));
}

void emitter_menu(Editor &editor)
{
    if (!ImGui::BeginPopupContextItem())
        return;
    for (const Action &action : actions())
        if (!strcmp(action.menu, "Emitter"))
            action_item(editor, action);
    ImGui::EndPopup();
}

void emitter_row(Editor &editor, int index, ImVec2 at, ImVec2 size)
{
    const std::string name = emitter_name(editor.doc, index), id = format("emitter %d", index);
    row_background(at, size, index == editor.selected);
    ImGui::SetCursorScreenPos(at + ImVec2(size.x - px(48), px(1)));
    const bool solo = document_marked(editor.doc, "solo", name.c_str());
    const bool muted = document_marked(editor.doc, "muted", name.c_str());
    if (icon_button(icon::solo, id + " solo", solo, "Solo: show only this", 22))
        document_mark(editor.doc, "solo", name.c_str(), !solo);
    ImGui::SameLine();
    if (icon_button(muted ? icon::hidden : icon::shown, id + " mute", muted,
                    "Mute: hide it here, and not in the file", 22))
        document_mark(editor.doc, "muted", name.c_str(), !muted);
    if (list_row(id, at, size))
        select_emitter(editor, index);
    if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left))
        editor.wants_name = true;
    if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left))
        editor.dragged_emitter = index;
    emitter_menu(editor);
    const bool dark = document_hides(editor.doc, name.c_str()) ||
                      node_number_at(emitter_at(editor.doc, index), "enabled", 1) == 0;
    const bool faulty = document_fault(editor.doc, format("emitters[%d]", index).c_str());
    if (faulty)
        draw_icon(icon::warning, at + ImVec2(px(14), size.y / 2), theme::danger, 11);
    else
        ImGui::GetWindowDrawList()->AddCircleFilled(at + ImVec2(px(14), size.y / 2), px(4),
                                                    dark ? theme::hover : theme::of_emitter(index));
    draw_text(at + ImVec2(px(28), px(5)), size.x - px(118), dark ? theme::faint : theme::text,
              name);
    draw_text_right(at + ImVec2(size.x - px(54), px(5)), theme::faint,
                    count_text(preview_measure(&editor.play, name.c_str()).particles));
}

} // namespace

void emitter_list(Editor &editor, ImVec2 at, float max_height)
{
    const int count = emitter_count(editor.doc);
    const float pitch = px(25) + px(2);
    begin_float("emitters", at,
                {px(224), std::min(pitch * static_cast<float>(count + 1) + px(6), max_height)});
    const ImVec2 size(ImGui::GetContentRegionAvail().x, px(25));
    ImVec2 row = ImGui::GetCursorScreenPos();
    row_background(row, size, editor.selected < 0);
    ImGui::SetCursorScreenPos(row + ImVec2(size.x - px(24), px(1)));
    if (icon_button(icon::add, "Add emitter", false, nullptr, 22))
        run_action(editor, "Add emitter");
    if (list_row("effect", row, size))
        select_emitter(editor, -1);
    tooltip("The effect's name, dimensions and parameters");
    draw_icon(icon::flame, row + ImVec2(px(14), size.y / 2), theme::accent);
    const std::string name = node_text_at(document_root(editor.doc), "name", "");
    ImGui::PushClipRect(row, row + size - ImVec2(px(28), 0), true);
    draw_title(row + ImVec2(px(28), px(5)), theme::text, name.empty() ? "Effect" : name);
    ImGui::PopClipRect();
    std::vector<ImRect> frames;
    for (int i = 0; i < count; i++) {
        row.y += pitch;
        emitter_row(editor, i, row, size);
        frames.emplace_back(row, row + size);
    }
    const int from = editor.dragged_emitter, to = drop_index(frames, &editor.dragged_emitter);
    if (to >= 0) {
        fleck_node_reorder(emitter_at(editor.doc, from), to);
        select_emitter(editor, to);
    }
    end_float();
}
