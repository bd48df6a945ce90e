// Expands a draw list to plain triangles. What takes a shader is left out: frames do not blend,
// erosion fades, nothing is lit or soft, records that distort are skipped, and of a material's
// layers only the texture's own offset and the middle of its ramp are kept.
#include "core/base/maths.h"

#include "triangles.h"

typedef struct expand_cursor {
    const fleck_draw_list *list;
    const fleck_material *material;
    fleck_vertex *vertices;
    uint32_t *indices;
    size_t vertex_count, index_count;
    float corner[2], extent[2];  // of the record's frame, in the whole texture
    bool wraps;                  // the frame is the whole texture, so a sampler can repeat it
    float uv_offset[2], opacity; // from the record's values
    float paint[3];              // the material's: its emissive, and its ramp's middle
} expand_cursor;

static void expand_select_material(expand_cursor *cursor, const fleck_material *material)
{
    const fleck_ramp *ramp = material->layers ? &material->layers->ramp : NULL;
    cursor->material = material;

    for (int i = 0; i < 3; i++) {
        cursor->paint[i] = material->emissive;
        if (!ramp || !ramp->image)
            continue;
        const uint8_t byte = ramp->image->pixels[4 * (ramp->image->width / 2) + i];
        const double stored = byte / 255.0;
        const bool linear = cursor->list->color_space == FLECK_LINEAR;
        cursor->paint[i] *= ramp->scale * (float)(linear ? fleck_srgb_to_linear(stored) : stored);
    }
}

static void expand_select_frame(expand_cursor *cursor, float frame)
{
    const fleck_material *material = cursor->material;
    const int cells[2] = {FLECK_MAX(material->columns, 1), FLECK_MAX(material->rows, 1)};
    const int image_size[2] = {material->image->width, material->image->height};
    const int *texels = material->texture ? material->texture_size : image_size;
    int index = (int)FLECK_CLAMP(frame, 0.0F, 1e9F) % FLECK_MAX(material->frames, 1);
    const int cell[2] = {index % cells[0], index / cells[0]};
    cursor->wraps = material->repeat;
    for (int axis = 0; axis < 2; axis++) {
        float extent = material->region[2 + axis] / (float)cells[axis];
        // Half a texel in from each side, a linear filter never reads the next frame.
        bool filtered = extent < 1 && !material->nearest && texels[axis] > 0;
        float inset = filtered ? FLECK_MIN(0.5F / (float)texels[axis], extent / 2) : 0;
        cursor->corner[axis] = material->region[axis] + extent * (float)cell[axis] + inset;
        cursor->extent[axis] = extent - 2 * inset;
        cursor->wraps = cursor->wraps && extent == 1;
    }
}

// Takes up a record's values, at its start or at a segment's far end.
static void expand_select_values(expand_cursor *cursor, size_t index, bool far_end)
{
    const fleck_layers *layers = cursor->material->layers;
    cursor->uv_offset[0] = cursor->uv_offset[1] = 0;
    cursor->opacity = 1;
    if (!layers || !cursor->material->has_values)
        return;

    const fleck_values *values = fleck_list_values(cursor->list, index);
    const fleck_half *offset = far_end ? values->end_uv_offset : values->uv_offset;
    const float age = values->age + (far_end ? fleck_half_to_float(values->age_span) : 0);
    for (int axis = 0; axis < 2; axis++)
        cursor->uv_offset[axis] =
            fleck_half_to_float(offset[axis]) + layers->uv.per_age[axis] * age;
    cursor->opacity = 1 - fleck_half_to_float(far_end ? values->end_erosion : values->erosion);
}

static float expand_depth(const fleck_draw_list *list, fleck_vec3 at)
{
    return vec3_dot(vec3_sub(at, list->eye), list->forward);
}

static void expand_vertex(expand_cursor *cursor, fleck_vec3 at, float u, float v,
                          const fleck_half color[4])
{
    const fleck_material *material = cursor->material;
    fleck_vertex vertex = {
        {at.x, at.y, at.z}, {u, v}, {0, 0, 0, fleck_half_to_float(color[3]) * cursor->opacity}};
    for (int axis = 0; axis < 2; axis++) {
        float inside = vertex.uv[axis] * material->uv_scale[axis] + material->uv_offset[axis] +
                       cursor->uv_offset[axis];
        inside = cursor->wraps ? inside : FLECK_CLAMP(inside, 0.0F, 1.0F);
        vertex.uv[axis] = cursor->corner[axis] + cursor->extent[axis] * inside;
    }
    for (int i = 0; i < 3; i++)
        vertex.color[i] = fleck_half_to_float(color[i]) * cursor->paint[i];
    if (material->near_fade[1] > 0) {
        float fraction = (expand_depth(cursor->list, at) - material->near_fade[0]) /
                         FLECK_MAX(material->near_fade[1] - material->near_fade[0], 1e-9F);
        vertex.color[3] *= FLECK_CLAMP(fraction, 0.0F, 1.0F);
    }
    cursor->vertices[cursor->vertex_count++] = vertex;
}

