// The transport, and a track for each emitter with its cost beside it.
#include "actions.h"
#include "editor_state.h"
#include "panels.h"

namespace
{

// The page of time that is shown, and where.
struct Ruler {
    float left, right;
    double start, length;

    float x(double time) const
    {
        const double fraction = std::clamp((time - start) / length, -1.0, 2.0);
        return std::round(ImLerp(left, right, static_cast<float>(fraction)));
    }
    double seconds(float pixels) const
    {
        return pixels / (right - left) * length;
    }
};

constexpr float track_height = 21, stats_width = 196;
constexpr double least_zoomed_length = 0.1, most_zoomed_length = 3600;

void transport(Editor &editor)
{
    preview &play = editor.play;
    const auto action = [&editor](Icon symbol, const char *label, bool on = false) {
        if (icon_button(symbol, label, on,
                        format("%s  (%s)", label, find_action(label).shortcut).c_str(), 26))
            run_action(editor, label);
        ImGui::SameLine(0, px(2));
    };
    ImGui::SetCursorPos({px(8), px(6)});
    action(icon::rewind, "Restart");
    action(icon::back, "Step back");
    action(play.playing ? icon::pause : icon::play, "Play or pause", true);
    action(icon::forward, "Step forward");
    draw_title(ImGui::GetCursorScreenPos() + ImVec2(px(10), px(5)), theme::text,
               format("%.2f s", play.sim.time));
    ImGui::SetCursorPos({px(184), px(7)});
    if (begin_choice("playback speed", format("%g×", play.speed), px(66))) {
        for (const double speed : {0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0})
            if (menu_item(format("%g×", speed), speed == play.speed))
                play.speed = speed;
        ImGui::EndPopup();
    }
    ImGui::SameLine(0, px(4));
    if (icon_button(icon::loop, "Loop a range", preview_loops(&play),
                    "Loop a range  (L). Shift+drag on the ruler sets it."))
        run_action(editor, "Loop a range");
    ImGui::SameLine(0, 0);
    ImGui::BeginDisabled(editor.zoomed_length == 0);
    if (icon_button(icon::zoom_out, "Show all of the time", false,
                    "Show all of the time. The wheel on the ruler zooms."))
        run_action(editor, "Show all of the time");
    ImGui::EndDisabled();
    ImGui::SameLine(0, 0);
    if (icon_button(icon::dice, "Next seed", false, "Play with another seed")) {
        play.seed++;
        preview_seek(&play, play.sim.time);
    }
    if (ImGui::GetWindowWidth() < px(450))
        return;

    ImGui::SameLine();
    double seed = play.seed;
    if (number_box("seed", &seed, {0, 1e9, 1, true}, "seed", px(104))) {
        play.seed = static_cast<uint32_t>(seed);
        preview_seek(&play, play.sim.time);
    }
}

// Drags a number of seconds by the item that was just made.
void drag_time(Editor &editor, const Ruler &ruler, const outline_row &row, fleck_node *owner,
               const char *key, double initial, double least)
{
    if (ImGui::IsItemActivated()) {
        // A selection of several stays, and moves together.
        if (row.emitter >= 0 && is_selected(editor, row))
            selection_add(&editor.selected, row.emitter);
        else
            click_row(editor, row);
        editor.drag_start = node_number_at(owner, key, initial);
    }
    if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(3))) {
        const double moved = editor.drag_start + ruler.seconds(ImGui::GetMouseDragDelta(0, 0).x);
        fleck_node_set_number(owner, key, std::max(round_within(moved, ruler.length), least));
        editor.drags_offset = true;
    }
    if (ImGui::IsItemActive() || ImGui::IsItemHovered())
        show_hint(editor,
                  format("Drag to change the %s: %g s", key, node_number_at(owner, key, initial)));
}

bool grip(const std::string &name, const Ruler &ruler, float left, float right, float top)
{
    left = std::clamp(left, ruler.left - px(6), ruler.right);
    ImGui::SetCursorScreenPos({left, top});
    ImGui::InvisibleButton(
        name.c_str(),
        {std::max(std::min(right, ruler.right + px(5)) - left, 1.F), px(track_height)});
    record_control(name);
    return ImGui::IsItemHovered() || ImGui::IsItemActive();
}

