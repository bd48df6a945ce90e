// The effect as it plays, between the grid and the outlines with their handles.
#include "actions.h"
#include "editor_state.h"
#include "panels.h"

namespace
{

const ImVec2 far_size(224, 126);

bool is_flat(const View &view)
{
    return view.camera.ortho_height > 0;
}

// Returns the picture, or 0.
unsigned draw_scene(Editor &editor, frame_renderer *renderer, const orbit &eye,
                    const fleck_camera &camera, bool grid)
{
    fleck_gl_look look = viewport_look(editor);
    const scenery_view view = {&eye, &camera, look.color_space, document_flat(editor.doc), grid};
    const sunlight sun = stage_sunlight(&editor.set);
    look.overdraw = editor.view.overdraw;
    if (look.overdraw) {
        look.bloom = 0;
        look.tone_map = false;
    } else {
        scenery_set_up(editor.set_scenery, &editor.set, &view, renderer);
    }

    fleck_error error;
    renderer->sun = &sun;
    const bool drawn = frame_renderer_draw(renderer, editor.play.sim.world, &camera, &look,
                                           FLECK_TRANSPARENCY_SORT, &error);
    renderer->sun = nullptr;
    std::fill_n(renderer->backdrops, MAX_BACKDROPS, nullptr);
    if (!drawn)
        show_status(editor, error.message);
    return drawn ? fleck_gl_canvas_end(renderer->canvas) : 0;
}

// The middle of the distant viewer's screen, pixel for pixel.
unsigned draw_from_afar(Editor &editor)
{
    frame_renderer *renderer = side_renderer(editor, nullptr);
    if (!renderer || editor.dialog == Dialog::Bake)
        return 0;

    orbit eye = preview_viewer(&editor.play);
    eye.target = editor.view.camera.target;
    eye.yaw_degrees = editor.view.camera.yaw_degrees;
    fleck_camera camera = orbit_camera(&eye, 1920, 1080);
    const ImVec2 half = far_size / ImVec2(1920, 1080) * 0.5F;
    crop_camera({0.5F - half.x, 0.5F - half.y, 0.5F + half.x, 0.5F + half.y}, &camera);
    camera.width = static_cast<int>(far_size.x);
    camera.height = static_cast<int>(far_size.y);
    return draw_scene(editor, renderer, eye, camera, false);
}

void draw_effect(Editor &editor, ImVec2 size)
{
    View &view = editor.view;
    const ImVec2 pixels = size * ImGui::GetIO().DisplayFramebufferScale;
    const fleck_camera camera =
        orbit_camera(&view.camera, static_cast<int>(pixels.x), static_cast<int>(pixels.y));
    // A paused effect is painted only when something has changed.
    const unsigned facts[] = {editor.play.revision,
                              editor.stage_revision,
                              static_cast<unsigned>(camera.width),
                              static_cast<unsigned>(camera.height),
                              view.bloom,
                              view.overdraw,
                              view.grid,
                              static_cast<unsigned>(editor.thumbnails_drawn)};
    const uint64_t hash = fleck_hash_bytes(fleck_hash_bytes(0, facts, sizeof facts), &view.camera,
                                           sizeof view.camera);
    if (std::exchange(view.drawn_hash, hash) == hash)
        return;

    view.texture = draw_scene(editor, &editor.renderer, view.camera, camera, view.grid);
    view.far_texture = editor.play.distance > 0 ? draw_from_afar(editor) : 0;
    // Seldom enough to be read, and to cost little itself.
    if (!editor.play.playing || clock_seconds() - editor.cost_time > 0.3) {
        cost_measure(&editor.frame_cost, &editor.play, &camera);
        editor.cost_time = clock_seconds();
    }
}

void far_inset(const Editor &editor, ImVec2 bottom_right)
{
    const fleck_instance_stats stats = preview_instance(&editor.play);
    const ImVec2 at = bottom_right - far_size;
    std::string state = format("%.0f%% of its births", 100 * stats.detail * editor.play.quality);
    if (stats.asleep || !stats.effect)
        state = stats.effect ? "asleep" : "ended";

    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddRectFilled(at - ImVec2(1, px(22)), bottom_right + ImVec2(1, 1), theme::raised, px(4),
                        ImDrawFlags_RoundCornersTop);
    if (editor.view.far_texture && editor.dialog != Dialog::Bake)
        list->AddImage(texture_id(editor.view.far_texture), at, bottom_right, {0, 1}, {1, 0});
    draw_text(at + ImVec2(px(7), -px(19)), far_size.x - px(10), theme::text,
              format("At %g: ", editor.play.distance) + state);
    record_control_at(stats.asleep ? "far view asleep" : "far view", at);
}

void steer(Editor &editor, float height)
{
    const ImGuiIO &io = ImGui::GetIO();
    orbit &camera = editor.view.camera;
    if (ImGui::IsItemHovered() && io.MouseWheel != 0)
        orbit_zoom(&camera, io.MouseWheel);
    if (!ImGui::IsItemActive() || ImGui::IsItemActivated())
        return;
    const ImVec2 shift = io.MouseDelta / height;
    if (io.MouseDown[0] && editor.view.tool == TOOL_DRAG && !io.KeyAlt)
        preview_move(&editor.play, drag_offset(&camera, shift.x, shift.y));
    else if (!io.MouseDown[0] || io.KeyShift || is_flat(editor.view))
        orbit_pan(&camera, shift.x, shift.y);
    else
        orbit_turn(&camera, shift.x, shift.y);
}

// Buttons for the actions of these labels.
void tool_buttons(Editor &editor, const std::vector<std::pair<Icon, const char *>> &tools,
                  bool across)
{
    for (const auto &[symbol, label] : tools) {
        const Action &action = find_action(label);
        if (icon_button(symbol, label, action.state && action.state(editor),
                        format("%s  (%s)", label, action.shortcut).c_str(), 28))
            run_action(editor, label);
        if (across)
            ImGui::SameLine();
    }
}

// A button that opens rows below it, which stay open while they are used.
void popup_button(Editor &editor, Icon symbol, const char *name, bool on, const char *tip,
                  void (*rows)(Editor &))
{
    if (icon_button(symbol, name, on, tip, 28))
        ImGui::OpenPopup(name);
    const ImVec2 corner = ImGui::GetItemRectMax() + ImVec2(px(4), px(8));
    const float width = px(360), room = ImGui::GetIO().DisplaySize.y - corner.y - px(8);
    // Toward the inspector, so that it hides little of the effect.
    const float left = std::min(corner.x - px(36), ImGui::GetIO().DisplaySize.x - width - px(8));
    ImGui::SetNextWindowPos({std::max(left, 0.F), corner.y});
    ImGui::SetNextWindowSizeConstraints({width, 0}, {width, room});
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(px(4), px(4)));
    if (ImGui::BeginPopup(name)) {
        rows(editor);
        ImGui::EndPopup();
    }
    ImGui::PopStyleVar();
    ImGui::SameLine();
}

