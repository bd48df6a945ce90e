// The outlines of what is selected, and the handles that change it.
#include "actions.h"
#include "editor_state.h"

namespace
{

struct Subject {
    NodeRef ref;
    gizmo shown;
};

Subject subject_of(const Editor &editor, const NodeRef &ref, const fleck_field *holder,
                   Overlay *overlay)
{
    const fleck_node *root = document_root(editor.doc);
    const auto scale = static_cast<float>(node_number_at(root, "scale", 1));
    const gizmo_space instance = {
        {scale, 0, 0}, {0, scale, 0}, {0, 0, scale}, preview_position(&editor.play)};
    return {ref,
            {holder, ref.node(), fleck_node_find(root, "parameters"), document_flat(editor.doc),
             instance, -1, draw_overlay_line, overlay}};
}

// A module of the selected emitter, or with -1 its shape.
Subject module_subject(const Editor &editor, int module, Overlay *overlay)
{
    const NodeRef emitter = emitter_ref(editor, editor.selected.lead);
    if (module >= 0)
        return subject_of(editor, (emitter / "modules")[module], emitter_field("modules"), overlay);

    Subject shape = subject_of(editor, emitter / "shape", emitter_field("shape"), overlay);
    shape.shown.point = editor.point;
    return shape;
}

// The meshes of numbers that the emitter is born on, or is drawn as.
std::vector<Subject> mesh_subjects(const Editor &editor, Overlay *overlay)
{
    const NodeRef emitter = emitter_ref(editor, editor.selected.lead), renders = emitter / "render";
    const Subject shape = module_subject(editor, -1, overlay);
    std::vector<Subject> meshes;
    const auto add = [&](const NodeRef &mesh, const gizmo_space &space) {
        if (fleck_node_kind_of(mesh.node()) != FLECK_NODE_OBJECT)
            return;
        meshes.push_back(
            subject_of(editor, mesh, table_field(emitter_field("render")->table, "mesh"), overlay));
        meshes.back().shown.space = space;
    };

    add(shape.ref / "file", gizmo_shape_space(&shape.shown));
    for (int i = 0; i < items_count(renders.node()); i++) {
        const NodeRef render =
            fleck_node_kind_of(renders.node()) == FLECK_NODE_LIST ? renders[i] : renders;
        if (fleck_same_word(node_text_at(render.node(), "type", ""), "mesh"))
            add(render / "mesh", gizmo_particle_space(&shape.shown, emitter.node(), render.node(),
                                                      &editor.view.camera));
    }
    return meshes;
}

bool is_pointed_at(ImVec2 point)
{
    return ImGui::IsItemHovered() && ImLengthSqr(point - ImGui::GetMousePos()) < px(11) * px(11);
}

// Returns whether it was clicked.
bool draw_dot(const Overlay &overlay, fleck_vec3 position, const std::string &name, float radius)
{
    ImVec2 at;
    if (!overlay.project(position, position, &at, &at))
        return false;
    ImGui::GetWindowDrawList()->AddCircleFilled(at, px(is_pointed_at(at) ? radius + 2 : radius),
                                                theme::faded(overlay.color, 230));
    record_control_at(name, at);
    return is_pointed_at(at) && ImGui::IsMouseClicked(ImGuiMouseButton_Left);
}

void draw_knob(const gizmo_handle &handle, ImVec2 at, ImVec2 ahead, bool lit)
{
    ImDrawList *list = ImGui::GetWindowDrawList();
    const ImU32 color = lit               ? theme::text
                        : handle.axis < 0 ? theme::accent
                                          : theme::axes[handle.axis];
    const ImVec2 along = (ahead - at) * (px(6) * ImInvLength(ahead - at, 0));
    const ImVec2 across(-along.y, along.x), half(px(5), px(5)), rim(1, 1);
    // A dark rim keeps it in sight on a bright effect.
    if (handle.tool == TOOL_MOVE) {
        list->AddTriangleFilled(at + along * 1.4F, at - along + across, at - along - across, color);
    } else if (handle.tool == TOOL_TURN) {
        list->AddCircleFilled(at, px(6) + 1, theme::chrome);
        list->AddCircleFilled(at, px(6), color);
    } else {
        list->AddRectFilled(at - half - rim, at + half + rim, theme::chrome, px(3));
        list->AddRectFilled(at - half, at + half, color, px(2));
    }
}

void drag_handle(Editor &editor, const Subject &subject, const gizmo_handle &handle)
{
    const View &view = editor.view;
    if (!ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1))
        return;

    const double shift = ImDot(ImGui::GetMouseDragDelta(0, 1), view.handle_direction) /
                         ImLengthSqr(view.handle_direction);
    const double span =
        ImInvLength(view.handle_direction, 1) * (ImGui::GetIO().KeyCtrl ? 3000.F : 300.F);
    handle_set(&subject.shown, subject.ref.make(), &handle,
               round_within(view.handle_start + shift, span));
    editor.drags_offset = true;
}

