// The menu bar, the status bar, and the banners over the viewport.
#include "actions.h"
#include "editor_state.h"
#include "panels.h"

namespace
{

void recent_items(Editor &editor)
{
    const std::vector<std::string> &recent = editor.recent;
    if (!recent.empty())
        ImGui::Separator();
    for (const std::string &path : recent) {
        if (menu_item(fleck_path_file_name(path.c_str())))
            editor.deferred.emplace_back([&editor, path] { open_effect(editor, path, false); });
        tooltip(path);
    }
}

void scale_items(Editor &editor)
{
    ImGui::Separator();
    for (const float scale : {1.F, 1.25F, 1.5F, 2.F}) {
        if (menu_item(format("Interface at %.0f%%", scale * 100), scale == editor.scale)) {
            editor.wanted_scale = scale;
            settings_store("scale", scale);
        }
    }
}

void menu(Editor &editor, const char *name)
{
    const ImVec2 at = ImGui::GetCursorScreenPos(),
                 size(ImGui::CalcTextSize(name).x + px(18), px(26));
    const bool pressed = ImGui::InvisibleButton(name, size);
    const bool hovered = ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenBlockedByPopup);
    record_control(name);
    // With one menu open, pointing at another opens that.
    const bool slides = hovered && !editor.menu.empty() && editor.menu != name &&
                        ImGui::IsPopupOpen(editor.menu.c_str());
    if (pressed || slides) {
        ImGui::OpenPopup(name);
        editor.menu = name;
        editor.recent = recent_files();
    }
    if (hovered || ImGui::IsPopupOpen(name))
        ImGui::GetWindowDrawList()->AddRectFilled(at, at + size, theme::raised, px(5));
    draw_text(at + ImVec2(px(9), px(5)), FLT_MAX, theme::text, name);
    ImGui::SetNextWindowPos(at + ImVec2(0, size.y + px(3)));
    ImGui::SetNextWindowSizeConstraints({0, 0}, {FLT_MAX, ImGui::GetIO().DisplaySize.y - px(44)});
    if (ImGui::BeginPopup(name)) {
        for (const Action &action : actions())
            if (!strcmp(action.menu, name))
                action_item(editor, action);
        if (!strcmp(name, "File"))
            recent_items(editor);
        if (!strcmp(name, "View"))
            scale_items(editor);
        ImGui::EndPopup();
    }
    ImGui::SameLine(0, 0);
}

// Returns the index of the button that was pressed, or -1, and moves `bottom_left` up.
int banner(const char *name, ImVec2 &bottom_left, float width, ImU32 color,
           const std::string &words, const std::vector<const char *> &labels)
{
    float room = width - px(56);
    for (const char *label : labels)
        room -= ImGui::CalcTextSize(label).x + px(32);
    room = std::max(room, px(80));
    const float height = ImGui::CalcTextSize(words.c_str(), nullptr, false, room).y + px(25);
    const ImVec2 at = bottom_left - ImVec2(0, height);
    bottom_left.y -= height + px(6);
    begin_float(name, at, {width, height});
    draw_icon(icon::warning, at + ImVec2(px(20), height / 2), color);
    ImGui::SetCursorScreenPos(at + ImVec2(px(38), px(12)));
    paragraph(theme::text, words, room);
    record_control(name);
    ImGui::SetCursorScreenPos(at + ImVec2(px(52) + room, height / 2 - px(13)));
    int pressed = -1;
    for (size_t i = 0; i < labels.size(); i++) {
        if (i)
            ImGui::SameLine(0, px(6));
        pressed = button(labels[i]) ? static_cast<int>(i) : pressed;
    }
    end_float();
    return pressed;
}

void fault_banner(Editor &editor, ImVec2 &bottom_left, float width)
{
    const std::string place = editor.doc->error.place;
    const std::string cause = document_fault(editor.doc, place.c_str());
    const int pressed = banner("fault", bottom_left, width, theme::danger,
                               place + (place.empty() ? "" : ": ") + cause, {"Show", "Remove it"});
    const auto index_in = [&](const std::string &list) {
        return place.rfind(list, 0) == 0
                   ? static_cast<int>(strtol(&place[list.size()], nullptr, 10))
                   : -1;
    };
    if (pressed == 0) {
        select_emitter(editor, index_in("emitters["));
        editor.part = index_in("effects[");
        editor.filter.clear();
        editor.reveal = place;
    }
    if (pressed == 1 && !document_remove_fault(editor.doc))
        show_status(editor, "This fault is not one value that can be removed.");
}

// These two end at `end`, and return where they begin.
float draw_cost(const Editor &editor, ImVec2 end)
{
    const cost &frame = editor.frame_cost;
    std::string words =
        count_text(frame.particles) +
        (frame.particles == 1 ? " particle  ·  " : " particles  ·  ") +
        seconds_text(frame.step_seconds + frame.list_seconds) + " a frame  ·  " +
        format(frame.draw_calls == 1 ? "%d draw call" : "%d draw calls", frame.draw_calls);
    if (!std::isnan(frame.overdraw))
        words += format("  ·  overdraw %.2f×", frame.overdraw);
    draw_text_right(end, theme::soft, words);
    if (control_map())
        *control_map() += format("cost\t%zu\t%d\n", frame.particles, frame.draw_calls);
    // Wide enough for any digits, so that what stands beside it keeps still.
    return end.x - std::max(ImGui::CalcTextSize(words.c_str()).x + px(12), px(440));
}

