#include "actions.h"
#include "editor_state.h"

namespace
{

constexpr const char *effect_suffixes = ".json .pex .plist .p .tscn .prefab .fleck .pack .xml";

bool has_emitter(const Editor &editor)
{
    return editor.selected >= 0;
}

void choose_effect(Editor &editor, const std::string &folder, bool as_copy)
{
    after_prompt(editor, [&editor, folder, as_copy] {
        browse(
            editor, as_copy ? "Open a backup (1 is the newest)" : "Open an effect", effect_suffixes,
            "", [&editor, as_copy](const std::string &path) { open_effect(editor, path, as_copy); },
            folder);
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

void select_added(Editor &editor, int index)
{
    if (index < 0)
        show_status(editor, format("An effect has at most %d emitters.", FLECK_MAX_EMITTERS));
    else
        select_emitter(editor, index);
}

void copy(Editor &editor)
{
    char *text = emitter_copy(editor.doc, editor.selected);
    if (text && SDL_SetClipboardText(text) == 0)
        show_status(editor, format("Copied %s.", emitter_name(editor.doc, editor.selected)));
    free(text);
}

void paste(Editor &editor)
{
    char *text = SDL_GetClipboardText();
    fleck_error error;
    const int index = emitter_paste(editor.doc, text ? text : "", &error);
    SDL_free(text);
    if (index < 0)
        show_status(editor, caption(error.message) + ".");
    else
        select_emitter(editor, index);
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

void report_import(Editor &editor)
{
    const fleck_node *notes = document_notes(editor.doc, "imported");
    std::string report;
    for (int i = 0; i < fleck_node_count(notes); i++) {
        const fleck_node *loss = fleck_node_child(notes, i);
        report += format("%s: %s\n", fleck_node_key(loss), fleck_node_text(loss, ""));
    }
    if (!report.empty())
        show_message(editor, "Imported, with these differences", report);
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
        {"File", "-Quit", "Ctrl+Q", [](Editor &e) { after_prompt(e, [&e] { e.quit = true; }); }},
        {"Edit", "Undo", "Ctrl+Z", [](Editor &e) { document_undo(e.doc); },
         [](const Editor &e) { return document_can_undo(e.doc); }},
        {"Edit", "Redo", "Ctrl+Shift+Z", [](Editor &e) { document_redo(e.doc); },
         [](const Editor &e) { return document_can_redo(e.doc); }},
        {"", "Redo, too", "Ctrl+Y", [](Editor &e) { document_redo(e.doc); }},
        {"Emitter", "Add emitter", "Ctrl+E",
         [](Editor &e) { select_added(e, emitter_add(e.doc)); }},
        {"Emitter", "Duplicate", "Ctrl+D",
         [](Editor &e) { select_added(e, emitter_duplicate(e.doc, e.selected)); }, has_emitter},
        {"Emitter", "Rename", "F2", [](Editor &e) { e.wants_name = true; }, has_emitter},
        {"Emitter", "-Copy", "Ctrl+C", copy, has_emitter},
        {"Emitter", "Paste", "Ctrl+V", paste},
        {"Emitter", "-Delete", "Delete", [](Editor &e) { emitter_remove(e.doc, e.selected); },
         has_emitter},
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
        {"Play", "Restart", "Home", [](Editor &e) { preview_seek(&e.play, 0); }},
        {"Play", "Step back", "Left", [](Editor &e) { step(e, -1); }},
        {"Play", "Step forward", "Right", [](Editor &e) { step(e, 1); }},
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

void set_document(Editor &editor, document *doc)
{
    document_destroy(editor.doc);
    editor.doc = doc;
    preview_close(&editor.play);
    editor.play = preview_defaults();
    editor.view.camera = first_camera(document_flat(doc) ? 2 : 3);
    editor.view.bloom = !document_flat(doc);
    editor.view.wants_framing = true;
    editor.view.drawn_hash = 0;
    editor.baking = {};
    editor.keys = {};
    editor.split.clear();
    editor.conflict = false;
    editor.dialog = Dialog::None;
    select_emitter(editor, 0);
    if (doc->stamp.exists && !editor.options.screenshot)
        settings_add_recent(doc->path);
    report_import(editor);
}

void after_prompt(Editor &editor, const std::function<void()> &then)
{
    if (!document_modified(editor.doc))
        return then();
    editor.after_saving = then;
    editor.dialog = Dialog::Unsaved;
}

void open_effect(Editor &editor, const std::string &path, bool as_copy)
{
    fleck_error error;
    if (document *doc = document_open(path.c_str(), as_copy, &error))
        set_document(editor, doc);
    else
        show_message(editor, "The file was not opened", error.message);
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
        return after_prompt(editor, [&editor, path] { open_effect(editor, path, false); });
    if (editor.selected < 0)
        select_emitter(editor, emitter_count(editor.doc) ? 0 : emitter_add(editor.doc));
    editor.dialog = Dialog::None;
    if (!emitter_take_asset(emitter_at(editor.doc, editor.selected), kind, path.c_str(), &error))
        return show_message(editor, "The file was not used", error.message);
    editor.reveal = format("emitters[%d].render", editor.selected);
    show_status(editor, format("%s now uses %s", emitter_name(editor.doc, editor.selected),
                               fleck_path_file_name(path.c_str())));
}

void select_emitter(Editor &editor, int index)
{
    if (index != editor.selected)
        editor.module = -1;
    editor.selected = std::min(index, emitter_count(editor.doc) - 1);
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

std::string document_title(const Editor &editor)
{
    return *editor.doc->path ? fleck_path_file_name(editor.doc->path) : "Untitled";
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

fleck_color_space color_space_of(const Editor &editor)
{
    return static_cast<fleck_color_space>(
        field_choice(table_field(fleck_effect_table(), "color_space"), document_root(editor.doc),
                     document_flat(editor.doc)));
}
