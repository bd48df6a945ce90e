// The selected emitter, or the effect's own settings, as a column of cards.
#include "actions.h"
#include "editor_state.h"
#include "panels.h"

namespace
{

struct Card {
    std::string place, title, summary;
    Icon symbol;
    bool open = true;                 // until the artist says otherwise
    const NodeRef *enabled = nullptr; // gives it a switch in place of the icon
    bool marked = false;
    std::function<void()> menu = nullptr, dragging = nullptr;
};

bool is_within(const std::string &place, const std::string &outer)
{
    return place.rfind(outer, 0) == 0 && strchr(".[", place[outer.size()]);
}

// Returns whether it is open.
bool card_header(Editor &editor, const Card &card, float width)
{
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float height = px(30), middle = (height - ImGui::GetFrameHeight()) / 2;
    const ImGuiID id = ImGui::GetID(card.place.c_str());
    bool open = ImGui::GetStateStorage()->GetBool(id, card.open), on = true;
    if (card.enabled) {
        on = fleck_node_number(card.enabled->node(), 1) != 0;
        ImGui::SetCursorScreenPos(at + ImVec2(px(9), middle));
        if (check_box(card.enabled->place, &on))
            fleck_node_set_bool(card.enabled->make(), "", on);
    } else {
        draw_icon(card.symbol, at + ImVec2(px(17), height / 2), theme::soft);
    }
    const std::string menu = card.place + " menu";
    if (card.menu) {
        ImGui::SetCursorScreenPos(at + ImVec2(width - px(54), middle));
        if (icon_button(icon::more, menu, false, ""))
            ImGui::OpenPopup(menu.c_str());
    }
    ImGui::SetCursorScreenPos(at);
    if (ImGui::InvisibleButton(card.place.c_str(), {width, height}) &&
        ImGui::GetIO().MouseDragMaxDistanceSqr[0] < px(6) * px(6))
        open = !open;
    record_control(card.place + " card");
    if (card.dragging)
        card.dragging();
    if (!editor.reveal.empty() && is_within(editor.reveal, card.place)) {
        open = true;
        ImGui::SetScrollFromPosY(at.y - ImGui::GetWindowPos().y - px(2), 0);
        editor.reveal.clear();
    }
    ImGui::GetStateStorage()->SetBool(id, open);
    const bool faulty = document_fault(editor.doc, card.place.c_str());
    draw_title(at + ImVec2(px(32), px(7)),
               faulty ? theme::danger
               : on   ? theme::text
                      : theme::faint,
               card.title);
    const float used = px(42) + title_width(card.title);
    draw_text(at + ImVec2(used, px(7)), width - used - px(56), theme::faint, card.summary);
    draw_icon(open ? icon::open : icon::shut, at + ImVec2(width - px(20), height / 2),
              ImGui::IsItemHovered() ? theme::text : theme::faint);
    if (card.menu && ImGui::BeginPopupContextItem(menu.c_str())) {
        card.menu();
        ImGui::EndPopup();
    }
    return open;
}

// Returns its rectangle.
ImRect draw_card(Editor &editor, const Card &card, const std::function<void()> &body)
{
    ImDrawList *list = ImGui::GetWindowDrawList();
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    ImDrawListSplitter layers;
    layers.Split(list, 2);
    layers.SetCurrentChannel(list, 1);
    if (card_header(editor, card, width)) {
        ImGui::Indent(px(12));
        if (card.place == editor.doc->error.place ||
            node_member(document_notes(editor.doc, "warnings"), card.place.c_str()))
            end_row(editor, {nullptr, "", card.place});
        body();
        ImGui::Unindent(px(12));
        ImGui::Dummy({1, px(3)});
    }
    const ImRect frame(at, {at.x + width, ImGui::GetCursorScreenPos().y - px(4)});
    layers.SetCurrentChannel(list, 0);
    list->AddRectFilled(frame.Min, frame.Max, theme::card, px(7));
    if (card.marked)
        list->AddRect(frame.Min, frame.Max, theme::faded(theme::accent, 110), px(7));
    layers.Merge(list);
    ImGui::SetCursorScreenPos({at.x, frame.Max.y});
    ImGui::Dummy({1, px(2)});
    return frame;
}

bool was_clicked(const ImRect &frame)
{
    return ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) &&
           ImGui::IsMouseClicked(ImGuiMouseButton_Left) && frame.Contains(ImGui::GetMousePos());
}

void heading(const char *words)
{
    draw_title(ImGui::GetCursorScreenPos() + ImVec2(px(4), px(5)), theme::faint, words, 13);
    ImGui::Dummy({1, px(20)});
}

void comment_row(Editor &editor, const NodeRef &object)
{
    fleck_field comment = {};
    comment.name = "comment";
    comment.kind = FLECK_FIELD_TEXT;
    comment.help = "A note for people. It is kept in the file, and the engine ignores it.";
    field_row(editor, object, comment);
}

