// One curve, or the band between two.
#include "actions.h"
#include "clipboard.h"
#include "editor_state.h"

namespace
{

enum { GRIP_NONE, GRIP_KEY, GRIP_SLOPE_IN, GRIP_SLOPE_OUT, GRIP_BOX };
constexpr ImU32 track_colors[2] = {theme::accent, theme::blue};

// A part of the curves' plane, laid on a rectangle of the screen.
struct Plot {
    ImVec2 min, max;
    double left, right, low, high;

    ImVec2 at(double x, double y) const
    {
        return {ImLerp(min.x, max.x, static_cast<float>((x - left) / (right - left))),
                ImLerp(max.y, min.y, static_cast<float>((y - low) / (high - low)))};
    }
    double x_of(ImVec2 point) const
    {
        return left + (right - left) * (point.x - min.x) / (max.x - min.x);
    }
    double y_of(ImVec2 point) const
    {
        return low + (high - low) * (max.y - point.y) / (max.y - min.y);
    }
};

std::vector<curve> read_tracks(const std::vector<NodeRef> &tracks)
{
    std::vector<curve> lines(tracks.size());
    for (size_t i = 0; i < tracks.size(); i++)
        curve_read(tracks[i].node(), &lines[i]);
    return lines;
}

// From zero to the farthest value.
void fit(const std::vector<curve> &lines, double *low, double *high)
{
    *low = *high = 0;
    for (const curve &line : lines) {
        for (int i = 0; i <= 32 + line.count; i++) {
            const double y = i > 32 ? line.keys[i - 33].y[0] : curve_at(&line, 0, i / 32.0);
            *low = std::min(*low, y);
            *high = std::max(*high, y);
        }
    }
    if (*high - *low < 1e-9)
        *high = *low + 1;
}

void draw_lines(const Plot &plot, const std::vector<curve> &lines, float thickness)
{
    ImDrawList *list = ImGui::GetWindowDrawList();
    const int columns = static_cast<int>(plot.max.x - plot.min.x);
    std::vector<ImVec2> points[2];
    for (int i = 0; i <= columns; i++) {
        const double x = plot.x_of({plot.min.x + static_cast<float>(i), 0});
        for (size_t k = 0; k < 2; k++)
            points[k].push_back(plot.at(x, k < lines.size() ? curve_at(&lines[k], 0, x) : 0));
        const float left = plot.min.x + static_cast<float>(i);
        if (i < columns)
            list->AddRectFilled({left, std::min(points[0][i].y, points[1][i].y)},
                                {left + 1, std::max(points[0][i].y, points[1][i].y)},
                                theme::faded(theme::accent, lines.size() > 1 ? 52 : 26));
    }
    for (size_t k = 0; k < lines.size(); k++)
        for (int i = 0; i < columns; i += 2)
            list->AddLine(points[k][i], points[k][std::min(i + 2, columns)], track_colors[k],
                          thickness);
}

void draw_grid(const Plot &plot, ImVec2 frame_min, ImVec2 frame_max)
{
    ImDrawList *list = ImGui::GetWindowDrawList();
    const double rows = round_step((plot.high - plot.low) / 4);
    for (int i = -1; i < 8; i++) {
        const double y = (std::ceil(plot.low / rows) + i) * rows;
        const float level = std::round(plot.at(0, y).y);
        if (level < frame_min.y + px(7) || level > plot.max.y + px(6))
            continue;
        list->AddLine({plot.min.x, level}, {frame_max.x, level},
                      y == 0 ? theme::hover : theme::card);
        draw_text_right({plot.min.x - px(7), level - px(8)}, theme::faint, format("%.4g", y + 0.0));
    }
    const double columns = round_step((plot.right - plot.left) / 6);
    for (int i = 0; i < 8; i++) {
        const double x = (std::ceil(plot.left / columns) + i) * columns;
        const float across = std::round(plot.at(x, 0).x);
        const std::string label = format("%.4g", x + 0.0);
        if (across > plot.max.x + 1)
            break;
        list->AddLine({across, frame_min.y}, {across, plot.max.y}, theme::card);
        draw_text({across - ImGui::CalcTextSize(label.c_str()).x / 2, frame_max.y - px(18)},
                  FLT_MAX, theme::faint, label);
    }
}

ImVec2 slope_knob(const Plot &plot, const curve &line, int index, bool out)
{
    const curve_key &key = line.keys[index];
    const ImVec2 at = plot.at(key.x, key.y[0]);
    const ImVec2 direction =
        plot.at(key.x + 0.1, key.y[0] + 0.1 * curve_slope(&line, index, 0, out)) - at;
    return at + direction * (px(out ? 34 : -34) * ImInvLength(direction, 0));
}

bool has_knob(const curve &line, int index, bool out)
{
    return line.style == CURVE_SMOOTH && (out ? index + 1 < line.count : index > 0);
}

bool is_near(ImVec2 point)
{
    return ImLengthSqr(point - ImGui::GetMousePos()) < px(9) * px(9);
}

// Selects the key or slope under the pointer, and says which it is.
int pick(KeyEditing &keys, const Plot &plot, const std::vector<curve> &lines)
{
    for (const bool out : {false, true})
        if (has_knob(lines[keys.track], keys.key, out) &&
            is_near(slope_knob(plot, lines[keys.track], keys.key, out)))
            return out ? GRIP_SLOPE_OUT : GRIP_SLOPE_IN;
    for (size_t turn = 0; turn < lines.size(); turn++) {
        const size_t track = (keys.track + turn) % lines.size();
        for (int i = 0; i < lines[track].count; i++) {
            if (is_near(plot.at(lines[track].keys[i].x, lines[track].keys[i].y[0]))) {
                keys.track = static_cast<int>(track);
                keys.key = i;
                return GRIP_KEY;
            }
        }
    }
    return GRIP_NONE;
}

void select_only(const KeyEditing &keys, std::vector<curve> &lines)
{
    for (curve &line : lines)
        for (int i = 0; i < line.count; i++)
            line.keys[i].selected = &line == &lines[keys.track] && i == keys.key;
}

// The key whose numbers are shown is always one of those selected.
void hold_selection(KeyEditing &keys, std::vector<curve> &lines)
{
    keys.track = std::min(keys.track, static_cast<int>(lines.size()) - 1);
    keys.key = std::min(keys.key, lines[keys.track].count - 1);
    for (size_t k = 0; k < lines.size(); k++) {
        for (int i = 0; i < lines[k].count && !lines[keys.track].keys[keys.key].selected; i++) {
            if (lines[k].keys[i].selected) {
                keys.track = static_cast<int>(k);
                keys.key = i;
            }
        }
    }
    lines[keys.track].keys[keys.key].selected = true;
}

// Takes the shown key there, and the other selected ones along.
void move_keys(KeyEditing &keys, std::vector<curve> &lines, const Limits &limits, double x,
               double y)
{
    const curve_key &key = lines[keys.track].keys[keys.key];
    double shift[2] = {x - key.x, y - key.y[0]};
    for (const curve &line : lines)
        curve_limit_shift(&line, limits.min, limits.max, shift);
    for (curve &line : lines) {
        const int index = curve_shift_selected(&line, keys.key, shift);
        if (&line == &lines[keys.track])
            keys.key = index;
    }
}

void select_in_box(KeyEditing &keys, const Plot &plot, std::vector<curve> &lines)
{
    const ImGuiIO &io = ImGui::GetIO();
    const ImRect box(ImMin(io.MouseClickedPos[0], io.MousePos),
                     ImMax(io.MouseClickedPos[0], io.MousePos));
    for (curve &line : lines)
        for (curve_key *key = line.keys; key < line.keys + line.count; key++)
            key->selected =
                (key->selected && io.KeyShift) || box.Contains(plot.at(key->x, key->y[0]));
    hold_selection(keys, lines);
}

void drag(KeyEditing &keys, const Plot &plot, std::vector<curve> &lines, const Limits &limits)
{
    const ImVec2 pointer = ImGui::GetMousePos();
    const double coarse = ImGui::GetIO().KeyCtrl ? 10 : 1;
    if (keys.grip == GRIP_KEY)
        return move_keys(keys, lines, limits,
                         round_within(plot.x_of(pointer), (plot.right - plot.left) * coarse),
                         round_within(plot.y_of(pointer), (plot.high - plot.low) * coarse));

    curve &line = lines[keys.track];
    curve_key &key = line.keys[keys.key];
    const bool out = keys.grip == GRIP_SLOPE_OUT;
    const double run = plot.x_of(pointer) - key.x, least = (plot.right - plot.left) / 200;
    const double slope = round_within((plot.y_of(pointer) - key.y[0]) /
                                          (out ? std::max(run, least) : std::min(run, -least)),
                                      plot.high - plot.low);
    // Shift breaks the tangent: the other side keeps its slope.
    const double other = ImGui::GetIO().KeyShift ? curve_slope(&line, keys.key, 0, !out) : slope;
    key.slope_in = out ? other : slope;
    key.slope_out = out ? slope : other;
    key.sloped = true;
}

void zoom_and_pan(KeyEditing &keys, const Plot &plot)
{
    const ImGuiIO &io = ImGui::GetIO();
    if (ImGui::IsItemHovered() && io.KeyCtrl && io.MouseWheel != 0) {
        const double factor = std::pow(0.85, io.MouseWheel);
        const double x = plot.x_of(io.MousePos), y = plot.y_of(io.MousePos);
        if ((keys.high - keys.low) * factor > 1e-6 && (keys.high - keys.low) * factor < 1e9) {
            keys.low = y + (keys.low - y) * factor;
            keys.high = y + (keys.high - y) * factor;
        }
        if (!io.KeyShift && (keys.right - keys.left) * factor > 0.01) {
            keys.left = std::max(x + (keys.left - x) * factor, 0.0);
            keys.right = std::min(x + (keys.right - x) * factor, 1.0);
        }
        keys.fitted = false;
    }
    if (ImGui::IsItemActive() && ImGui::IsMouseDown(ImGuiMouseButton_Middle)) {
        const ImVec2 before = io.MousePos - io.MouseDelta;
        const double x =
            std::clamp(plot.x_of(before) - plot.x_of(io.MousePos), -keys.left, 1 - keys.right);
        const double y = plot.y_of(before) - plot.y_of(io.MousePos);
        keys.left += x;
        keys.right += x;
        keys.low += y;
        keys.high += y;
        keys.fitted = false;
    }
}

// On a key or a slope, on a line, or on nothing. Returns whether a key was added.
bool press_plot(KeyEditing &keys, const Plot &plot, std::vector<curve> &lines, const Limits &limits)
{
    keys.grip = pick(keys, plot, lines);
    bool &selected = lines[keys.track].keys[keys.key].selected;
    if (keys.grip == GRIP_KEY && ImGui::GetIO().KeyShift) {
        selected = !selected;
        keys.grip = selected ? GRIP_KEY : GRIP_NONE;
        return false;
    }
    if (!selected)
        select_only(keys, lines);
    if (keys.grip)
        return false;

    const double x = round_within(plot.x_of(ImGui::GetMousePos()), plot.right - plot.left);
    bool on_line = false;
    for (size_t k = 0; k < lines.size(); k++) {
        if (is_near(plot.at(x, curve_at(&lines[k], 0, x)))) {
            on_line = true;
            keys.track = static_cast<int>(k);
        }
    }
    const bool adds = on_line || ImGui::IsMouseDoubleClicked(0);
    const int added = adds ? curve_insert(&lines[keys.track], x) : -1;
    keys.grip = added < 0 ? GRIP_BOX : GRIP_KEY;
    keys.key = added < 0 ? keys.key : added;
    if (added >= 0 || !ImGui::GetIO().KeyShift)
        select_only(keys, lines);
    if (added >= 0 && !on_line)
        drag(keys, plot, lines, limits);
    return added >= 0;
}

void remove_keys(std::vector<curve> &lines)
{
    for (curve &line : lines)
        curve_remove_selected(&line);
}

// Returns whether any track was changed.
bool edit_plot(Editor &editor, const Plot &plot, std::vector<curve> &lines, const Limits &limits)
{
    KeyEditing &keys = editor.keys;
    const bool hovered = ImGui::IsItemHovered();
    zoom_and_pan(keys, plot);
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left))
        keys.grip = GRIP_NONE;
    if (hovered && ImGui::IsMouseClicked(ImGuiMouseButton_Left))
        return press_plot(keys, plot, lines, limits);
    if (keys.grip && ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(3))) {
        if (keys.grip == GRIP_BOX)
            select_in_box(keys, plot, lines);
        else
            drag(keys, plot, lines, limits);
        return keys.grip != GRIP_BOX;
    }

    const int struck = hovered && ImGui::IsMouseClicked(ImGuiMouseButton_Right)
                           ? pick(keys, plot, lines)
                           : GRIP_NONE;
    if (struck == GRIP_KEY && !lines[keys.track].keys[keys.key].selected)
        select_only(keys, lines);
    if (struck == GRIP_KEY || (hovered && editor.delete_pressed))
        remove_keys(lines);
    else if (struck)
        lines[keys.track].keys[keys.key].sloped = false;
    return struck || (hovered && editor.delete_pressed);
}

