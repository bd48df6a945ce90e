// The stage's settings.
#include "actions.h"
#include "editor_state.h"

namespace
{

void stage_changed(Editor &editor)
{
    editor.stage_revision++;
    editor.stage_unstored = true;
    load_stage(editor);
}

void choose_file(Editor &editor, char *path, const char *suffixes)
{
    browse(editor, "Choose a file for the stage", suffixes, "",
           [&editor, path](const std::string &chosen) {
               fleck_path_format(path, "%s", chosen.c_str());
               stage_changed(editor);
           });
    ImGui::CloseCurrentPopup();
}

void file_row(Editor &editor, const char *label, char *path, const char *suffixes)
{
    const float width = begin_plain_row(label);
    draw_text(ImGui::GetCursorScreenPos() + ImGui::GetStyle().FramePadding, width - px(8),
              *path ? theme::text : theme::faint, *path ? fleck_path_file_name(path) : "None yet");
    ImGui::Dummy({width, ImGui::GetFrameHeight()});
    ImGui::SameLine();
    if (icon_button(icon::folder, format("stage %s", label), false, "Choose a file", 20))
        choose_file(editor, path, suffixes);
}

bool sky_rows(Editor &editor)
{
    static const char *const skies[] = {"Plain", "Night", "Daylight", "Picture", nullptr};
    stage &set = editor.set;
    bool changed = segments(skies, &set.sky, ImGui::GetContentRegionAvail().x);
    if (set.sky == SKY_PICTURE) {
        file_row(editor, "Picture", set.picture, IMAGE_SUFFIXES);
        if (changed && !*set.picture)
            choose_file(editor, set.picture, IMAGE_SUFFIXES);
    }

    fleck_color color = {set.color[0], set.color[1], set.color[2], 1};
    if (set.sky == SKY_PLAIN &&
        color_box("stage color", &color, FLECK_GAMMA, false, begin_plain_row("Color"))) {
        const swatch shown = swatch_of(color, FLECK_GAMMA);
        std::copy_n(shown.rgba, 3, set.color);
        changed = true;
    }
    begin_plain_row(
        "Floor", "It catches lights and decals, and stops particles that collide with the scene.");
    return check_box("stage floor", &set.floor) || changed;
}

bool figure_rows(Editor &editor)
{
    static const char *const figures[] = {"None", "Person", "Mesh", nullptr};
    stage &set = editor.set;
    bool changed =
        segments(figures, &set.figure,
                 begin_plain_row("For size", "A person is 1.8 units tall, or in 2D 180."));
    if (set.figure == FIGURE_MESH) {
        file_row(editor, "Mesh", set.mesh, MESH_SUFFIXES);
        if (changed && !*set.mesh)
            choose_file(editor, set.mesh, MESH_SUFFIXES);
    }
    if (set.figure != FIGURE_NONE) {
        changed |= slider("figure x", &set.figure_x, -5, 5, {-1e4, 1e4}, nullptr,
                          begin_plain_row("Stands at X"));
        changed |= number_box("figure scale", &set.figure_scale, {1e-4, 100}, "×",
                              begin_plain_row("Its scale"));
    }
    return changed;
}

} // namespace

void stage_rows(Editor &editor)
{
    constexpr const char *sun = "The sun shades the stage, and materials that are lit.";
    stage &set = editor.set;
    bool changed = sky_rows(editor);
    changed |= figure_rows(editor);
    changed |= slider("sun heading", &set.sun_heading, -180, 180, {-180, 180, 100}, "°",
                      begin_plain_row("Sun's heading", sun));
    changed |= slider("sun height", &set.sun_height, -10, 90, {-90, 90, 100}, "°",
                      begin_plain_row("Sun's height", sun));
    changed |= slider("sun strength", &set.sun_strength, 0, 2, {0, 4}, nullptr,
                      begin_plain_row("Sun's strength", sun));
    if (changed)
        stage_changed(editor);
}

void load_stage(Editor &editor)
{
    fleck_error error;
    if (!scenery_load(editor.set_scenery, &editor.set, &error))
        show_status(editor, error.message);
}