void draw_bursts(const Ruler &ruler, const fleck_node *bursts, double begin, double duration,
                 float y)
{
    for (int i = 0; i < items_count(bursts); i++) {
        const fleck_node *burst = items_at(bursts, i);
        const double cycles = node_number_at(burst, "cycles", 1);
        for (int k = 0; k < 100 && (cycles == 0 || k < cycles); k++) {
            const double time =
                node_number_at(burst, "time", 0) + k * node_number_at(burst, "interval", 0.1);
            if (time >= duration)
                break;
            const float x = ruler.x(begin + time), half = px(k ? 3 : 5);
            ImGui::GetWindowDrawList()->AddQuadFilled({x, y - half}, {x + half, y}, {x, y + half},
                                                      {x - half, y}, theme::text);
        }
    }
}

// An inner effect is a bar that begins at its delay.
void draw_part_track(Editor &editor, const Ruler &ruler, const outline_row &row, float top)
{
    fleck_node *part = part_ref(editor, row.part).node();
    const float left = std::max(ruler.x(node_number_at(part, "delay", 0)), ruler.left);
    const float right = std::min(left + px(90), ruler.right);
    const bool lit = grip(format("part track %d", row.part), ruler, left, right, top);
    drag_time(editor, ruler, row, part, "delay", 0, 0);

    const ImU32 color = theme::faded(row_color(editor, row), lit ? 230 : 180);
    const ImU32 clear = theme::faded(color, 0);
    if (left < right)
        ImGui::GetWindowDrawList()->AddRectFilledMultiColor(
            {left, top + px(4)}, {right, top + px(track_height - 4)}, color, clear, clear, color);
}

void draw_track(Editor &editor, const Ruler &ruler, const outline_row &row, float top)
{
    const int index = row.emitter;
    fleck_node *emitter = emitter_at(editor.doc, index);
    const fleck_node *bursts = fleck_node_find(emitter, "emission.bursts");
    const double delay = node_number_at(emitter, "delay", 0);
    const double duration = std::max(node_number_at(emitter, "duration", 1), 1e-3);
    const bool loops = node_number_at(emitter, "loop", 1) != 0;
    const bool streams = fleck_node_find(emitter, "emission.rate") ||
                         fleck_node_find(emitter, "emission.per_distance");
    const double first = loops ? std::max(std::floor((ruler.start - delay) / duration), 0.0) : 0;
    const double begin = delay + first * duration;
    const std::string name = format("track %d", index);
    // An item that is made earlier takes the pointer from those under it.
    for (int i = 0; i < items_count(bursts); i++) {
        const float x = ruler.x(begin + node_number_at(items_at(bursts, i), "time", 0));
        grip(name + format(" burst %d", i), ruler, x - px(5), x + px(5), top);
        drag_time(editor, ruler, row, items_at(bursts, i), "time", 0, 0);
    }
    const float end = ruler.x(begin + duration);
    if (grip(name + " end", ruler, end - px(5), end + px(4), top))
        ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    drag_time(editor, ruler, row, emitter, "duration", 1, 0.01);
    const bool lit = grip(name, ruler, ruler.x(begin), end, top);
    drag_time(editor, ruler, row, emitter, "delay", 0, 0);
    ImGui::PushClipRect({ruler.left - px(6), top}, {ruler.right, top + px(track_height)}, true);
    const ImU32 color = row_color(editor, row);
    // Loops that are too short to tell apart make one bar.
    const bool blurs = loops && duration < ruler.seconds(px(4));
    if (blurs)
        ImGui::GetWindowDrawList()->AddRectFilled(
            {std::max(ruler.x(begin), ruler.left), top + px(4)},
            {ruler.right, top + px(track_height - 4)}, theme::faded(color, 120), px(3));
    for (int k = 0;
         (k == 0 || (loops && !blurs)) && begin + k * duration < ruler.start + ruler.length; k++) {
        const double from = begin + k * duration;
        unsigned alpha = lit ? 230 : 180;
        if (k > 0)
            alpha = 60;
        if (!streams)
            alpha /= 2;
        ImGui::GetWindowDrawList()->AddRectFilled(
            {std::max(ruler.x(from), ruler.left), top + px(4)},
            {std::max(ruler.x(from + duration) - 1, ruler.left), top + px(track_height - 4)},
            theme::faded(color, alpha), px(3));
        draw_bursts(ruler, bursts, from, duration, top + px(track_height) / 2);
    }
    ImGui::PopClipRect();
}

