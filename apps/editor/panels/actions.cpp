#include "actions.h"
#include "clipboard.h"
#include "editor_state.h"

namespace
{

constexpr const char *effect_suffixes = ".json .pex .plist .p .tscn .prefab .fleck .pack .xml";

bool has_emitter(const Editor &editor)
{
    return editor.selected.lead >= 0;
}

bool has_selection(const Editor &editor)
{
    return editor.selected.lead >= 0 || editor.part >= 0;
}

void choose_effect(Editor &editor, const std::string &folder, bool as_copy)
{
    browse(
        editor, as_copy ? "Open a backup (1 is the newest)" : "Open an effect", effect_suffixes, "",
        [&editor, as_copy](const std::string &path) { open_effect(editor, path, as_copy); },
        folder);
}

void choose_part(Editor &editor)
{
    browse(editor, "Add an effect inside this one", ".json", "",
           [&editor](const std::string &path) {
               fleck_error error;
               const bool was_empty = !editor.doc->effect;
               const int index = part_add(editor.doc, path.c_str(), &error);
               if (index < 0)
                   return show_message(editor, "The effect was not added", error.message);
               select_part(editor, index);
               editor.view.wants_framing = editor.view.wants_framing || was_empty;
           });
}

void choose_backup(Editor &editor)
{
    fleck_path folder;
    fleck_error error;
    if (backup_folder(editor.doc, folder, &error))
        choose_effect(editor, folder, true);
    else
        show_message(editor, "There are no backups", error.message);
}

void duplicate(Editor &editor)
{
    const int before = emitter_count(editor.doc);
    fleck_error error;
    const int first = emitters_duplicate(editor.doc, editor.selected.chosen, &error);
    if (first < 0)
        return show_error(editor, error);

    const int count =
        std::min(selection_count(&editor.selected), emitter_count(editor.doc) - before);
    select_emitter(editor, first);
    for (int i = 1; i < count; i++)
        selection_toggle(&editor.selected, first + i);
}

void remove_selected(Editor &editor)
{
    if (editor.part >= 0)
        part_remove(editor.doc, editor.part);
    for (int i = FLECK_MAX_EMITTERS - 1; i >= 0; i--)
        if (editor.selected.chosen[i])
            emitter_remove(editor.doc, i);
    select_emitter(editor, editor.selected.lead);
}

void select_all(Editor &editor)
{
    select_emitter(editor, std::max(editor.selected.lead, 0));
    std::fill_n(editor.selected.chosen, std::min(emitter_count(editor.doc), FLECK_MAX_EMITTERS),
                true);
}

// `end` is 0 for the start of the range. The other end keeps clear of it.
template <int end> void mark_loop(Editor &editor)
{
    preview &play = editor.play;
    const double time = std::round(play.sim.time / PREVIEW_STEP) * PREVIEW_STEP;
    play.loop[end] = time;
    if (!preview_loops(&play) && end == 0)
        play.loop[1] = (std::floor(time / editor.page_length) + 1) * editor.page_length;
    else if (!preview_loops(&play))
        play.loop[0] = 0;
}

// Over what the timeline shows.
void toggle_loop(Editor &editor)
{
    preview &play = editor.play;
    const bool zoomed = editor.zoomed_length > 0, looped = preview_loops(&play);
    play.loop[0] = zoomed && !looped ? editor.zoomed_start : 0;
    play.loop[1] = looped ? 0 : play.loop[0] + (zoomed ? editor.zoomed_length : editor.page_length);
}

void step(Editor &editor, double steps)
{
    editor.play.playing = false;
    preview_seek(&editor.play,
                 (std::round(editor.play.sim.time / PREVIEW_STEP) + steps) * PREVIEW_STEP);
}

void toggle_flat(Editor &editor)
{
    orbit &camera = editor.view.camera;
    orbit next = first_camera(camera.ortho_height > 0 ? 3 : 2);
    const float factor = orbit_span(&camera) / orbit_span(&next);
    next.distance *= factor;
    next.ortho_height *= factor;
    next.target = camera.target;
    camera = next;
}

void toggle_circle(Editor &editor)
{
    preview &play = editor.play;
    play.circle_radius = play.circle_radius > 0 ? 0 : orbit_span(&editor.view.camera) / 4;
    preview_seek(&play, play.sim.time);
}

void recenter(Editor &editor)
{
    editor.play.position = {0, 0, 0};
    preview_seek(&editor.play, editor.play.sim.time);
}

template <bool View::*flag> Action toggle(const char *label, const char *shortcut)
{
    return {"View", label, shortcut, [](Editor &e) { e.view.*flag = !(e.view.*flag); },
            [](const Editor &e) { return e.view.*flag; }};
}

template <int tool> Action tool_action(const char *label, const char *shortcut)
{
    return {"View", label, shortcut,
            [](Editor &e) {
                e.view.tool = tool;
                e.view.outlines = e.view.outlines || tool != TOOL_DRAG;
            },
            [](const Editor &e) { return e.view.tool == tool; }};
}

void save_to(Editor &editor, const std::string &path, const std::function<void()> &then)
{
    fleck_error error;
    if (!document_save(editor.doc, path.c_str(), &error)) {
        show_message(editor, "The effect was not saved",
                     error.message + std::string("\n\nYour work is still here. Try Save as."));
        return;
    }
    editor.conflict = false;
    settings_add_recent(editor.doc->path);
    show_status(editor, format(editor.doc->error.status == FLECK_OK ? "Saved %s"
                                                                    : "Saved %s, with its fault",
                               editor.doc->path));
    if (then)
        then();
}

} // namespace

