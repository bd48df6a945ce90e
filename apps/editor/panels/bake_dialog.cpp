// Bakes the effect to frames, and keeps the window alive meanwhile.
#include "actions.h"
#include "app.h"
#include "editor_state.h"

namespace
{

const char *const kinds[] = {"Sheet", "Sequence", "GIF", "WebP", nullptr};
const char *const endings[] = {".png", "_%04d.png", ".gif", ".webp"};

float label(const char *words, float width)
{
    draw_text(ImGui::GetCursorScreenPos() + ImVec2(0, px(4)), px(116), theme::soft, words);
    ImGui::Dummy({px(120), 1});
    ImGui::SameLine(0, 0);
    return width - px(120);
}

// A whole number for which 0 leaves the choice to the baker.
void count_row(const char *name, double *count, float width)
{
    number_box(name, count, {0, BAKE_MAX_FRAMES, 1, true}, *count == 0 ? "automatic" : nullptr,
               label(name, width));
}

void output_row(Editor &editor, float width)
{
    Baking &baking = editor.baking;
    const int before = baking.kind;
    if (segments(kinds, &baking.kind, label("Format", width))) {
        if (fleck_path_ends_with(baking.output.c_str(), endings[before]))
            baking.output.resize(baking.output.size() - strlen(endings[before]));
        baking.output += endings[baking.kind];
    }
    text_box("output", &baking.output, label("File", width) - px(28), "", true);
    ImGui::SameLine();
    if (icon_button(icon::folder, "Choose the file"))
        browse(editor, "Bake to", strrchr(endings[baking.kind], '.'),
               document_stem(editor) + endings[baking.kind],
               [&baking](const std::string &path) { baking.output = baking.allowed = path; });
}

void settings(Editor &editor, float width)
{
    static const char *const cameras[] = {"Fit every frame", "As in the viewport", nullptr};
    Baking &baking = editor.baking;
    output_row(editor, width);
    const float half = (label("Frame size", width) - px(4)) / 2;
    number_box("width", &baking.width, {1, BITMAP_MAX_SIDE, 100, true}, "wide", half);
    ImGui::SameLine();
    number_box("height", &baking.height, {1, BITMAP_MAX_SIDE, 100, true}, "high", half);
    number_box("fps", &baking.fps, {1, 240, 10, true}, "/s", label("Frame rate", width));
    count_row("Frames", &baking.frames, width);
    if (baking.kind == 0)
        count_row("Columns", &baking.columns, width);
    number_box("start", &baking.start, {0, 3600}, "s", label("Start", width));
    segments(cameras, &baking.camera, label("Camera", width));
    for (const auto &[words, value] : {std::pair{"Seamless loop", &baking.loop},
                                       {"Transparent", &baking.transparent},
                                       {"With bloom", &baking.bloom}}) {
        label(words, width);
        check_box(words, value);
    }
}

bool show_progress(void *user, double fraction)
{
    Editor &editor = *static_cast<Editor *>(user);
    editor.baking.fraction = fraction;
    if (clock_seconds() - editor.baking.shown_at > 0.1) {
        run_frame(editor);
        editor.baking.shown_at = clock_seconds();
    }
    return !editor.baking.cancelled;
}

// Why the bake could not write there, or "".
std::string output_problem(const Editor &editor, const std::string &output)
{
    const ProtectedFiles inputs(editor.doc);
    bake_job job = {};
    job.output = output.c_str();
    job.inputs = inputs.get();
    fleck_error error;
    return bake_check_output(&job, &error) ? "" : error.message;
}

// Beside the effect and named after it, unless that is one of its textures, say.
std::string default_output(const Editor &editor)
{
    fleck_path path;
    fleck_path_absolute(*editor.doc->path ? editor.doc->path : "untitled", path);
    const std::string stem =
        std::string(path, fleck_path_file_name(path) - path) + document_stem(editor);

    for (const char *suffix : {"", "_baked", "_baked2", "_baked3"})
        if (output_problem(editor, stem + suffix + ".png").empty())
            return stem + suffix + ".png";
    return stem + "_baked.png";
}

} // namespace

