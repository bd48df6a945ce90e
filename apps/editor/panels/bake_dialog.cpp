// Bakes the effect to frames as the viewport shows it, with a preview, and keeps the window alive
// meanwhile.
#include "actions.h"
#include "app.h"
#include "editor_state.h"

namespace
{

const char *const kinds[] = {"Sheet", "Sequence", "GIF", "WebP", nullptr}; // from BAKE_SHEET on
const char *const endings[] = {".png", "_%04d.png", ".gif", ".webp"};
constexpr int preview_side = 256;
constexpr size_t max_preview_frames = 256;

int kind_of(const bake_settings &settings)
{
    return std::max(bake_kind_of(settings.output) - BAKE_SHEET, 0);
}

float label(const char *words, const char *help = "")
{
    const float width = ImGui::GetContentRegionAvail().x - px(110);
    draw_text(ImGui::GetCursorScreenPos() + ImVec2(0, px(4)), px(104), theme::soft, words);
    ImGui::InvisibleButton(format("%s label", words).c_str(), {px(106), ImGui::GetFrameHeight()});
    tooltip(help);
    ImGui::SameLine(0, 0);
    return width;
}

// A whole number for which 0 leaves the choice to the baker.
bool count_row(const char *name, double *count)
{
    return number_box(name, count, {0, BAKE_MAX_FRAMES, 1, true},
                      *count == 0 ? "automatic" : nullptr, label(name));
}

bool switch_row(const char *name, bool *value, const char *help)
{
    label(name, help);
    return check_box(name, value);
}

bool output_rows(Editor &editor)
{
    bake_settings &settings = editor.baking.settings;
    std::string output = settings.output;
    const int before = kind_of(settings);
    int kind = before;
    if (segments(kinds, &kind, label("Format"))) {
        const char *ending = fleck_path_ends_with(settings.output, endings[before])
                                 ? endings[before]
                                 : fleck_path_extension(settings.output);
        output = output.substr(0, output.size() - strlen(ending)) + endings[kind];
    }
    text_box("output", &output, label("File") - px(28), "", true);
    tooltip(output);
    ImGui::SameLine();
    if (icon_button(icon::folder, "Choose the file"))
        browse(editor, "Bake to", strrchr(endings[kind], '.'),
               document_stem(editor) + endings[kind], [&editor](const std::string &path) {
                   fleck_path_format(editor.baking.settings.output, "%s", path.c_str());
                   bake_settings_write(editor.doc, &editor.baking.settings);
                   editor.baking.allowed = path;
               });
    return output != settings.output && fleck_path_format(settings.output, "%s", output.c_str());
}

// Returns whether any was changed.
bool option_rows(Editor &editor)
{
    static const char *const angles[] = {"The viewport's", "As last baked", nullptr};
    bake_settings &settings = editor.baking.settings;
    const Limits side = {1, BITMAP_MAX_SIDE, 100, true};
    bool changed = output_rows(editor);
    const float half = (label("Frame size") - px(4)) / 2;
    changed |= number_box("width", &settings.width, side, "wide", half);
    ImGui::SameLine();
    changed |= number_box("height", &settings.height, side, "high", half);
    changed |= number_box("fps", &settings.fps, {1, 240, 10, true}, "/s", label("Frame rate"));
    changed |= count_row("Frames", &settings.frames);
    if (kind_of(settings) == 0)
        changed |= count_row("Columns", &settings.columns);
    changed |= number_box("start", &settings.start, {0, 3600}, "s", label("Start"));
    changed |= switch_row("Seamless loop", &settings.loop, "The last frame leads into the first.");
    changed |= switch_row("Transparent", &settings.transparent, "Off, the stage is baked too.");
    changed |= number_box("supersample", &settings.supersample, {1, 8, 1, true}, "×",
                          label("Supersample", "Samples along each side of a pixel."));
    changed |= segments(angles, &settings.angle, label("Camera"));
    changed |= switch_row("Fill the cells", &settings.fill,
                          "The camera keeps its angle, and closes in on what the frames cover.");
    if (settings.fill) {
        changed |= slider("trim", &settings.trim, 0, 0.6, {0, 1}, nullptr,
                          label("Trim", "Leaves out haze and stray sparks that are this faint."));
        changed |= switch_row("Fit their shape", &settings.fit_shape,
                              "Cells get narrower or lower, to the shape of the effect.");
    }
    return changed;
}

// Of all that the frames depend on. The viewport cannot change under the dialog.
uint64_t hash_of(const bake_settings &settings)
{
    const double numbers[] = {settings.width, settings.height, settings.fps,        settings.frames,
                              settings.start, settings.trim,   settings.supersample};
    const int switches[] = {settings.loop, settings.transparent, settings.fill, settings.fit_shape,
                            settings.angle};
    return fleck_hash_bytes(fleck_hash_bytes(1, numbers, sizeof numbers), switches,
                            sizeof switches);
}

bool is_preview_due(const Editor &editor)
{
    return editor.dialog == Dialog::Bake && !editor.baking.running &&
           editor.baking.previewed != hash_of(editor.baking.settings);
}

void drop_frames(Baking &baking)
{
    for (const unsigned texture : std::exchange(baking.frames, {}))
        thumbnail_release(texture);
}

void draw_preview(Baking &baking, float side)
{
    static const char *const views[] = {"Playing", "All frames", nullptr};
    const ImVec2 at = ImGui::GetCursorScreenPos();
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddRectFilled(at, at + ImVec2(side, side), theme::well, px(5));
    ImGui::Dummy({side, side});

    const int count = static_cast<int>(baking.frames.size());
    const int chosen = static_cast<int>(baking.settings.columns);
    const int columns = !baking.shows_sheet ? 1 : chosen ? chosen : baking.columns;
    const int rows = baking.shows_sheet ? std::max((baking.count - 1) / columns + 1, 1) : 1;
    ImVec2 cell(static_cast<float>(baking.width), static_cast<float>(baking.height));
    const ImVec2 cells(static_cast<float>(columns), static_cast<float>(rows));
    cell *= (side - px(8)) / std::max(cell.x * cells.x, cell.y * cells.y);
    const ImVec2 corner = at + (ImVec2(side, side) - cell * cells) * 0.5F;
    if (count)
        draw_checker(corner, corner + cell * cells);
    else if (baking.previewing)
        draw_text(at + ImVec2(px(10), px(8)), side, theme::faint, "Framing...");
    for (int i = 0; i < (baking.shows_sheet ? count : std::min(count, 1)); i++) {
        const int playing =
            baking.previewing
                ? count - 1
                : static_cast<int>(std::fmod(clock_seconds() * baking.settings.fps, count));
        const int column = i % columns, row = i / columns;
        const ImVec2 min =
            corner + cell * ImVec2(static_cast<float>(column), static_cast<float>(row));
        list->AddImage(texture_id(baking.frames[baking.shows_sheet ? i : playing]), min,
                       min + cell);
        list->AddRect(min, min + cell, theme::line);
    }
    if (baking.previewing)
        list->AddRectFilled(at + ImVec2(0, side - px(3)),
                            at + ImVec2(side * static_cast<float>(baking.fraction), side),
                            theme::accent);
    else if (count)
        record_control("bake preview");

    segments(views, &baking.shows_sheet, side);
    if (count)
        paragraph(theme::faint,
                  format("%d frames of %d × %d", baking.count, baking.width, baking.height), side);
}

// Returns whether the file would be replaced.
bool draw_remarks(Editor &editor, float width)
{
    Baking &baking = editor.baking;
    const char *output = baking.settings.output;
    fleck_error error;
    if (output != baking.checked_output) {
        baking.checked_output = output;
        baking.refusal = bake_check_name(editor.doc, output, &error) ? "" : error.message;
    }
    const std::string &problem = baking.refusal.empty() ? baking.problem : baking.refusal;
    if (!problem.empty()) {
        paragraph(theme::danger, problem, width);
        record_control("bake problem");
    }

    const int max_fps = bake_max_fps(bake_kind_of(output));
    if (max_fps && baking.settings.fps > max_fps)
        paragraph(theme::warning,
                  format("Browsers play at most %d frames a second of this format.", max_fps),
                  width);
    if (editor.doc->shown != editor.doc->effect)
        paragraph(theme::warning, "Solo and mute count: only what the viewport shows is baked.",
                  width);

    const bool replaces =
        baking.refusal.empty() && output != baking.allowed && fleck_file_stamp(output).exists;
    if (replaces)
        paragraph(theme::warning, "That file exists already.", width);
    return replaces;
}

bool show_progress(void *user, double fraction)
{
    Editor &editor = *static_cast<Editor *>(user);
    Baking &baking = editor.baking;
    baking.fraction = fraction;
    SDL_PumpEvents();
    const bool wanted = editor.busy_frames > 0 || SDL_HasEvents(SDL_KEYDOWN, SDL_MOUSEWHEEL);
    if (clock_seconds() - baking.shown_at > (wanted ? 0.01 : 0.1)) {
        run_frame(editor);
        baking.shown_at = clock_seconds();
    }
    if (baking.previewing)
        return editor.dialog == Dialog::Bake && !editor.quit && !baking.running &&
               !is_preview_due(editor);
    return !baking.cancelled;
}

bool keep_frame(void *user, int /*index*/, bitmap *frame, fleck_error * /*error*/)
{
    std::vector<unsigned> &frames = static_cast<Baking *>(user)->frames;
    frames.push_back(texture_of_bitmap(frame));
    return frames.size() < max_preview_frames;
}

bool make_preview(Baking &baking, bake_job job, frame_renderer *renderer, fleck_error *error)
{
    drop_frames(baking);
    baking.width = job.width;
    baking.height = job.height;
    baking.count = job.frames;
    baking.columns = job.columns;

    const int longer = std::max({job.width, job.height, preview_side});
    job.width = std::max(job.width * preview_side / longer, 1);
    job.height = std::max(job.height * preview_side / longer, 1);
    return bake_frames(&job, renderer, keep_frame, &baking, error);
}

// Fits the camera, sets the stage up for it, and then draws. The window runs on meanwhile, so the
// job holds copies of all that may change.
bool bake_as_shown(Editor &editor, bake_job &job, fleck_error *error)
{
    frame_renderer *renderer = side_renderer(editor, error);
    const bool previews = editor.baking.previewing, flat = document_flat(editor.doc);
    const stage set = editor.set;
    const sunlight sun = stage_sunlight(&set);
    bake_count_frames(&job);
    if (!renderer || (!previews && !bake_prepare(&job, error)))
        return false;

    renderer->sun = &sun;
    scenery *backdrop = job.look.background.a > 0 ? scenery_create() : nullptr;
    bool done = bake_fit(&job, renderer, error);
    if (done) {
        const fleck_camera camera = bake_camera(&job);
        const scenery_view view = {&job.camera, &camera, job.look.color_space, flat, false};
        scenery_load(backdrop, &set, nullptr);
        scenery_set_up(backdrop, &set, &view, renderer);
        done = previews ? make_preview(editor.baking, job, renderer, error)
                        : bake_run(&job, renderer, error);
    }
    std::fill_n(renderer->backdrops, MAX_BACKDROPS, nullptr);
    renderer->sun = nullptr;
    scenery_destroy(backdrop);
    return done;
}

} // namespace

