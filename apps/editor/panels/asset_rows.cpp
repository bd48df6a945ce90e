// Textures, meshes and materials.
#include "actions.h"
#include "editor_state.h"

namespace
{

void draw_thumbnail(Editor &editor, const std::string &name, ImVec2 at, float side)
{
    const Thumbnail &image = thumbnail(editor, name);
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddRectFilled(at, at + ImVec2(side, side), theme::rgb(0x0c0d10), px(4));
    if (!image.texture)
        return;
    const ImVec2 size(static_cast<float>(image.size[0]), static_cast<float>(image.size[1]));
    const ImVec2 half = size * ((side / 2 - px(2)) / std::max(size.x, size.y));
    const ImVec2 center = at + ImVec2(side, side) * 0.5F;
    list->AddImage(texture_id(image.texture), center - half, center + half);
}

// A built-in sheet of frames is of no use without its flipbook, nor a single picture with one.
void choose_builtin(const NodeRef &object, const fleck_field &field, const std::string &name)
{
    const NodeRef ref = object / field.name;
    const bool was_sheet = fleck_path_ends_with(fleck_node_text(ref.node(), ""), "_sheet");
    fleck_node_set_text(ref.make(), "", name.c_str());
    if (std::string(field.name) != "texture" || object.path.empty())
        return;
    if (fleck_path_ends_with(name.c_str(), "_sheet")) {
        fleck_node_set_number(object.node(), "flipbook.columns", 4);
        fleck_node_set_number(object.node(), "flipbook.rows", 4);
    } else if (was_sheet) {
        fleck_node_remove((object / "flipbook").node());
    }
}

void builtin_textures(Editor &editor, const NodeRef &object, const fleck_field &field,
                      const std::string &current)
{
    const float side = px(64);
    for (int i = 0; const char *word = fleck_builtin_name(FLECK_ASSET_IMAGE, i); i++) {
        const std::string name = std::string("builtin:") + word;
        if (i % 7)
            ImGui::SameLine();
        const ImVec2 at = ImGui::GetCursorScreenPos();
        if (ImGui::InvisibleButton(word, {side, side + px(19)})) {
            choose_builtin(object, field, name);
            ImGui::CloseCurrentPopup();
        }
        record_control(name);
        tooltip(caption(word));
        draw_thumbnail(editor, name, at, side);
        if (name == current || ImGui::IsItemHovered())
            ImGui::GetWindowDrawList()->AddRect(
                at, at + ImVec2(side, side), name == current ? theme::accent : theme::soft, px(4));
        draw_text(at + ImVec2(px(2), side + px(2)), side, theme::soft, caption(word));
    }
    ImGui::Separator();
}

void asset_menu(Editor &editor, const NodeRef &object, const fleck_field &field,
                const std::string &current)
{
    const NodeRef ref = object / field.name;
    const bool image = field.kind == FLECK_FIELD_IMAGE, mesh = field.kind == FLECK_FIELD_MESH;
    if (image)
        builtin_textures(editor, object, field, current);
    for (int i = 0; const char *word = mesh ? fleck_builtin_name(FLECK_ASSET_MESH, i) : nullptr;
         i++)
        if (menu_item(caption(word), current == std::string("builtin:") + word))
            choose_builtin(object, field, std::string("builtin:") + word);
    if (menu_item("Choose a file..."))
        browse(editor, "Choose a file",
               image  ? IMAGE_SUFFIXES
               : mesh ? MESH_SUFFIXES
                      : ".json",
               "", [ref](const std::string &path) {
                   fleck_node_set_text(ref.make(), "", path.c_str());
               });
    if (!image && !mesh && current.empty() && menu_item("Save this look as a material..."))
        browse(editor, "Save the material", ".json", "look.material.json",
               [&editor, object](const std::string &path) {
                   fleck_error error;
                   if (!document_make_material(editor.doc, object.make(), path.c_str(), &error))
                       show_message(editor, "The material was not saved", error.message);
               });
    if ((field.flags & FLECK_FLAG_OPTIONAL) && menu_item("None", current.empty()))
        defer_removal(editor, ref);
}

} // namespace

const Thumbnail &thumbnail(Editor &editor, const std::string &name)
{
    const auto [entry, is_new] = editor.thumbnails.try_emplace(name);
    Thumbnail &image = entry->second;
    const fleck_stamp stamp = fleck_file_stamp(name.c_str());
    if (is_new || memcmp(&stamp, &image.stamp, sizeof stamp) != 0) {
        thumbnail_release(image.texture);
        image.texture = thumbnail_of_image(name.c_str(), image.size);
        image.stamp = stamp;
    }
    return image;
}

void asset_row(Editor &editor, const NodeRef &object, const fleck_field &field)
{
    const NodeRef ref = object / field.name;
    const bool of_mesh = fleck_same_word(node_text_at(object.node(), "type", ""), "mesh");
    const char *initial = !field.initial_text ? ""
                          : of_mesh           ? "builtin:square"
                                              : field.initial_text;
    const std::string name = fleck_node_text(ref.node(), initial);
    const std::string shown = name.empty() ? "None"
                              : is_builtin(name.c_str())
                                  ? caption(name.c_str() + name.find(':') + 1)
                                  : fleck_path_file_name(name.c_str());
    float width = begin_row(editor, ref, caption(field.name), &field);
    const bool thumbnails_drawn = field.kind == FLECK_FIELD_IMAGE && !name.empty();
    if (thumbnails_drawn) {
        const ImVec2 at = ImGui::GetCursorScreenPos();
        const float side = px(46);
        draw_thumbnail(editor, name, at, side);
        if (ImGui::InvisibleButton((ref.place + " picture").c_str(), {side, side}))
            ImGui::OpenPopup(ref.place.c_str());
        tooltip(name);
        const int *size = thumbnail(editor, name).size;
        draw_text(at + ImVec2(side + px(11), px(29)), width, theme::faint,
                  format("%d × %d", size[0], size[1]));
        ImGui::SameLine();
        width -= side + px(4);
    }
    if (begin_choice(ref.place, shown, width)) {
        asset_menu(editor, object, field, name);
        ImGui::EndPopup();
    }
    end_row(editor, ref);
    fleck_node *material =
        field.kind == FLECK_FIELD_MATERIAL ? document_material(editor.doc, name.c_str()) : nullptr;
    if (material && fold(ref.place, "In " + shown + ", for all that use it", true)) {
        ImGui::Indent(px(12));
        table_rows(editor, {material, "", ref.place}, *fleck_material_table());
        ImGui::Unindent(px(12));
    }
}
