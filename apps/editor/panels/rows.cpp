// What all rows are made of: a place in the tree, a label, and what is wrong there.
#include "actions.h"
#include "clipboard.h"
#include "editor_state.h"

namespace
{

float label_edge()
{
    return ImGui::GetWindowPos().x + std::round(ImGui::GetWindowWidth() * 0.36F);
}

} // namespace

std::string describe(const fleck_field &field)
{
    std::string details = field.name;
    if (field.unit)
        details += format(", in %s", field.unit);
    if (field.flags & FLECK_FLAG_HAS_MIN)
        details += format(", from %.9g", field.min);
    if (field.flags & FLECK_FLAG_HAS_MAX)
        details += format(" to %.9g", field.max);
    return details;
}

bool is_among(const std::string &word, const std::string &words)
{
    return (" " + words + " ").find(" " + word + " ") != std::string::npos;
}

bool is_within(const std::string &place, const std::string &outer)
{
    return place.rfind(outer, 0) == 0 && strchr(".[", place[outer.size()]);
}

fleck_node *NodeRef::node() const
{
    return fleck_node_find(root, path.c_str());
}

fleck_node *NodeRef::make() const
{
    return fleck_node_at(root, path.c_str());
}

NodeRef NodeRef::operator/(const std::string &key) const
{
    return {root, path + (path.empty() ? "" : ".") + key, place + (place.empty() ? "" : ".") + key};
}

NodeRef NodeRef::operator[](int index) const
{
    return {root, path + format("[%d]", index), place + format("[%d]", index)};
}

NodeRef emitter_ref(const Editor &editor, int index)
{
    return (NodeRef{document_root(editor.doc), "", ""} / "emitters")[index];
}

NodeRef part_ref(const Editor &editor, int index)
{
    const NodeRef parts = NodeRef{document_root(editor.doc), "", ""} / "effects";
    return fleck_node_kind_of(parts.node()) == FLECK_NODE_OBJECT ? parts : parts[index];
}

float row_width()
{
    return std::max(ImGui::GetContentRegionAvail().x - px(10), px(120));
}

void defer_removal(Editor &editor, const NodeRef &ref)
{
    editor.deferred.emplace_back([ref] { fleck_node_remove(ref.node()); });
}

Limits limits_of(const Editor &editor, const fleck_field &field)
{
    Limits limits;
    const std::string unit = field.unit ? field.unit : "";
    limits.min = field.flags & FLECK_FLAG_HAS_MIN ? field.min : limits.min;
    limits.max = field.flags & FLECK_FLAG_HAS_MAX ? std::min(field.max, 1e9) : limits.max;
    limits.whole = field.kind == FLECK_FIELD_INTEGER;
    if (unit.rfind("°", 0) == 0 || (unit.rfind("units", 0) == 0 && document_flat(editor.doc)))
        limits.grain = 100;
    else if (unit == "/s" && field.kind == FLECK_FIELD_SCALAR)
        limits.grain = 10;
    else if (unit.find("/unit") != std::string::npos && document_flat(editor.doc))
        limits.grain = 0.01;
    return limits;
}