// Call before adding the vertices that the indices count from.
static void expand_indices(expand_cursor *cursor, const uint32_t *indices, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        cursor->indices[cursor->index_count++] = (uint32_t)cursor->vertex_count + indices[i];
}

// The map from a unit quad or a mesh to the world.
static fleck_affine expand_pose(const fleck_draw_list *list, const fleck_material *material,
                                size_t index)
{
    const fleck_record *record = fleck_list_record(list, index);
    fleck_vec3 at = vec3_of(record->position), right = list->right, up = list->up;
    if (material->snap > 0) {
        fleck_vec3 cells = vec3_scale(at, 1 / material->snap);
        cells = fleck_xyz(floorf(cells.x + 0.5F), floorf(cells.y + 0.5F), floorf(cells.z + 0.5F));
        at = vec3_scale(cells, material->snap);
    }
    float depth = 0;
    if (material->form == FLECK_FORM_POSE) {
        const fleck_extra *extra = fleck_list_extra(list, index);
        right = vec3_of(extra->pose.right);
        up = vec3_of(extra->pose.up);
        depth = extra->pose.depth;
    } else if (material->form == FLECK_FORM_AXIS) {
        // A mirrored camera, such as a screen's, turns the cross product around.
        float hand = vec3_dot(vec3_cross(up, right), list->forward) < 0 ? -1.0F : 1.0F;
        fleck_vec3 sight = list->perspective ? vec3_sub(at, list->eye) : list->forward;
        up = vec3_of(fleck_list_extra(list, index)->pose.up);
        right = vec3_unit(vec3_scale(vec3_cross(sight, up), hand), right);
    }
    float size[2] = {fleck_half_to_float(record->size[0]), fleck_half_to_float(record->size[1])};
    if (material->min_pixels > 0 && !material->mesh) {
        float least = material->min_pixels * 2 * (list->perspective ? expand_depth(list, at) : 1) /
                      (fabsf(list->projection[5]) * (float)list->height);
        for (int axis = 0; axis < 2; axis++)
            size[axis] =
                size[axis] < 0 ? FLECK_MIN(size[axis], -least) : FLECK_MAX(size[axis], least);
    }
    float sine = 0, cosine = 1;
    if (record->rotation) {
        sine = (float)fleck_sine(record->rotation / 65536.0);
        cosine = (float)fleck_cosine(record->rotation / 65536.0);
    }
    fleck_affine pose = {
        vec3_scale(vec3_add(vec3_scale(right, cosine), vec3_scale(up, sine)), size[0]),
        vec3_scale(vec3_sub(vec3_scale(up, cosine), vec3_scale(right, sine)), size[1]),
        vec3_scale(vec3_cross(right, up), depth), at};
    pose.origin = affine_point(&pose, fleck_xyz(-material->pivot[0], -material->pivot[1], 0));
    return pose;
}

static fleck_vec3 expand_halves(const fleck_half parts[3])
{
    return fleck_xyz(fleck_half_to_float(parts[0]), fleck_half_to_float(parts[1]),
                     fleck_half_to_float(parts[2]));
}

static void expand_segment(expand_cursor *cursor, size_t index)
{
    const fleck_record *record = fleck_list_record(cursor->list, index);
    const fleck_extra *extra = fleck_list_extra(cursor->list, index);
    fleck_vec3 start = vec3_of(record->position), side = expand_halves(extra->segment.side);
    fleck_vec3 end = vec3_of(extra->segment.end), end_side = expand_halves(extra->segment.end_side);
    float end_u = record->frame + fleck_half_to_float(record->size[0]);

    for (int v = 0; v < 2; v++) {
        const float sign = v ? -1.F : 1.F;
        expand_select_values(cursor, index, false);
        expand_vertex(cursor, vec3_add(start, vec3_scale(side, sign)), record->frame, (float)v,
                      record->color);
        expand_select_values(cursor, index, true);
        expand_vertex(cursor, vec3_add(end, vec3_scale(end_side, sign)), end_u, (float)v,
                      extra->segment.end_color);
    }
}

