// Scalars, vectors and colours, in each of their forms. A form's parts are values in turn.
#include "actions.h"
#include "editor_state.h"

namespace
{

struct Value {
    NodeRef ref;  // the whole, which carries `times`
    NodeRef core; // within any {"value": …}
    const fleck_field &field;
    value_type type;
    value_form form;
    int depth;
};

void draw_value(Editor &editor, const NodeRef &ref, const std::string &label,
                const fleck_field &field, value_type type, int depth, bool resets);

const fleck_node *parameters_of(const Editor &editor)
{
    return fleck_node_find(document_root(editor.doc), "parameters");
}

// The parameters or attributes that can stand for a value of a kind.
std::vector<std::string> names_in(const fleck_node *object, value_kind kind, bool any_kind = false)
{
    std::vector<std::string> names;
    for (int i = 0; i < fleck_node_count(object); i++) {
        const fleck_node *member = fleck_node_child(object, i);
        const char *name = fleck_node_key(member);
        if (name && !fleck_same_word(name, "comment") &&
            (any_kind || parameter_kind(member) == kind))
            names.emplace_back(name);
    }
    return names;
}

NodeRef core_of(NodeRef ref)
{
    while ((ref / "value").node())
        ref = ref / "value";
    return ref;
}

bool takes_form(const fleck_field &field, value_form form)
{
    if (field.flags & FIELD_SETTING)
        return form == FORM_CONSTANT;
    if (field.flags & FLECK_FLAG_RAMP)
        return form == FORM_CONSTANT || form == FORM_CURVE;
    return !(field.flags & FLECK_FLAG_UNIFORM) || form == FORM_CONSTANT || form == FORM_PARTS ||
           form == FORM_EXPRESSION;
}

void form_items(Editor &editor, const Value &value)
{
    static const char *const labels[3][FORM_PARAMETER] = {
        {"Constant", "Random between two", "Curve", "Random between two curves", nullptr,
         "From one to another", nullptr, nullptr, "Expression"},
        {"Constant", "Random between two", nullptr, nullptr, "Each axis by itself"},
        {"Color", "Random between two", "Gradient", "Random between two gradients", nullptr,
         nullptr, "Random from a list", "Random from a gradient"}};
    for (int i = 0; i < FORM_PARAMETER; i++) {
        const auto form = static_cast<value_form>(i);
        const char *label = labels[value.type.kind][form];
        if (!label || !takes_form(value.field, form) || !menu_item(label, form == value.form) ||
            form == value.form)
            continue;

        value_convert(value.ref.make(), &value.type, form, nullptr);
        const NodeRef core = core_of(value.ref);
        if (value.type.kind == VALUE_VECTOR && value.field.count == 2)
            for (const NodeRef &list : {core, core / "min", core / "max"})
                fleck_node_remove(list[2].node());
        editor.split.erase(value.ref.place);
        if (form == FORM_PARTS)
            editor.split.insert(value.ref.place);
        editor.keys = {};
        if (form == FORM_CURVE || form == FORM_TWO_CURVES)
            toggle_keys(editor, form == FORM_CURVE ? core.place : (core / "min").place);
    }
    if (value.field.kind == FLECK_FIELD_SIZE && value.depth == 0) {
        const bool apart = value.type.kind == VALUE_VECTOR;
        value_type scalar = value.type;
        scalar.kind = VALUE_SCALAR;
        if (menu_item("Separate axes", apart))
            value_convert(value.ref.make(), &scalar, apart ? FORM_CONSTANT : FORM_PARTS, nullptr);
    }
}

void parameter_items(const Editor &editor, const Value &value)
{
    if (value.field.flags & FLECK_FLAG_RAMP)
        return;

    const std::string current = node_text_at(value.core.node(), "parameter", "");
    std::vector<std::string> factors =
        names_in(parameters_of(editor), VALUE_SCALAR, value.type.kind == VALUE_COLOR);
    if (!(value.field.flags & FLECK_FLAG_UNIFORM))
        for (const std::string &name :
             names_in(fleck_node_find(emitter_at(editor.doc, editor.selected.lead), "attributes"),
                      VALUE_SCALAR, true))
            factors.push_back(name);
    if (value.field.flags & FIELD_SETTING)
        factors.clear();
    const std::vector<std::string> stand_ins = names_in(parameters_of(editor), value.type.kind);
    if (!stand_ins.empty() || !factors.empty())
        ImGui::Separator();
    for (const std::string &name : stand_ins)
        if (menu_item("Parameter " + name, name == current))
            value_convert(value.ref.make(), &value.type, FORM_PARAMETER, name.c_str());
    for (const std::string &name : factors) {
        const bool has = value_has_factor(value.ref.node(), name.c_str());
        if (!menu_item("Multiply by " + name, has))
            continue;
        if (has)
            value_remove_factor(value.ref.node(), name.c_str());
        else
            value_add_factor(value.ref.make(), &value.type, name.c_str());
    }
}

bool follows_speed(const NodeRef &core)
{
    return fleck_same_word(node_text_at(core.node(), "by", ""), "speed");
}

void form_menu(Editor &editor, const Value &value)
{
    const std::string name = value.ref.place + " form";
    ImGui::SameLine();
    if (icon_button(icon::open, name, false, "Constant, random, curve, expression or parameter",
                    20))
        ImGui::OpenPopup(name.c_str());
    if (!ImGui::BeginPopup(name.c_str()))
        return;
    form_items(editor, value);
    const bool by_speed = follows_speed(value.core);
    if ((value.form == FORM_CURVE || value.form == FORM_FROM_TO) &&
        !(value.field.flags & FLECK_FLAG_RAMP) && menu_item("Follow the speed", by_speed)) {
        const double range[2] = {0, document_flat(editor.doc) ? 500.0 : 5.0};
        fleck_node_remove((value.core / "by").node());
        fleck_node_remove((value.core / "range").node());
        if (!by_speed) {
            fleck_node_set_text(value.core.node(), "by", "speed");
            fleck_node_set_numbers(value.core.node(), "range", range, 2);
        }
    }
    parameter_items(editor, value);
    ImGui::EndPopup();
}

void constant_box(const Editor &editor, const Value &value, const NodeRef &ref, float width)
{
    const double *initial = value.type.initial;
    if (value.type.kind == VALUE_VECTOR) {
        numbers_box(ref, value.field.count == 2 ? 2 : 3, initial, limits_of(editor, value.field),
                    width);
    } else if (value.type.kind == VALUE_COLOR) {
        const auto part = [initial](int i) { return static_cast<float>(initial[i]); };
        fleck_color color =
            color_read(ref.node(), value.type.space, {part(0), part(1), part(2), part(3)});
        if (!color_box(ref.place, &color, value.type.space, true, width))
            return;
        color_write(ref.make(), "", value.type.space, color);
        // Three numbers would make a parameter a vector.
        if ((value.field.flags & FIELD_PLAIN) && fleck_node_count(ref.node()) == 3)
            fleck_node_set_number(ref.node(), "[+]", 1);
    } else {
        double number = fleck_node_number(ref.node(), initial[0]);
        if (number_box(ref.place, &number, limits_of(editor, value.field), value.field.unit, width))
            fleck_node_set_number(ref.make(), "", number);
    }
}

// Whether the two ends of a range fit on its own row.
bool is_simple_range(const Value &value)
{
    for (const char *end : {"min", "max"}) {
        const fleck_node *node = (value.core / end).node();
        if (fleck_node_kind_of(node) == FLECK_NODE_OBJECT || value_form_of(node) != FORM_CONSTANT)
            return false;
    }
    return value.form == FORM_RANGE && value.type.kind != VALUE_VECTOR;
}

std::vector<NodeRef> tracks_of(const Value &value)
{
    if (value.type.kind != VALUE_SCALAR)
        return {};
    if (value.form == FORM_TWO_CURVES && (value.core / "min.curve").node() &&
        (value.core / "max.curve").node())
        return {value.core / "min", value.core / "max"};
    return value.form == FORM_CURVE ? std::vector<NodeRef>{value.core} : std::vector<NodeRef>{};
}

void multiplier_box(const Editor &editor, const Value &value, float width)
{
    const std::vector<NodeRef> tracks = tracks_of(value);
    const double before = curve_multiplier(tracks.back().node());
    double multiplier = before;
    Limits limits = limits_of(editor, value.field);
    limits.grain = 1;
    const ImVec2 at = ImGui::GetCursorScreenPos();
    // Two curves that differ in it keep their ratio.
    if (number_box(value.ref.place + " multiplier", &multiplier, limits, nullptr, width)) {
        for (const NodeRef &track : tracks) {
            const double ratio = before != 0 ? curve_multiplier(track.node()) / before : 1;
            curve_set_multiplier(track.node(), fleck_number_round(multiplier * ratio, 9));
        }
    }
    if (!ImGui::IsItemActive() && format("%.6g", multiplier).size() < 5)
        draw_text(at + ImVec2(px(4), px(4)), FLT_MAX, theme::faint, "×");
    tooltip("Multiplies the curve, which keeps its shape.");
}

void value_box(Editor &editor, const Value &value, float width)
{
    static const char *const summaries[] = {"",
                                            "Random between",
                                            "",
                                            "Random between",
                                            "Each by itself",
                                            "From one to another",
                                            "Random from a list",
                                            "Random from a gradient",
                                            "Expression",
                                            "Parameter "};
    if (value.form == FORM_CONSTANT) {
        constant_box(editor, value, value.core, width);
    } else if (is_simple_range(value)) {
        constant_box(editor, value, value.core / "min", (width - px(4)) / 2);
        ImGui::SameLine();
        constant_box(editor, value, value.core / "max", (width - px(4)) / 2);
    } else if (!tracks_of(value).empty()) {
        curve_box(editor, tracks_of(value), width - px(58));
        ImGui::SameLine();
        multiplier_box(editor, value, px(54));
    } else if (value.form == FORM_CURVE && value.type.kind == VALUE_COLOR) {
        gradient_box(editor, value.core, width);
    } else {
        draw_text(ImGui::GetCursorScreenPos() + ImGui::GetStyle().FramePadding, width - px(8),
                  value.form == FORM_PARAMETER ? theme::blue : theme::faint,
                  summaries[value.form] +
                      std::string(node_text_at(value.core.node(), "parameter", "")));
        ImGui::Dummy({width, ImGui::GetFrameHeight()});
    }
}

void part_rows(Editor &editor, const Value &value)
{
    const auto part = [&](const NodeRef &ref, const std::string &label, bool resets = false) {
        draw_value(editor, ref, label, value.field, value.type, value.depth + 1, resets);
    };
    if ((value.form == FORM_RANGE || value.form == FORM_TWO_CURVES) && !is_simple_range(value) &&
        tracks_of(value).empty()) {
        part(value.core / "min", "Min");
        part(value.core / "max", "Max");
    } else if (value.form == FORM_FROM_TO) {
        part(value.core / "from", "From");
        part(value.core / "to", "To");
        if ((value.core / "curve").node()) {
            const NodeRef easing = {value.core.root, value.core.path, value.core.place + " easing"};
            curve_box(editor, {easing}, begin_row(editor, easing, "Easing", nullptr, false));
            curve_editor(editor, {easing}, fleck_field{});
        }
    } else if (value.form == FORM_EXPRESSION) {
        expression_box(editor, value.core, value.field, row_width());
    } else if (value.form == FORM_SAMPLE) {
        part(value.core / "sample", "Gradient");
    } else if (value.form == FORM_PICK) {
        const NodeRef list = value.core / "pick";
        const int count = fleck_node_count(list.node());
        for (int i = 0; i < count; i++)
            part(list[i], format("Color %d", i + 1), count > 1);
        if (add_button(list.place + " add", "Add color"))
            fleck_node_set_text(list.node(), "[+]", "#ffffff");
    } else if (value.form == FORM_PARTS) {
        const char *letters = value.type.kind == VALUE_COLOR ? "RGBA"
                              : value.field.count == 2       ? "UV??"
                                                             : "XYZ?";
        for (int i = 0; i < std::min(fleck_node_count(value.core.node()), 4); i++)
            draw_value(editor, value.core[i], std::string(1, letters[i]), value.field,
                       {VALUE_SCALAR, {value.type.initial[i]}, value.type.space}, value.depth + 1,
                       false);
    }
}

void modifier_rows(Editor &editor, const Value &value)
{
    constexpr double unit_range[2] = {0, 1};
    for (const char *key : {"range", "clamp"}) {
        const NodeRef pair = value.core / key;
        if (pair.node())
            numbers_box(pair, 2, unit_range, {},
                        begin_row(editor, pair, *key == 'r' ? "Over speeds" : "Clamp", nullptr));
    }
    for (NodeRef layer = value.ref; layer.node(); layer = layer / "value") {
        const char *times = node_text_at(layer.node(), "times", nullptr);
        if (!times)
            continue;

        const std::string name = value.ref.place + " times " + times;
        const float width = begin_row(editor, layer / "times", "Times", nullptr, false);
        draw_text(ImGui::GetCursorScreenPos() + ImGui::GetStyle().FramePadding, width, theme::blue,
                  times);
        ImGui::Dummy({width, ImGui::GetFrameHeight()});
        ImGui::SameLine();
        if (icon_button(icon::close, name, false, "Take this factor away", 20))
            editor.deferred.emplace_back([ref = value.ref, factor = std::string(times)] {
                value_remove_factor(ref.node(), factor.c_str());
            });
    }
}

Value read_value(const Editor &editor, const NodeRef &ref, const fleck_field &field,
                 value_type type, int depth)
{
    if (field.kind == FLECK_FIELD_SIZE && depth == 0)
        type.kind =
            value_is_vector(ref.node(), parameters_of(editor)) ? VALUE_VECTOR : VALUE_SCALAR;
    Value value = {ref, core_of(ref), field, type, value_form_of(ref.node()), depth};
    if (value.form == FORM_CONSTANT && type.kind == VALUE_VECTOR && ref.node() &&
        editor.split.count(ref.place))
        value.form = FORM_PARTS;
    return value;
}

void draw_value(Editor &editor, const NodeRef &ref, const std::string &label,
                const fleck_field &field, value_type type, int depth, bool resets)
{
    const Value before = read_value(editor, ref, field, type, depth);
    fleck_field own = field; // an axis is a scalar, to copy and to paste
    if (depth > 0 && type.kind != VALUE_COLOR) {
        own.kind = type.kind == VALUE_SCALAR ? FLECK_FIELD_SCALAR : FLECK_FIELD_VECTOR;
        own.flags &= ~static_cast<unsigned>(FLECK_FLAG_REQUIRED);
    }
    value_box(editor, before, begin_row(editor, ref, label, &own, resets));
    if (!(field.flags & FIELD_PLAIN))
        form_menu(editor, before);
    const Value value = read_value(editor, ref, field, type, depth); // the menu may have changed it
    if (!tracks_of(value).empty())
        curve_editor(editor, tracks_of(value), own);
    else if (value.form == FORM_CURVE && value.type.kind == VALUE_COLOR)
        gradient_editor(editor, value.core, field);
    ImGui::Indent(px(12));
    part_rows(editor, value);
    modifier_rows(editor, value);
    ImGui::Unindent(px(12));
    // While an expression is typed, its fault stands with its completions.
    if (depth == 0 && !is_within(editor.expression.place, ref.place))
        end_row(editor, ref);
}

value_type type_of(const Editor &editor, const fleck_field &field)
{
    value_type type = {field.kind == FLECK_FIELD_COLOR    ? VALUE_COLOR
                       : field.kind == FLECK_FIELD_VECTOR ? VALUE_VECTOR
                                                          : VALUE_SCALAR,
                       {},
                       document_color_space(editor.doc)};
    std::copy_n(field_initial(&field, document_flat(editor.doc)), 4, type.initial);
    return type;
}

} // namespace

void value_row(Editor &editor, const NodeRef &ref, const std::string &label,
               const fleck_field &field, bool resets)
{
    draw_value(editor, ref, label, field, type_of(editor, field), 0, resets);
}

void form_button(Editor &editor, const NodeRef &ref, const fleck_field &field)
{
    form_menu(editor, read_value(editor, ref, field, type_of(editor, field), 0));
}
