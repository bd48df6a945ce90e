// Several open effects, each with its own history, camera and recovery file.
#include "actions.h"
#include "editor_state.h"
#include "panels.h"

namespace
{

constexpr float least_tab_width = 120;

void swap_front(Editor &editor)
{
    std::swap(static_cast<Tab &>(editor), editor.tabs[editor.front]);
}

void bring_forward(Editor &editor, size_t index)
{
    editor.front = index;
    swap_front(editor);
    editor.view.drawn_hash = 0;
    editor.polled_time = editor.cost_time = 0;
    editor.pointed = editor.context = {};
    editor.reveal.clear();
}

// Nothing is lost if it gives way to `next`.
bool gives_way(const Tab &tab, const document *next)
{
    if (!tab.doc)
        return true;
    if (document_modified(tab.doc))
        return false;
    return *tab.doc->path ? !strcmp(tab.doc->path, next->path)
                          : !tab.doc->outline.count && tab.doc->history.count < 2;
}

void discard_front(Editor &editor)
{
    if (editor.tabs.size() == 1) {
        if (document *blank = document_create(3)) {
            release_tab(editor);
            open_document(editor, blank);
        }
        return;
    }

    release_tab(editor);
    editor.tabs.erase(editor.tabs.begin() + static_cast<ptrdiff_t>(editor.front));
    bring_forward(editor, std::min(editor.front, editor.tabs.size() - 1));
}

void draw_tab(Editor &editor, size_t index, ImVec2 at, ImVec2 size)
{
    const Tab &tab = tab_at(editor, index);
    const std::string name = format("tab %zu", index);
    const bool in_front = index == editor.front, modified = document_modified(tab.doc);
    const bool hovered = ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) &&
                         ImGui::IsMouseHoveringRect(at, at + size);
    const bool has_button = size.x > px(70) || in_front;
    ImDrawList *list = ImGui::GetWindowDrawList();
    if (in_front || hovered)
        list->AddRectFilled(at, at + size, in_front ? theme::card : theme::panel, px(5));

    bool closes = false;
    ImGui::SetCursorScreenPos(at + ImVec2(size.x - px(22), px(2)));
    if (has_button && (hovered || (in_front && !modified)))
        closes = icon_button(icon::close, name + " close", false, "Close  (Ctrl+W)", 20);
    else if (modified)
        list->AddCircleFilled(at + ImVec2(size.x - px(12), size.y / 2), px(3), theme::accent);

    ImGui::SetCursorScreenPos(at);
    const bool pressed = ImGui::InvisibleButton(name.c_str(), size);
    closes = closes || ImGui::IsItemClicked(ImGuiMouseButton_Middle);
    record_control_at(name, at + ImVec2(px(12), size.y / 2));
    tooltip(*tab.doc->path ? tab.doc->path : "Not saved yet");
    const std::string title = document_title(tab);
    draw_text(at + ImVec2(px(10), px(5)), size.x - px(32), in_front ? theme::text : theme::faint,
              title.substr(0, effect_stem_length(title.c_str())));
    if (pressed || closes)
        editor.deferred.emplace_back([&editor, index, closes] {
            show_tab(editor, index);
            if (closes)
                close_tab(editor);
        });
}

} // namespace

Tab &tab_at(Editor &editor, size_t index)
{
    return index == editor.front ? editor : editor.tabs[index];
}

void show_tab(Editor &editor, size_t index)
{
    if (index == editor.front || index >= editor.tabs.size())
        return;

    selection_sync(&editor.selected, editor.doc, false, {});
    preview_close(&editor.play);
    swap_front(editor);
    bring_forward(editor, index);
}

void open_document(Editor &editor, document *doc)
{
    View view = editor.view;
    for (size_t i = 0; *doc->path && i < editor.tabs.size(); i++)
        if (tab_at(editor, i).doc && !strcmp(tab_at(editor, i).doc->path, doc->path))
            show_tab(editor, i);
    if (gives_way(editor, doc)) {
        release_tab(editor);
    } else {
        editor.tabs.emplace_back();
        show_tab(editor, editor.tabs.size() - 1);
    }

    view.camera = first_camera(document_flat(doc) ? 2 : 3);
    view.bloom = !document_flat(doc);
    view.wants_framing = true;
    view.drawn_hash = 0;
    editor.view = view;
    editor.doc = doc;
    editor.dialog = Dialog::None;
    select_emitter(editor, 0);
    if (doc->stamp.exists && !editor.options.screenshot)
        settings_add_recent(doc->path);
    if (!*doc->path && !warnings_of(editor, true).empty())
        editor.dialog = Dialog::Warnings;
}

void open_effect(Editor &editor, const std::string &path, bool as_copy)
{
    fleck_path absolute;
    fleck_path_absolute(path.c_str(), absolute);
    for (size_t i = 0; !as_copy && i < editor.tabs.size(); i++) {
        if (!strcmp(tab_at(editor, i).doc->path, absolute)) {
            editor.dialog = Dialog::None;
            return show_tab(editor, i);
        }
    }

    fleck_error error;
    if (document *doc = document_open(path.c_str(), as_copy, &error))
        open_document(editor, doc);
    else
        show_message(editor, "The file was not opened", error.message);
}

void close_tab(Editor &editor)
{
    after_prompt(editor, [&editor] { discard_front(editor); });
}

void close_editor(Editor &editor)
{
    for (size_t i = 0; i < editor.tabs.size(); i++) {
        if (!document_modified(tab_at(editor, i).doc))
            continue;
        show_tab(editor, i);
        return after_prompt(editor, [&editor] {
            discard_front(editor);
            close_editor(editor);
        });
    }
    editor.quit = true;
}

void release_tab(Tab &tab)
{
    preview_release(&tab.play);
    selection_release(&tab.selected);
    autosave_close(&tab.saver);
    document_destroy(tab.doc);
    tab = {};
}

bool tabs_need_row(const Editor &editor)
{
    const float room = ImGui::GetIO().DisplaySize.x - px(620);
    return editor.tabs.size() > 1 &&
           room < px(least_tab_width) * static_cast<float>(editor.tabs.size());
}

void draw_tabs(Editor &editor, ImVec2 at, ImVec2 size)
{
    const float pitch = std::min(size.x / static_cast<float>(editor.tabs.size()), px(180));
    for (size_t i = 0; pitch > px(24) && i < editor.tabs.size(); i++)
        draw_tab(editor, i, ImFloor(at + ImVec2(pitch * static_cast<float>(i), 0)),
                 {pitch - px(3), size.y});
}

void tab_row(Editor &editor)
{
    draw_tabs(editor, ImGui::GetWindowPos() + ImVec2(px(6), 0),
              {ImGui::GetWindowWidth() - px(12), px(26)});
}
