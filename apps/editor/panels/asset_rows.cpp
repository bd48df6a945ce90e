// Textures, meshes and materials.
#include "actions.h"
#include "editor_state.h"

namespace
{

// The frames along each side of a built-in texture.
int frames_across(const std::string &name)
{
    if (!is_builtin(name.c_str()))
        return 0;
    const std::string word = name.substr(name.find(':') + 1);
    if (is_among(word, "smoke_sheet flame_sheet pixel_blast billow fireball runes"))
        return 4;
    return word == "pixel_sparkle" ? 2 : 1;
}

// A built-in sheet of frames is of no use without its flipbook, nor a single picture with one.
void choose_builtin(const NodeRef &object, const fleck_field &field, const std::string &name)
{
    const NodeRef ref = object / field.name;
    const int before = frames_across(fleck_node_text(ref.node(), "")), across = frames_across(name);
    fleck_node_set_text(ref.make(), "", name.c_str());
    if (&field != table_field(emitter_field("render")->table, "texture"))
        return;

    if (across > 1) {
        fleck_node_set_number(object.node(), "flipbook.columns", across);
        fleck_node_set_number(object.node(), "flipbook.rows", across);
    } else if (before > 1) {
        fleck_node_remove((object / "flipbook").node());
    }
}

void mesh_items(const NodeRef &object, const fleck_field &field, const std::string &current)
{
    const fleck_field &shapes = *table_field(fleck_mesh_table(), "shape");
    const std::string shape = node_text_at((object / field.name).node(), "shape", "");
    for (const char *const *word = shapes.choices; *word; word++) {
        if (!menu_item(caption(*word) + ", by numbers", shape == *word))
            continue;
        mesh_set_shape(object.make(), field.name, *word);
        // It is meant to stand in the world, and not to turn with the camera.
        if (shape.empty() && !strcmp(field.name, "mesh") && !(object / "facing").node())
            fleck_node_set_text(object.node(), "facing", "none");
    }

    ImGui::Separator();
    for (int i = 0; const char *word = fleck_builtin_name(FLECK_ASSET_MESH, i); i++)
        if (menu_item(caption(word), current == std::string("builtin:") + word))
            choose_builtin(object, field, std::string("builtin:") + word);
    ImGui::Separator();
}

void builtin_textures(Editor &editor, const NodeRef &object, const fleck_field &field,
                      const std::string &current)
{
    const float side = px(58);
    const int columns = std::clamp(
        static_cast<int>((ImGui::GetIO().DisplaySize.x - px(80)) / (side + px(4))), 4, 10);
    ImGui::Separator();
    for (int i = 0; const char *word = fleck_builtin_name(FLECK_ASSET_IMAGE, i); i++) {
        const std::string name = std::string("builtin:") + word;
        if (i % columns)
            ImGui::SameLine();
        const ImVec2 at = ImGui::GetCursorScreenPos();
        if (ImGui::InvisibleButton(word, {side, side + px(19)})) {
            choose_builtin(object, field, name);
            ImGui::CloseCurrentPopup();
        }
        record_control(name);
        tooltip(caption(word));
        if (ImGui::IsItemVisible())
            draw_thumbnail(editor, name, at, side);
        if (name == current || ImGui::IsItemHovered())
            ImGui::GetWindowDrawList()->AddRect(
                at, at + ImVec2(side, side), name == current ? theme::accent : theme::soft, px(4));
        draw_text(at + ImVec2(px(2), side + px(2)), side, theme::soft, caption(word));
    }
}

void asset_menu(Editor &editor, const NodeRef &object, const fleck_field &field,
                const std::string &current)
{
    const NodeRef ref = object / field.name;
    const bool image = field.kind == FLECK_FIELD_IMAGE, mesh = field.kind == FLECK_FIELD_MESH;
    if (mesh)
        mesh_items(object, field, current);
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
    if (image)
        builtin_textures(editor, object, field, current);
}

} // namespace

const Thumbnail &thumbnail(Editor &editor, const std::string &name)
{
    static const Thumbnail none;
    constexpr double seconds_a_frame = 0.03;
    const fleck_stamp stamp = fleck_file_stamp(name.c_str());
    const auto known = editor.thumbnails.find(name);
    if (known != editor.thumbnails.end() && !memcmp(&stamp, &known->second.stamp, sizeof stamp))
        return known->second;
    if (editor.thumbnail_seconds > seconds_a_frame)
        return none;

    const double start = clock_seconds();
    Thumbnail &image = editor.thumbnails[name];
    thumbnail_release(image.texture);
    image.texture = thumbnail_of_image(name.c_str(), image.size);
    image.stamp = stamp;
    editor.thumbnail_seconds += std::max(clock_seconds() - start, 1e-9);
    return image;
}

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

void asset_row(Editor &editor, const NodeRef &object, const fleck_field &field)
{
    const NodeRef ref = object / field.name;
    const bool of_mesh = fleck_same_word(node_text_at(object.node(), "type", ""), "mesh");
    const char *initial = !field.initial_text ? ""
                          : of_mesh           ? "builtin:square"
                                              : field.initial_text;
    const std::string name = fleck_node_text(ref.node(), initial);
    const char *shape = node_text_at(ref.node(), "shape", nullptr);
    const std::string shown = shape          ? caption(shape) + ", by numbers"
                              : name.empty() ? "None"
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
        record_control(ref.place + " picture");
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
    if (!shape || ref.place == editor.doc->error.place)
        end_row(editor, ref);
    if (fleck_node_kind_of(ref.node()) == FLECK_NODE_OBJECT && field.kind == FLECK_FIELD_MESH) {
        ImGui::Indent(px(12));
        table_rows(editor, ref, *fleck_mesh_table(),
                   [](const fleck_field &part) { return strcmp(part.name, "shape") != 0; });
        ImGui::Unindent(px(12));
    }

    fleck_node *material =
        field.kind == FLECK_FIELD_MATERIAL ? document_material(editor.doc, name.c_str()) : nullptr;
    if (material && fold(ref.place, "In " + shown + ", for all that use it", true)) {
        ImGui::Indent(px(12));
        look_rows(editor, {material, "", ref.place}, *fleck_material_table());
        ImGui::Unindent(px(12));
    }
}