void draw_keys(const KeyEditing &keys, const Plot &plot, const std::vector<curve> &lines)
{
    ImDrawList *list = ImGui::GetWindowDrawList();
    for (size_t k = 0; k < lines.size(); k++) {
        for (int i = 0; i < lines[k].count; i++) {
            const ImVec2 at = plot.at(lines[k].keys[i].x, lines[k].keys[i].y[0]);
            const bool selected = lines[k].keys[i].selected;
            const bool shown = static_cast<int>(k) == keys.track && i == keys.key;
            for (const bool out : {false, true}) {
                if (shown && has_knob(lines[k], i, out)) {
                    const ImVec2 knob = slope_knob(plot, lines[k], i, out);
                    list->AddLine(at, knob, theme::soft);
                    list->AddCircleFilled(knob, px(3), theme::text);
                    record_control_at(out ? "slope out" : "slope in", knob);
                }
            }
            list->AddCircleFilled(at, px(selected || is_near(at) ? 6 : 5),
                                  selected ? theme::text : track_colors[k]);
            list->AddCircleFilled(at, px(3), selected ? track_colors[k] : theme::well);
            record_control_at(format(k ? "upper key %d" : "key %d", i), at);
        }
    }
    if (keys.grip == GRIP_BOX) {
        const ImVec2 from = ImGui::GetIO().MouseClickedPos[0], to = ImGui::GetMousePos();
        list->AddRectFilled(ImMin(from, to), ImMax(from, to), theme::faded(theme::blue, 30));
        list->AddRect(ImMin(from, to), ImMax(from, to), theme::faded(theme::blue, 160));
    }
}

