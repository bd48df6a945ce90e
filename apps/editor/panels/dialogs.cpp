// The one modal window, and most of what it can hold.
#include "actions.h"
#include "editor_state.h"

#include <ctime>

namespace
{

constexpr float tile_width = 164, tile_height = 112;

// What a dialog has room for between its title and its buttons.
float body_height()
{
    return std::max(ImGui::GetIO().DisplaySize.y - px(150), px(120));
}

void enter_folder(Browser &browser, const std::string &folder)
{
    fleck_path absolute;
    fleck_path_absolute((folder + "/").c_str(), absolute);
    string_list names = {};
    fleck_error error;
    browser.problem.clear();
    browser.confirming = false;
    if (folder_list(absolute, browser.every_file ? "" : browser.suffixes.c_str(), &names, &error)) {
        browser.folder = absolute;
        browser.entries.assign(names.items, names.items + names.count);
    } else {
        browser.problem = error.message;
    }
    string_list_release(&names);
}

void accept_name(Editor &editor)
{
    Browser &browser = editor.browser;
    if (browser.name.empty())
        return;
    const char *home = process_home_folder();
    std::string name = browser.name;
    if (home && name.rfind("~/", 0) == 0)
        name = home + name.substr(1);
    fleck_path resolved;
    fleck_path_resolve((browser.folder + "/").c_str(), name.c_str(), resolved);
    std::string path = resolved;
    if (fleck_is_folder(resolved)) {
        browser.name.clear();
        return enter_folder(browser, path);
    }
    if (browser.saving && !fleck_path_ends_with(resolved, browser.suffixes.c_str()))
        path += browser.suffixes.substr(0, browser.suffixes.find(' '));
    const bool exists = fleck_file_stamp(path.c_str()).exists;
    if (browser.saving ? exists && !browser.confirming : !exists) {
        browser.problem = fleck_path_file_name(path.c_str());
        browser.problem += exists ? " exists already." : " is not there.";
        browser.confirming = exists;
        return;
    }
    editor.dialog = browser.back;
    editor.deferred.emplace_back([chosen = browser.chosen, path] { chosen(path); });
}

// Returns the one that was double-clicked, if any.
std::string browser_entries(Editor &editor, float width)
{
    Browser &browser = editor.browser;
    std::string opened;
    ImGui::PushStyleColor(ImGuiCol_ChildBg, theme::well);
    ImGui::BeginChild("entries", {width, std::min(px(300), body_height() - px(80))});
    ImGui::PopStyleColor();
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(browser.entries.size()));
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; i++) {
            const std::string &name = browser.entries[i];
            const bool folder = name.back() == '/';
            const ImVec2 at = ImGui::GetCursorScreenPos(), middle = at + ImVec2(px(17), px(12));
            if (ImGui::Selectable(format("##%d", i).c_str(), name == browser.name,
                                  ImGuiSelectableFlags_AllowDoubleClick, {0, px(23)})) {
                browser.name = folder ? browser.name : name;
                browser.confirming = false;
                opened = folder || ImGui::IsMouseDoubleClicked(0) ? name : "";
            }
            record_control("file " + name);
            const unsigned texture = fleck_path_ends_with(name.c_str(), IMAGE_SUFFIXES)
                                         ? thumbnail(editor, browser.folder + "/" + name).texture
                                         : 0;
            if (texture)
                ImGui::GetWindowDrawList()->AddImage(texture_id(texture),
                                                     middle - ImVec2(px(11), px(11)),
                                                     middle + ImVec2(px(11), px(11)));
            else
                draw_icon(folder ? icon::folder : icon::file, middle,
                          folder ? theme::blue : theme::soft);
            draw_text(at + ImVec2(px(36), px(4)), width - px(50), theme::text,
                      name.substr(0, name.size() - folder));
        }
    }
    ImGui::EndChild();
    return opened;
}

