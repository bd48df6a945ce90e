// The effect as it plays, between the grid and the outlines with their handles.
#include "actions.h"
#include "editor_state.h"
#include "panels.h"

#include "backdrop.h"

namespace
{

// Lays lines of the world on the viewport.
struct Overlay {
    fleck_camera camera;
    ImVec2 corner;
    ImU32 color = 0;

    bool project(fleck_vec3 from, fleck_vec3 to, ImVec2 *start, ImVec2 *end) const
    {
        float pixels[2][2];
        if (!project_line(&camera, from, to, pixels))
            return false;
        *start = corner + ImVec2(pixels[0][0], pixels[0][1]);
        *end = corner + ImVec2(pixels[1][0], pixels[1][1]);
        return true;
    }
};

void draw_line(void *user, fleck_vec3 from, fleck_vec3 to, int axis)
{
    const auto &overlay = *static_cast<const Overlay *>(user);
    ImVec2 start, end;
    if (overlay.project(from, to, &start, &end))
        ImGui::GetWindowDrawList()->AddLine(
            start, end, axis < 0 ? overlay.color : theme::axes[axis], axis < 0 ? px(1) : px(2));
}

bool is_flat(const View &view)
{
    return view.camera.ortho_height > 0;
}

// Squares of a round size about the camera's target, which fade with distance.
std::vector<fleck_record> grid_lines(const View &view, const fleck_camera &camera,
                                     fleck_color_space space)
{
    std::vector<fleck_record> lines;
    constexpr int reach = 14;
    const bool flat = is_flat(view);
    const auto step = static_cast<float>(round_step(orbit_span(&view.camera) / 9));
    const fleck_vec3 target = view.camera.target;
    const float middle[2] = {std::round(target.x / step),
                             std::round((flat ? target.y : target.z) / step)};
    const bool light = view.background[1] > 0.5F;
    const auto point = [&](const float cell[2]) {
        return fleck_xyz(cell[0] * step, flat ? cell[1] * step : 0, flat ? 0 : cell[1] * step);
    };
    for (int along = 0; along < 2; along++) {
        for (int line = -reach; line <= reach; line++) {
            for (int piece = -reach; piece < reach; piece++) {
                float from[2], to[2];
                const int across = 1 - along;
                from[across] = middle[across] + static_cast<float>(line);
                to[across] = from[across];
                from[along] = middle[along] + static_cast<float>(piece);
                to[along] = from[along] + 1;
                const double near = flat ? 0.7 : 1 - std::hypot(line, piece + 0.5) / reach;
                const bool axis = from[across] == 0;
                const ImU32 color = axis ? theme::axes[along && !flat ? 2 : along]
                                         : theme::rgb(light ? 0 : 0xc8d2ff);
                // Mixed here as sRGB values, so that it is as faint in either colour space.
                const ImVec4 ground(view.background[0], view.background[1], view.background[2], 1);
                const ImVec4 mix = ImLerp(ground, ImGui::ColorConvertU32ToFloat4(color),
                                          static_cast<float>(near * (axis ? 0.31 : 0.1)));
                float ends[2][2];
                if (near > 0 && project_line(&camera, point(from), point(to), ends))
                    lines.push_back(
                        backdrop_line(ends, swatch_color({{mix.x, mix.y, mix.z, 1}, 1}, space)));
            }
        }
    }
    return lines;
}

void draw_effect(Editor &editor, ImVec2 size)
{
    View &view = editor.view;
    const ImVec2 pixels = size * ImGui::GetIO().DisplayFramebufferScale;
    const fleck_camera camera =
        orbit_camera(&view.camera, static_cast<int>(pixels.x), static_cast<int>(pixels.y));
    fleck_gl_look look = editor_look(fleck_effect_about(editor.play.effect)->color_space,
                                     view.background, view.bloom && !view.overdraw);
    look.overdraw = view.overdraw;
    // A paused effect is painted only when something has changed.
    const double facts[] = {static_cast<double>(editor.play.revision),
                            pixels.x,
                            pixels.y,
                            look.bloom,
                            view.overdraw ? 1.0 : 0.0,
                            view.grid ? 1.0 : 0.0,
                            static_cast<double>(editor.thumbnails_drawn)};
    uint64_t hash = fleck_hash_bytes(0, facts, sizeof facts);
    hash = fleck_hash_bytes(hash, &view.camera, sizeof view.camera);
    hash = fleck_hash_bytes(hash, view.background, sizeof view.background);
    if (hash == view.drawn_hash)
        return;
    view.drawn_hash = hash;
    const std::vector<fleck_record> lines = grid_lines(view, camera, look.color_space);
    fleck_batch batch;
    const fleck_draw_list grid =
        backdrop_list(lines.data(), lines.size(), &batch, &camera, look.color_space);
    editor.renderer.backdrops[0] = view.grid && !view.overdraw ? &grid : nullptr;
    fleck_error error;
    const bool drawn_hash = frame_renderer_draw(&editor.renderer, editor.play.sim.world, &camera,
                                                &look, FLECK_TRANSPARENCY_SORT, &error);
    editor.renderer.backdrops[0] = nullptr;
    view.texture = drawn_hash ? fleck_gl_canvas_end(editor.renderer.canvas) : 0;
    if (!drawn_hash)
        show_status(editor, error.message);
}

NodeRef subject_ref(const Editor &editor, int module)
{
    const NodeRef emitter = emitter_ref(editor, editor.selected);
    return module < 0 ? emitter / "shape" : (emitter / "modules")[module];
}

gizmo gizmo_of(const Editor &editor, int module, Overlay *overlay)
{
    return {emitter_field(module < 0 ? "shape" : "modules"),
            subject_ref(editor, module).node(),
            fleck_node_find(document_root(editor.doc), "parameters"),
            document_flat(editor.doc),
            preview_position(&editor.play),
            draw_line,
            overlay};
}

bool is_pointed_at(ImVec2 point)
{
    return ImGui::IsItemHovered() && ImLengthSqr(point - ImGui::GetMousePos()) < px(11) * px(11);
}

// Returns whether one is being dragged.
bool draw_handles(Editor &editor, const gizmo &subject, const Overlay &overlay)
{
    View &view = editor.view;
    gizmo_handle handles[MAX_HANDLES];
    const float reach =
        orbit_span(&view.camera) * px(70) / static_cast<float>(overlay.camera.height);
    const int count = gizmo_handles(&subject, static_cast<gizmo_tool>(view.tool), reach, handles);
    ImDrawList *list = ImGui::GetWindowDrawList();
    for (int i = 0; i < count; i++) {
        const gizmo_handle &handle = handles[i];
        const fleck_vec3 place = handle.position, direction = handle.direction;
        const float probe = reach / 4;
        ImVec2 at, ahead;
        if (!overlay.project(place,
                             {place.x + direction.x * probe, place.y + direction.y * probe,
                              place.z + direction.z * probe},
                             &at, &ahead) ||
            (ImLengthSqr(ahead - at) < 4 && view.handle != i))
            continue; // seen end on, the least motion would throw it far
        if (view.handle < 0 && is_pointed_at(at) && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
            view.handle = i;
            view.handle_start = handle_value(&subject, &handle);
            view.handle_direction = (ahead - at) / static_cast<float>(probe * handle.gain);
        }
        const bool lit = view.handle == i || is_pointed_at(at);
        const ImU32 color = lit               ? theme::text
                            : handle.axis < 0 ? theme::accent
                                              : theme::axes[handle.axis];
        const ImVec2 along = (ahead - at) * (px(6) * ImInvLength(ahead - at, 0));
        const ImVec2 across(-along.y, along.x);
        if (view.tool == TOOL_MOVE)
            list->AddTriangleFilled(at + along * 1.4F, at - along + across, at - along - across,
                                    color);
        else if (view.tool == TOOL_TURN)
            list->AddCircleFilled(at, px(6), color);
        else
            list->AddRectFilled(at - ImVec2(px(5), px(5)), at + ImVec2(px(5), px(5)), color, px(2));
        record_control_at(format("handle %s %d", handle.field->name, std::max(handle.part, 0)), at);
        if (lit)
            draw_text(at + ImVec2(px(12), -px(22)), FLT_MAX, theme::text,
                      format("%s %.4g", caption(handle.field->name).c_str(),
                             handle_value(&subject, &handle)));
    }
    if (view.handle < 0 || view.handle >= count)
        return false;
    if (ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1)) {
        const double shift = ImDot(ImGui::GetMouseDragDelta(0, 1), view.handle_direction) /
                             ImLengthSqr(view.handle_direction);
        const double span =
            ImInvLength(view.handle_direction, 1) * (ImGui::GetIO().KeyCtrl ? 3000.F : 300.F);
        handle_set(&subject, subject_ref(editor, editor.module).make(), &handles[view.handle],
                   round_within(view.handle_start + shift, span));
    }
    return true;
}

