// A row for each field of a table, by its kind.
#include "actions.h"
#include "editor_state.h"

namespace
{

// Fields that most effects leave alone wait behind "More" until they are set.
bool is_rare(const fleck_table &table, const fleck_field &field)
{
    static const std::map<std::string, std::string> rare = {
        {"emitter", "capacity inherit_velocity thin min_quality"},
        {"emission", "jitter"},
        {"mesh", "segments"},
        {"start", "velocity align orientation spin_axis random_axis age"},
        {"shape", "scale direction spread randomize swirl swirl_axis"},
        {"material", "filter"},
        {"render",
         "filter additive pivot flip region region_pixels snap min_pixels turn_with_instance"},
    };
    const auto found = rare.find(table.name);
    return found != rare.end() && is_among(field.name, found->second);
}

void choice_row(Editor &editor, const NodeRef &object, const fleck_field &field)
{
    const NodeRef ref = object / field.name;
    const int chosen = field_choice(&field, object.node(), document_flat(editor.doc));
    const float width = begin_row(editor, ref, caption(field.name), &field);
    if (!strcmp(field.name, "simulation")) {
        static const char *const labels[] = {"CPU", "GPU", nullptr};
        int device = chosen;
        if (segments(labels, &device, width))
            fleck_node_set_text(ref.make(), "", field.choices[device]);
        for (const std::string &warning : device ? editor.gpu_warnings : std::set<std::string>())
            paragraph(theme::warning, warning);
    } else if (begin_choice(ref.place, caption(field.choices[chosen]), width)) {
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
        if (i != editor.selected.lead && menu_item(name, chosen == name))
            fleck_node_set_text(ref.make(), "", name);
    }
    ImGui::EndPopup();
}

const char *unit_of(const fleck_field &field)
{
    return !field.unit && is_among(field.name, "scale speed") ? "×" : field.unit;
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
    } else if (number_box(ref.place, &number, limits_of(editor, field), unit_of(field), width)) {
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

void option_items(const NodeRef &item, const fleck_field &field)
{
    const NodeRef ref = item / field.name;
    ImGui::Separator();
    for (int i = 0; field.choices && field.choices[i]; i++) {
        if (menu_item(caption(field.name) + ": " + field.choices[i],
                      i == field_choice(&field, item.node(), false)))
            fleck_node_set_text(ref.make(), "", field.choices[i]);
        tooltip(field.help);
    }
    if (field.kind != FLECK_FIELD_BOOL)
        return;

    const bool on = fleck_node_number(ref.node(), field.initial[0]) != 0;
    if (menu_item(caption(field.name), on))
        fleck_node_set_bool(ref.make(), "", !on);
    tooltip(field.help);
}

// A list of small objects as a table, with a column for each number. The rest is in each one's
// menu.
void list_rows(Editor &editor, const NodeRef &ref, const fleck_field &field)
{
    fleck_table table = *field.table;
    const auto is_number = [](const fleck_field &part) {
        return part.kind != FLECK_FIELD_BOOL && part.kind != FLECK_FIELD_CHOICE;
    };
    table.field_count = static_cast<int>(
        std::find_if_not(table.fields, table.fields + table.field_count, is_number) - table.fields);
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
            for (int k = table.field_count; k < field.table->field_count; k++)
                option_items(item, field.table->fields[k]);
            ImGui::Separator();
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
    fleck_field point = field;
    point.kind = FLECK_FIELD_VECTOR;
    ImGuiListClipper clipper;
    clipper.Begin(count);
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; i++) {
            const float width = begin_row(editor, ref[i], format("Point %d", i + 1), &point, false);
            if (ImGui::IsItemClicked())
                editor.point = i;
            numbers_box(ref[i], 3, field.initial, limits_of(editor, field), width);
            ImGui::SameLine();
            if (icon_button(icon::close, ref[i].place + " delete", false, "Delete", 20))
                defer_removal(editor, ref[i]);
        }
    }
    end_row(editor, ref);
    if (add_button(ref.place + " add", "Add point")) {
        // A step on from the last, as that was from the one before.
        double next[3];
        for (int i = 0; i < 3; i++)
            next[i] =
                fleck_number_round(2 * fleck_node_number(ref[std::max(count - 1, 0)][i].node(), 0) -
                                       fleck_node_number(ref[std::max(count - 2, 0)][i].node(), 0),
                                   9);
        fleck_node_set_numbers(ref.make(), "[+]", next, 3);
        editor.point = count;
    }
}

// Up to so many scalars, each with a form of its own.
void scalar_rows(Editor &editor, const NodeRef &ref, const fleck_field &field)
{
    const int count = fleck_node_count(ref.node());
    fleck_field item = field;
    item.kind = FLECK_FIELD_SCALAR;
    item.flags &= ~static_cast<unsigned>(FLECK_FLAG_OPTIONAL);
    for (int i = 0; i < count; i++)
        value_row(editor, ref[i], caption(field.name) + format(" %d", i + 1), item, i + 1 == count);
    if (count < field.count &&
        add_button(ref.place + " add", format("Add a %s value", field.name).c_str()))
        fleck_node_set_number(ref.make(), "[+]", 0);
}

// A search finds a field that has no use as its siblings are set, and says what it needs.
void unused_row(const fleck_field &field)
{
    std::string need = field.when;
    need.replace(need.find('='), 1, ": ");
    for (size_t bar = need.find('|'); bar != std::string::npos; bar = need.find('|'))
        need.replace(bar, 1, " or ");
    const float width = begin_plain_row(caption(field.name), field.help);
    draw_text(ImGui::GetCursorScreenPos() + ImGui::GetStyle().FramePadding, width, theme::faint,
              "Needs " + need);
    ImGui::Dummy({width, ImGui::GetFrameHeight()});
}

// A group that is found by its own name shows all of its fields.
void found_row(Editor &editor, const NodeRef &object, const fleck_field &field)
{
    const std::string filter = editor.filter;
    if (search_names_field(&field, filter.c_str()))
        editor.filter.clear();
    field_row(editor, object, field);
    editor.filter = filter;
}

} // namespace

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
    case FLECK_FIELD_SCALARS:
        return scalar_rows(editor, ref, field);
    case FLECK_FIELD_SHAPE:
    case FLECK_FIELD_MODULES:
    case FLECK_FIELD_EFFECT:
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
        if ((wanted && !wanted(field)) || field.kind == FLECK_FIELD_FREE)
            continue;

        const bool applies =
            field_applies(&table, &field, object.node(), document_flat(editor.doc)) ||
            document_fault(editor.doc, ref.place.c_str());
        if (!editor.filter.empty() && search_finds_field(&field, editor.filter.c_str())) {
            if (applies)
                found_row(editor, object, field);
            else
                unused_row(field);
        }
        if (!applies || !editor.filter.empty())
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
