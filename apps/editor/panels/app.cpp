// The window, its layout and the loop.
#include "app.h"
#include "actions.h"
#include "backend.h"
#include "editor_state.h"
#include "panels.h"

#include <memory>
#include <utility>

namespace
{

constexpr double poll_seconds = 0.5;
constexpr int settling_frames = 3; // ImGui lays some things out a frame or two late

void open_interface(Editor &editor)
{
    int points = 1, pixels = 1;
    SDL_GetWindowSize(editor.screen.handle, &points, nullptr);
    SDL_GL_GetDrawableSize(editor.screen.handle, &pixels, nullptr);
    ImGui::CreateContext();
    ImGui::GetIO().UserData = editor.options.map ? &editor.map : nullptr;
    theme_apply(editor.scale, static_cast<float>(pixels) / static_cast<float>(points));
    ImGui_ImplSDL2_InitForOpenGL(editor.screen.handle, editor.screen.context);
    ImGui_ImplOpenGL3_Init("#version 330 core");
    editor.busy_frames = settling_frames;
}

void close_interface()
{
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext();
}

// Where the system scales windows itself, as Wayland does, sizes are in points and this is 1.
float display_scale(const window &screen)
{
    int points = 0, pixels = 0;
    float dots = 96;
    SDL_GetWindowSize(screen.handle, &points, nullptr);
    SDL_GL_GetDrawableSize(screen.handle, &pixels, nullptr);
    if (pixels > points ||
        SDL_GetDisplayDPI(SDL_GetWindowDisplayIndex(screen.handle), nullptr, &dots, nullptr) != 0)
        return 1;
    return std::clamp(std::floor(dots / 96 * 4 + 0.25F) / 4, 1.F, 3.F);
}

void size_window(Editor &editor)
{
    fleck_description *settings = settings_load();
    const double stored = node_number_at(fleck_description_root(settings), "scale", 0);
    fleck_description_destroy(settings);
    const double chosen = editor.options.scale > 0 ? editor.options.scale : stored;
    editor.scale = chosen > 0 ? std::clamp(static_cast<float>(chosen), 0.5F, 4.F)
                              : display_scale(editor.screen);
    SDL_Rect room;
    SDL_SetWindowMinimumSize(editor.screen.handle, 640, 420);
    if (editor.options.width || SDL_GetDisplayUsableBounds(0, &room) != 0)
        return;
    SDL_SetWindowSize(editor.screen.handle, std::min(room.w, static_cast<int>(1500 * editor.scale)),
                      std::min(room.h, static_cast<int>(900 * editor.scale)));
    SDL_SetWindowPosition(editor.screen.handle, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED);
}

void panel(Editor &editor, const char *name, ImVec2 min, ImVec2 max, ImU32 color,
           void (*draw)(Editor &))
{
    ImGui::GetWindowDrawList()->AddRectFilled(min, max, color);
    ImGui::SetCursorScreenPos(min);
    ImGui::BeginChild(name, ImMax(max - min, ImVec2(1, 1)), false,
                      ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    draw(editor);
    ImGui::EndChild();
}

// Returns where it stands.
float splitter(Editor &editor, ImVec2 size, float top, float bottom)
{
    // A small window narrows the inspector, and leaves the width that was chosen for a larger one.
    const auto held = [&](float width) {
        return std::max(std::min(width, size.x / editor.scale - 480), 300.F);
    };
    const float x = size.x - px(held(editor.inspector_width));
    ImGui::GetWindowDrawList()->AddRectFilled({x - px(5), top}, {x, bottom}, theme::chrome);
    ImGui::SetCursorScreenPos({x - px(5), top});
    ImGui::InvisibleButton("splitter", {px(5), std::max(bottom - top, 1.F)});
    record_control("splitter");
    if (ImGui::IsItemActive())
        editor.inspector_width = held((size.x - ImGui::GetMousePos().x - px(2)) / editor.scale);
    if (ImGui::IsItemActive() || ImGui::IsItemHovered()) {
        ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
        ImGui::GetWindowDrawList()->AddRectFilled({x - px(3), top}, {x - px(1), bottom},
                                                  theme::accent);
    }
    return x;
}

// Takes the document's changes to the preview.
void update_preview(Editor &editor)
{
    const std::string operation = take_typed_operation();
    selection_sync(&editor.selected, editor.doc, ImGui::IsAnyItemActive(),
                   {std::exchange(editor.drags_offset, false),
                    operation.empty() ? nullptr : operation.c_str()});
    if (editor.part >= items_count(fleck_node_find(document_root(editor.doc), "effects")))
        editor.part = -1;

    preview &play = editor.play;
    play.compute = editor.compute;
    if (play.effect != editor.doc->shown)
        editor.gpu_warnings.clear();
    if (std::exchange(play.floor, editor.set.floor) != editor.set.floor)
        preview_seek(&play, play.sim.time);
    preview_follow(&play, editor.doc);
}

void lay_out(Editor &editor)
{
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(size);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(0, 0));
    ImGui::Begin("editor", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollWithMouse |
                     ImGuiWindowFlags_NoBringToFrontOnFocus);
    ImGui::PopStyleVar(2);
    if (editor.escape_pressed && editor.dialog == Dialog::None &&
        ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) {
        ImGui::ClosePopupToLevel(0, true);
        editor.escape_pressed = false;
    }
    editor.pointed = {};
    editor.thumbnail_seconds = 0;
    const float menus = px(38), top = menus + (tabs_need_row(editor) ? px(30) : 0);
    const float bottom = size.y - px(24), tracks = bottom - timeline_height(editor);
    const float edge = splitter(editor, size, top, bottom), right = edge - px(5);
    panel(editor, "menus", {0, 0}, {size.x, menus}, theme::chrome, menu_bar);
    if (top > menus)
        panel(editor, "tabs", {0, menus}, {size.x, top}, theme::chrome, tab_row);
    panel(editor, "inspector", {edge, top}, {size.x, bottom}, theme::panel, inspector);
    panel(editor, "timeline", {0, tracks}, {right, bottom}, theme::panel, timeline);
    update_preview(editor); // so that an edit shows in this very frame
    panel(editor, "viewport", {0, top}, {right, tracks}, 0, viewport);
    panel(editor, "status", {0, bottom}, size, theme::chrome, status_bar);
    dialogs(editor);
    ImGui::End();
    if (editor.delete_pressed)
        run_action(editor, "Delete");
}

void save_in_passing(Editor &editor, double now)
{
    bool all_kept = true;
    for (size_t i = 0; i < editor.tabs.size(); i++) {
        Tab &tab = tab_at(editor, i);
        fleck_error error = {};
        if (!autosave_tick(&tab.saver, tab.doc, now, &error))
            editor.autosave_error = error.message;
        all_kept = all_kept && error.status == FLECK_OK &&
                   (tab.saver.holds_work || !document_modified(tab.doc));
    }
    if (all_kept)
        editor.autosave_error.clear();

    if (!ImGui::IsAnyItemActive() && std::exchange(editor.stage_unstored, false))
        stage_store(&editor.set);
}

void watch_files(Editor &editor, double now)
{
    // A dialog or a drag holds on to nodes that a reload would replace.
    if (now - editor.polled_time < poll_seconds || editor.dialog != Dialog::None ||
        ImGui::IsAnyItemActive())
        return;
    editor.polled_time = now;
    document_refresh_assets(editor.doc);
    editor.conflict = document_changed_on_disk(editor.doc);
    if (editor.conflict && !document_modified(editor.doc) && document_reload(editor.doc, nullptr)) {
        editor.conflict = false;
        show_status(editor, "The file changed on disk, and was reloaded. Undo goes back.");
    }
}

void show_title(Editor &editor)
{
    const std::string title =
        (document_modified(editor.doc) ? "*" : "") + document_title(editor) + " - Fleck";
    if (title != editor.title)
        SDL_SetWindowTitle(editor.screen.handle, title.c_str());
    editor.title = title;
}

// Only once the layout has settled, so that a script can trust what it reads.
void write_map(Editor &editor)
{
    if (!editor.options.map || editor.busy_frames > 0)
        return;
    editor.map += format("pointer\t%.0f\t%.0f\nhistory\t%d\t%d\n", editor.pointer.x,
                         editor.pointer.y, editor.doc->step, editor.doc->history.count - 1);
    if (editor.map == editor.written_map)
        return;

    const ProtectedFiles inputs(editor.doc);
    output_write(inputs.get(), editor.options.map, editor.map.data(), editor.map.size(), nullptr);
    editor.written_map = editor.map;
}

void draw_window(Editor &editor)
{
    editor.map.clear();
    if (editor.dialog == Dialog::Gallery)
        draw_gallery_thumbnail(editor);
    ImGui_ImplOpenGL3_NewFrame();
    if (load_wanted_letters())
        editor.busy_frames = settling_frames;
    ImGui_ImplSDL2_NewFrame();
    apply_input(editor);
    ImGui::NewFrame();
    if (std::exchange(editor.ends_typing, false))
        ImGui::ClearActiveID();
    lay_out(editor);
    ImGui::Render();
    int width, height;
    window_begin(&editor.screen, &width, &height);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

bool has_thumbnails_to_draw(const Editor &editor)
{
    return editor.dialog == Dialog::Gallery && editor.thumbnails_drawn < editor.gallery.size();
}

// Opens the modules' curve that has the most keys, so that a screenshot shows the curve editor.
void open_richest_curve(Editor &editor)
{
    int max_count = 0;
    for (int emitter = 0; emitter < emitter_count(editor.doc); emitter++) {
        const NodeRef modules = emitter_ref(editor, emitter) / "modules";
        for (int i = 0; i < fleck_node_count(modules.node()); i++) {
            for (int k = 0; k < fleck_node_count(modules[i].node()); k++) {
                const fleck_node *value = fleck_node_child(modules[i].node(), k);
                const int keys = fleck_node_count(fleck_node_find(value, "curve"));
                if (keys <= max_count || !fleck_node_key(value))
                    continue;
                max_count = keys;
                select_emitter(editor, emitter);
                editor.keys.place = (modules[i] / fleck_node_key(value)).place;
                editor.keys.key = 1;
                editor.reveal = modules[i].place;
            }
        }
    }
}

bool take_screenshot(Editor &editor, fleck_error *error)
{
    open_richest_curve(editor);
    for (int i = 0; i < 2 * settling_frames || has_thumbnails_to_draw(editor); i++)
        draw_window(editor);
    ImGui::GetCurrentContext()->DimBgRatio = editor.dialog == Dialog::None ? 0 : 1;
    draw_window(editor);
    int width, height;
    window_begin(&editor.screen, &width, &height);
    editor.busy_frames = 0;
    write_map(editor);
    return window_save(width, height, ProtectedFiles(editor.doc).get(), editor.options.screenshot,
                       error);
}

void run_loop(Editor &editor)
{
    while (!editor.quit) {
        const double start = clock_seconds();
        run_frame(editor);
        run_bake(editor);
        if (editor.wanted_scale > 0) {
            close_interface();
            editor.scale = std::exchange(editor.wanted_scale, 0.F);
            open_interface(editor);
        }
        // With nothing moving it wakes only for input, tooltips and the files that it watches.
        const bool moving = editor.busy_frames > 0 || has_thumbnails_to_draw(editor) ||
                            (editor.play.playing && editor.play.effect) ||
                            editor.dialog == Dialog::Bake;
        const double rest = (moving ? 1.0 / 125 : 0.2) - (clock_seconds() - start);
        if (rest > 0.001)
            SDL_WaitEventTimeout(nullptr, static_cast<int>(rest * 1000));
    }
}

document *first_document(const editor_options &options, fleck_error *error)
{
    const char *file = options.file;
    if (file && (options.screenshot || fleck_file_stamp(file).exists || fleck_is_folder(file)))
        return document_open(file, false, error);
    if (file && !fleck_check_output(nullptr, file, error))
        return nullptr;
    document *doc = document_create(3);
    if (!doc)
        fleck_fail_memory(error, file);
    else if (file)
        fleck_path_absolute(file, doc->path);
    return doc;
}

bool check_outputs(const editor_options &options, const document *doc, fleck_error *error)
{
    const ProtectedFiles inputs(doc);
    for (const char *path : {options.map, options.screenshot})
        if (path && !fleck_check_output(inputs.get(), path, error))
            return false;
    return true;
}

void note_gpu_warning(void *user, const char * /*effect*/, const char *message)
{
    static_cast<Editor *>(user)->gpu_warnings.insert(message);
}

bool attach_gpu(Editor &editor, fleck_error *error)
{
    simulation_plan plan = simulation_defaults();
    plan.all_on_gpu = editor.options.all_on_gpu;
    fleck_compute_definition definition = gpu_definition(&plan, GPU_RUNS_FREE);
    definition.warn = note_gpu_warning;
    definition.warn_user = &editor;
    editor.compute = gpu_create(&editor.renderer, definition, error);
    return editor.compute != nullptr;
}

void start_playing(Editor &editor)
{
    const editor_options &options = editor.options;
    update_preview(editor);
    if (options.time >= 0 || (options.screenshot && editor.play.effect)) {
        const double time =
            options.time >= 0 ? options.time : simulation_preview_time(&editor.play.sim.plan);
        preview_seek(&editor.play, time);
        editor.play.playing = false;
    }
    if (!options.file)
        editor.dialog = Dialog::Gallery;
    if (!options.screenshot && recovery_find(editor.doc->path, &editor.recovery))
        editor.dialog = Dialog::Recover;
}

} // namespace

void run_frame(Editor &editor)
{
    const double now = clock_seconds();
    editor.busy_frames = read_input(editor) ? settling_frames : std::max(editor.busy_frames - 1, 0);
    if (editor.play.playing && editor.dialog == Dialog::None)
        preview_advance(&editor.play, std::min(now - editor.frame_time, 0.1) * editor.play.speed);
    editor.frame_time = now;
    draw_window(editor);
    SDL_GL_SwapWindow(editor.screen.handle);
    if (editor.thumbnail_seconds > 0)
        editor.busy_frames = std::max(editor.busy_frames, 2);
    write_map(editor);
    for (const std::function<void()> &edit : std::exchange(editor.deferred, {})) {
        edit();
        editor.busy_frames = settling_frames;
    }
    update_preview(editor);
    save_in_passing(editor, now);
    watch_files(editor, now);
    update_preview(editor);
    show_title(editor);
}

bool editor_run(const editor_options *options, fleck_error *error)
{
    const auto owner = std::make_unique<Editor>();
    Editor &editor = *owner;
    editor.options = *options;
    document *doc = first_document(*options, error);
    if (!doc)
        return false;
    if (!check_outputs(*options, doc, error)) {
        document_destroy(doc);
        return false;
    }

    open_document(editor, doc);
    editor.set = stage_load();
    editor.set_scenery = scenery_create();
    load_stage(editor);
    SDL_SetHint(SDL_HINT_IME_SHOW_UI, "1");
    bool done = window_open(&editor.screen, "Fleck", options->width ? options->width : 1280,
                            options->width ? options->height : 720, error);
    done = done && frame_renderer_open(&editor.renderer, SDL_GL_GetProcAddress, error) &&
           attach_gpu(editor, error);
    if (done) {
        size_window(editor);
        SDL_PumpEvents();
        open_interface(editor);
        start_playing(editor);
        if (options->screenshot)
            done = take_screenshot(editor, error);
        else
            run_loop(editor);
        close_interface();
    }

    for (size_t i = 0; i < editor.tabs.size(); i++)
        release_tab(tab_at(editor, i));
    cost_release(&editor.frame_cost);
    fleck_compute_destroy(editor.compute);
    scenery_destroy(editor.set_scenery);
    frame_renderer_close(&editor.side_renderer);
    frame_renderer_close(&editor.renderer);
    window_close(&editor.screen);
    return done;
}