bool preset_buttons(curve &line, double height)
{
    int count = 0;
    curve preset;
    while (curve_preset(count, 1, &preset))
        count++;
    const ImVec2 size((row_width() - px(20)) / static_cast<float>(count) - px(4),
                      ImGui::GetFrameHeight());
    bool changed = false;
    for (int i = 0; const char *name = curve_preset(i, 1, &preset); i++) {
        if (i)
            ImGui::SameLine();
        const ImVec2 at = ImGui::GetCursorScreenPos(), inset(px(5), px(4));
        if (ImGui::InvisibleButton(name, size))
            changed = curve_preset(i, height, &line) != nullptr;
        record_control(name);
        tooltip(name);
        ImGui::GetWindowDrawList()->AddRectFilled(
            at, at + size, ImGui::IsItemHovered() ? theme::hover : theme::raised, px(4));
        draw_lines({ImFloor(at + inset), at + size - inset, 0, 1, 0, 1}, {preset}, 1);
    }
    return changed;
}

bool key_controls(KeyEditing &keys, std::vector<curve> &lines, const Limits &limits,
                  const char *unit)
{
    const float styles = style_switch_width(), box = (row_width() - styles - px(56)) / 2;
    curve &line = lines[keys.track];
    bool changed = style_switch(&line.style, styles);
    double x = line.keys[keys.key].x, y = line.keys[keys.key].y[0];
    ImGui::SameLine();
    bool moved = number_box("key x", &x, {0, 1}, nullptr, box, theme::axes[0]);
    ImGui::SameLine();
    moved |= number_box("key y", &y, limits, unit, box, theme::axes[1]);
    if (moved)
        move_keys(keys, lines, limits, x, y);
    ImGui::SameLine();
    if (icon_button(icon::trash, "Delete the key", false, "Delete the selected keys", 20)) {
        remove_keys(lines);
        changed = true;
    }
    ImGui::SameLine();
    if (icon_button(icon::size, "Fit", false, "Fit the view. Ctrl and the wheel zoom.", 20))
        keys.fitted = true;
    return changed || moved;
}

} // namespace

