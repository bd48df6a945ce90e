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
    ImGui::SetCursorPos({px(196), px(7)});
    if (begin_choice("speed", format("%g×", play.speed), px(66))) {
        for (const double speed : {0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0})
            if (menu_item(format("%g×", speed), speed == play.speed))
                play.speed = speed;
        ImGui::EndPopup();
    }
    ImGui::SameLine(0, px(8));
    if (icon_button(icon::dice, "Next seed", false, "Play with another seed")) {
        play.seed++;
        preview_seek(&play, play.sim.time);
    }
    ImGui::SameLine();
    double seed = play.seed;
    if (number_box("seed", &seed, {0, 1e9, 1, true}, "seed", px(104))) {
        play.seed = static_cast<uint32_t>(seed);
        preview_seek(&play, play.sim.time);
    }
}

// Drags a number of seconds by the item that was just made.
void drag_time(Editor &editor, const Ruler &ruler, int emitter, fleck_node *owner, const char *key,
               double initial, double least)
{
    if (ImGui::IsItemActivated()) {
        select_emitter(editor, emitter);
        editor.drag_start = node_number_at(owner, key, initial);
    }
    if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(3))) {
        const double moved = editor.drag_start + ruler.seconds(ImGui::GetMouseDragDelta(0, 0).x);
        fleck_node_set_number(owner, key, std::max(round_within(moved, ruler.length), least));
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

void draw_track(Editor &editor, const Ruler &ruler, int index, float top)
{
    fleck_node *emitter = emitter_at(editor.doc, index);
    const fleck_node *bursts = fleck_node_find(emitter, "emission.bursts");
    const double delay = node_number_at(emitter, "delay", 0);
    const double duration = std::max(node_number_at(emitter, "duration", 1), 1e-3);
    const bool loops = node_number_at(emitter, "loop", 1) != 0;
    const bool dark = document_hides(editor.doc, emitter_name(editor.doc, index)) ||
                      node_number_at(emitter, "enabled", 1) == 0;
    const bool streams = fleck_node_find(emitter, "emission.rate") ||
                         fleck_node_find(emitter, "emission.per_distance");
    const double first = loops ? std::max(std::floor((ruler.start - delay) / duration), 0.0) : 0;
    const double begin = delay + first * duration;
    const std::string name = format("track %d", index);
    // An item that is made earlier takes the pointer from those under it.
    for (int i = 0; i < items_count(bursts); i++) {
        const float x = ruler.x(begin + node_number_at(items_at(bursts, i), "time", 0));
        grip(name + format(" burst %d", i), ruler, x - px(5), x + px(5), top);
        drag_time(editor, ruler, index, items_at(bursts, i), "time", 0, 0);
    }
    const float end = ruler.x(begin + duration);
    if (grip(name + " end", ruler, end - px(5), end + px(4), top))
        ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    drag_time(editor, ruler, index, emitter, "duration", 1, 0.01);
    const bool lit = grip(name, ruler, ruler.x(begin), end, top);
    drag_time(editor, ruler, index, emitter, "delay", 0, 0);
    ImGui::PushClipRect({ruler.left - px(6), top}, {ruler.right, top + px(track_height)}, true);
    const ImU32 color = dark ? theme::faint : theme::of_emitter(index);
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

void scrub(Editor &editor, const Ruler &ruler, const char *name, ImVec2 at, float height)
{
    ImGui::SetCursorScreenPos(at);
    ImGui::InvisibleButton(name, {ruler.right - ruler.left, std::max(height, 1.F)});
    record_control(name);
    if (!ImGui::IsItemActive())
        return;
    const double offset = ruler.seconds(ImGui::GetMousePos().x - ruler.left);
    const double time = ruler.start + std::clamp(std::round(offset / PREVIEW_STEP) * PREVIEW_STEP,
                                                 0.0, ruler.length - PREVIEW_STEP);
    editor.play.playing = false;
    if (time != editor.play.sim.time)
        preview_seek(&editor.play, time);
}

void draw_playhead(const Editor &editor, const Ruler &ruler, float top, float bottom)
{
    const float x = ruler.x(editor.play.sim.time);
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

float timeline_height(const Editor &editor)
{
    const auto tracks = static_cast<float>(std::clamp(emitter_count(editor.doc), 2, 6));
    return px(62) + px(6) + tracks * px(track_height);
}

void timeline(Editor &editor)
{
    const ImVec2 at = ImGui::GetWindowPos(), end = at + ImGui::GetWindowSize();
    transport(editor);
    // The scale holds still while a bar is dragged, though that changes the effect's length.
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left))
        editor.page_length = preview_length(&editor.play);
    const double length = editor.page_length;
    const Ruler ruler = {at.x + px(124), std::max(end.x - px(stats_width), at.x + px(160)),
                         std::floor(editor.play.sim.time / length) * length, length};
    const float top = at.y + px(40), tracks = at.y + px(62);
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddRectFilled({ruler.left, top}, {ruler.right, end.y - px(6)}, theme::well, px(4));
    draw_ticks(ruler, top, end.y - px(6));
    draw_costs(end.x, top + px(2), theme::faint, "Count", "Memory", "Step");
    scrub(editor, ruler, "ruler", {ruler.left, top}, tracks - top);
    draw_playhead(editor, ruler, top, tracks);
    const float head = ruler.x(editor.play.sim.time);
    list->AddTriangleFilled({head - px(5), top}, {head + px(5), top}, {head, top + px(7)},
                            theme::accent);
    ImGui::SetCursorScreenPos({at.x, tracks});
    ImGui::BeginChild("tracks", {0, -px(6)});
    const ImVec2 first = ImGui::GetCursorScreenPos();
    float y = first.y;
    for (int i = 0; i < emitter_count(editor.doc); i++, y += px(track_height)) {
        const std::string name = emitter_name(editor.doc, i);
        const ImU32 color = i == editor.selected ? theme::text : theme::soft;
        ImGui::SetCursorScreenPos({at.x, y});
        if (ImGui::InvisibleButton(format("name %d", i).c_str(), {px(116), px(track_height)}))
            select_emitter(editor, i);
        if (i == editor.selected)
            ImGui::GetWindowDrawList()->AddRectFilled({at.x, y}, {end.x, y + px(track_height)},
                                                      theme::rgb(0xffffff, 10));
        draw_text({at.x + px(14), y + px(3)}, px(102), color, name);
        draw_track(editor, ruler, i, y);
        const fleck_emitter_stats stats = preview_measure(&editor.play, name.c_str());
        const double kilobytes = static_cast<double>(stats.bytes) / 1024;
        const double micros =
            1e6 * (stats.update_seconds + stats.birth_seconds + stats.removal_seconds);
        // Smoothed, so that it can be read.
        float &shown = *ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID(name.c_str()),
                                                              static_cast<float>(micros));
        shown = ImLerp(shown, static_cast<float>(micros), 0.08F);
        draw_costs(end.x, y + px(3), color, count_text(stats.particles),
                   kilobytes < 1000 ? format("%.0f KB", kilobytes)
                                    : format("%.1f MB", kilobytes / 1024),
                   shown < 1000 ? format("%.0f µs", shown) : format("%.1f ms", shown / 1000));
    }
    scrub(editor, ruler, "background", {ruler.left, first.y}, std::max(y, end.y - px(6)) - first.y);
    draw_playhead(editor, ruler, tracks, end.y);
    ImGui::EndChild();
}
