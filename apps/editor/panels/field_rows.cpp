// A row for each field of a table, by its kind.
#include "actions.h"
#include "editor_state.h"

namespace
{

bool is_among(const std::string &word, const std::string &words)
{
    return (" " + words + " ").find(" " + word + " ") != std::string::npos;
}

// Fields that most effects leave alone wait behind "More" until they are set.
bool is_rare(const fleck_table &table, const fleck_field &field)
{
    static const std::map<std::string, std::string> rare = {
        {"emitter", "capacity inherit_velocity"},
        {"emission", "jitter"},
        {"start", "velocity align orientation spin_axis random_axis age"},
        {"shape", "scale direction spread randomize"},
        {"material",
         "filter lit uv_scale uv_scroll mask erosion_softness distortion soft near_fade"},
        {"render", "filter lit uv_scale uv_scroll mask erosion_softness distortion soft near_fade "
                   "sort layer pivot flip region region_pixels snap min_pixels"},
    };
    const auto found = rare.find(table.name);
    return found != rare.end() && is_among(field.name, found->second);
}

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

void choice_row(Editor &editor, const NodeRef &object, const fleck_field &field)
{
    const NodeRef ref = object / field.name;
    const int chosen = field_choice(&field, object.node(), document_flat(editor.doc));
    const float width = begin_row(editor, ref, caption(field.name), &field);
    if (begin_choice(ref.place, caption(field.choices[chosen]), width)) {
        for (int i = 0; field.choices[i]; i++) {
            if (!menu_item(caption(field.choices[i]), i == chosen))
                continue;
            fleck_node_set_text(ref.make(), "", field.choices[i]);
            const NodeRef mesh = object / "mesh";
            if (!strcmp(field.choices[i], "mesh") && !mesh.node())
                fleck_node_set_text(mesh.make(), "", "builtin:cube");
        }
        ImGui::EndPopup();
    }
    end_row(editor, ref);
}

void emitter_choice(Editor &editor, const NodeRef &ref, float width)
{
    const std::string chosen = fleck_node_text(ref.node(), "");
    if (!begin_choice(ref.place, chosen, width))
        return;
    for (int i = 0; i < emitter_count(editor.doc); i++) {
        const char *name = emitter_name(editor.doc, i);
        if (i != editor.selected && menu_item(name, chosen == name))
            fleck_node_set_text(ref.make(), "", name);
    }
    ImGui::EndPopup();
}

void plain_row(Editor &editor, const NodeRef &ref, const fleck_field &field)
{
    const double *initial = field_initial(&field, document_flat(editor.doc));
    double number = fleck_node_number(ref.node(), initial[0]);
    const float width = begin_row(editor, ref, caption(field.name), &field);
    if (field.kind == FLECK_FIELD_BOOL) {
        bool on = number != 0;
        if (check_box(ref.place, &on))
            fleck_node_set_bool(ref.make(), "", on);
    } else if (field.kind == FLECK_FIELD_NUMBERS) {
        numbers_box(ref, field.count, initial, limits_of(editor, field), width);
    } else if (field.kind == FLECK_FIELD_EMITTER) {
        emitter_choice(editor, ref, width);
    } else if (field.kind == FLECK_FIELD_TEXT || field.kind == FLECK_FIELD_SEED) {
        const bool numeric = fleck_node_kind_of(ref.node()) == FLECK_NODE_NUMBER;
        std::string words = numeric ? format("%.15g", number) : fleck_node_text(ref.node(), "");
        const bool edited = text_box(ref.place, &words, width, "", true);
        if (edited && words.empty())
            defer_removal(editor, ref);
        else if (edited)
            fleck_node_set_text(ref.make(), "", words.c_str());
    } else if (number_box(ref.place, &number, limits_of(editor, field), field.unit, width)) {
        fleck_node_set_number(ref.make(), "", number);
    }
    end_row(editor, ref);
}

// For a field that means something else while it is left out.
void switch_row(Editor &editor, const NodeRef &ref, const fleck_field &field)
{
    bool on = ref.node() != nullptr;
    begin_row(editor, ref, caption(field.name), &field);
    if (!check_box(ref.place + " on", &on))
        return;
    if (on)
        field_start(&field, ref.root, ref.path.c_str(), document_flat(editor.doc));
    else
        defer_removal(editor, ref);
}

void group_rows(Editor &editor, const NodeRef &ref, const fleck_field &field)
{
    const bool optional = field.flags & FLECK_FLAG_OPTIONAL;
    if (optional)
        switch_row(editor, ref, field);
    if (optional ? !ref.node() : !fold(ref.place, caption(field.name), true))
        return;
    ImGui::Indent(px(12));
    table_rows(editor, ref, *field.table);
    ImGui::Unindent(px(12));
}

// A list of small objects as a table, with a column for each field.
void list_rows(Editor &editor, const NodeRef &ref, const fleck_field &field)
{
    const fleck_table &table = *field.table;
    const int count = items_count(ref.node());
    const float gap = px(4);
    const float column = (row_width() - px(20)) / static_cast<float>(table.field_count) - gap;
    const int headings = count > 0 ? table.field_count : 0;
    for (int k = 0; k < headings; k++) {
        const std::string label = caption(table.fields[k].name);
        if (k)
            ImGui::SameLine();
        const float slack = std::max(column - ImGui::CalcTextSize(label.c_str()).x, 0.F);
        draw_text(ImGui::GetCursorScreenPos() + ImVec2(slack / 2, px(5)), column + gap,
                  theme::faint, label);
        ImGui::InvisibleButton(label.c_str(), {column, px(20)});
        tooltip(table.fields[k].help, describe(table.fields[k]));
    }
    for (int i = 0; i < count; i++) {
        const NodeRef item = fleck_node_kind_of(ref.node()) == FLECK_NODE_LIST ? ref[i] : ref;
        const fleck_field *varied = nullptr;
        for (int k = 0; k < table.field_count; k++) {
            const fleck_field &part = table.fields[k];
            const NodeRef cell = item / part.name;
            double number = fleck_node_number(cell.node(), part.initial[0]);
            const bool has_row = fleck_node_kind_of(cell.node()) == FLECK_NODE_OBJECT;
            Limits limits = limits_of(editor, part);
            limits.whole = limits.whole || part.kind == FLECK_FIELD_SCALAR;
            if (has_row) {
                varied = &part;
                draw_icon(icon::open, ImGui::GetCursorScreenPos() + ImVec2(column / 2, px(12)),
                          theme::soft);
                ImGui::Dummy({column, ImGui::GetFrameHeight()});
            } else if (number_box(cell.place, &number, limits, part.unit, column)) {
                fleck_node_set_number(cell.make(), "", number);
            }
            ImGui::SameLine();
        }
        if (icon_button(icon::more, item.place + " menu", false, "", 20))
            ImGui::OpenPopup(item.place.c_str());
        if (ImGui::BeginPopup(item.place.c_str())) {
            for (int k = 0; k < table.field_count; k++) {
                const fleck_field &part = table.fields[k];
                const value_type type = {VALUE_SCALAR, {part.initial[0]}, FLECK_LINEAR};
                if (part.kind == FLECK_FIELD_SCALAR && menu_item(format("Vary the %s", part.name)))
                    value_convert((item / part.name).make(), &type, FORM_RANGE, nullptr);
            }
            if (menu_item("Delete"))
                defer_removal(editor, item);
            ImGui::EndPopup();
        }
        if (varied)
            value_row(editor, item / varied->name, "   " + caption(varied->name), *varied, false);
        for (int k = 0; k < table.field_count; k++)
            if (&table.fields[k] != varied)
                end_row(editor, item / table.fields[k].name);
    }
    if (add_button(ref.place + " add", format("Add %s", table.name).c_str()))
        table_start(&table,
                    fleck_node_set_empty(items_as_list(ref.make(), ""), "[+]", FLECK_NODE_OBJECT),
                    document_flat(editor.doc));
}

void point_rows(Editor &editor, const NodeRef &ref, const fleck_field &field)
{
    const int count = fleck_node_count(ref.node());
    ImGuiListClipper clipper;
    clipper.Begin(count);
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; i++) {
            const float width = begin_row(editor, ref[i], format("Point %d", i + 1), &field, false);
            numbers_box(ref[i], 3, field.initial, limits_of(editor, field), width);
            ImGui::SameLine();
            if (icon_button(icon::close, ref[i].place + " delete", false, "Delete", 20))
                defer_removal(editor, ref[i]);
        }
    }
    end_row(editor, ref);
    if (add_button(ref.place + " add", "Add point"))
        fleck_node_set_numbers(ref.make(), "[+]", field.initial, 3);
}

