// The cards of the effect itself, and of an effect inside it.
#include "actions.h"
#include "cards.h"
#include "clipboard.h"
#include "editor_state.h"
#include "panels.h"

namespace
{

constexpr const char *whole_fields = "scale speed tint hue";

FieldFilter among(const char *names)
{
    return [names](const fleck_field &field) { return is_among(field.name, names); };
}

// The bar shows what the effect's main colour becomes.
void hue_row(Editor &editor, const NodeRef &ref, const fleck_field &field)
{
    if (fleck_node_kind_of(ref.node()) == FLECK_NODE_OBJECT)
        return value_row(editor, ref, "Hue", field);

    const fleck_color color = main_color(editor.doc);
    const auto paint = [&](double degrees) {
        return shown_color(hue_shifted(color, static_cast<float>(degrees)),
                           document_color_space(editor.doc));
    };
    double hue = fleck_node_number(ref.node(), 0);
    if (slider(ref.place, &hue, 0, 360, limits_of(editor, field), "°",
               begin_row(editor, ref, "Hue", &field), paint))
        fleck_node_set_number(ref.make(), "", hue);
    form_button(editor, ref, field);
    end_row(editor, ref);
}

void whole_card(Editor &editor, const NodeRef &owner, const fleck_table &table)
{
    draw_card(editor,
              {"whole", "All at once", "", icon::magic, true, {&table}, among(whole_fields)}, [&] {
                  table_rows(editor, owner, table, among("scale speed tint"));
                  const fleck_field &hue = *table_field(&table, "hue");
                  if (editor.filter.empty() || search_finds_field(&hue, editor.filter.c_str()))
                      hue_row(editor, owner / "hue", hue);
              });
}

void dimensions_row(Editor &editor, const NodeRef &ref)
{
    static const char *const labels[] = {"3D", "2D", nullptr};
    int flat = document_flat(editor.doc);
    const fleck_field *field = table_field(fleck_effect_table(), "dimensions");
    if (segments(labels, &flat, begin_row(editor, ref, "Dimensions", field))) {
        fleck_node_set_number(ref.make(), "", 3 - flat);
        editor.view.camera = first_camera(3 - flat);
        editor.view.wants_framing = true;
    }
}

void figure_row(const std::string &label, const std::string &figure, const char *help)
{
    const float width = begin_plain_row(label, help);
    draw_text(ImGui::GetCursorScreenPos() + ImGui::GetStyle().FramePadding, width, theme::text,
              figure);
    ImGui::Dummy({width, ImGui::GetFrameHeight()});
    record_control("cost " + label);
}

void cost_rows(const cost &frame)
{
    figure_row("Step", seconds_text(frame.step_seconds), "Moving the particles, on this machine.");
    figure_row("Draw list", seconds_text(frame.list_seconds), "Sorting them for the renderer.");
    figure_row("Draw calls", format("%d", frame.draw_calls),
               "Each other mesh or blend in the order of drawing needs one.");
    figure_row("Overdraw",
               std::isnan(frame.overdraw) ? "Not counted; press O"
                                          : format("%.2f×", frame.overdraw),
               "The pixels that are drawn, over those of the viewport. O shows where.");
    figure_row("Memory", bytes_text(frame.bytes), "Of the world that plays it, without textures.");
}

void file_row(Editor &editor, const NodeRef &ref, const fleck_field &field)
{
    const std::string path = fleck_node_text(ref.node(), "");
    if (begin_choice(ref.place, fleck_path_file_name(path.c_str()),
                     begin_row(editor, ref, "File", &field))) {
        if (menu_item("Choose a file..."))
            browse(editor, "Choose an effect", ".json", "", [ref](const std::string &chosen) {
                fleck_node_set_text(ref.make(), "", chosen.c_str());
            });
        ImGui::EndPopup();
    }
    ImGui::SameLine();
    if (icon_button(icon::edit, "Edit it", false,
                    "Edit it in a tab. It shows here once it is saved.", 20))
        editor.deferred.emplace_back([&editor, path] { open_effect(editor, path, false); });
    end_row(editor, ref);
}

} // namespace

void effect_cards(Editor &editor)
{
    const NodeRef root = {document_root(editor.doc), "", ""};
    const fleck_table &table = *fleck_effect_table();
    whole_card(editor, root, table);

    const fleck_field &parameters = *table_field(&table, "parameters");
    draw_card(editor, {"parameters", "Parameters", "which the game sets", icon::game}, [&] {
        field_row(editor, root, parameters);
        trial_rows(editor);
    });

    const fleck_field &detail = *table_field(&table, "detail");
    Card levels = {"detail",     "Detail", "when far or short of time",
                   icon::levels, true,     {detail.table}};
    levels.target = target_of(editor, root / "detail", detail);
    draw_card(editor, levels, [&] {
        if (editor.filter.empty())
            detail_trial_rows(editor);
        table_rows(editor, root / "detail", *detail.table);
    });
    draw_card(editor, {"cost", "Cost", "of this frame", icon::gauge},
              [&] { cost_rows(editor.frame_cost); });

    draw_card(
        editor,
        {"effect", "Effect", "", icon::flame, true, {&table}, among("name dimensions color_space")},
        [&] {
            field_row(editor, root, *table_field(&table, "name"));
            comment_row(editor, root);
            dimensions_row(editor, root / "dimensions");
            field_row(editor, root, *table_field(&table, "color_space"));
        });
}

void part_cards(Editor &editor)
{
    const NodeRef part = part_ref(editor, editor.part);
    const fleck_table &table = *table_field(fleck_effect_table(), "effects")->table;
    const FieldFilter placing = among("name position rotation delay");
    draw_card(editor, {part.place, "Effect inside", "", icon::effect, true, {&table}, placing},
              [&] {
                  file_row(editor, part / "file", *table_field(&table, "file"));
                  table_rows(editor, part, table, placing);
              });
    whole_card(editor, part, table);
    draw_card(editor, {(part / "parameters").place, "Its parameters", "", icon::game},
              [&] { setting_rows(editor, part); });
}