float style_switch_width()
{
    return px(row_width() < px(320) ? 84 : 156);
}

bool style_switch(curve_style *style, float width)
{
    static const char *const labels[] = {"Linear", "Smooth", "Step", nullptr};
    const int before = *style;
    int chosen = before;
    if (width >= px(156)) {
        segments(labels, &chosen, width);
    } else if (begin_choice("style", labels[chosen], width)) {
        for (int i = 0; labels[i]; i++)
            if (menu_item(labels[i], i == before))
                chosen = i;
        ImGui::EndPopup();
    }
    *style = static_cast<curve_style>(chosen);
    return chosen != before;
}

void draw_curve_preview(const fleck_node *value, ImVec2 min, ImVec2 max)
{
    std::vector<curve> lines(1);
    curve_read(value, lines.data());
    Plot plot = {ImFloor(min), max, 0, 1, 0, 1};
    fit(lines, &plot.low, &plot.high);
    draw_lines(plot, lines, px(1));
}

void toggle_keys(Editor &editor, const std::string &place)
{
    const bool was_open = editor.keys.place == place;
    editor.keys = {};
    editor.keys.place = was_open ? "" : place;
    editor.keys.settling = 2;
}

void curve_box(Editor &editor, const std::vector<NodeRef> &tracks, float width)
{
    const ImVec2 at = ImGui::GetCursorScreenPos(), size(width, ImGui::GetFrameHeight());
    if (ImGui::InvisibleButton(tracks[0].place.c_str(), size))
        toggle_keys(editor, tracks[0].place);
    record_control(tracks[0].place);
    if (!ImGui::IsItemVisible())
        return;
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddRectFilled(at, at + size, ImGui::IsItemHovered() ? theme::raised : theme::well, px(4));
    const std::vector<curve> lines = read_tracks(tracks);
    Plot plot = {at + ImVec2(px(4), px(4)), at + size - ImVec2(px(4), px(4)), 0, 1, 0, 1};
    fit(lines, &plot.low, &plot.high);
    draw_lines(plot, lines, px(1));
    if (editor.keys.place == tracks[0].place)
        list->AddRect(at, at + size, theme::faded(theme::accent, 130), px(4));
}