void browser_dialog(Editor &editor)
{
    Browser &browser = editor.browser;
    const float width = dialog_width(560);
    dialog_title(browser.title, width);
    if (icon_button(icon::up, "Parent folder"))
        enter_folder(browser, browser.folder + "/..");
    ImGui::SameLine();
    const char *home = process_home_folder();
    if (icon_button(icon::home, "Home folder") && home)
        enter_folder(browser, home);
    ImGui::SameLine();
    if (icon_button(icon::shown, "Show every kind of file", browser.every_file)) {
        browser.every_file = !browser.every_file;
        enter_folder(browser, browser.folder);
    }
    ImGui::SameLine();
    std::string folder = browser.folder;
    const bool typed_folder = text_box("folder", &folder, width - 3 * (px(24) + px(4)));
    if (typed_folder)
        enter_folder(browser, folder);
    const std::string opened = browser_entries(editor, width);
    if (browser.fresh)
        ImGui::SetKeyboardFocusHere();
    browser.fresh = false;
    if (text_box("file name", &browser.name, width, "File name or path", true)) {
        browser.confirming = false;
        browser.problem.clear();
    }
    if (!browser.problem.empty())
        paragraph(theme::warning, browser.problem, width);
    const int pressed = dialog_buttons(editor, {"Cancel", browser.confirming ? "Replace"
                                                          : browser.saving   ? "Save here"
                                                                             : "Open"});
    if (pressed == 0)
        editor.dialog = browser.back;
    else if (!opened.empty() && opened.back() == '/')
        enter_folder(browser, browser.folder + "/" + opened);
    else if ((pressed == 1 && !typed_folder) || !opened.empty())
        accept_name(editor);
}

bool gallery_tile(const Preset &preset, int index, int columns)
{
    if (index % columns)
        ImGui::SameLine(0, px(10));
    const ImVec2 at = ImGui::GetCursorScreenPos(), size(px(tile_width), px(tile_height));
    const bool pressed =
        ImGui::InvisibleButton(format("tile %d", index).c_str(), size + ImVec2(0, px(28)));
    record_control("preset " + preset.name);
    tooltip(preset.comment);
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddRectFilled(at, at + size, theme::well, px(6));
    if (preset.texture)
        list->AddImageRounded(texture_id(preset.texture), at, at + size, {0, 0}, {1, 1},
                              IM_COL32_WHITE, px(6));
    else if (preset.path.empty())
        draw_icon(index ? icon::bounds : icon::outline, at + size * 0.5F, theme::faint, 22);
    if (ImGui::IsItemHovered())
        list->AddRect(at, at + size, theme::accent, px(6));
    draw_text(at + ImVec2(px(2), size.y + px(4)), size.x, theme::text, preset.name);
    return pressed;
}

void gallery_dialog(Editor &editor)
{
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    const float pitch = px(tile_width) + px(10);
    const int columns = std::clamp(static_cast<int>((display.x - px(80)) / pitch), 2, 5);
    const float width = pitch * static_cast<float>(columns) + px(4);
    dialog_title("Start a new effect", width);
    const int rows = (static_cast<int>(editor.gallery.size()) + 1) / columns + 1;
    ImGui::BeginChild("tiles", {width, std::min(px(tile_height + 32) * static_cast<float>(rows),
                                                display.y - px(190))});
    for (int i = 0; i < 2; i++) {
        if (gallery_tile({"", i ? "Empty 2D" : "Empty 3D", "", 0}, i, columns))
            editor.deferred.emplace_back([&editor, i] {
                if (document *doc = document_create(3 - i))
                    open_document(editor, doc);
            });
    }
    for (size_t i = 0; i < editor.gallery.size(); i++) {
        const std::string path = editor.gallery[i].path;
        if (gallery_tile(editor.gallery[i], static_cast<int>(i) + 2, columns))
            editor.deferred.emplace_back([&editor, path] { open_effect(editor, path, true); });
    }
    ImGui::EndChild();
    const int pressed = dialog_buttons(editor, {"Close", "Open a file..."});
    if (pressed >= 0)
        editor.dialog = Dialog::None;
    if (pressed == 1)
        run_action(editor, "Open...");
}

void unsaved_dialog(Editor &editor)
{
    dialog_title("Save your changes?", px(400));
    paragraph(theme::soft, document_title(editor) + " has changes that are not saved.", px(400));
    const int pressed = dialog_buttons(editor, {"Cancel", "Discard changes", "Save changes"});
    if (pressed >= 0)
        editor.dialog = Dialog::None;
    if (pressed == 1)
        editor.deferred.push_back(editor.after_saving);
    if (pressed == 2)
        editor.deferred.emplace_back(
            [&editor, then = editor.after_saving] { save(editor, false, then); });
}

// Each tab of an editor that died has left a file, so the next is offered in turn.
void settle_recovery(Editor &editor, bool recovers)
{
    const std::string settled = editor.recovery.file;
    fleck_error error;
    autosave saver = {};
    if (!recovers) {
        recovery_discard(&editor.recovery);
    } else if (document *doc = recovery_open(&editor.recovery, &saver, &error)) {
        open_document(editor, doc);
        editor.saver = saver;
    } else {
        return show_message(editor, "The work was not recovered", error.message);
    }

    if (recovery_find("", &editor.recovery) && editor.recovery.file != settled)
        editor.dialog = Dialog::Recover;
    else
        editor.dialog = recovers || editor.options.file || editor.doc->outline.count
                            ? Dialog::None
                            : Dialog::Gallery;
}

