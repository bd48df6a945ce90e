// Colours and gradients. A gradient's alpha markers stand above it, and its colours below.
#include "actions.h"
#include "clipboard.h"
#include "editor_state.h"

namespace
{

enum { TRACK_COLORS, TRACK_ALPHAS };

void draw_gradient(const gradient &ramp, fleck_color_space space, ImVec2 min, ImVec2 max)
{
    constexpr int pieces = 64;
    draw_checker(min, max);
    for (int i = 0; i < pieces; i++) {
        const float from = static_cast<float>(i) / pieces, to = static_cast<float>(i + 1) / pieces;
        const ImU32 left = shown_color(gradient_at(&ramp, from), space);
        const ImU32 right = shown_color(gradient_at(&ramp, to), space);
        ImGui::GetWindowDrawList()->AddRectFilledMultiColor({ImLerp(min.x, max.x, from), min.y},
                                                            {ImLerp(min.x, max.x, to), max.y}, left,
                                                            right, right, left);
        // A strip without alpha shows the colours of what is nearly transparent.
        ImGui::GetWindowDrawList()->AddRectFilledMultiColor(
            {ImLerp(min.x, max.x, from), std::round(ImLerp(min.y, max.y, 0.7F))},
            {ImLerp(min.x, max.x, to), max.y}, theme::faded(left, 255), theme::faded(right, 255),
            theme::faded(right, 255), theme::faded(left, 255));
    }
}

fleck_color color_of(const curve_key &key, int track)
{
    const auto part = [&](int i) {
        return static_cast<float>(key.y[track == TRACK_ALPHAS ? 0 : i]);
    };
    return {part(0), part(1), part(2), 1};
}

// One row of markers, whose tips touch the level `tip`. Returns whether it was changed.
bool marker_strip(Editor &editor, curve &line, int track, float left, float right)
{
    KeyEditing &keys = editor.keys;
    const char *name = track == TRACK_ALPHAS ? "alpha" : "color";
    const float top = ImGui::GetCursorScreenPos().y, height = px(19);
    ImGui::InvisibleButton(name, {row_width(), height});
    record_control(format("%s strip", name));
    const bool hovered = ImGui::IsItemHovered();
    const auto across = [&](int i) {
        return ImLerp(left, right, static_cast<float>(line.keys[i].x));
    };
    const float pointer = ImGui::GetMousePos().x;
    const double x = round_within((pointer - left) / (right - left), 1);
    int under = -1;
    float nearest = px(8);
    for (int i = 0; i < line.count; i++) {
        const float distance = std::fabs(across(i) - pointer);
        if (hovered && distance < nearest) {
            under = i;
            nearest = distance;
        }
    }

    if (hovered)
        show_hint(editor, "Click to add a marker  ·  Drag to move it  ·  Right-click deletes it");
    bool changed = false;
    if (ImGui::IsItemActivated()) {
        changed = under < 0;
        keys.key = std::max(under < 0 ? curve_insert(&line, x) : under, 0);
        keys.track = track;
    } else if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(3))) {
        keys.key = curve_move(&line, std::min(keys.key, line.count - 1), x);
        changed = true;
    } else if (under >= 0 &&
               (ImGui::IsMouseClicked(ImGuiMouseButton_Right) || editor.delete_pressed)) {
        curve_remove(&line, under);
        changed = true;
    }
    ImDrawList *list = ImGui::GetWindowDrawList();
    const float tip = track == TRACK_ALPHAS ? top + height + px(3) : top - px(3);
    const float direction = track == TRACK_ALPHAS ? -1 : 1;
    for (int i = 0; i < line.count; i++) {
        const ImVec2 center(std::round(across(i)), tip + direction * px(12)), half(px(7), px(7));
        const bool selected = keys.track == track && keys.key == i;
        const ImU32 rim = selected ? theme::accent : i == under ? theme::text : theme::faint;
        list->AddTriangleFilled({center.x, tip},
                                {center.x + direction * px(5), tip + direction * px(6)},
                                {center.x - direction * px(5), tip + direction * px(6)}, rim);
        list->AddRectFilled(center - half, center + half, rim, px(3));
        list->AddRectFilled(
            center - half + ImVec2(px(2), px(2)), center + half - ImVec2(px(2), px(2)),
            shown_color(color_of(line.keys[i], track),
                        track == TRACK_ALPHAS ? FLECK_GAMMA : document_color_space(editor.doc)),
            px(2));
        record_control_at(format("%s marker %d", name, i), center);
    }
    if (hovered && under < 0 && !ImGui::IsItemActive())
        draw_icon(icon::add, {pointer, tip + direction * px(12)}, theme::soft, 10);
    return changed;
}