const std::vector<Action> &actions()
{
    static const std::vector<Action> all = {
        {"File", "New...", "Ctrl+N", [](Editor &e) { e.dialog = Dialog::Gallery; }},
        {"File", "Open...", "Ctrl+O", [](Editor &e) { choose_effect(e, "", false); }},
        {"File", "Open a backup...", "", choose_backup},
        {"File", "-Save", "Ctrl+S", [](Editor &e) { save(e, false); }},
        {"File", "Save as...", "Ctrl+Shift+S", [](Editor &e) { save(e, true); }},
        {"File", "Bake...", "Ctrl+B", open_bake_dialog,
         [](const Editor &e) { return e.doc->effect != nullptr; }},
        {"File", "Warnings...", "", [](Editor &e) { e.dialog = Dialog::Warnings; }},
        {"File", "-Next tab", "Ctrl+Tab",
         [](Editor &e) { show_tab(e, (e.front + 1) % e.tabs.size()); },
         [](const Editor &e) { return e.tabs.size() > 1; }},
        {"", "Previous tab", "Ctrl+Shift+Tab",
         [](Editor &e) { show_tab(e, (e.front + e.tabs.size() - 1) % e.tabs.size()); }},
        {"File", "Close", "Ctrl+W", close_tab},
        {"File", "Quit", "Ctrl+Q", close_editor},
        {"Edit", "Undo", "Ctrl+Z", [](Editor &e) { document_undo(e.doc); },
         [](const Editor &e) { return document_can_undo(e.doc); }},
        {"Edit", "Redo", "Ctrl+Shift+Z", [](Editor &e) { document_redo(e.doc); },
         [](const Editor &e) { return document_can_redo(e.doc); }},
        {"", "Redo, too", "Ctrl+Y", [](Editor &e) { document_redo(e.doc); }},
        {"Edit", "-Find a field", "Ctrl+F", [](Editor &e) { e.wants_filter = true; }},
        {"Emitter", "Add emitter", "Ctrl+E", [](Editor &e) { add_emitter(e, EMITTER_STREAM); }},
        {"Emitter", "Add an effect inside...", "", choose_part},
        {"Emitter", "-Duplicate", "Ctrl+D", duplicate, has_emitter},
        {"Emitter", "Rename", "F2", [](Editor &e) { e.wants_name = true; }, has_emitter},
        {"Emitter", "Select all", "Ctrl+A", select_all},
        {"Emitter", "-Copy", "Ctrl+C", [](Editor &e) { copy_target(e, e.pointed); }},
        {"Emitter", "Paste", "Ctrl+V", [](Editor &e) { paste_at(e, e.pointed); }},
        {"Emitter", "Save as a preset...", "", [](Editor &e) { name_preset(e, {}); }, has_emitter},
        {"Emitter", "-Delete", "Delete", remove_selected, has_selection},
        {"View", "Frame the effect", "F", [](Editor &e) { e.view.wants_framing = true; }},
        {"View", "2D view", "2", toggle_flat,
         [](const Editor &e) { return e.view.camera.ortho_height > 0; }},
        toggle<&View::grid>("Grid", "G"),
        toggle<&View::outlines>("Shapes and handles", "H"),
        toggle<&View::bounds>("Bounds", "X"),
        toggle<&View::bloom>("Bloom", "B"),
        toggle<&View::overdraw>("Overdraw", "O"),
        tool_action<TOOL_MOVE>("-Move", "W"),
        tool_action<TOOL_TURN>("Turn", "E"),
        tool_action<TOOL_SIZE>("Size", "R"),
        tool_action<TOOL_DRAG>("Drag the instance", "T"),
        {"View", "Let it circle", "C", toggle_circle,
         [](const Editor &e) { return e.play.circle_radius > 0; }},
        {"View", "Put it back at the origin", "Shift+T", recenter},
        {"Play", "Play or pause", "Space", [](Editor &e) { e.play.playing = !e.play.playing; }},
        {"Play", "Restart", "Home", [](Editor &e) { preview_seek(&e.play, e.play.loop[0]); }},
        {"Play", "Step back", "Left", [](Editor &e) { step(e, -1); }},
        {"Play", "Step forward", "Right", [](Editor &e) { step(e, 1); }},
        {"Play", "-Loop a range", "L", toggle_loop},
        {"Play", "Loop from here", "[", mark_loop<0>},
        {"Play", "Loop to here", "]", mark_loop<1>},
        {"Play", "Show all of the time", "", [](Editor &e) { e.zoomed_length = 0; }},
        {"Help", "Shortcuts", "F1", [](Editor &e) { e.dialog = Dialog::Shortcuts; }},
    };
    return all;
}

