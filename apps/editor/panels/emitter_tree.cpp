// The effect, its emitters and the effects inside it, over the top left of the viewport.
#include "actions.h"
#include "clipboard.h"
#include "editor_state.h"
#include "panels.h"

namespace
{

constexpr const char *whole_tree = "/"; // among the folded rows; no row has this name

float indent_of(const outline_row &row)
{
    return px(14) * static_cast<float>(std::min(row.depth, 8));
}

bool has_children(const outline &tree, const outline_row &row)
{
    return &row + 1 < tree.rows + tree.count && (&row)[1].depth > row.depth;
}

// The buttons in it are made first, and so take their clicks.
void row_button(const std::string &name, ImVec2 at, ImVec2 size)
{
    ImGui::SetCursorScreenPos(at);
    ImGui::InvisibleButton(name.c_str(), size);
    record_control_at(name, at + ImVec2(size.x - px(90), size.y / 2));
}

void row_background(ImVec2 at, ImVec2 size, bool selected)
{
    if (selected || (ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect(at, at + size)))
        ImGui::GetWindowDrawList()->AddRectFilled(at, at + size,
                                                  selected ? theme::raised : theme::card, px(5));
}

void fold_button(Editor &editor, const std::string &name, const std::string &id, ImVec2 at)
{
    const bool folded = editor.folded.count(name);
    ImGui::SetCursorScreenPos(at + ImVec2(0, px(1)));
    if (!icon_button(folded ? icon::shut : icon::open, id + " fold", false, "", 16))
        return;
    if (folded)
        editor.folded.erase(name);
    else
        editor.folded.insert(name);
}

void mark_button(Editor &editor, const outline_row &row, const char *kind, Icon symbol,
                 const std::string &id, const char *tip)
{
    const bool marked = document_marked(editor.doc, kind, row.name);
    if (icon_button(symbol, id, marked, tip, 22))
        editor.deferred.emplace_back([&editor, kind, name = std::string(row.name), marked] {
            document_mark(editor.doc, kind, name.c_str(), !marked);
        });
}

void row_menu(Editor &editor)
{
    if (!ImGui::BeginPopupContextItem())
        return;
    for (const Action &action : actions())
        if (!strcmp(action.menu, "Emitter"))
            action_item(editor, action);
    ImGui::EndPopup();
}

// The file of the innermost effect that a row is, or lies in.
std::string file_of(const outline_row *row)
{
    while (!row->file)
        row--;
    return row->file;
}

void take_clicks(Editor &editor, const outline_row &row)
{
    if (ImGui::IsItemClicked(ImGuiMouseButton_Left) ||
        (ImGui::IsItemClicked(ImGuiMouseButton_Right) && !is_selected(editor, row)))
        click_row(editor, row);
    if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left) &&
        !ImGui::GetIO().KeyCtrl && !ImGui::GetIO().KeyShift) {
        if (row.part < 0)
            editor.wants_name = true;
        else
            editor.deferred.emplace_back(
                [&editor, path = file_of(&row)] { open_effect(editor, path, false); });
    }
    if (row.emitter >= 0 && ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left))
        editor.dragged_emitter = row.emitter;
    if (ImGui::IsItemHovered())
        show_hint(editor, row.part < 0
                              ? "Ctrl+click or Shift+click selects several  ·  Drag to reorder"
                              : "Double-click to edit its file in a tab");
    tooltip(row.name, row.file ? row.file : "");
    row_menu(editor);
}

void draw_row(Editor &editor, const outline_row &row, ImVec2 at, ImVec2 size)
{
    const std::string id =
        row.emitter >= 0 ? format("emitter %d", row.emitter) : format("row %s", row.name);
    const ImVec2 start = at + ImVec2(indent_of(row), 0),
                 middle = start + ImVec2(px(22), size.y / 2);
    row_background(at, size, is_selected(editor, row));
    if (has_children(editor.doc->outline, row))
        fold_button(editor, row.name, id, start);
    ImGui::SetCursorScreenPos(at + ImVec2(size.x - px(48), px(1)));
    mark_button(editor, row, "solo", icon::solo, id + " solo", "Solo: show only this");
    ImGui::SameLine();
    mark_button(editor, row, "muted",
                document_marked(editor.doc, "muted", row.name) ? icon::hidden : icon::shown,
                id + " mute", "Mute: hide it here, and not in the file");
    row_button(id, at, size);
    take_clicks(editor, row);

    const std::string place =
        row.part < 0 ? format("emitters[%d]", row.emitter) : format("effects[%d]", row.part);
    const ImU32 color = row_color(editor, row);
    if ((row.part < 0 || row.file) && document_fault(editor.doc, place.c_str()))
        draw_icon(icon::warning, middle, theme::danger, 11);
    else if (row.file)
        draw_icon(icon::effect, middle, color, 11);
    else
        ImGui::GetWindowDrawList()->AddCircleFilled(middle, px(4), color);

    const std::string count = count_text(preview_measure(&editor.play, row.name).particles);
    const float room = size.x - indent_of(row) - px(34 + 52);
    const bool counts =
        ImGui::CalcTextSize(row.label).x + ImGui::CalcTextSize(count.c_str()).x + px(8) < room;
    draw_text(start + ImVec2(px(34), px(5)), room,
              color == theme::hover      ? theme::faint
              : row.part < 0 || row.file ? theme::text
                                         : theme::soft,
              row.label);
    if (counts)
        draw_text_right(at + ImVec2(size.x - px(54), px(5)), theme::faint, count);
}