void group_card(Editor &editor, const NodeRef &emitter, const char *name, Icon symbol, bool open)
{
    const NodeRef ref = emitter / name;
    const fleck_field &field = *emitter_field(name);
    draw_card(editor, {ref.place, caption(name), "", symbol, open || ref.node()}, [&] {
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
    const ImRect frame = draw_card(editor, {shape.place, "Shape", "", icon::outline}, [&] {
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
        change(emitter_at(editor.doc, editor.selected));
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
        card.marked = i == editor.module && type && table_field(type, "position");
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

bool mentions(std::string words, std::string search)
{
    for (std::string *text : {&words, &search})
        std::transform(text->begin(), text->end(), text->begin(), SDL_tolower);
    return words.find(search) != std::string::npos;
}

// Those whose names begin with the search, then those whose names or help mention it.
std::vector<const fleck_table *> find_modules(const std::string &search)
{
    std::vector<const fleck_table *> found;
    for (int rank = 0; rank < 3; rank++) {
        for (int i = 0; const fleck_table *type = fleck_module_table(i); i++) {
            const std::string words = rank == 2 ? type->help : "^" + caption(type->name);
            if (mentions(words, rank == 0 ? "^" + search : search) &&
                std::find(found.begin(), found.end(), type) == found.end())
                found.push_back(type);
        }
    }
    return found;
}

void module_search(Editor &editor, ImVec2 bottom_left, float width)
{
    ImGui::SetNextWindowPos(bottom_left, ImGuiCond_Always, {0, 1});
    ImGui::SetNextWindowSize({width, std::min(px(440), bottom_left.y - px(20))});
    if (!ImGui::BeginPopup("modules"))
        return;
    if (ImGui::IsWindowAppearing())
        ImGui::SetKeyboardFocusHere();
    text_box("search", &editor.search, -1, "Search modules", true);
    const std::vector<const fleck_table *> found = find_modules(editor.search);
    const fleck_table *chosen = editor.enter_pressed && !found.empty() ? found[0] : nullptr;
    ImGui::BeginChild("found");
    for (const fleck_table *type : found) {
        const ImVec2 at = ImGui::GetCursorScreenPos() + ImVec2(px(7), px(2));
        if (ImGui::Selectable(format("##%s", type->name).c_str(),
                              type == found[0] && !editor.search.empty(), 0, {0, px(36)}))
            chosen = type;
        record_control(format("module %s", type->name));
        draw_title(at, theme::text, caption(type->name));
        draw_text(at + ImVec2(0, px(17)), width - px(44), theme::soft, type->help);
    }
    if (found.empty())
        paragraph(theme::faint, "No module matches.");
    ImGui::EndChild();
    if (chosen) {
        editor.module = module_add(editor.doc, editor.selected, chosen);
        editor.reveal = format("emitters[%d].modules[%d]", editor.selected, editor.module);
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

void render_cards(Editor &editor, const NodeRef &renders)
{
    const bool listed = fleck_node_kind_of(renders.node()) == FLECK_NODE_LIST;
    const int count = listed ? fleck_node_count(renders.node()) : 1;
    const auto add = [&] {
        editor.deferred.emplace_back([renders] {
            if (!renders.node())
                fleck_node_set_empty(renders.make(), "", FLECK_NODE_OBJECT);
            fleck_node_set_text(items_as_list(renders.node(), ""), "[+].type", "trail");
        });
    };
    for (int i = 0; i < count; i++) {
        const NodeRef render = listed ? renders[i] : renders;
        Card card = {render.place, "Render",
                     count > 1 ? node_text_at(render.node(), "type", "quad") : "", icon::render};
        card.menu = [&] {
            if (menu_item(count > 1 ? "Remove" : "Reset"))
                defer_removal(editor, count > 1 ? render : renders);
        };
        // With a material, a field of its kind is shown here only if it overrides that.
        const auto wanted = [&](const fleck_field &field) {
            return !(render / "material").node() || (render / field.name).node() ||
                   !table_field(fleck_material_table(), field.name);
        };
        draw_card(editor, card, [&] {
            table_rows(editor, render, *emitter_field("render")->table, wanted);
            if (i + 1 == count &&
                add_button(renders.place + " add", "Add a trail or another render"))
                add();
        });
    }
    if (!count && add_button(renders.place + " add", "Add a render"))
        add();
}

void emitter_cards(Editor &editor)
{
    const NodeRef emitter = emitter_ref(editor, editor.selected);
    const fleck_table &table = *table_field(fleck_effect_table(), "emitters")->table;
    if (emitter.place == editor.doc->error.place ||
        node_member(document_notes(editor.doc, "warnings"), emitter.place.c_str()))
        end_row(editor, emitter);
    draw_card(editor, {emitter.place + " main", "Main", "", icon::settings}, [&] {
        table_rows(editor, emitter, table, [](const fleck_field &field) {
            return !field.table && field.kind != FLECK_FIELD_ATTRIBUTES &&
                   strcmp(field.name, "name") != 0 && strcmp(field.name, "enabled") != 0;
        });
        if ((emitter / "comment").node())
            comment_row(editor, emitter);
    });
    group_card(editor, emitter, "start", icon::start, true);
    group_card(editor, emitter, "emission", icon::emission, true);
    shape_card(editor, emitter);
    if (fleck_node_count((emitter / "modules").node()))
        heading("OVER A PARTICLE'S LIFE");
    module_cards(editor, emitter / "modules");
    heading("OUTPUT");
    render_cards(editor, emitter / "render");
    group_card(editor, emitter, "light", icon::bloom, false);
    group_card(editor, emitter, "events", icon::game, false);
    group_card(editor, emitter, "attributes", icon::settings, false);
}

void effect_cards(Editor &editor)
{
    const NodeRef root = {document_root(editor.doc), "", ""};
    const fleck_table &table = *fleck_effect_table();
    draw_card(editor, {"effect", "Effect", "", icon::flame}, [&] {
        static const char *const labels[] = {"3D", "2D", nullptr};
        field_row(editor, root, *table_field(&table, "name"));
        comment_row(editor, root);
        int flat = document_flat(editor.doc);
        const NodeRef dimensions = root / "dimensions";
        if (segments(
                labels, &flat,
                begin_row(editor, dimensions, "Dimensions", table_field(&table, "dimensions")))) {
            fleck_node_set_number(dimensions.make(), "", 3 - flat);
            editor.view.camera = first_camera(3 - flat);
            editor.view.wants_framing = true;
        }
        field_row(editor, root, *table_field(&table, "color_space"));
    });
    draw_card(editor, {"parameters", "Parameters", "", icon::game}, [&] {
        const fleck_field &field = *table_field(&table, "parameters");
        paragraph(theme::faint, field.help);
        field_row(editor, root, field);
    });
}

// The emitter's switch and name, which stay in sight.
void name_bar(Editor &editor)
{
    const ImVec2 at = ImGui::GetCursorScreenPos();
    if (editor.selected < 0) {
        draw_title(at + ImVec2(px(4), px(4)), theme::text, "Effect settings");
        ImGui::Dummy({1, ImGui::GetFrameHeight()});
        return;
    }
    fleck_node *emitter = emitter_at(editor.doc, editor.selected);
    bool enabled = node_number_at(emitter, "enabled", 1) != 0;
    ImGui::SetCursorScreenPos(at + ImVec2(px(9), 0));
    if (check_box("enabled", &enabled))
        fleck_node_set_bool(emitter, "enabled", enabled);
    tooltip("Switches the emitter on, in the saved effect too.");
    ImGui::SameLine(0, px(5));
    std::string name = emitter_name(editor.doc, editor.selected);
    if (editor.wants_name)
        ImGui::SetKeyboardFocusHere();
    editor.wants_name = false;
    fleck_error error;
    // The edit may end with a click that selects another emitter.
    if (text_box("name", &name, ImGui::GetContentRegionAvail().x - px(10)) &&
        !emitter_rename(editor.doc, editor.named, name.c_str(), &error))
        show_status(editor, caption(error.message) + ".");
    if (ImGui::IsItemActivated())
        editor.named = editor.selected;
}

} // namespace

int drop_index(const std::vector<ImRect> &frames, int *dragged)
{
    const int from = *dragged, count = static_cast<int>(frames.size());
    if (from < 0 || from >= count) {
        *dragged = -1;
        return -1;
    }
    int gap = 0;
    while (gap < count && frames[gap].GetCenter().y < ImGui::GetMousePos().y)
        gap++;
    const float y = gap < count ? frames[gap].Min.y - px(2) : frames.back().Max.y + px(1);
    ImGui::GetWindowDrawList()->AddLine({frames[0].Min.x, y}, {frames[0].Max.x, y}, theme::accent,
                                        px(2));
    if (ImGui::IsMouseDown(ImGuiMouseButton_Left))
        return -1;
    *dragged = -1;
    return gap > from ? gap - 1 : gap;
}

void inspector(Editor &editor)
{
    const bool of_emitter = editor.selected >= 0;
    ImGui::SetCursorPos({px(8), px(9)});
    name_bar(editor);
    ImGui::SetCursorPos({px(8), px(41)});
    ImGui::BeginChild("cards", {-px(2), -px(of_emitter ? 42 : 4)}, false,
                      ImGuiWindowFlags_AlwaysVerticalScrollbar);
    record_control_at("inspector",
                      ImGui::GetWindowPos() + ImVec2(px(4), ImGui::GetWindowHeight() / 2));
    if (of_emitter)
        emitter_cards(editor);
    else
        effect_cards(editor);
    ImGui::EndChild();
    if (of_emitter) {
        const float width = ImGui::GetWindowWidth() - px(20);
        ImGui::SetCursorPos({px(8), ImGui::GetWindowHeight() - px(34)});
        const ImVec2 at = ImGui::GetCursorScreenPos();
        if (button("Add module", false, width)) {
            editor.search.clear();
            ImGui::OpenPopup("modules");
        }
        draw_icon(icon::add, at + ImVec2(width / 2 - px(48), px(13)), theme::accent, 11);
        module_search(editor, at - ImVec2(0, px(4)), width);
    }
    if (ImGui::IsWindowHovered(ImGuiHoveredFlags_ChildWindows))
        editor.delete_pressed = false; // here it is for keys and markers alone
}