void draw_costs(float right, float y, ImU32 color, const std::string &count,
                const std::string &memory, const std::string &time)
{
    draw_text_right({right - px(138), y}, color, count);
    draw_text_right({right - px(76), y}, color, memory);
    draw_text_right({right - px(14), y}, color, time);
}

void draw_ticks(const Ruler &ruler, float top, float bottom)
{
    const double step = round_step(ruler.seconds(px(56)));
    for (int i = 0; i < 200; i++) {
        const double time = (std::ceil(ruler.start / step) + i) * step;
        const float x = ruler.x(time);
        if (x > ruler.right)
            break;
        ImGui::GetWindowDrawList()->AddLine({x, top + px(4)}, {x, bottom}, theme::card);
        if (x + px(28) < ruler.right)
            draw_text({x + px(5), top + px(2)}, FLT_MAX, theme::faint, format("%g", time));
    }
}

// To the nearest step, and within what is shown.
double time_under_pointer(const Ruler &ruler)
{
    const double offset = ruler.seconds(ImGui::GetMousePos().x - ruler.left);
    return std::round((ruler.start + std::clamp(offset, 0.0, ruler.length)) / PREVIEW_STEP) *
           PREVIEW_STEP;
}

void scrub(Editor &editor, const Ruler &ruler, const char *name, ImVec2 at, float height)
{
    preview &play = editor.play;
    ImGui::SetCursorScreenPos(at);
    ImGui::InvisibleButton(name, {ruler.right - ruler.left, std::max(height, 1.F)});
    record_control(name);
    if (ImGui::IsItemHovered())
        show_hint(editor,
                  "Drag to scrub  ·  Shift+drag loops a range  ·  Wheel zooms  ·  Right-drag pans");
    if (ImGui::IsItemActivated())
        editor.drag_start = ImGui::GetIO().KeyShift ? time_under_pointer(ruler) : -1;
    if (!ImGui::IsItemActive())
        return;

    const double time = time_under_pointer(ruler);
    if (editor.drag_start >= 0) {
        const bool any = time != editor.drag_start;
        play.loop[0] = any ? std::min(time, editor.drag_start) : 0;
        play.loop[1] = any ? std::max(time, editor.drag_start) : 0;
        return;
    }
    play.playing = false;
    const double held = std::min(time, ruler.start + ruler.length - PREVIEW_STEP / 2);
    if (held != play.sim.time)
        preview_seek(&play, held);
}

void loop_grips(Editor &editor, const Ruler &ruler, float top)
{
    double *loop = editor.play.loop;
    for (int end = 0; preview_loops(&editor.play) && end < 2; end++) {
        const float x = ruler.x(loop[end]);
        if (grip(end ? "loop end" : "loop start", ruler, x - px(5), x + px(5), top))
            ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
        if (ImGui::IsItemActive())
            loop[end] = end ? std::max(time_under_pointer(ruler), loop[0] + PREVIEW_STEP)
                            : std::min(time_under_pointer(ruler), loop[1] - PREVIEW_STEP);
    }
}

void draw_loop(const preview &play, const Ruler &ruler, float top, float ruler_bottom, float bottom)
{
    const float left = std::max(ruler.x(play.loop[0]), ruler.left);
    const float right = std::min(ruler.x(play.loop[1]), ruler.right);
    if (!preview_loops(&play) || left > right)
        return;

    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddRectFilled({left, top}, {right, ruler_bottom}, theme::faded(theme::blue, 60));
    list->AddRectFilled({left, ruler_bottom}, {right, bottom}, theme::faded(theme::blue, 16));
    for (const float x : {left, right})
        list->AddRectFilled({x - px(2), top}, {x + px(2), ruler_bottom}, theme::blue, px(2));
}