// The subject's handles are numbered from `first`.
void draw_handles(Editor &editor, const Subject &subject, int first, const Overlay &overlay)
{
    View &view = editor.view;
    gizmo_handle handles[MAX_HANDLES];
    const float reach =
        orbit_span(&view.camera) * px(70) / static_cast<float>(overlay.camera.height);
    const int count =
        gizmo_handles(&subject.shown, static_cast<gizmo_tool>(view.tool), reach, handles);
    for (int i = 0; i < count; i++) {
        const gizmo_handle &handle = handles[i];
        const fleck_vec3 place = handle.position, direction = handle.direction;
        const float probe = reach / 4;
        ImVec2 at, ahead;
        if (!overlay.project(place,
                             {place.x + direction.x * probe, place.y + direction.y * probe,
                              place.z + direction.z * probe},
                             &at, &ahead) ||
            (ImLengthSqr(ahead - at) < 4 && view.handle != first + i))
            continue; // seen end on, the least motion would throw it far

        const double value = handle_value(&subject.shown, &handle);
        if (view.handle < 0 && is_pointed_at(at) && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
            view.handle = first + i;
            view.handle_start = value;
            view.handle_direction = (ahead - at) / static_cast<float>(probe * handle.gain);
        }
        const bool lit = view.handle < 0 ? is_pointed_at(at) : view.handle == first + i;
        draw_knob(handle, at, ahead, lit);
        record_control_at(format("handle %s %d", handle.path, std::max(handle.part, 0)), at);
        if (lit)
            draw_text(at + ImVec2(px(12), -px(22)), FLT_MAX, theme::text,
                      format("%s %.4g", caption(handle.field->name).c_str(), value));
    }
    if (view.handle >= first && view.handle < first + count)
        drag_handle(editor, subject, handles[view.handle - first]);
}

// Outlines the shape and the modules, and gives the module and the point whose dots were clicked.
void draw_outlines(const Editor &editor, Overlay &overlay, int modules, int *module, int *point)
{
    bool passed = false; // of dots in one place, a click goes on to that after the active one
    bool chosen = false;
    for (int i = -1; i < modules; i++) {
        const gizmo subject = module_subject(editor, i, &overlay).shown;
        if (node_number_at(subject.object, "enabled", 1) == 0)
            continue;

        fleck_vec3 position;
        const bool active = i == editor.module;
        overlay.color = theme::faded(i < 0 ? theme::blue : theme::axes[1], active ? 170 : 80);
        gizmo_outline(&subject);
        if (gizmo_center(&subject, &position) &&
            draw_dot(overlay, position, format("dot %d", i), 3)) {
            if (!chosen || passed) {
                *module = i;
                *point = -1;
            }
            chosen = true;
            passed = active;
        }
        for (int k = 0; gizmo_point(&subject, k, &position); k++) {
            if (draw_dot(overlay, position, format("point %d", k), 4)) {
                *module = i;
                *point = k;
            }
        }
    }
}

void draw_emitter_gizmos(Editor &editor, Overlay &overlay)
{
    const int modules =
        fleck_node_count(fleck_node_find(emitter_at(editor.doc, editor.selected.lead), "modules"));
    fleck_vec3 center;
    const gizmo wished = module_subject(editor, editor.module, &overlay).shown;
    if (editor.module >= modules || !gizmo_center(&wished, &center))
        editor.module = -1;

    int module = editor.module, point = editor.point;
    draw_outlines(editor, overlay, modules, &module, &point);
    std::vector<Subject> subjects = mesh_subjects(editor, &overlay);
    overlay.color = theme::faded(theme::accent, 130);
    for (const Subject &mesh : subjects)
        gizmo_outline(&mesh.shown);

    subjects.push_back(module_subject(editor, editor.module, &overlay));
    for (size_t i = 0; editor.view.tool != TOOL_DRAG && i < subjects.size(); i++)
        draw_handles(editor, subjects[i], static_cast<int>(i) * MAX_HANDLES, overlay);
    if (editor.view.handle < 0) {
        editor.module = module;
        editor.point = point;
    }
}

} // namespace

bool Overlay::project(fleck_vec3 from, fleck_vec3 to, ImVec2 *start, ImVec2 *end) const
{
    float pixels[2][2];
    if (!project_line(&camera, from, to, pixels))
        return false;
    *start = corner + ImVec2(pixels[0][0], pixels[0][1]);
    *end = corner + ImVec2(pixels[1][0], pixels[1][1]);
    return true;
}

void draw_overlay_line(void *user, fleck_vec3 from, fleck_vec3 to, int axis)
{
    const auto &overlay = *static_cast<const Overlay *>(user);
    ImVec2 start, end;
    if (overlay.project(from, to, &start, &end))
        ImGui::GetWindowDrawList()->AddLine(
            start, end, axis < 0 ? overlay.color : theme::axes[axis], axis < 0 ? px(1) : px(2));
}

bool draw_gizmos(Editor &editor, Overlay overlay)
{
    const fleck_field *parts = table_field(fleck_effect_table(), "effects");
    if (editor.selected.lead >= 0)
        draw_emitter_gizmos(editor, overlay);
    else if (editor.part >= 0 && editor.view.tool != TOOL_DRAG)
        draw_handles(editor, subject_of(editor, part_ref(editor, editor.part), parts, &overlay), 0,
                     overlay);
    return editor.view.handle >= 0;
}