void add_menu(Editor &editor)
{
    if (!ImGui::BeginPopup("add"))
        return;
    for (const auto &[kind, label] : {std::pair{EMITTER_STREAM, "A steady stream"},
                                      {EMITTER_BURST, "A burst"},
                                      {EMITTER_MESH, "One mesh, for a slash or a shockwave"}})
        if (menu_item(label))
            editor.deferred.emplace_back([&editor, chosen = kind] { add_emitter(editor, chosen); });
    if (menu_item("An effect from a file..."))
        run_action(editor, "Add an effect inside...");
    preset_items(editor, {}, [](const fleck_node *preset) {
        return clip_kind_of(fleck_node_find(preset, "clip")) == CLIP_EMITTERS;
    });
    ImGui::EndPopup();
}

void effect_row(Editor &editor, const std::string &name, ImVec2 at, ImVec2 size)
{
    row_background(at, size, editor.selected.lead < 0 && editor.part < 0);
    fold_button(editor, whole_tree, "effect", at);
    ImGui::SetCursorScreenPos(at + ImVec2(size.x - px(24), px(1)));
    if (icon_button(icon::add, "Add", false, "Add an emitter, an effect or a preset", 22))
        ImGui::OpenPopup("add");
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(px(4), px(4)));
    add_menu(editor);
    ImGui::PopStyleVar();

    row_button("effect", at, size);
    if (ImGui::IsItemClicked())
        select_emitter(editor, -1);
    tooltip("The whole effect: its scale, speed, colour, parameters and cost");
    draw_icon(icon::flame, at + ImVec2(px(22), size.y / 2), theme::accent);
    ImGui::PushClipRect(at, at + size - ImVec2(px(28), 0), true);
    draw_title(at + ImVec2(px(34), px(5)), theme::text, name);
    ImGui::PopClipRect();
}

// Among the rows of the effect's own emitters. It goes where the one that it displaces is in the
// file.
void take_reorder(Editor &editor, const std::vector<ImRect> &frames,
                  const std::vector<int> &emitters)
{
    const int from = editor.dragged_emitter;
    const auto found = std::find(emitters.begin(), emitters.end(), from);
    int dragged = found == emitters.end() ? -1 : static_cast<int>(found - emitters.begin());
    const int to = drop_index(frames, &dragged);
    if (dragged < 0)
        editor.dragged_emitter = -1;
    if (to >= 0 && emitters[to] != from) {
        fleck_node_reorder(emitter_at(editor.doc, from), emitters[to]);
        select_emitter(editor, emitters[to]);
    }
}

} // namespace

std::vector<const outline_row *> unfolded_rows(const Editor &editor)
{
    const outline &tree = editor.doc->outline;
    std::vector<const outline_row *> rows;
    for (const outline_row *row = tree.rows; row < tree.rows + tree.count; row++) {
        const bool hidden = !rows.empty() && row->depth > rows.back()->depth &&
                            editor.folded.count(rows.back()->name);
        if (!hidden)
            rows.push_back(row);
    }
    return rows;
}

bool is_selected(const Editor &editor, const outline_row &row)
{
    if (row.part < 0)
        return editor.selected.chosen[row.emitter];
    return row.depth == 0 && row.part == editor.part;
}

void click_row(Editor &editor, const outline_row &row)
{
    if (row.part < 0)
        click_emitter(editor, row.emitter);
    else
        select_part(editor, row.part);
}

ImU32 row_color(const Editor &editor, const outline_row &row)
{
    if (document_hides(editor.doc, row.name) ||
        node_number_at(emitter_at(editor.doc, row.emitter), "enabled", 1) == 0)
        return theme::hover;
    return theme::of_emitter(row.part < 0 ? row.emitter : emitter_count(editor.doc) + row.part);
}

float emitter_tree(Editor &editor, ImVec2 at, ImVec2 max_size)
{
    std::string name = node_text_at(document_root(editor.doc), "name", "");
    name = name.empty() ? "Effect" : name;
    const bool cramped = ImGui::GetWindowWidth() < px(440);
    const bool has_changed = std::exchange(editor.cramped, cramped) != cramped;
    if (has_changed && cramped)
        editor.folded.insert(whole_tree);
    else if (has_changed)
        editor.folded.erase(whole_tree);

    std::vector<const outline_row *> rows;
    if (!editor.folded.count(whole_tree))
        rows = unfolded_rows(editor);

    // As wide as its longest name, while there is room.
    float width = std::max(px(rows.empty() ? 130 : 224), title_width(name) + px(76));
    for (const outline_row *row : rows)
        width = std::max(width, indent_of(*row) + ImGui::CalcTextSize(row->label).x + px(146));
    width = std::min(width, max_size.x);
    const float pitch = px(25) + px(2);
    begin_float("emitters", at,
                {width, std::min(pitch * static_cast<float>(rows.size() + 1) + px(6), max_size.y)});
    const ImVec2 size(ImGui::GetContentRegionAvail().x, px(25));
    ImVec2 corner = ImGui::GetCursorScreenPos();
    effect_row(editor, name, corner, size);

    std::vector<ImRect> frames;
    std::vector<int> emitters;
    for (const outline_row *row : rows) {
        corner.y += pitch;
        draw_row(editor, *row, corner, size);
        if (row->emitter >= 0) {
            frames.emplace_back(corner, corner + size);
            emitters.push_back(row->emitter);
        }
    }
    take_reorder(editor, frames, emitters);
    end_float();
    return width;
}