bool marker_controls(Editor &editor, gradient &ramp)
{
    KeyEditing &keys = editor.keys;
    curve &line = keys.track == TRACK_ALPHAS ? ramp.alphas : ramp.colors;
    keys.key = std::min(keys.key, line.count - 1);
    const float box = (row_width() - style_switch_width() - px(32)) / 2;
    bool changed = style_switch(&ramp.alphas.style, style_switch_width());
    ramp.colors.style = ramp.alphas.style;
    ImGui::SameLine();
    double x = line.keys[keys.key].x;
    if (number_box("marker x", &x, {0, 1}, nullptr, box - px(14), theme::axes[0])) {
        keys.key = curve_move(&line, keys.key, x);
        changed = true;
    }
    ImGui::SameLine();
    curve_key &key = line.keys[keys.key];
    fleck_color color = color_of(key, keys.track);
    if (keys.track == TRACK_ALPHAS) {
        changed |= number_box("marker alpha", &key.y[0], {0, 1}, "α", box + px(14));
    } else if (color_box("marker color", &color, document_color_space(editor.doc), false,
                         box + px(14))) {
        key = {key.x, {color.r, color.g, color.b}, 0, 0, false, false};
        changed = true;
    }
    ImGui::SameLine();
    if (icon_button(icon::trash, "Delete the marker", false, nullptr, 20)) {
        curve_remove(&line, keys.key);
        changed = true;
    }
    return changed;
}

bool preset_buttons(gradient &ramp, fleck_color_space space)
{
    gradient preset;
    int count = 0;
    while (gradient_preset(count, space, &preset))
        count++;
    const ImVec2 size((row_width() - px(20)) / static_cast<float>(count) - px(4),
                      ImGui::GetFrameHeight());
    bool changed = false;
    for (int i = 0; const char *name = gradient_preset(i, space, &preset); i++) {
        if (i)
            ImGui::SameLine();
        const ImVec2 at = ImGui::GetCursorScreenPos();
        if (ImGui::InvisibleButton(name, size)) {
            ramp = preset;
            changed = true;
        }
        record_control(name);
        tooltip(name);
        draw_gradient(preset, space, at, at + size);
        ImGui::GetWindowDrawList()->AddRect(at, at + size,
                                            ImGui::IsItemHovered() ? theme::text : theme::line);
    }
    return changed;
}

} // namespace

ImU32 shown_color(fleck_color color, fleck_color_space space)
{
    const swatch shown = swatch_of(color, space);
    return ImGui::ColorConvertFloat4ToU32(
        {shown.rgba[0], shown.rgba[1], shown.rgba[2], shown.rgba[3]});
}

void draw_gradient_preview(const fleck_node *value, fleck_color_space space, ImVec2 min, ImVec2 max)
{
    gradient ramp;
    gradient_read(value, space, &ramp);
    draw_gradient(ramp, space, min, max);
}

