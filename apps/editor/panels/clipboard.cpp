#include "clipboard.h"
#include "actions.h"
#include "editor_state.h"

namespace
{

Tree read_clipboard()
{
    char *text = SDL_GetClipboardText();
    Tree clip = own_tree(clip_parse(text ? text : ""));
    SDL_free(text);
    return clip;
}

// Empty if there is nothing there to copy.
Tree clip_of(const Editor &editor, const Target &target)
{
    const int emitter = editor.selected.lead;
    if (target.module >= 0)
        return own_tree(clip_module(editor.doc, emitter, target.module));
    if (target.field.name)
        return own_tree(clip_value(editor.doc, emitter, &target.field, target.ref.node()));
    return emitter < 0 ? Tree() : own_tree(clip_emitters(editor.doc, editor.selected.chosen));
}

std::string name_of(const Editor &editor, const Target &target)
{
    if (target.module >= 0)
        return caption(node_text_at(target.ref.node(), "type", "module"));
    if (target.field.name)
        return caption(target.field.name);
    return emitter_name(editor.doc, editor.selected.lead);
}

bool takes(const Target &target, const fleck_node *clip)
{
    return target.module >= 0 ? clip_kind_of(clip) == CLIP_MODULE : clip_fits(clip, &target.field);
}

void draw_preview(const Editor &editor, const fleck_node *clip, ImVec2 min, ImVec2 max)
{
    const fleck_node *value = fleck_node_find(clip, "value");
    if (clip_kind_of(clip) != CLIP_VALUE || value_form_of(value) != FORM_CURVE)
        return;
    if (fleck_node_find(value, "curve"))
        draw_curve_preview(value, min, max);
    else
        draw_gradient_preview(value, document_color_space(editor.doc), min, max);
}

void preset_item(Editor &editor, const Target &target, const fleck_node *preset)
{
    const std::string name = node_text_at(preset, "name", "");
    const fleck_node *clip = fleck_node_find(preset, "clip");
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float width = std::max(ImGui::GetContentRegionAvail().x, px(240));
    ImGui::PushID(preset);
    // Each edit holds the presets, in which its nodes lie.
    if (ImGui::Selectable("##preset", false, 0, {width - px(26), ImGui::GetFrameHeight()}))
        editor.deferred.emplace_back([&editor, target, clip, presets = editor.presets] {
            paste_clip(editor, target, clip);
        });
    record_control("own preset " + name);
    draw_icon(icon::bookmark, at + ImVec2(px(9), px(11)), theme::faint, 11);
    draw_text(at + ImVec2(px(22), px(4)), width - px(112), theme::text, name);
    draw_preview(editor, clip, at + ImVec2(width - px(86), px(4)),
                 at + ImVec2(width - px(30), px(19)));

    ImGui::SameLine();
    if (icon_button(icon::trash, "remove preset " + name, false, "Remove this preset", 20))
        editor.deferred.emplace_back([&editor, preset, presets = editor.presets] {
            fleck_error error;
            if (!presets_remove(preset, &error))
                show_error(editor, error);
            load_presets(editor);
        });
    ImGui::PopID();
}

} // namespace

Target target_of(const Editor &editor, const NodeRef &ref, const fleck_field &field)
{
    return {ref, field, -1, editor.doc->revision};
}

void copy_target(Editor &editor, const Target &target)
{
    const Tree clip = clip_of(editor, target);
    char *text = clip ? node_print(root_of(clip)) : nullptr;
    const int emitters = items_count(fleck_node_find(root_of(clip), "emitters"));
    if (!text || SDL_SetClipboardText(text) != 0)
        show_status(editor, "There is nothing here to copy.");
    else if (clip_kind_of(root_of(clip)) == CLIP_EMITTERS && emitters > 1)
        show_status(editor, format("Copied %d emitters.", emitters));
    else
        show_status(editor, "Copied " + name_of(editor, target) + ".");
    free(text);
}

void paste_clip(Editor &editor, const Target &target, const fleck_node *clip)
{
    const int emitter = editor.selected.lead;
    const clip_kind kind = clip_kind_of(clip);
    fleck_error error = {};
    if (kind == CLIP_VALUE && !target.field.name) {
        show_status(editor, "Point at a field, and paste again.");
    } else if (kind == CLIP_VALUE) {
        paste_value(editor.doc, emitter, target.ref.root, target.ref.path.c_str(), &target.field,
                    clip, &error);
    } else if (kind == CLIP_MODULE) {
        editor.module = paste_module(editor.doc, emitter, clip, &error);
        if (editor.module >= 0)
            editor.reveal = format("emitters[%d].modules[%d]", emitter, editor.module);
    } else if (const int first = paste_emitters(editor.doc, clip, &error); first >= 0) {
        select_emitter(editor, first);
    }
    if (error.status != FLECK_OK)
        show_status(editor, std::string("Not pasted: ") + error.message + ".");
}

void paste_at(Editor &editor, const Target &target)
{
    paste_clip(editor, target, root_of(read_clipboard()));
}

void name_preset(Editor &editor, const Target &target)
{
    editor.naming = {clip_of(editor, target), name_of(editor, target), "", true};
    if (editor.naming.clip)
        editor.dialog = Dialog::Name;
    else
        show_status(editor, "There is nothing here to keep.");
}

void load_presets(Editor &editor)
{
    fleck_error error;
    editor.presets = own_tree(presets_load(&error));
    if (!editor.presets)
        show_status(editor, error.message);
}

void preset_items(Editor &editor, const Target &target,
                  const std::function<bool(const fleck_node *preset)> &fits)
{
    if (ImGui::IsWindowAppearing())
        load_presets(editor);
    const fleck_node *presets = fleck_node_find(root_of(editor.presets), "presets");
    for (int i = 0; i < fleck_node_count(presets); i++)
        if (fits(fleck_node_child(presets, i)))
            preset_item(editor, target, fleck_node_child(presets, i));
}

void clip_items(Editor &editor, const Target &target)
{
    const auto later = [&](void (*run)(Editor &, const Target &)) {
        editor.deferred.emplace_back([&editor, target, run] { run(editor, target); });
    };
    if (ImGui::IsWindowAppearing())
        editor.clipboard = read_clipboard();
    if (menu_item("Copy", false, "Ctrl+C"))
        later(copy_target);
    if (menu_item("Paste", false, "Ctrl+V", takes(target, root_of(editor.clipboard))))
        later(paste_at);
    if (target.module < 0 &&
        selection_differs(&editor.selected, editor.doc, target.ref.place.c_str()) &&
        menu_item("Give this to all selected"))
        editor.deferred.emplace_back([&editor, place = target.ref.place] {
            selection_unify(&editor.selected, editor.doc, place.c_str());
        });
    if (menu_item("Save as a preset..."))
        later(name_preset);
    if (target.module < 0)
        preset_items(editor, target, [&](const fleck_node *preset) {
            return takes(target, fleck_node_find(preset, "clip"));
        });
}

void presets_button(Editor &editor, const Target &target)
{
    if (icon_button(icon::bookmark, "presets", false, "Your own presets, copy and paste", 20))
        ImGui::OpenPopup("presets");
    if (ImGui::BeginPopup("presets")) {
        clip_items(editor, target);
        ImGui::EndPopup();
    }
}

void context_menu(Editor &editor)
{
    if (std::exchange(editor.wants_context, false)) {
        editor.context = editor.pointed;
        ImGui::OpenPopup("row");
    }
    if (!ImGui::BeginPopup("row"))
        return;

    const Target &target = editor.context;
    if (target.field.name && target.revision == editor.doc->revision)
        clip_items(editor, target);
    else
        ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}