void open_bake_dialog(Editor &editor)
{
    Baking &baking = editor.baking;
    baking.settings =
        bake_settings_read(editor.doc, document_stem(editor).c_str(), &editor.view.camera);
    baking.previewed = 0;
    baking.problem.clear();
    baking.checked_output.clear();
    editor.dialog = Dialog::Bake;
}

void bake_dialog(Editor &editor)
{
    Baking &baking = editor.baking;
    const float width = dialog_width(740);
    dialog_title("Bake to frames", width);
    if (baking.running) {
        ImGui::ProgressBar(static_cast<float>(baking.fraction), {width, px(8)}, "");
        baking.cancelled = dialog_buttons(editor, {"Stop"}) == 0 || baking.cancelled;
        return;
    }
    if (ImGui::GetIO().WantTextInput) // these keys are the text box's
        editor.enter_pressed = editor.escape_pressed = false;

    const float height = std::min(px(380), ImGui::GetIO().DisplaySize.y - px(170));
    const float side = std::min(height - px(52), width - px(380));
    ImGui::BeginGroup();
    draw_preview(baking, side);
    ImGui::EndGroup();
    ImGui::SameLine(0, px(16));
    ImGui::BeginChild("settings", {width - side - px(16), height});
    if (option_rows(editor)) {
        bake_settings_write(editor.doc, &baking.settings);
        baking.problem.clear();
    }
    ImGui::EndChild();

    const bool replaces = draw_remarks(editor, width);
    const int pressed = dialog_buttons(editor, {"Close", replaces ? "Replace it" : "Bake now"});
    if (pressed == 0)
        editor.dialog = Dialog::None;
    baking.running = pressed == 1 && baking.refusal.empty();
    baking.cancelled = false;
}