float begin_row(Editor &editor, const NodeRef &ref, const std::string &label,
                const fleck_field *field, bool resets)
{
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float edge = label_edge();
    const float right = at.x + row_width() - px(24), height = ImGui::GetFrameHeight();
    const bool set = ref.node() != nullptr;
    resets = resets && set && !(field && (field->flags & FLECK_FLAG_REQUIRED));
    const bool hovered = ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) &&
                         ImGui::IsMouseHoveringRect(at, {right + px(24), at.y + height});
    const bool offers = resets && hovered;
    if (hovered && field) {
        editor.pointed = target_of(editor, ref, *field);
        editor.wants_context = ImGui::IsMouseReleased(ImGuiMouseButton_Right);
    }
    if (selection_differs(&editor.selected, editor.doc, ref.place.c_str())) {
        const ImVec2 dot = at + ImVec2(-px(6), height / 2);
        ImGui::GetWindowDrawList()->AddCircleFilled(dot, px(2) + 0.5F, theme::accent);
        record_control_at(ref.place + " differs", dot);
    }

    const float room = std::max(edge - at.x - px(offers ? 22 : 4), 1.F);
    if (!label.empty()) {
        const bool faulty = ref.root && document_fault(editor.doc, ref.place.c_str());
        draw_text(at + ImVec2(0, px(4)), room,
                  faulty ? theme::danger
                  : set  ? theme::text
                         : theme::soft,
                  label);
        ImGui::InvisibleButton((ref.place + " label").c_str(), {room, height});
        record_control(ref.place + " label");
        if (field && field->help)
            tooltip(field->help, describe(*field));
    }
    if (offers) {
        ImGui::SetCursorScreenPos({edge - px(22), at.y});
        if (icon_button(icon::reset, ref.place + " reset", false, "Reset to the default", 20))
            defer_removal(editor, ref);
    }
    ImGui::SetCursorScreenPos({edge, at.y});
    return std::max(right - edge, px(60));
}

float begin_plain_row(const std::string &label, const std::string &help, bool bright)
{
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float room = std::max(label_edge() - at.x - px(4), 1.F),
                right = at.x + row_width() - px(24);
    draw_text(at + ImVec2(0, px(4)), room, bright ? theme::blue : theme::soft, label);
    ImGui::InvisibleButton((label + " plain label").c_str(), {room, ImGui::GetFrameHeight()});
    tooltip(help);
    ImGui::SetCursorScreenPos({label_edge(), at.y});
    return std::max(right - label_edge(), px(60));
}

void end_row(const Editor &editor, const NodeRef &ref)
{
    const char *fault = document_fault(editor.doc, ref.place.c_str());
    const fleck_node *warning =
        node_member(document_notes(editor.doc, "warnings"), ref.place.c_str());
    if (fault || warning)
        paragraph(fault ? theme::danger : theme::warning,
                  fault ? fault : fleck_node_text(warning, ""));
    if (fault)
        record_control("fault " + ref.place);
}

bool fold(const std::string &place, const std::string &label, bool open)
{
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const ImGuiID id = ImGui::GetID((place + " fold").c_str());
    open = ImGui::GetStateStorage()->GetBool(id, open);
    if (ImGui::InvisibleButton((place + " fold").c_str(), {row_width(), px(20)}))
        ImGui::GetStateStorage()->SetBool(id, !open);
    record_control(place + " fold");
    const ImU32 color = ImGui::IsItemHovered() ? theme::text : theme::faint;
    draw_icon(open ? icon::open : icon::shut, at + ImVec2(px(4), px(10)), color);
    draw_text(at + ImVec2(px(14), px(2)), row_width(), color, label);
    return open;
}

bool add_button(const std::string &name, const char *label)
{
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const bool pressed =
        ImGui::InvisibleButton(name.c_str(), {ImGui::CalcTextSize(label).x + px(24), px(20)});
    record_control(name);
    const ImU32 color = ImGui::IsItemHovered() ? theme::text : theme::accent;
    draw_icon(icon::add, at + ImVec2(px(4), px(10)), color, 10);
    draw_text(at + ImVec2(px(14), px(2)), FLT_MAX, color, label);
    return pressed;
}

void numbers_box(const NodeRef &ref, int count, const double *initial, const Limits &limits,
                 float width)
{
    const float each = (width + px(4)) / static_cast<float>(count) - px(4);
    double parts[4] = {};
    for (int i = 0; i < count; i++)
        parts[i] = fleck_node_number(ref[i].node(), initial[i]);
    for (int i = 0; i < count; i++) {
        if (i)
            ImGui::SameLine();
        if (number_box(ref[i].place, &parts[i], limits, nullptr, each,
                       count == 3 ? theme::axes[i] : 0))
            fleck_node_set_numbers(ref.make(), "", parts, count);
    }
}
