// Parameters and attributes, and the sliders that try what a game may do without saving it.
#include "actions.h"
#include "editor_state.h"

namespace
{

fleck_field field_of_kind(const char *name, value_kind kind, unsigned flags)
{
    constexpr fleck_field_kind kinds[] = {FLECK_FIELD_SCALAR, FLECK_FIELD_VECTOR,
                                          FLECK_FIELD_COLOR};
    fleck_field field = {};
    field.name = name;
    field.kind = kinds[kind];
    field.flags = flags;
    return field;
}

void remove_named(Editor &editor, const NodeRef &owner, const char *list, int index)
{
    editor.deferred.emplace_back([&editor, owner, list, index] {
        const int uses = named_remove(editor.doc, owner.node(), list, index);
        if (uses)
            show_status(editor,
                        uses == 1 ? "The one field that used it now has its value."
                                  : format("The %d fields that used it now have its value.", uses));
    });
}

// The ends of a number's slider, and the words for the game's programmer.
void description_rows(fleck_node *parameter, const std::string &place)
{
    ImGui::PushID(parameter);
    if (parameter_kind(parameter) == VALUE_SCALAR) {
        const double value = fleck_node_number(parameter_value(parameter), 0);
        double low = node_number_at(parameter, "min", std::min(0.0, 2 * value));
        double high = node_number_at(parameter, "max", std::max(1.0, 2 * value));
        const float half =
            (begin_plain_row("Slider", "Its ends. A game may set any value.") - px(4)) / 2;
        if (number_box(place + ".min", &low, {-1e9, high}, "min", half))
            fleck_node_set_number(parameter_describe(parameter, "min"), "", low);
        ImGui::SameLine();
        if (number_box(place + ".max", &high, {low, 1e9}, "max", half))
            fleck_node_set_number(parameter_describe(parameter, "max"), "", high);
    }
    std::string help = node_text_at(parameter, "help", "");
    if (text_box(place + ".help", &help, begin_plain_row("Help"), "What it does", true))
        fleck_node_set_text(parameter_describe(parameter, "help"), "", help.c_str());
    ImGui::PopID();
}

void named_row(Editor &editor, const NodeRef &owner, const fleck_field &list, int index)
{
    const NodeRef members = owner / list.name;
    const bool of_parameter = list.kind == FLECK_FIELD_PARAMETERS;
    fleck_node *member = fleck_node_child(members.node(), index);
    std::string name = fleck_node_key(member);
    const std::string place = members.place + "." + name;
    const ImVec2 start = ImGui::GetCursorScreenPos();
    if (text_box(members[index].place + " name", &name, ImGui::GetWindowWidth() * 0.36F - px(42)) &&
        name != fleck_node_key(member))
        editor.deferred.emplace_back([&editor, owner, key = list.name, index, name] {
            fleck_error error;
            if (!named_rename(editor.doc, owner.node(), key, index, name.c_str(), &error))
                show_error(editor, error);
        });
    ImGui::SameLine();
    if (icon_button(icon::close, place + " delete", false,
                    "Delete it. What uses it takes its value.", 20))
        remove_named(editor, owner, list.name, index);

    ImGui::SetCursorScreenPos(start);
    const value_kind kind = of_parameter ? parameter_kind(member) : VALUE_SCALAR;
    const fleck_field field = field_of_kind(list.name, kind, of_parameter ? FIELD_PLAIN : 0);
    value_row(editor, {of_parameter ? parameter_value(member) : member, "", place}, "", field,
              false);
    if (!of_parameter)
        return;

    const ImVec2 next = ImGui::GetCursorScreenPos();
    const ImGuiID id = ImGui::GetID(member);
    const bool open = ImGui::GetStateStorage()->GetBool(id);
    ImGui::SetCursorScreenPos(start + ImVec2(row_width() - px(20), 0));
    if (icon_button(icon::settings, place + " describe", open, "Its slider's ends, and its help",
                    20))
        ImGui::GetStateStorage()->SetBool(id, !open);
    ImGui::SetCursorScreenPos(next);
    if (open) {
        ImGui::Indent(px(12));
        description_rows(member, place);
        ImGui::Unindent(px(12));
    }
}

// Returns whether it was changed.
bool trial_box(const Editor &editor, const fleck_parameter_info &parameter, float value[4],
               float width)
{
    const std::string name = std::string("try ") + parameter.name;
    if (parameter.kind == FLECK_PARAMETER_COLOR) {
        fleck_color color = {value[0], value[1], value[2], value[3]};
        const bool changed = color_box(name, &color, document_color_space(editor.doc), true, width);
        const float channels[] = {color.r, color.g, color.b, color.a};
        std::copy_n(channels, 4, value);
        return changed;
    }

    const double initial = fleck_number_from_float(parameter.initial[0]);
    const Limits limits = {-1e9, 1e9, document_flat(editor.doc) ? 100.0 : 1.0};
    const int count = parameter.kind == FLECK_PARAMETER_VECTOR ? 3 : 1;
    bool changed = false;
    for (int i = 0; i < count; i++) {
        double number = fleck_number_from_float(value[i]);
        if (i)
            ImGui::SameLine();
        if (count == 1)
            changed = slider(
                name, &number, parameter.has_min ? parameter.min : std::min(0.0, 2 * initial),
                parameter.has_max ? parameter.max : std::max(1.0, 2 * initial), {}, nullptr, width);
        else
            changed |= number_box(name + format("[%d]", i), &number, limits, nullptr,
                                  (width - px(8)) / 3, theme::axes[i]);
        value[i] = static_cast<float>(number);
    }
    return changed;
}

bool end_trial_button(const std::string &name)
{
    ImGui::SameLine();
    return icon_button(icon::reset, name + " end", true, "End the trial", 20);
}

void trial_caption(const char *words)
{
    draw_text(ImGui::GetCursorScreenPos() + ImVec2(0, px(3)), row_width(), theme::faint, words);
    ImGui::Dummy({1, px(18)});
}

} // namespace

