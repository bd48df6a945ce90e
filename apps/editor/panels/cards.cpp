#include "cards.h"
#include "actions.h"
#include "clipboard.h"
#include "editor_state.h"

namespace
{

// Returns whether it is open.
bool card_header(Editor &editor, const Card &card, float width)
{
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float height = px(30), middle = (height - ImGui::GetFrameHeight()) / 2;
    const ImGuiID id = ImGui::GetID(card.place.c_str());
    bool open = ImGui::GetStateStorage()->GetBool(id, card.open), on = true;
    if (card.enabled) {
        on = fleck_node_number(card.enabled->node(), 1) != 0;
        ImGui::SetCursorScreenPos(at + ImVec2(px(9), middle));
        if (check_box(card.enabled->place, &on))
            fleck_node_set_bool(card.enabled->make(), "", on);
    } else {
        draw_icon(card.symbol, at + ImVec2(px(17), height / 2), theme::soft);
    }
    const std::string menu = card.place + " menu";
    const bool copies = card.target.ref.root, has_menu = card.menu || copies;
    if (has_menu) {
        ImGui::SetCursorScreenPos(at + ImVec2(width - px(54), middle));
        if (icon_button(icon::more, menu, false, ""))
            ImGui::OpenPopup(menu.c_str());
    }
    ImGui::SetCursorScreenPos(at);
    if (ImGui::InvisibleButton(card.place.c_str(), {width, height}) &&
        ImGui::GetIO().MouseDragMaxDistanceSqr[0] < px(6) * px(6))
        open = !open;
    record_control(card.place + " card");
    if (copies && ImGui::IsItemHovered())
        editor.pointed = card.target;
    if (card.dragging)
        card.dragging();
    if (!editor.reveal.empty() && is_within(editor.reveal, card.place)) {
        open = true;
        ImGui::SetScrollFromPosY(at.y - ImGui::GetWindowPos().y - px(2), 0);
        editor.reveal.clear();
    }
    if (editor.filter.empty())
        ImGui::GetStateStorage()->SetBool(id, open);
    else
        open = true;
    const bool faulty = document_fault(editor.doc, card.place.c_str());
    draw_title(at + ImVec2(px(32), px(7)),
               faulty ? theme::danger
               : on   ? theme::text
                      : theme::faint,
               card.title);
    const float used = px(42) + title_width(card.title);
    draw_text(at + ImVec2(used, px(7)), width - used - px(56), theme::faint, card.summary);
    draw_icon(open ? icon::open : icon::shut, at + ImVec2(width - px(20), height / 2),
              ImGui::IsItemHovered() ? theme::text : theme::faint);
    if (has_menu && ImGui::BeginPopupContextItem(menu.c_str())) {
        if (card.menu)
            card.menu();
        if (card.menu && copies)
            ImGui::Separator();
        if (copies)
            clip_items(editor, card.target);
        ImGui::EndPopup();
    }
    return open;
}

bool holds_wanted_field(const Editor &editor, const Card &card)
{
    for (const fleck_table *table : card.tables)
        for (int i = 0; table && i < table->field_count; i++)
            if ((!card.wanted || card.wanted(table->fields[i])) &&
                search_finds_field(&table->fields[i], editor.filter.c_str()))
                return true;
    return false;
}

} // namespace

ImRect draw_card(Editor &editor, const Card &card, const std::function<void()> &body)
{
    ImDrawList *list = ImGui::GetWindowDrawList();
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const char *query = editor.filter.c_str();
    const bool whole =
        !*query || search_mentions(card.title.c_str(), query) ||
        (card.enabled && card.tables[0] && search_names(card.tables[0]->name, query));
    if (!whole && !holds_wanted_field(editor, card))
        return {at, at};

    const float width = ImGui::GetContentRegionAvail().x;
    ImDrawListSplitter layers;
    layers.Split(list, 2);
    layers.SetCurrentChannel(list, 1);
    if (card_header(editor, card, width)) {
        ImGui::Indent(px(12));
        if (card.place == editor.doc->error.place ||
            node_member(document_notes(editor.doc, "warnings"), card.place.c_str()))
            end_row(editor, {nullptr, "", card.place});
        const std::string filter = editor.filter;
        if (whole)
            editor.filter.clear();
        body();
        editor.filter = filter;
        ImGui::Unindent(px(12));
        ImGui::Dummy({1, px(3)});
    }
    const ImRect frame(at, {at.x + width, ImGui::GetCursorScreenPos().y - px(4)});
    layers.SetCurrentChannel(list, 0);
    list->AddRectFilled(frame.Min, frame.Max, theme::card, px(7));
    if (card.marked)
        list->AddRect(frame.Min, frame.Max, theme::faded(theme::accent, 110), px(7));
    layers.Merge(list);
    ImGui::SetCursorScreenPos({at.x, frame.Max.y});
    ImGui::Dummy({1, px(2)});
    return frame;
}

void heading(const Editor &editor, const char *words)
{
    if (!editor.filter.empty())
        return;
    draw_title(ImGui::GetCursorScreenPos() + ImVec2(px(4), px(5)), theme::faint, words, 13);
    ImGui::Dummy({1, px(20)});
}

void comment_row(Editor &editor, const NodeRef &object)
{
    fleck_field comment = {};
    comment.name = "comment";
    comment.kind = FLECK_FIELD_TEXT;
    comment.help = "A note for people. It is kept in the file, and the engine ignores it.";
    field_row(editor, object, comment);
}