void all_trial_rows(Editor &editor)
{
    trial_rows(editor);
    detail_trial_rows(editor);
}

// What the View menu has too is left out where there is no room.
void toolbars(Editor &editor, ImVec2 top_right, float room)
{
    static const char *const projections[] = {"3D", "2D", nullptr};
    const float pitch = px(28) + px(2), side = px(28) + 2 * px(4);
    const float whole = 8 * pitch + px(70) + 2 * px(4);
    const bool roomy = whole <= room;
    const float width = roomy ? whole : 2 * pitch + px(6);
    begin_float("view", top_right - ImVec2(width, 0), {width, side});
    if (roomy)
        tool_buttons(editor,
                     {{icon::frame, "Frame the effect"},
                      {icon::grid, "Grid"},
                      {icon::outline, "Shapes and handles"},
                      {icon::bounds, "Bounds"},
                      {icon::bloom, "Bloom"},
                      {icon::overdraw, "Overdraw"}},
                     true);
    popup_button(editor, icon::stage, "Stage", false, "The stage: sky, floor, figure and sun",
                 stage_rows);
    popup_button(editor, icon::game, "Try", has_trials(editor),
                 "Try parameters, quality and distance, as a game would set them", all_trial_rows);
    int flat = is_flat(editor.view);
    if (roomy) {
        ImGui::NewLine();
        ImGui::SetCursorPos({8 * pitch + px(2), px(2)});
        if (segments(projections, &flat, px(66)))
            run_action(editor, "2D view");
    }
    end_float();

    begin_float("tools", top_right + ImVec2(-side, side + px(8)), {side, 4 * pitch + side});
    tool_buttons(editor,
                 {{icon::move, "Move"},
                  {icon::turn, "Turn"},
                  {icon::size, "Size"},
                  {icon::drag_instance, "Drag the instance"},
                  {icon::circle, "Let it circle"}},
                 false);
    end_float();
}