const Action &find_action(const std::string &label)
{
    const auto found = std::find_if(actions().begin(), actions().end(), [&](const Action &action) {
        return label == action.label + (*action.label == '-');
    });
    IM_ASSERT(found != actions().end());
    return *found;
}

void run_action(Editor &editor, const std::string &label)
{
    const Action &action = find_action(label);
    editor.deferred.emplace_back([&editor, &action] {
        if (!action.state || !strcmp(action.menu, "View") || action.state(editor))
            action.run(editor);
    });
}

orbit first_camera(int dimensions)
{
    orbit camera = orbit_defaults(dimensions);
    if (dimensions == 3) {
        // From a corner, so that no axis is seen end on.
        camera.yaw_degrees = -28;
        camera.pitch_degrees = 18;
    }
    return camera;
}

void after_prompt(Editor &editor, const std::function<void()> &then)
{
    if (!document_modified(editor.doc))
        return then();
    editor.after_saving = then;
    editor.dialog = Dialog::Unsaved;
}

void save(Editor &editor, bool choose_name, const std::function<void()> &then)
{
    if (!choose_name && *editor.doc->path)
        return save_to(editor, editor.doc->path, then);
    browse(editor, "Save the effect", EFFECT_SUFFIX " .json", document_stem(editor) + EFFECT_SUFFIX,
           [&editor, then](const std::string &path) { save_to(editor, path, then); });
}

