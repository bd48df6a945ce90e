// The one modal window, and most of what it can hold.
#include "actions.h"
#include "editor_state.h"

#include <ctime>

namespace
{

constexpr float tile_width = 164, tile_height = 112;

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
    ImGui::BeginChild("entries", {width, std::min(px(300), ImGui::GetIO().DisplaySize.y * 0.45F)});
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
    const float width = px(560);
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
                after_prompt(editor, [&editor, i] {
                    if (document *doc = document_create(3 - i))
                        set_document(editor, doc);
                });
            });
    }
    for (size_t i = 0; i < editor.gallery.size(); i++) {
        const std::string path = editor.gallery[i].path;
        if (gallery_tile(editor.gallery[i], static_cast<int>(i) + 2, columns))
            editor.deferred.emplace_back([&editor, path] {
                after_prompt(editor, [&editor, path] { open_effect(editor, path, true); });
            });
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
    if (pressed >= 0)
        editor.dialog = editor.options.file ? Dialog::None : Dialog::Gallery;
    if (pressed == 1)
        recovery_discard(&editor.recovery);
    if (pressed == 2)
        editor.deferred.emplace_back([&editor] {
            fleck_error error;
            if (document *doc = recovery_open(&editor.recovery, &editor.saver, &error))
                set_document(editor, doc);
            else
                show_message(editor, "The work was not recovered", error.message);
        });
}

void message_dialog(Editor &editor)
{
    const float width = px(480);
    const float height =
        ImGui::CalcTextSize(editor.message.c_str(), nullptr, false, width - px(14)).y;
    dialog_title(editor.message_title, width);
    ImGui::BeginChild("message", {width, std::min(height + px(4), px(320))});
    paragraph(theme::soft, editor.message, width - px(14));
    ImGui::EndChild();
    if (dialog_buttons(editor, {"OK"}) == 0)
        editor.dialog = Dialog::None;
}

void shortcuts_dialog(Editor &editor)
{
    constexpr int rows = 16;
    dialog_title("Shortcuts", px(580));
    const ImVec2 start = ImGui::GetCursorScreenPos();
    int count = 0;
    for (const Action &action : actions()) {
        if (!*action.shortcut || !*action.menu)
            continue;
        const int column = count / rows, row = count++ % rows;
        const ImVec2 at =
            start + ImVec2(px(310) * static_cast<float>(column), px(22) * static_cast<float>(row));
        draw_text(at, px(180), theme::soft, action.label + (*action.label == '-'));
        draw_text_right(at + ImVec2(px(270), 0), theme::text, action.shortcut);
    }
    ImGui::Dummy({1, px(22) * rows});
    if (dialog_buttons(editor, {"OK"}) == 0)
        editor.dialog = Dialog::None;
}

} // namespace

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
    case Dialog::None:
        break;
    }
    if (editor.dialog == Dialog::None)
        ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}