float warnings_button(Editor &editor, ImVec2 end)
{
    const size_t count = warnings_of(editor, true).size() + warnings_of(editor, false).size();
    if (!count)
        return end.x;

    const std::string words = format(count == 1 ? "%zu warning" : "%zu warnings", count);
    const ImVec2 size(ImGui::CalcTextSize(words.c_str()).x + px(24), px(18));
    const ImVec2 at(end.x - size.x, end.y);
    ImGui::SetCursorScreenPos(at);
    if (ImGui::InvisibleButton("warnings", size))
        run_action(editor, "Warnings...");
    record_control("warnings");
    const ImU32 color = ImGui::IsItemHovered() ? theme::text : theme::warning;
    draw_icon(icon::warning, at + ImVec2(px(7), px(8)), color, 11);
    draw_text(at + ImVec2(px(18), 0), FLT_MAX, color, words);
    return at.x;
}

} // namespace

void action_item(Editor &editor, const Action &action)
{
    const bool toggles = !strcmp(action.menu, "View");
    const bool state = !action.state || action.state(editor);
    if (*action.label == '-')
        ImGui::Separator();
    const char *label = action.label + (*action.label == '-');
    if (menu_item(label, toggles && action.state && state, action.shortcut, toggles || state))
        run_action(editor, label);
}

void menu_bar(Editor &editor)
{
    const ImVec2 at = ImGui::GetWindowPos(), size = ImGui::GetWindowSize();
    draw_icon(icon::flame, at + ImVec2(px(20), size.y / 2), theme::accent, 16);
    draw_title(at + ImVec2(px(34), px(11)), theme::text, "Fleck");
    ImGui::SetCursorPos({px(82), px(6)});
    for (const char *name : {"File", "Edit", "Emitter", "View", "Play", "Help"})
        menu(editor, name);
    const bool modified = document_modified(editor.doc);
    const float left = px(400), room = size.x - px(620);
    if (!tabs_need_row(editor) && room > px(80))
        draw_tabs(editor, at + ImVec2(left, px(6)), {room, px(26)});
    ImGui::SetCursorPos({size.x - px(216), px(6)});
    for (const auto &[symbol, label] : {std::pair{icon::reset, "Undo"}, {icon::redo, "Redo"}}) {
        ImGui::BeginDisabled(!find_action(label).state(editor));
        if (icon_button(symbol, label, false, nullptr, 26))
            run_action(editor, label);
        ImGui::EndDisabled();
        ImGui::SameLine();
    }
    ImGui::SetCursorPos({size.x - px(146), px(6)});
    if (button("Bake", false, px(64)))
        run_action(editor, "Bake...");
    ImGui::SameLine(0, px(6));
    if (button("Save", modified, px(64)))
        run_action(editor, "Save");
}

void status_bar(Editor &editor)
{
    const ImVec2 at = ImGui::GetWindowPos() + ImVec2(px(12), px(4));
    const float width = ImGui::GetWindowWidth() - px(24);
    const bool fresh = !editor.status.empty() && clock_seconds() - editor.status_time < 6;
    // In a narrow window a message has the whole bar.
    float right = at.x + width;
    if (editor.play.sim.world && (!fresh || width > px(900)))
        right = draw_cost(editor, {right, at.y});
    if (!fresh || width > px(900))
        right = warnings_button(editor, {right, at.y});
    if (right - at.x > px(120))
        draw_text(at, right - at.x - px(8), fresh ? theme::text : theme::faint,
                  fresh ? editor.status : editor.hint);
    editor.hint.clear();
}

void banners(Editor &editor, ImVec2 bottom_left, float width)
{
    // An expression that is half typed says for itself what it lacks.
    if (editor.doc->error.status != FLECK_OK && editor.expression.place.empty())
        fault_banner(editor, bottom_left, width);
    if (!editor.autosave_error.empty() &&
        banner("unprotected", bottom_left, width, theme::warning,
               "Recovery and backups are failing, so save often. " + editor.autosave_error,
               {"Save now"}) == 0)
        run_action(editor, "Save");
    if (!editor.conflict)
        return;
    const int pressed = banner("conflict", bottom_left, width, theme::warning,
                               "Another program has changed this file.", {"Reload", "Keep mine"});
    if (pressed >= 0)
        editor.deferred.emplace_back([&editor, pressed] {
            fleck_error error;
            if (pressed == 1)
                document_keep_mine(editor.doc);
            else if (!document_reload(editor.doc, &error))
                show_message(editor, "The file was not reloaded", error.message);
            editor.conflict = document_changed_on_disk(editor.doc);
        });
}
