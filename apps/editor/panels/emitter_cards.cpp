// The cards of the selected emitter.
#include "actions.h"
#include "cards.h"
#include "clipboard.h"
#include "editor_state.h"
#include "panels.h"

namespace
{

bool was_clicked(const ImRect &frame)
{
    return ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) &&
           ImGui::IsMouseClicked(ImGuiMouseButton_Left) && frame.Contains(ImGui::GetMousePos());
}

Card field_card(const Editor &editor, const NodeRef &ref, const fleck_field &field, Icon symbol)
{
    Card card = {ref.place, caption(field.name), "", symbol};
    card.tables = {field.table};
    if (field.table)
        card.target = target_of(editor, ref, field);
    return card;
}

void group_card(Editor &editor, const NodeRef &emitter, const char *name, Icon symbol, bool open)
{
    const NodeRef ref = emitter / name;
    const fleck_field &field = *emitter_field(name);
    Card card = field_card(editor, ref, field, symbol);
    card.open = open || ref.node();
    draw_card(editor, card, [&] {
        if (field.table)
            table_rows(editor, ref, *field.table);
        else
            field_row(editor, emitter, field);
    });
}

void shape_card(Editor &editor, const NodeRef &emitter)
{
    const NodeRef shape = emitter / "shape";
    const fleck_field &field = *emitter_field("shape");
    Card card = field_card(editor, shape, field, icon::outline);
    card.tables.push_back(type_table(&field, shape.node()));
    const ImRect frame = draw_card(editor, card, [&] {
        const fleck_table *type = type_table(&field, shape.node());
        const NodeRef ref = shape / "type";
        if (begin_choice(ref.place, type ? caption(type->name) : "Unknown",
                         begin_row(editor, ref, "Type", nullptr, false))) {
            for (int i = 0; const fleck_table *other = fleck_shape_table(i); i++) {
                if (menu_item(caption(other->name), other == type))
                    shape_set_type(emitter.node(), other, document_flat(editor.doc));
                tooltip(other->help);
            }
            ImGui::EndPopup();
        }
        end_row(editor, ref);
        if (type)
            table_rows(editor, shape, *type);
        table_rows(editor, shape, *field.table);
    });
    if (was_clicked(frame))
        editor.module = -1;
}

// Runs a command on the emitter's list of modules, after which no index holds.
void change_modules(Editor &editor, const std::function<void(fleck_node *)> &change)
{
    editor.deferred.emplace_back([&editor, change] {
        change(emitter_at(editor.doc, editor.selected.lead));
        editor.keys = {};
        editor.module = -1;
    });
}

void module_menu(Editor &editor, int index, int count)
{
    if (menu_item("Move up", false, nullptr, index > 0))
        change_modules(editor, [=](fleck_node *owner) { module_move(owner, index, index - 1); });
    if (menu_item("Move down", false, nullptr, index + 1 < count))
        change_modules(editor, [=](fleck_node *owner) { module_move(owner, index, index + 1); });
    if (menu_item("Duplicate"))
        change_modules(editor, [=](fleck_node *owner) { module_duplicate(owner, index); });
    if (menu_item("Remove"))
        change_modules(editor, [=](fleck_node *owner) { module_remove(owner, index); });
}

void module_cards(Editor &editor, const NodeRef &modules)
{
    const int count = fleck_node_count(modules.node());
    std::vector<ImRect> frames;
    for (int i = 0; i < count; i++) {
        const NodeRef module = modules[i], enabled = module / "enabled";
        const fleck_table *type = type_table(emitter_field("modules"), module.node());
        Card card = {module.place, caption(node_text_at(module.node(), "type", "unknown")),
                     node_text_at(module.node(), "comment", ""), icon::magic};
        card.enabled = &enabled;
        card.tables = {type};
        card.target = {module, {}, i, editor.doc->revision};
        card.marked = i == editor.module;
        card.menu = [&] { module_menu(editor, i, count); };
        card.dragging = [&] {
            tooltip(type ? type->help : "", "Drag to reorder.");
            if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left))
                editor.dragged_module = i;
        };
        frames.push_back(draw_card(editor, card, [&] {
            end_row(editor, module / "type");
            if (type)
                table_rows(editor, module, *type);
        }));
        if (was_clicked(frames.back()))
            editor.module = i;
    }
    const int from = editor.dragged_module, to = drop_index(frames, &editor.dragged_module);
    if (to >= 0)
        change_modules(editor, [=](fleck_node *owner) { module_move(owner, from, to); });
}

void render_cards(Editor &editor, const NodeRef &renders)
{
    const fleck_field &field = *emitter_field("render");
    const bool listed = fleck_node_kind_of(renders.node()) == FLECK_NODE_LIST;
    const int count = listed ? fleck_node_count(renders.node()) : 1;
    for (int i = 0; i < count; i++) {
        const NodeRef render = listed ? renders[i] : renders;
        Card card = field_card(editor, render, field, icon::render);
        card.summary = count > 1 ? node_text_at(render.node(), "type", "quad") : "";
        card.menu = [&] {
            if (menu_item(count > 1 ? "Remove" : "Reset"))
                defer_removal(editor, count > 1 ? render : renders);
        };
        // With a material, a field of its kind is shown here only if it overrides that.
        const auto wanted = [&](const fleck_field &own) {
            return !(render / "material").node() || (render / own.name).node() ||
                   !table_field(fleck_material_table(), own.name);
        };
        draw_card(editor, card, [&] { look_rows(editor, render, *field.table, wanted); });
    }

    if (editor.filter.empty() && add_button(renders.place + " add", "Add another render"))
        editor.deferred.emplace_back(
            [&editor] { render_add(emitter_at(editor.doc, editor.selected.lead), "{}"); });
}

} // namespace

void emitter_cards(Editor &editor)
{
    const NodeRef emitter = emitter_ref(editor, editor.selected.lead);
    if (emitter.place == editor.doc->error.place ||
        node_member(document_notes(editor.doc, "warnings"), emitter.place.c_str()))
        end_row(editor, emitter);

    Card main = {emitter.place + " main", "Main", "", icon::settings, true, {emitter_table()}};
    main.wanted = [](const fleck_field &field) {
        return !field.table && !is_among(field.name, "name enabled attributes editor");
    };
    draw_card(editor, main, [&] {
        table_rows(editor, emitter, *emitter_table(), main.wanted);
        if ((emitter / "comment").node() && editor.filter.empty())
            comment_row(editor, emitter);
    });
    group_card(editor, emitter, "start", icon::start, true);
    group_card(editor, emitter, "emission", icon::emission, true);
    shape_card(editor, emitter);
    if (fleck_node_count((emitter / "modules").node()))
        heading(editor, "OVER A PARTICLE'S LIFE");
    module_cards(editor, emitter / "modules");
    heading(editor, "OUTPUT");
    render_cards(editor, emitter / "render");
    group_card(editor, emitter, "light", icon::bloom, false);
    group_card(editor, emitter, "events", icon::game, false);
    group_card(editor, emitter, "attributes", icon::settings, false);
    if (!editor.filter.empty())
        addition_hints(editor);
}
