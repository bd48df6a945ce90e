// The search for a module, or anything else that can be added to an emitter.
#include "actions.h"
#include "cards.h"
#include "clipboard.h"
#include "editor_state.h"

namespace
{

std::vector<addition> find_additions(const std::string &query)
{
    std::vector<addition> found(MAX_ADDITIONS);
    found.resize(search_additions(query.c_str(), found.data()));
    return found;
}

void add(Editor &editor, const addition &chosen)
{
    editor.deferred.emplace_back([&editor, chosen] {
        fleck_path place;
        editor.module = addition_apply(editor.doc, editor.selected.lead, &chosen, place);
        editor.reveal = place;
        editor.filter.clear();
    });
}

void module_search(Editor &editor, ImVec2 bottom_left, float width)
{
    ImGui::SetNextWindowPos(bottom_left, ImGuiCond_Always, {0, 1});
    ImGui::SetNextWindowSize({width, std::min(px(440), bottom_left.y - px(20))});
    if (!ImGui::BeginPopup("modules"))
        return;
    if (ImGui::IsWindowAppearing())
        ImGui::SetKeyboardFocusHere();
    text_box("search", &editor.search, -1, "Search: gravity, trail, turbulence...", true);

    const std::vector<addition> found = find_additions(editor.search);
    const size_t edits = editor.deferred.size();
    if (editor.enter_pressed && !found.empty())
        add(editor, found[0]);
    ImGui::BeginChild("found");
    preset_items(editor, {}, [&](const fleck_node *preset) {
        return clip_kind_of(fleck_node_find(preset, "clip")) == CLIP_MODULE &&
               search_mentions(node_text_at(preset, "name", ""), editor.search.c_str());
    });
    for (const addition &entry : found) {
        const ImVec2 at = ImGui::GetCursorScreenPos() + ImVec2(px(7), px(2));
        if (ImGui::Selectable(format("##%s", entry.name).c_str(),
                              &entry == &found.front() && !editor.search.empty(), 0, {0, px(36)}))
            add(editor, entry);
        record_control(format("module %s", entry.name));
        draw_title(at, theme::text, caption(entry.name));
        draw_text(at + ImVec2(0, px(17)), width - px(44), theme::soft, entry.help);
    }
    if (found.empty())
        paragraph(theme::faint, "No module matches.");
    ImGui::EndChild();
    if (editor.deferred.size() > edits)
        ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

} // namespace

void add_module_button(Editor &editor, float width)
{
    const ImVec2 at = ImGui::GetCursorScreenPos();
    if (button("Add module", false, width)) {
        editor.search.clear();
        ImGui::OpenPopup("modules");
    }
    draw_icon(icon::add, at + ImVec2(width / 2 - px(48), px(13)), theme::accent, 11);
    module_search(editor, at - ImVec2(0, px(4)), width);
}

void addition_hints(Editor &editor)
{
    const std::vector<addition> found = find_additions(editor.filter);
    ImGui::Indent(px(12));
    for (size_t i = 0; i < std::min<size_t>(found.size(), 4); i++) {
        const std::string label = "Add " + caption(found[i].name);
        if (add_button(format("hint %s", found[i].name), label.c_str()))
            add(editor, found[i]);
        tooltip(found[i].help);
    }
    ImGui::Unindent(px(12));
}
