// A render or a material: what every one has, and then its layers, each in a section that folds.
#include "actions.h"
#include "editor_state.h"

namespace
{

struct Section {
    const char *title, *fields;
};

constexpr const char *first_fields =
    "type mesh material texture blend emissive facing stretch trail";
constexpr Section sections[] = {
    {"Tiling and scrolling", "uv_scale uv_scroll uv_scroll_by uv_offset wrap uv_mode"},
    {"Erosion", "mask mask_scale mask_scroll erosion erosion_softness cutout edge"},
    {"Color ramp", "ramp ramp_by"},
    {"Warp and detail", "warp detail"},
    {"Flipbook", "flipbook motion_vectors"},
    {"Rim and faces", "fresnel cull"},
    {"Lighting", "lit normal_map six_way"},
    {"In the scene", "distortion soft near_fade decal sort layer"},
    {"The game's shader", "shader custom"},
};

void gather_texture(void *user, const fleck_field *field, fleck_node *value)
{
    if (field->kind == FLECK_FIELD_IMAGE)
        static_cast<std::vector<std::string> *>(user)->emplace_back(fleck_node_text(value, ""));
}

// Shows the textures in it while it is folded. Returns whether it is open.
bool section_header(Editor &editor, const std::string &name, const char *title, bool in_use,
                    bool faulty, const std::vector<std::string> &textures)
{
    const ImVec2 at = ImGui::GetCursorScreenPos(), size(row_width(), px(24));
    const ImGuiID id = ImGui::GetID(name.c_str());
    bool open = ImGui::GetStateStorage()->GetBool(id, in_use);
    if (ImGui::InvisibleButton(name.c_str(), size)) {
        open = !open;
        ImGui::GetStateStorage()->SetBool(id, open);
    }
    record_control(name);
    open = open || faulty;

    ImDrawList *list = ImGui::GetWindowDrawList();
    const bool hovered = ImGui::IsItemHovered();
    list->AddRectFilled(at - ImVec2(px(4), 0), at + size, hovered ? theme::raised : theme::line,
                        px(4));
    draw_icon(open ? icon::open : icon::shut, at + ImVec2(px(6), size.y / 2), theme::soft);
    draw_text(at + ImVec2(px(17), px(4)), size.x, in_use || hovered ? theme::text : theme::soft,
              title);
    float right = at.x + size.x - px(4);
    for (size_t i = 0; !open && i < textures.size(); i++, right -= px(22))
        draw_thumbnail(editor, textures[i], {right - px(20), at.y + px(2)}, px(20));
    if (in_use)
        list->AddCircleFilled({right - px(8), at.y + size.y / 2}, px(3), theme::accent);
    return open;
}

void section_rows(Editor &editor, const NodeRef &object, const fleck_table &table,
                  const Section &section, const FieldFilter &wanted)
{
    bool any = false, in_use = false, faulty = false;
    std::vector<std::string> textures;
    for (int i = 0; i < table.field_count; i++) {
        const fleck_field &field = table.fields[i];
        if (!wanted(field) ||
            !field_applies(&table, &field, object.node(), document_flat(editor.doc)))
            continue;

        const NodeRef ref = object / field.name;
        const fleck_table alone = {"", "", &field, 1, {}};
        any = true;
        in_use = in_use || ref.node();
        faulty = faulty || document_fault(editor.doc, ref.place.c_str());
        tree_visit(object.node(), &alone, gather_texture, &textures);
    }
    if (any && section_header(editor, object.place + " " + section.title, section.title, in_use,
                              faulty, textures))
        table_rows(editor, object, table, wanted);
}

bool has_section(const fleck_field &field)
{
    return std::any_of(std::begin(sections), std::end(sections), [&](const Section &section) {
        return is_among(field.name, section.fields);
    });
}

} // namespace

void look_rows(Editor &editor, const NodeRef &object, const fleck_table &table,
               const FieldFilter &wanted)
{
    if (!editor.filter.empty())
        return table_rows(editor, object, table, wanted);

    const auto only = [&wanted](const char *names) {
        return [&wanted, names](const fleck_field &field) {
            return is_among(field.name, names) && (!wanted || wanted(field));
        };
    };
    table_rows(editor, object, table, only(first_fields));
    for (const Section &section : sections)
        section_rows(editor, object, table, section, only(section.fields));
    table_rows(editor, object, table, [&](const fleck_field &field) {
        return !is_among(field.name, first_fields) && !has_section(field) &&
               (!wanted || wanted(field));
    });
}