void curve_editor(Editor &editor, const std::vector<NodeRef> &tracks, const fleck_field &field)
{
    KeyEditing &keys = editor.keys;
    if (keys.place != tracks[0].place)
        return;
    std::vector<curve> lines = read_tracks(tracks);
    for (size_t k = 0; k < lines.size(); k++)
        for (int i = 0; i < lines[k].count; i++)
            lines[k].keys[i].selected = keys.selected[k][i];
    hold_selection(keys, lines);

    // The view holds still under a drag.
    if (keys.fitted && !ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
        fit(lines, &keys.low, &keys.high);
        keys.high += (keys.high - keys.low) * 0.12;
        keys.left = 0;
        keys.right = 1;
    }
    const ImVec2 at = ImGui::GetCursorScreenPos(), size(row_width(), px(150));
    const Plot plot = {at + ImVec2(px(40), px(8)),
                       at + size - ImVec2(px(14), px(24)),
                       keys.left,
                       keys.right,
                       keys.low,
                       keys.high};
    const Limits limits = limits_of(editor, field);
    ImGui::InvisibleButton("plot", size,
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonMiddle);
    record_control("plot");
    if (ImGui::IsItemHovered())
        show_hint(
            editor,
            "Click the curve to add a key  ·  Drag a box or Shift+click to select several  ·  "
            "Right-click deletes  ·  Ctrl snaps");
    bool changed = edit_plot(editor, plot, lines, limits);
    hold_selection(keys, lines);
    ImGui::GetWindowDrawList()->AddRectFilled(at, at + size, theme::well, px(5));
    ImGui::PushClipRect(at, at + size, true);
    draw_grid(plot, at, at + size);
    draw_lines(plot, lines, px(2));
    draw_keys(keys, plot, lines);
    ImGui::PopClipRect();
    changed |= key_controls(keys, lines, limits, field.unit);
    curve &line = lines[keys.track];
    double peak = 0;
    for (int i = 0; i < line.count; i++)
        peak = std::fabs(line.keys[i].y[0]) > std::fabs(peak) ? line.keys[i].y[0] : peak;
    changed |= preset_buttons(line, peak != 0 ? peak : 1);
    if (field.name) {
        ImGui::SameLine();
        presets_button(editor, target_of(editor, tracks[keys.track], field));
    }
    end_keys(keys, at.y);

    for (size_t k = 0; k < lines.size(); k++) {
        keys.selected[k].reset();
        for (int i = 0; i < lines[k].count; i++)
            keys.selected[k][i] = lines[k].keys[i].selected;
        if (changed)
            curve_write(tracks[k].node(), &lines[k]);
    }
}

// Holds its row under the pointer though another editor has closed above, and shows all of it.
void end_keys(KeyEditing &keys, float top)
{
    ImGui::Dummy({1, px(2)});
    const float hidden =
        ImGui::GetItemRectMax().y - ImGui::GetWindowPos().y - ImGui::GetWindowHeight();
    if (keys.settling == 2)
        keys.top = top;
    if (keys.settling == 1)
        ImGui::SetScrollY(ImGui::GetScrollY() + std::max(top - keys.top, hidden));
    keys.settling = std::max(keys.settling - 1, 0);
}