static void expand_tint(const expand_cursor *cursor, const uint8_t color[4])
{
    fleck_vertex *vertex = &cursor->vertices[cursor->vertex_count - 1];
    for (int i = 0; i < 4; i++) {
        const double value = color[i] / 255.0;
        const bool decoded = i < 3 && color[i] < 255 && cursor->list->color_space == FLECK_LINEAR;
        vertex->color[i] *= (float)(decoded ? fleck_srgb_to_linear(value) : value);
    }
}

static void expand_record(expand_cursor *cursor, size_t index)
{
    static const uint32_t quad[6] = {0, 2, 1, 1, 2, 3};
    const fleck_record *record = fleck_list_record(cursor->list, index);
    const fleck_mesh *mesh = cursor->material->mesh;
    bool segment = cursor->material->form == FLECK_FORM_SEGMENT;
    expand_select_frame(cursor, segment ? 0 : record->frame);
    expand_indices(cursor, mesh ? mesh->indices : quad, mesh ? mesh->index_count : 6);
    expand_select_values(cursor, index, false);
    if (segment) {
        expand_segment(cursor, index);
        return;
    }
    fleck_affine pose = expand_pose(cursor->list, cursor->material, index);
    for (uint32_t i = 0; i < (mesh ? mesh->vertex_count : 4); i++) {
        float u = mesh ? mesh->vertices[i].uv[0] : (float)(i & 1);
        float v = mesh ? mesh->vertices[i].uv[1] : (float)(i >> 1);
        fleck_vec3 at =
            mesh ? vec3_of(mesh->vertices[i].position) : fleck_xyz(u - 0.5F, 0.5F - v, 0);
        expand_vertex(cursor, affine_point(&pose, at), u, v, record->color);
        if (mesh && mesh->colors)
            expand_tint(cursor, mesh->colors + 4 * (size_t)i);
    }
}

static bool expand_starts_run(const fleck_material *last, const fleck_material *next)
{
    return !last || last->texture != next->texture || last->image->id != next->image->id ||
           last->blend != next->blend || last->nearest != next->nearest ||
           last->repeat != next->repeat;
}

static bool expand_reserve(fleck_expansion *expansion, const fleck_allocator *allocator,
                           const fleck_draw_list *list)
{
    uint64_t vertices = 0, indices = 0, runs = 0;
    const fleck_material *last = NULL;
    for (size_t i = 0; i < list->record_count; i++) {
        const fleck_material *material =
            fleck_list_material(list, fleck_list_record(list, i)->material);
        if (material->distortion != 0)
            continue;
        vertices += material->mesh ? material->mesh->vertex_count : 4;
        indices += material->mesh ? material->mesh->index_count : 6;
        runs += expand_starts_run(last, material);
        last = material;
    }
    const uint64_t most = FLECK_MIN((uint64_t)UINT32_MAX, SIZE_MAX / 2 / sizeof(fleck_vertex));
    return vertices <= most && indices <= most &&
           fleck_buffer_reserve(&expansion->vertices, allocator,
                                (size_t)vertices * sizeof(fleck_vertex), false) &&
           fleck_buffer_reserve(&expansion->indices, allocator, (size_t)indices * sizeof(uint32_t),
                                false) &&
           fleck_buffer_reserve(&expansion->runs, allocator, (size_t)runs * sizeof(fleck_run),
                                false);
}

bool fleck_expand(fleck_expansion *expansion, const fleck_allocator *allocator,
                  const fleck_draw_list *list)
{
    expansion->triangles = (fleck_triangles){0};
    if (!expand_reserve(expansion, allocator, list))
        return false;
    expand_cursor cursor = {
        .list = list, .vertices = expansion->vertices.data, .indices = expansion->indices.data};
    fleck_run *runs = expansion->runs.data;
    size_t run_count = 0;
    for (size_t i = 0; i < list->record_count; i++) {
        int index = fleck_list_record(list, i)->material;
        const fleck_material *material = fleck_list_material(list, index);
        if (material->distortion != 0)
            continue;
        if (expand_starts_run(cursor.material, material))
            runs[run_count++] = (fleck_run){cursor.index_count, 0, index};
        if (material != cursor.material)
            expand_select_material(&cursor, material);
        expand_record(&cursor, i);
        runs[run_count - 1].index_count = cursor.index_count - runs[run_count - 1].first_index;
    }
    expansion->triangles = (fleck_triangles){cursor.vertices,     cursor.indices,     runs,
                                             cursor.vertex_count, cursor.index_count, run_count};
    return true;
}