void take_drop(Editor &editor, const std::string &path)
{
    fleck_asset_kind kind;
    fleck_error error;
    if (!file_is_asset(path.c_str(), &kind))
        return open_effect(editor, path, false);
    if (editor.selected.lead < 0)
        select_emitter(editor,
                       emitter_count(editor.doc) ? 0 : emitter_add(editor.doc, EMITTER_STREAM));
    editor.dialog = Dialog::None;
    if (!emitter_take_asset(emitter_at(editor.doc, editor.selected.lead), kind, path.c_str(),
                            &error))
        return show_message(editor, "The file was not used", error.message);
    editor.reveal = format("emitters[%d].render", editor.selected.lead);
    show_status(editor, format("%s now uses %s", emitter_name(editor.doc, editor.selected.lead),
                               fleck_path_file_name(path.c_str())));
}

void select_emitter(Editor &editor, int index)
{
    if (index != editor.selected.lead)
        editor.module = editor.point = -1;
    editor.part = -1;
    selection_set(&editor.selected, std::min(index, emitter_count(editor.doc) - 1));
}

void click_emitter(Editor &editor, int index)
{
    const ImGuiIO &io = ImGui::GetIO();
    if (!io.KeyCtrl && !io.KeyShift)
        return select_emitter(editor, index);

    if (io.KeyCtrl)
        selection_toggle(&editor.selected, index);
    else
        selection_extend(&editor.selected, editor.doc, index);
    editor.part = editor.module = editor.point = -1;
}

void select_part(Editor &editor, int index)
{
    select_emitter(editor, -1);
    editor.part = index;
}

void add_emitter(Editor &editor, emitter_kind kind)
{
    const int index = emitter_add(editor.doc, kind);
    if (index < 0)
        show_status(editor, format("An effect has at most %d emitters.", FLECK_MAX_EMITTERS));
    else
        select_emitter(editor, index);
}

void show_status(Editor &editor, const std::string &status)
{
    editor.status = status;
    editor.status_time = clock_seconds();
}

void show_hint(Editor &editor, const std::string &words)
{
    editor.hint = words;
}

void show_message(Editor &editor, const std::string &title, const std::string &message)
{
    editor.message_title = title;
    editor.message = message;
    editor.dialog = Dialog::Message;
}

void show_error(Editor &editor, const fleck_error &error)
{
    std::string words = error.message;
    words[0] = static_cast<char>(SDL_toupper(words[0]));
    show_status(editor, words + ".");
}

std::string document_title(const Tab &tab)
{
    if (*tab.doc->path)
        return fleck_path_file_name(tab.doc->path);
    const std::string name = node_text_at(document_root(tab.doc), "name", "");
    return name.empty() ? "Untitled" : name;
}

std::string document_stem(const Editor &editor)
{
    std::string name = document_title(editor);
    if (*editor.doc->path)
        return name.substr(0, effect_stem_length(name.c_str()));
    name = node_text_at(document_root(editor.doc), "name", "");
    for (char &letter : name)
        letter = strchr(" /\\%", letter) ? '_' : static_cast<char>(SDL_tolower(letter));
    return name.empty() ? "effect" : name;
}

std::vector<std::string> recent_files()
{
    fleck_description *settings = settings_load();
    const fleck_node *recent = fleck_node_find(fleck_description_root(settings), "recent");
    std::vector<std::string> paths;
    for (int i = 0; i < fleck_node_count(recent); i++) {
        const char *path = fleck_node_text(fleck_node_child(recent, i), "");
        if (fleck_file_stamp(path).exists)
            paths.emplace_back(path);
    }
    fleck_description_destroy(settings);
    return paths;
}

std::vector<std::string> warnings_of(const Editor &editor, bool of_import)
{
    const fleck_node *list = of_import ? fleck_node_find(document_root(editor.doc), IMPORT_WARNINGS)
                                       : document_notes(editor.doc, "warnings");
    std::vector<std::string> lines;
    for (int i = 0; i < fleck_node_count(list); i++) {
        const fleck_node *line = fleck_node_child(list, i);
        const std::string place = fleck_node_key(line) ? fleck_node_key(line) : "";
        lines.push_back(place + (place.empty() ? "" : ": ") + fleck_node_text(line, ""));
    }
    if (!of_import)
        lines.insert(lines.end(), editor.gpu_warnings.begin(), editor.gpu_warnings.end());
    return lines;
}