void named_rows(Editor &editor, const NodeRef &owner, const fleck_field &field)
{
    const NodeRef ref = owner / field.name;
    const bool parameters = field.kind == FLECK_FIELD_PARAMETERS;
    for (int i = 0; i < fleck_node_count(ref.node()); i++) {
        const char *name = fleck_node_key(fleck_node_child(ref.node(), i));
        if (name && !fleck_same_word(name, "comment"))
            named_row(editor, owner, field, i);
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

void setting_rows(Editor &editor, const NodeRef &part)
{
    const NodeRef settings = part / "parameters";
    const fleck_node *file =
        outline_file(&editor.doc->outline, node_text_at(part.node(), "file", ""));
    const fleck_node *parameters = fleck_node_find(file, "parameters");
    if (!fleck_node_count(parameters))
        paragraph(theme::faint, "It has none.");

    for (int i = 0; i < fleck_node_count(parameters); i++) {
        const fleck_node *parameter = fleck_node_child(parameters, i);
        const char *name = fleck_node_key(parameter);
        if (!name || fleck_same_word(name, "comment"))
            continue;

        // A name may hold any character, so it is no part of a path.
        const std::string place = settings.place + "." + name;
        if (fleck_node *setting = node_member(settings.node(), name)) {
            value_row(editor, {setting, "", place}, name,
                      field_of_kind("parameters", parameter_kind(parameter), FIELD_SETTING));
        } else {
            bool on = false;
            begin_plain_row(name,
                            node_text_at(parameter, "help", "Set it for this use of the effect."));
            if (check_box(place + " on", &on))
                fleck_node_set_copy(fleck_node_add(settings.make(), name), "",
                                    parameter_value(parameter));
        }
    }
}

void trial_rows(Editor &editor)
{
    preview &play = editor.play;
    if (!play.effect || !fleck_effect_parameter(play.effect, 0))
        return;

    trial_caption("Try them. These values are not saved.");
    for (int i = 0; const fleck_parameter_info *parameter = fleck_effect_parameter(play.effect, i);
         i++) {
        float value[4];
        const bool tried = preview_parameter(&play, parameter, value);
        if (trial_box(editor, *parameter, value,
                      begin_plain_row(parameter->name, parameter->help, tried)))
            preview_try(&play, parameter, value);
        if (tried && end_trial_button(std::string("try ") + parameter->name))
            preview_try(&play, parameter, nullptr);
    }
}

void detail_trial_rows(Editor &editor)
{
    preview &play = editor.play;
    const double before[] = {play.quality, play.distance};
    trial_caption("See it in a level. These are not saved.");
    slider("try quality", &play.quality, 0, 1, {0, 1}, nullptr,
           begin_plain_row("Quality", "The game's: the fraction of births that happen.",
                           play.quality < 1));
    if (play.quality < 1 && end_trial_button("try quality"))
        play.quality = 1;

    // Far enough for it to be a speck, and to pass its own limit.
    const double farthest =
        std::max(round_step(editor.view.framed_span * 150.0),
                 1.25 * node_number_at(document_root(editor.doc), "detail.max_distance", 0));
    slider(
        "try distance", &play.distance, 0, farthest, {0, 1e9, 10}, nullptr,
        begin_plain_row("Distance",
                        "Of a player with a screen of 1920 × 1080 and 60° of view. 0 is no player.",
                        play.distance > 0));
    if (play.distance > 0 && end_trial_button("try distance"))
        play.distance = 0;
    if (play.quality != before[0] || play.distance != before[1])
        preview_seek(&play, play.sim.time);
}

bool has_trials(const Editor &editor)
{
    const preview &play = editor.play;
    float value[4];
    for (int i = 0; play.effect && fleck_effect_parameter(play.effect, i); i++)
        if (preview_parameter(&play, fleck_effect_parameter(play.effect, i), value))
            return true;
    return play.quality < 1 || play.distance > 0;
}