void recover_dialog(Editor &editor)
{
    const auto seconds = static_cast<time_t>(editor.recovery.seconds);
    char when[64] = "";
    if (const tm *local = localtime(&seconds))
        strftime(when, sizeof when, "%H:%M on %d %B", local);
    dialog_title("Recover unsaved work?", px(440));
    paragraph(theme::soft,
              format("The editor closed without saving %s. Your work was kept at %s.",
                     *editor.recovery.effect ? editor.recovery.effect : "an untitled effect", when),
              px(440));
    const int pressed = dialog_buttons(editor, {"Not now", "Discard it", "Recover"});
    if (pressed == 0)
        editor.dialog =
            editor.options.file || editor.doc->outline.count ? Dialog::None : Dialog::Gallery;
    if (pressed > 0)
        editor.deferred.emplace_back([&editor, pressed] { settle_recovery(editor, pressed == 2); });
}

void warnings_dialog(Editor &editor)
{
    const float width = dialog_width(560);
    const std::vector<std::string> lists[] = {warnings_of(editor, true),
                                              warnings_of(editor, false)};
    const char *const titles[] = {"Imported, with these differences", "Valid, but surprising"};
    float height = px(24);
    for (const std::vector<std::string> &lines : lists)
        for (const std::string &line : lines)
            height += ImGui::CalcTextSize(line.c_str(), nullptr, false, width - px(14)).y + px(4) +
                      (&line == &lines.front() ? px(24) : 0);

    dialog_title("Warnings", width);
    ImGui::BeginChild("warnings", {width, std::min(height, body_height())});
    for (int i = 0; i < 2; i++) {
        if (!lists[i].empty())
            paragraph(theme::text, titles[i]);
        for (const std::string &line : lists[i])
            paragraph(theme::soft, line, width - px(14));
    }
    if (lists[0].empty() && lists[1].empty())
        paragraph(theme::soft, "There are none.");
    ImGui::EndChild();

    // Escape presses the first button, and should forget nothing.
    const bool escaped = std::exchange(editor.escape_pressed, false);
    const int pressed = lists[0].empty() ? dialog_buttons(editor, {"OK"})
                                         : dialog_buttons(editor, {"Forget the import's", "OK"});
    if (pressed == 0 && !lists[0].empty())
        defer_removal(editor, {document_root(editor.doc), IMPORT_WARNINGS, ""});
    if (pressed >= 0 || escaped)
        editor.dialog = Dialog::None;
}

void name_dialog(Editor &editor)
{
    Naming &naming = editor.naming;
    const float width = dialog_width(360);
    dialog_title("Save as a preset", width);
    if (std::exchange(naming.fresh, false))
        ImGui::SetKeyboardFocusHere();
    text_box("preset name", &naming.name, width, "Its name", true);
    if (!naming.problem.empty())
        paragraph(theme::danger, naming.problem, width);

    const int pressed = dialog_buttons(editor, {"Cancel", "Save preset"});
    fleck_error error;
    if (pressed == 1 && !presets_store(naming.name.c_str(), root_of(naming.clip), &error))
        naming.problem = error.message;
    else if (pressed >= 0)
        editor.dialog = Dialog::None;
}

void message_dialog(Editor &editor)
{
    const float width = dialog_width(480);
    const float height =
        ImGui::CalcTextSize(editor.message.c_str(), nullptr, false, width - px(14)).y;
    dialog_title(editor.message_title, width);
    ImGui::BeginChild("message", {width, std::min(height + px(4), body_height())});
    paragraph(theme::soft, editor.message, width - px(14));
    ImGui::EndChild();
    if (dialog_buttons(editor, {"OK"}) == 0)
        editor.dialog = Dialog::None;
}

void shortcuts_dialog(Editor &editor)
{
    const auto is_listed = [](const Action &action) { return *action.shortcut && *action.menu; };
    const auto rows = (std::count_if(actions().begin(), actions().end(), is_listed) + 1) / 2;
    const float width = dialog_width(580), height = px(22) * static_cast<float>(rows);
    dialog_title("Shortcuts", width);
    ImGui::BeginChild("shortcuts", {width, std::min(height, body_height())});
    const ImVec2 start = ImGui::GetCursorScreenPos();
    int count = 0;
    for (const Action &action : actions()) {
        if (!is_listed(action))
            continue;
        const auto column = count / rows, row = count++ % rows;
        const ImVec2 at = start + ImVec2((width / 2 + px(8)) * static_cast<float>(column),
                                         px(22) * static_cast<float>(row));
        draw_text(at, px(180), theme::soft, action.label + (*action.label == '-'));
        draw_text_right(at + ImVec2(width / 2 - px(24), 0), theme::text, action.shortcut);
    }
    ImGui::Dummy({1, height - px(4)});
    ImGui::EndChild();
    if (dialog_buttons(editor, {"OK"}) == 0)
        editor.dialog = Dialog::None;
}

} // namespace