void run_bake(Editor &editor)
{
    Baking &baking = editor.baking;
    if (editor.dialog != Dialog::Bake && editor.dialog != Dialog::Browse)
        drop_frames(baking);
    if (!editor.play.effect ||
        (!baking.running && (!is_preview_due(editor) || ImGui::IsAnyMouseDown())))
        return;

    baking.previewing = !baking.running;
    if (baking.previewing)
        baking.previewed = hash_of(baking.settings);
    baking.fraction = 0;
    if (baking.running) {
        if (baking.settings.angle == ANGLE_OF_VIEWPORT)
            baking.settings.camera = editor.view.camera;
        bake_settings_write(editor.doc, &baking.settings);
    }

    const bake_settings settings = baking.settings;
    const ProtectedFiles inputs(editor.doc);
    const std::vector<std::string> trials(editor.play.trials.items,
                                          editor.play.trials.items + editor.play.trials.count);
    std::vector<const char *> trial_texts;
    trial_texts.reserve(trials.size());
    for (const std::string &trial : trials)
        trial_texts.push_back(trial.c_str());
    fleck_effect *effect = fleck_effect_retain(editor.play.effect);
    simulation_plan plan = preview_plan(&editor.play);
    plan.effects = &effect;
    plan.all_on_gpu = editor.options.all_on_gpu;
    plan.settings = trial_texts.data();

    bake_job job = bake_settings_job(&settings, &plan, &editor.view.camera);
    job.inputs = inputs.get();
    job.look = viewport_look(editor);
    job.look.supersample = static_cast<int>(settings.supersample);
    if (settings.transparent)
        job.look.background = {0, 0, 0, 0};
    job.progress = show_progress;
    job.progress_user = &editor;

    fleck_error error = {};
    const bool done = bake_as_shown(editor, job, &error);
    if (error.status != FLECK_OK)
        baking.problem = error.message;
    fleck_effect_release(effect);
    if (std::exchange(baking.previewing, false)) {
        // One that was cut short for a look at the files is made again.
        baking.previewed = editor.dialog == Dialog::Bake && !baking.running ? baking.previewed : 0;
        return;
    }

    baking.running = false;
    if (done) {
        show_status(editor, format("Baked %d frames to %s", job.frames, job.output));
        baking.allowed = settings.output;
        editor.dialog = Dialog::None;
    }
}