bool color_box(const std::string &name, fleck_color *color, fleck_color_space space, bool alpha,
               float width)
{
    swatch shown = swatch_of(*color, space);
    const ImVec2 at = ImGui::GetCursorScreenPos(), size(width, ImGui::GetFrameHeight());
    ImGuiStorage *storage = ImGui::GetStateStorage();
    const ImGuiID id = ImGui::GetID((name + " intensity").c_str());
    if (ImGui::InvisibleButton(name.c_str(), size)) {
        ImGui::OpenPopup(name.c_str());
        storage->SetFloat(id, shown.intensity);
    }
    record_control(name);
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddRectFilled(at, at + size, theme::faded(shown_color(*color, space), 255), px(4));
    if (shown.rgba[3] < 1) {
        const ImVec2 bar(at.x + px(4), at.y + size.y - px(6));
        list->AddRectFilled(bar, bar + ImVec2(width - px(8), px(3)), theme::rgb(0));
        list->AddRectFilled(bar, bar + ImVec2((width - px(8)) * shown.rgba[3], px(3)), theme::text);
    }
    if (shown.intensity > 1)
        draw_text_right(at + ImVec2(width - px(6), px(3)), theme::rgb(0, 200),
                        format("×%.3g", shown.intensity));
    if (!ImGui::BeginPopup(name.c_str()))
        return false;
    // While the picker is open the intensity is what was set, however dark the colour gets.
    double intensity = std::max(storage->GetFloat(id, 1), shown.intensity);
    const auto dimmed = [&](float part) { return part / static_cast<float>(intensity); };
    shown = swatch_of({dimmed(color->r), dimmed(color->g), dimmed(color->b), color->a}, space);
    ImGui::SetNextItemWidth(px(230));
    bool changed = ImGui::ColorPicker4(
        "##picker", shown.rgba,
        ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview |
            ImGuiColorEditFlags_DisplayRGB | ImGuiColorEditFlags_DisplayHex |
            ImGuiColorEditFlags_NoOptions |
            (alpha ? ImGuiColorEditFlags_AlphaBar : ImGuiColorEditFlags_NoAlpha));
    record_control_at("hex", ImGui::GetItemRectMax() - ImVec2(px(40), px(10)));
    ImGui::AlignTextToFramePadding();
    paragraph(theme::soft, "HDR intensity", px(110));
    ImGui::SameLine(px(120));
    changed |= number_box("intensity", &intensity, {1, 1000}, "×", px(120));
    ImGui::EndPopup();
    shown.intensity = static_cast<float>(intensity);
    storage->SetFloat(id, shown.intensity);
    if (changed)
        *color = swatch_color(shown, space);
    return changed;
}

void gradient_box(Editor &editor, const NodeRef &ref, float width)
{
    const ImVec2 at = ImGui::GetCursorScreenPos(), size(width, ImGui::GetFrameHeight());
    if (ImGui::InvisibleButton(ref.place.c_str(), size))
        toggle_keys(editor, ref.place);
    record_control(ref.place);
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddRectFilled(at, at + size, ImGui::IsItemHovered() ? theme::hover : theme::well, px(4));
    draw_gradient_preview(ref.node(), document_color_space(editor.doc), at + ImVec2(px(3), px(3)),
                          at + size - ImVec2(px(3), px(3)));
    if (editor.keys.place == ref.place)
        list->AddRect(at, at + size, theme::faded(theme::accent, 130), px(4));
}

void gradient_editor(Editor &editor, const NodeRef &ref, const fleck_field &field)
{
    if (editor.keys.place != ref.place)
        return;
    const fleck_color_space space = document_color_space(editor.doc);
    gradient ramp;
    gradient_read(ref.node(), space, &ramp);
    const float left = ImGui::GetCursorScreenPos().x + px(8), right = left + row_width() - px(16);
    bool changed = marker_strip(editor, ramp.alphas, TRACK_ALPHAS, left, right);
    const float top = ImGui::GetCursorScreenPos().y;
    draw_gradient(ramp, space, {left, top}, {right, top + px(32)});
    ImGui::Dummy({1, px(32)});
    changed |= marker_strip(editor, ramp.colors, TRACK_COLORS, left, right);
    changed |= marker_controls(editor, ramp);
    changed |= preset_buttons(ramp, space);
    ImGui::SameLine();
    presets_button(editor, target_of(editor, ref, field));
    end_keys(editor.keys, top);
    if (changed)
        gradient_write(ref.node(), space, &ramp);
}