float dialog_width(float width)
{
    return std::min(px(width), ImGui::GetIO().DisplaySize.x - px(60));
}

void dialog_title(const std::string &title, float width)
{
    draw_title(ImGui::GetCursorScreenPos(), theme::text, title);
    ImGui::Dummy({width, px(26)});
    record_control("dialog " + title);
}

int dialog_buttons(const Editor &editor, const std::vector<const char *> &labels)
{
    float width = -px(6);
    for (const char *label : labels)
        width += ImGui::CalcTextSize(label).x + px(26) + px(6);
    ImGui::Dummy({1, px(8)});
    const ImGuiWindow *dialog = ImGui::GetCurrentWindow();
    ImGui::SetCursorScreenPos(
        {dialog->DC.CursorMaxPos.x - width - 1, ImGui::GetCursorScreenPos().y});
    const int count = static_cast<int>(labels.size());
    int pressed = -1;
    if (editor.escape_pressed)
        pressed = 0;
    else if (editor.enter_pressed)
        pressed = count - 1;

    for (int i = 0; i < count; i++) {
        if (i)
            ImGui::SameLine(0, px(6));
        pressed = button(labels[i], i + 1 == count) ? i : pressed;
    }
    return pressed;
}

void browse(Editor &editor, const std::string &title, const std::string &suffixes,
            const std::string &name, const std::function<void(const std::string &)> &chosen,
            const std::string &folder)
{
    Browser &browser = editor.browser;
    const std::string path = editor.doc->path, last = browser.folder.empty() ? "." : browser.folder;
    browser = {};
    browser.title = title;
    browser.suffixes = suffixes;
    browser.name = name;
    browser.saving = !name.empty();
    browser.chosen = chosen;
    browser.back = editor.dialog == Dialog::Bake ? Dialog::Bake : Dialog::None;
    enter_folder(browser, ".");
    enter_folder(browser, !folder.empty() ? folder
                          : path.empty()  ? last
                                          : path.substr(0, path.rfind('/')));
    editor.dialog = Dialog::Browse;
}

// One thumbnail a frame, so that the dialog answers at once.
void draw_gallery_thumbnail(Editor &editor)
{
    const float scale = editor.scale * ImGui::GetIO().DisplayFramebufferScale.x;
    if (editor.gallery.empty()) {
        string_list files = {};
        list_gallery(&files, nullptr);
        for (int i = 0; i < files.count; i++)
            editor.gallery.push_back({files.items[i], "", "", 0});
        string_list_release(&files);
    }
    if (editor.thumbnails_drawn == editor.gallery.size())
        return;
    Preset &preset = editor.gallery[editor.thumbnails_drawn++];
    fleck_path name, comment;
    preset.texture = thumbnail_of_effect(&editor.renderer, preset.path.c_str(),
                                         static_cast<int>(tile_width * scale),
                                         static_cast<int>(tile_height * scale), name, comment);
    preset.name = name;
    preset.comment = comment;
}

void dialogs(Editor &editor)
{
    if (editor.dialog != Dialog::None && !ImGui::IsPopupOpen("dialog"))
        ImGui::OpenPopup("dialog");
    ImGui::SetNextWindowPos(ImGui::GetIO().DisplaySize * 0.5F, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(px(20), px(18)));
    const bool open =
        ImGui::BeginPopupModal("dialog", nullptr,
                               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                                   ImGuiWindowFlags_AlwaysAutoResize);
    ImGui::PopStyleVar();
    if (!open)
        return;
    switch (editor.dialog) {
    case Dialog::Gallery:
        gallery_dialog(editor);
        break;
    case Dialog::Browse:
        browser_dialog(editor);
        break;
    case Dialog::Unsaved:
        unsaved_dialog(editor);
        break;
    case Dialog::Recover:
        recover_dialog(editor);
        break;
    case Dialog::Bake:
        bake_dialog(editor);
        break;
    case Dialog::Message:
        message_dialog(editor);
        break;
    case Dialog::Shortcuts:
        shortcuts_dialog(editor);
        break;
    case Dialog::Warnings:
        warnings_dialog(editor);
        break;
    case Dialog::Name:
        name_dialog(editor);
        break;
    case Dialog::None:
        break;
    }
    if (editor.dialog == Dialog::None)
        ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}