// The wheel alone scrolls the tracks, so there it takes Ctrl.
void zoom_and_pan(Editor &editor, const Ruler &ruler, float top, float tracks)
{
    const ImGuiIO &io = ImGui::GetIO();
    if (!ImGui::IsWindowHovered(ImGuiHoveredFlags_ChildWindows) || io.MousePos.y < top ||
        io.MousePos.x < ruler.left || io.MousePos.x > ruler.right)
        return;

    if (io.MouseWheel != 0 && (io.MousePos.y < tracks || io.KeyCtrl)) {
        const double offset = ruler.seconds(io.MousePos.x - ruler.left);
        editor.zoomed_length = std::clamp(ruler.length * std::pow(0.8, io.MouseWheel),
                                          least_zoomed_length, most_zoomed_length);
        editor.zoomed_start =
            std::max(ruler.start + offset * (1 - editor.zoomed_length / ruler.length), 0.0);
    } else if (ImGui::IsMouseDragging(ImGuiMouseButton_Right) ||
               ImGui::IsMouseDragging(ImGuiMouseButton_Middle)) {
        editor.zoomed_length = ruler.length;
        editor.zoomed_start = std::max(ruler.start - ruler.seconds(io.MouseDelta.x), 0.0);
    }
}

Ruler ruler_of(Editor &editor, float left, float right)
{
    // The scale holds still while a bar is dragged, though that changes the effect's length.
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left))
        editor.page_length = preview_length(&editor.play);

    // A playhead that runs out of a zoomed view turns its page, unless a range loops.
    const double time = editor.play.sim.time;
    if (editor.zoomed_length > 0 && editor.play.playing && !preview_loops(&editor.play) &&
        (time < editor.zoomed_start || time > editor.zoomed_start + editor.zoomed_length))
        editor.zoomed_start = std::floor(time / editor.zoomed_length) * editor.zoomed_length;
    if (editor.zoomed_length > 0)
        return {left, right, editor.zoomed_start, editor.zoomed_length};

    const double length = editor.page_length;
    return {left, right, std::floor(time / length) * length, length};
}

void draw_row_costs(const Editor &editor, const outline_row &row, float right, float y, ImU32 color)
{
    const fleck_emitter_stats stats = preview_measure(&editor.play, row.name);
    const auto seconds =
        static_cast<float>(stats.update_seconds + stats.birth_seconds + stats.removal_seconds);
    // Smoothed, so that it can be read.
    float &shown = *ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID(row.name), seconds);
    shown = ImLerp(shown, seconds, 0.08F);
    draw_costs(right, y, color, count_text(stats.particles), bytes_text(stats.bytes),
               seconds_text(shown));
}

// The effect's own emitters, and one for each effect that is directly inside it.
std::vector<const outline_row *> track_rows(const Editor &editor)
{
    std::vector<const outline_row *> rows = unfolded_rows(editor);
    const auto is_inner = [](const outline_row *row) { return row->part >= 0 && row->depth > 0; };
    rows.erase(std::remove_if(rows.begin(), rows.end(), is_inner), rows.end());
    return rows;
}

float indent_of(const outline_row &row)
{
    return px(14) + px(10) * static_cast<float>(std::min(row.depth, 8));
}

void draw_playhead(const Editor &editor, const Ruler &ruler, float top, float bottom)
{
    const float x = ruler.x(editor.play.sim.time);
    if (x >= ruler.left && x <= ruler.right)
        ImGui::GetWindowDrawList()->AddRectFilled({x - 1, top}, {x + px(1), bottom}, theme::accent);
}

} // namespace

std::string count_text(size_t count)
{
    const auto number = static_cast<double>(count);
    return number < 1e4   ? format("%.0f", number)
           : number < 1e6 ? format("%.0fk", number / 1e3)
                          : format("%.1fM", number / 1e6);
}