// The effect's parameters or an emitter's attributes.
void named_rows(Editor &editor, const NodeRef &owner, const fleck_field &field)
{
    const NodeRef ref = owner / field.name;
    const bool parameters = field.kind == FLECK_FIELD_PARAMETERS;
    for (int i = 0; i < fleck_node_count(ref.node()); i++) {
        fleck_node *member = fleck_node_child(ref.node(), i);
        std::string name = fleck_node_key(member) ? fleck_node_key(member) : "comment";
        if (name == "comment")
            continue;
        const NodeRef value = {member, "", ref.place + "." + name};
        const ImVec2 start = ImGui::GetCursorScreenPos();
        if (text_box(ref[i].place + " name", &name, ImGui::GetWindowWidth() * 0.36F - px(50)) &&
            name != fleck_node_key(member) &&
            !named_rename(owner.node(), ref.node(), i, name.c_str()))
            show_status(editor, "That name is empty or taken.");
        ImGui::SameLine();
        if (icon_button(icon::close, value.place + " delete", false, "Delete", 20))
            defer_removal(editor, value);
        ImGui::SetCursorScreenPos(start);
        constexpr fleck_field_kind kinds[] = {FLECK_FIELD_SCALAR, FLECK_FIELD_VECTOR,
                                              FLECK_FIELD_COLOR};
        fleck_field own = {};
        own.name = field.name;
        own.kind = kinds[parameters ? parameter_kind(member) : VALUE_SCALAR];
        own.flags = parameters ? FIELD_PLAIN : 0;
        value_row(editor, value, "", own, false);
    }
    if (add_button(ref.place + " add", parameters ? "Add parameter" : "Add attribute")) {
        if (parameters)
            ImGui::OpenPopup("parameter");
        else
            fleck_node_set_number(named_add(owner.make(), field.name, "mass"), "", 1);
    }
    if (ImGui::BeginPopup("parameter")) {
        constexpr double up[3] = {0, 1, 0};
        if (menu_item("Number"))
            fleck_node_set_number(named_add(owner.make(), field.name, "amount"), "", 1);
        if (menu_item("Vector"))
            fleck_node_set_numbers(named_add(owner.make(), field.name, "target"), "", up, 3);
        if (menu_item("Color"))
            fleck_node_set_text(named_add(owner.make(), field.name, "tint"), "", "#ffffff");
        ImGui::EndPopup();
    }
}

} // namespace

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
    const float edge = ImGui::GetWindowPos().x + std::round(ImGui::GetWindowWidth() * 0.36F);
    const float right = at.x + row_width() - px(24), height = ImGui::GetFrameHeight();
    const bool set = ref.node() != nullptr;
    resets = resets && set && !(field && (field->flags & FLECK_FLAG_REQUIRED));
    const bool offers = resets &&
                        ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) &&
                        ImGui::IsMouseHoveringRect(at, {right, at.y + height});
    const float room = std::max(edge - at.x - px(offers ? 22 : 4), 1.F);
    if (!label.empty()) {
        const bool faulty = ref.root && document_fault(editor.doc, ref.place.c_str());
        draw_text(at + ImVec2(0, px(4)), room,
                  faulty ? theme::danger
                  : set  ? theme::text
                         : theme::soft,
                  label);
        ImGui::InvisibleButton((ref.place + " label").c_str(), {room, height});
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

void field_row(Editor &editor, const NodeRef &object, const fleck_field &field)
{
    const NodeRef ref = object / field.name;
    const bool off = (field.flags & FLECK_FLAG_OPTIONAL) && !ref.node();
    switch (field.kind) {
    case FLECK_FIELD_CHOICE:
        return choice_row(editor, object, field);
    case FLECK_FIELD_SCALAR:
    case FLECK_FIELD_VECTOR:
    case FLECK_FIELD_SIZE:
    case FLECK_FIELD_COLOR:
        return off ? switch_row(editor, ref, field)
                   : value_row(editor, ref, caption(field.name), field);
    case FLECK_FIELD_IMAGE:
    case FLECK_FIELD_MESH:
    case FLECK_FIELD_MATERIAL:
        return asset_row(editor, object, field);
    case FLECK_FIELD_POINTS:
        return point_rows(editor, ref, field);
    case FLECK_FIELD_GROUP:
        return group_rows(editor, ref, field);
    case FLECK_FIELD_LIST:
        return list_rows(editor, ref, field);
    case FLECK_FIELD_PARAMETERS:
    case FLECK_FIELD_ATTRIBUTES:
        return named_rows(editor, object, field);
    case FLECK_FIELD_SHAPE:
    case FLECK_FIELD_MODULES:
    case FLECK_FIELD_SCALARS:
    case FLECK_FIELD_FREE:
        return;
    default:
        return off && field.kind != FLECK_FIELD_SEED && field.kind != FLECK_FIELD_TEXT
                   ? switch_row(editor, ref, field)
                   : plain_row(editor, ref, field);
    }
}

void table_rows(Editor &editor, const NodeRef &object, const fleck_table &table,
                const FieldFilter &wanted)
{
    // A rare field keeps its place while "More" is open, so that it stays under the pointer.
    const std::string more = object.place + " " + table.name;
    const bool open = ImGui::GetStateStorage()->GetBool(ImGui::GetID((more + " fold").c_str()));
    std::vector<const fleck_field *> rare;
    for (int i = 0; i < table.field_count; i++) {
        const fleck_field &field = table.fields[i];
        const NodeRef ref = object / field.name;
        if ((wanted && !wanted(field)) ||
            (!field_applies(&table, &field, object.node(), document_flat(editor.doc)) &&
             !document_fault(editor.doc, ref.place.c_str())))
            continue;
        if (field.kind == FLECK_FIELD_SEED || (is_rare(table, field) && (open || !ref.node())))
            rare.push_back(&field);
        else
            field_row(editor, object, field);
    }
    if (!rare.empty() && fold(more, "More", false) && open)
        for (const fleck_field *field : rare)
            field_row(editor, object, *field);
}