void empty_state(Editor &editor, ImVec2 center)
{
    const ImVec2 size(px(274), px(124)), at = ImFloor(center - size * 0.5F);
    begin_float("empty", at, size);
    draw_title(at + ImVec2(px(20), px(18)), theme::text, "An empty effect");
    draw_text(at + ImVec2(px(20), px(42)), size.x, theme::soft,
              "Add an emitter, or drop a file here.");
    ImGui::SetCursorScreenPos(at + ImVec2(px(20), px(78)));
    if (button("Add an emitter", true))
        run_action(editor, "Add emitter");
    ImGui::SameLine(0, px(8));
    if (button("See the gallery"))
        run_action(editor, "New...");
    end_float();
}

} // namespace

fleck_gl_look viewport_look(const Editor &editor)
{
    return editor_look(fleck_effect_about(editor.play.effect)->color_space, editor.set.color,
                       editor.view.bloom);
}

frame_renderer *side_renderer(Editor &editor, fleck_error *error)
{
    frame_renderer *renderer = &editor.side_renderer;
    return renderer->gl || frame_renderer_open(renderer, SDL_GL_GetProcAddress, error) ? renderer
                                                                                       : nullptr;
}

void viewport(Editor &editor)
{
    View &view = editor.view;
    const ImVec2 at = ImGui::GetWindowPos(), size = ImMax(ImGui::GetWindowSize(), ImVec2(8, 8));
    const int width = static_cast<int>(size.x), height = static_cast<int>(size.y);
    ImGui::InvisibleButton("scene", size, ImGuiButtonFlags_MouseButtonMask_);
    record_control("viewport");
    if (ImGui::IsItemHovered())
        show_hint(editor, is_flat(view)
                              ? "Drag to pan  ·  Wheel zooms  ·  F frames"
                              : "Drag to orbit  ·  Right-drag pans  ·  Wheel zooms  ·  F frames");
    if (view.wants_framing && editor.play.effect) {
        preview_frame(&editor.play, width, height, &view.camera);
        view.wants_framing = false;
        view.framed_span = orbit_span(&view.camera);
    }
    ImDrawList *list = ImGui::GetWindowDrawList();

    if (editor.play.sim.world)
        draw_effect(editor, size);
    if (editor.play.sim.world && view.texture)
        list->AddImage(texture_id(view.texture), at, at + size, {0, 1}, {1, 0});
    else
        list->AddRectFilled(at, at + size,
                            ImColor(editor.set.color[0], editor.set.color[1], editor.set.color[2]));
    Overlay overlay = {orbit_camera(&view.camera, width, height), at,
                       theme::faded(theme::warning, 130)};
    fleck_box box;
    if (view.bounds && editor.play.sim.world &&
        fleck_instance_bounds(editor.play.sim.world, simulation_first(&editor.play.sim), -1, &box))
        box_outline(box, draw_overlay_line, &overlay);
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left))
        view.handle = -1;
    if (!(view.outlines && draw_gizmos(editor, overlay)))
        steer(editor, size.y);
    if (editor.play.distance > 0 && editor.play.sim.world)
        far_inset(editor, at + size - ImVec2(px(size.y < px(400) ? 56 : 10), px(10)));

    const ImVec2 tree_room(std::min(size.x - px(96), px(440)), size.y - px(70));
    const float tree = emitter_tree(editor, at + ImVec2(px(10), px(10)), tree_room);
    toolbars(editor, at + ImVec2(size.x - px(10), px(10)), size.x - tree - px(28));
    if (!editor.doc->outline.count)
        empty_state(editor, at + ImVec2(size.x - px(40), size.y + px(30)) * 0.5F);
    banners(editor, at + ImVec2(px(10), size.y - px(10)), size.x - px(20));
}