std::string seconds_text(double seconds)
{
    return seconds < 1e-3 ? format("%.0f µs", seconds * 1e6) : format("%.1f ms", seconds * 1e3);
}

std::string bytes_text(size_t bytes)
{
    const double kilobytes = static_cast<double>(bytes) / 1024;
    return kilobytes < 1000 ? format("%.0f KB", kilobytes) : format("%.1f MB", kilobytes / 1024);
}

float timeline_height(const Editor &editor)
{
    const float room = std::floor((ImGui::GetIO().DisplaySize.y - px(400)) / px(track_height));
    const auto tracks = static_cast<float>(track_rows(editor).size());
    return px(62) + px(6) + std::clamp(std::min(tracks, room), 2.F, 6.F) * px(track_height);
}

void timeline(Editor &editor)
{
    const ImVec2 at = ImGui::GetWindowPos(), end = at + ImGui::GetWindowSize();
    transport(editor);
    const std::vector<const outline_row *> rows = track_rows(editor);
    float names = px(end.x - at.x < px(450) ? 80 : 124);
    for (const outline_row *row : rows)
        names = std::max(names, indent_of(*row) + ImGui::CalcTextSize(row->label).x + px(12));
    names = std::round(std::min(names, (end.x - at.x) * 0.3F));
    const bool has_costs = end.x - at.x - names > px(stats_width + 260);
    const Ruler ruler = ruler_of(editor, at.x + names, end.x - px(has_costs ? stats_width : 14));

    const float top = at.y + px(40), tracks = at.y + px(62), bottom = end.y - px(6);
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddRectFilled({ruler.left, top}, {ruler.right, bottom}, theme::well, px(4));
    draw_loop(editor.play, ruler, top, tracks, bottom);
    draw_ticks(ruler, top, bottom);
    if (has_costs)
        draw_costs(end.x, top + px(2), theme::faint, "Count", "Memory", "Step");
    zoom_and_pan(editor, ruler, top, tracks);
    loop_grips(editor, ruler, top);
    scrub(editor, ruler, "ruler", {ruler.left, top}, tracks - top);
    draw_playhead(editor, ruler, top, tracks);
    const float head = ruler.x(editor.play.sim.time);
    record_control_at("playhead", {head, top + px(4)});
    if (head >= ruler.left && head <= ruler.right)
        list->AddTriangleFilled({head - px(5), top}, {head + px(5), top}, {head, top + px(7)},
                                theme::accent);

    // An emitter's times are in the effect's own seconds, which its speed shortens.
    const double speed =
        std::clamp(node_number_at(document_root(editor.doc), "speed", 1), 1e-3, 1e3);
    const Ruler own = {ruler.left, ruler.right, ruler.start * speed, ruler.length * speed};
    ImGui::SetCursorScreenPos({at.x, tracks});
    ImGui::BeginChild("tracks", {0, -px(6)});
    const ImVec2 first = ImGui::GetCursorScreenPos();
    float y = first.y;
    for (const outline_row *row : rows) {
        const ImU32 color = is_selected(editor, *row) ? theme::text : theme::soft;
        ImGui::SetCursorScreenPos({at.x, y});
        if (ImGui::InvisibleButton(format("name %s", row->name).c_str(),
                                   {names - px(8), px(track_height)}))
            click_row(editor, *row);
        tooltip(row->name);
        if (is_selected(editor, *row))
            ImGui::GetWindowDrawList()->AddRectFilled({at.x, y}, {end.x, y + px(track_height)},
                                                      theme::rgb(0xffffff, 10));
        draw_text({at.x + indent_of(*row), y + px(3)}, names - indent_of(*row) - px(6), color,
                  row->label);
        (row->file ? draw_part_track : draw_track)(editor, own, *row, y);
        if (has_costs)
            draw_row_costs(editor, *row, end.x, y + px(3), color);
        y += px(track_height);
    }
    scrub(editor, ruler, "background", {ruler.left, first.y}, std::max(y, bottom) - first.y);
    draw_playhead(editor, ruler, tracks, end.y);
    ImGui::EndChild();
}