// The selected emitter's shape and modules. Returns whether a handle is being dragged.
bool draw_gizmos(Editor &editor, Overlay overlay)
{
    const int modules =
        fleck_node_count(fleck_node_find(emitter_at(editor.doc, editor.selected), "modules"));
    fleck_vec3 center;
    const gizmo wished = gizmo_of(editor, editor.module < modules ? editor.module : -1, &overlay);
    if (editor.module >= modules || !gizmo_center(&wished, &center))
        editor.module = -1;
    int clicked = editor.module;
    bool on_active = false;
    for (int module = -1; module < modules; module++) {
        const gizmo subject = gizmo_of(editor, module, &overlay);
        if (node_number_at(subject.object, "enabled", 1) == 0)
            continue;
        const bool active = module == editor.module;
        overlay.color = theme::faded(module < 0 ? theme::blue : theme::axes[1], active ? 170 : 80);
        gizmo_outline(&subject);
        ImVec2 at;
        if (!gizmo_center(&subject, &center) || !overlay.project(center, center, &at, &at))
            continue;
        ImGui::GetWindowDrawList()->AddCircleFilled(at, px(is_pointed_at(at) ? 5 : 3),
                                                    theme::faded(overlay.color, 230));
        if (is_pointed_at(at) && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
            on_active = on_active || active;
            clicked = module;
        }
    }
    const bool dragging = editor.view.tool != TOOL_DRAG &&
                          draw_handles(editor, gizmo_of(editor, editor.module, &overlay), overlay);
    if (!dragging && !on_active)
        editor.module = clicked;
    return dragging;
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

void background_button(View &view)
{
    if (icon_button(icon::drop, "Background", false, nullptr, 28))
        ImGui::OpenPopup("background");
    if (!ImGui::BeginPopup("background"))
        return;
    ImGui::SetNextItemWidth(px(200));
    ImGui::ColorPicker3("##background", view.background,
                        ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview |
                            ImGuiColorEditFlags_DisplayHex);
    ImGui::EndPopup();
}

void toolbars(Editor &editor, ImVec2 top_right)
{
    static const char *const projections[] = {"3D", "2D", nullptr};
    const float pitch = px(28) + px(2), side = px(28) + 2 * px(4);
    const float width = 7 * pitch + px(70) + 2 * px(4);
    begin_float("view", top_right - ImVec2(width, 0), {width, side});
    tool_buttons(editor,
                 {{icon::frame, "Frame the effect"},
                  {icon::grid, "Grid"},
                  {icon::outline, "Shapes and handles"},
                  {icon::bounds, "Bounds"},
                  {icon::bloom, "Bloom"},
                  {icon::overdraw, "Overdraw"}},
                 true);
    background_button(editor.view);
    ImGui::SetCursorPos({7 * pitch + px(2), px(2)});
    int flat = is_flat(editor.view);
    if (segments(projections, &flat, px(66)))
        run_action(editor, "2D view");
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
    const ImVec2 size(px(300), px(124)), at = ImFloor(center - size * 0.5F);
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
    }
    ImDrawList *list = ImGui::GetWindowDrawList();

    if (editor.play.sim.world)
        draw_effect(editor, size);
    if (editor.play.sim.world && view.texture)
        list->AddImage(texture_id(view.texture), at, at + size, {0, 1}, {1, 0});
    else
        list->AddRectFilled(at, at + size,
                            ImColor(view.background[0], view.background[1], view.background[2]));
    Overlay overlay = {orbit_camera(&view.camera, width, height), at,
                       theme::faded(theme::warning, 130)};
    fleck_box box;
    if (view.bounds && editor.play.sim.world &&
        fleck_instance_bounds(editor.play.sim.world, simulation_first(&editor.play.sim), -1, &box))
        box_outline(box, draw_line, &overlay);
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left))
        view.handle = -1;
    if (!(view.outlines && editor.selected >= 0 && draw_gizmos(editor, overlay)))
        steer(editor, size.y);
    emitter_list(editor, at + ImVec2(px(10), px(10)), size.y - px(70));
    toolbars(editor, at + ImVec2(size.x - px(10), px(10)));
    if (!emitter_count(editor.doc))
        empty_state(editor, at + size * 0.5F);
    banners(editor, at + ImVec2(px(10), size.y - px(10)), size.x - px(20));
}