void open_bake_dialog(Editor &editor)
{
    Baking &baking = editor.baking;
    if (baking.output.empty()) {
        baking.output = default_output(editor);
        baking.loop = fleck_effect_about(editor.doc->effect)->endless;
    }
    baking.problem.clear();
    baking.checked_output.clear();
    editor.dialog = Dialog::Bake;
}

void bake_dialog(Editor &editor)
{
    Baking &baking = editor.baking;
    const float width = px(460);
    dialog_title("Bake to frames", width);
    if (baking.running) {
        ImGui::ProgressBar(static_cast<float>(baking.fraction), {width, px(8)}, "");
        baking.cancelled = dialog_buttons(editor, {"Stop"}) == 0 || baking.cancelled;
        return;
    }
    if (ImGui::GetIO().WantTextInput) // these keys are the text box's
        editor.enter_pressed = editor.escape_pressed = false;
    settings(editor, width);

    if (baking.output != baking.checked_output) {
        baking.checked_output = baking.output;
        baking.refusal = output_problem(editor, baking.output);
    }
    const std::string &refusal = baking.refusal;
    const std::string &problem = refusal.empty() ? baking.problem : refusal;
    if (!problem.empty()) {
        paragraph(theme::danger, problem, width);
        record_control("bake problem");
    }
    const int max_fps = bake_max_fps(bake_kind_of(baking.output.c_str()));
    if (max_fps && baking.fps > max_fps)
        paragraph(
            theme::warning,
            format("Browsers play at most %d frames a second of this format, so it will be slow.",
                   max_fps),
            width);

    const bool replaces = refusal.empty() && baking.output != baking.allowed &&
                          fleck_file_stamp(baking.output.c_str()).exists;
    if (replaces)
        paragraph(theme::warning, "That file exists already.", width);
    const int pressed = dialog_buttons(editor, {"Cancel", replaces ? "Replace it" : "Bake now"});
    if (pressed == 0)
        editor.dialog = Dialog::None;
    baking.running = pressed == 1 && refusal.empty();
    baking.cancelled = false;
    baking.fraction = 0;
}

void run_bake(Editor &editor)
{
    Baking &baking = editor.baking;
    fleck_effect *effect = fleck_effect_retain(editor.doc->effect);
    simulation_plan plan = simulation_defaults();
    plan.effects = &effect;
    plan.effect_count = 1;
    plan.seed = editor.play.seed;
    plan.fps = baking.fps;
    bake_job job = bake_defaults(&plan, baking.output.c_str());
    const ProtectedFiles inputs(editor.doc);
    job.inputs = inputs.get();
    job.width = static_cast<int>(baking.width);
    job.height = static_cast<int>(baking.height);
    job.frames = static_cast<int>(baking.frames);
    job.columns = baking.kind == 0 ? static_cast<int>(baking.columns) : 0;
    job.start = baking.start;
    job.loop = baking.loop;
    job.camera = editor.view.camera;
    job.fit_camera = baking.camera == 0;
    job.look = editor_look(job.look.color_space, editor.view.background, baking.bloom);
    if (baking.transparent)
        job.look.background = {0, 0, 0, 0};
    job.progress = show_progress;
    job.progress_user = &editor;

    // The viewport's renderer goes on showing its own picture meanwhile.
    frame_renderer renderer = {};
    fleck_error error = {};
    if (bake_prepare(&job, &error) &&
        frame_renderer_open(&renderer, SDL_GL_GetProcAddress, &error) &&
        bake_run(&job, &renderer, &error)) {
        show_status(editor, format("Baked %d frames to %s", job.frames, job.output));
        baking.allowed = baking.output;
        editor.dialog = Dialog::None;
    }
    baking.problem = error.status == FLECK_OK ? "" : error.message;
    baking.running = false;
    frame_renderer_close(&renderer);
    fleck_effect_release(effect);
}
