#include "gizmo_geometry.h"

#include "core/base/support.h"
#include "curve.h"
#include "tree.h"

#include <string.h>

bool gizmo_is_mesh(const gizmo *subject)
{
    return subject->holder->kind == FLECK_FIELD_MESH;
}

static const fleck_table *table_of(const gizmo *subject)
{
    if (gizmo_is_mesh(subject))
        return fleck_mesh_table();
    if (subject->holder->kind == FLECK_FIELD_LIST)
        return subject->holder->table;
    return type_table(subject->holder, subject->object);
}

const fleck_field *gizmo_field(const gizmo *subject, const char *name)
{
    const fleck_table *table = table_of(subject);
    const fleck_field *field = table_field(table, name);
    if (field && (field->flags & FLECK_FLAG_OPTIONAL) && !fleck_node_find(subject->object, name))
        return NULL;
    if (field)
        return field_applies(table, field, subject->object, subject->flat) ? field : NULL;
    return table_field(subject->holder->table, name);
}

double gizmo_typical(const gizmo *subject, const fleck_node *value, int part, double otherwise)
{
    static const char *const inner[] = {"value", "max", "from", "curve[0][1]"};
    const char *parameter = node_text_at(value, "parameter", NULL);
    if (parameter)
        return gizmo_typical(&(gizmo){0}, node_member(subject->parameters, parameter), part,
                             otherwise);
    if (curve_has_multiplier(value))
        return curve_multiplier(value) * node_number_at(value, "curve[0][1]", 0);
    if (fleck_node_kind_of(value) == FLECK_NODE_LIST)
        return gizmo_typical(subject, fleck_node_child(value, part), 0, otherwise);
    for (int i = 0; i < FLECK_COUNT_OF(inner); i++)
        if (fleck_node_find(value, inner[i]))
            return gizmo_typical(subject, fleck_node_find(value, inner[i]), part, otherwise);
    return fleck_node_number(value, otherwise);
}

static double part_of(const gizmo *subject, const fleck_field *field, int part)
{
    return gizmo_typical(subject, fleck_node_find(subject->object, field->name), part,
                         field_initial(field, subject->flat)[part]);
}

float gizmo_number(const gizmo *subject, const char *name, int part, float otherwise)
{
    const fleck_field *field = gizmo_field(subject, name);
    return field ? (float)part_of(subject, field, part) : otherwise;
}

static fleck_vec3 vector_of(const gizmo *subject, const char *name, float otherwise)
{
    return fleck_xyz(gizmo_number(subject, name, 0, otherwise),
                     gizmo_number(subject, name, 1, otherwise),
                     gizmo_number(subject, name, 2, otherwise));
}

fleck_vec3 gizmo_vector(const gizmo *subject, const fleck_node *value)
{
    return fleck_xyz((float)gizmo_typical(subject, value, 0, 0),
                     (float)gizmo_typical(subject, value, 1, 0),
                     (float)gizmo_typical(subject, value, 2, 0));
}

static fleck_vec3 turn_about(fleck_vec3 vector, fleck_vec3 axis, float degrees)
{
    const fleck_vec3 along = vec3_scale(axis, vec3_dot(axis, vector));
    return vec3_add(vec3_add(along, vec3_scale(vec3_sub(vector, along), cosf(degrees * degree))),
                    vec3_scale(vec3_cross(axis, vector), sinf(degrees * degree)));
}

fleck_vec3 gizmo_turned(const gizmo *subject, fleck_vec3 vector, int first)
{
    for (int axis = first; axis < 3; axis++)
        vector = turn_about(vector, units[axis], gizmo_number(subject, "rotation", axis, 0));
    return vector;
}

line_writer line_writer_of(const gizmo *subject)
{
    const bool shape = subject->holder->kind == FLECK_FIELD_SHAPE;
    const fleck_vec3 scale = shape ? vector_of(subject, "scale", 1) : fleck_xyz(1, 1, 1);
    const bool world = !strcmp(node_text_at(subject->object, "space", ""), "world");
    const fleck_affine own = {vec3_scale(gizmo_turned(subject, units[0], 0), scale.x),
                              vec3_scale(gizmo_turned(subject, units[1], 0), scale.y),
                              vec3_scale(gizmo_turned(subject, units[2], 0), scale.z),
                              vector_of(subject, "position", 0)};
    const gizmo_space *space = &subject->space;
    const fleck_affine outer = {space->x, space->y, space->z, space->origin};
    return (line_writer){world ? own : fleck_affine_multiply(&outer, &own), subject->line,
                         subject->user, -1};
}

gizmo_space gizmo_shape_space(const gizmo *shape)
{
    const fleck_affine frame = line_writer_of(shape).frame;
    return (gizmo_space){frame.x, frame.y, frame.z, frame.origin};
}

static fleck_vec3 start_vector(const gizmo *shape, const fleck_node *emitter, const char *name)
{
    const fleck_node *value = fleck_node_find(fleck_node_find(emitter, "start"), name);
    const fleck_field *field = table_field(emitter_field("start")->table, name);
    const bool has_axes = field->kind == FLECK_FIELD_VECTOR;
    float parts[3];
    for (int i = 0; i < 3; i++)
        parts[i] = (float)gizmo_typical(shape, value, i, field->initial[has_axes ? i : 0]);
    return vec3_of(parts);
}

gizmo_space gizmo_particle_space(const gizmo *shape, const fleck_node *emitter,
                                 const fleck_node *render, const orbit *camera)
{
    const char *facing = node_text_at(render, "facing", "camera");
    fleck_vec3 faces[3] = {units[0], units[1], units[2]};
    if (!strcmp(facing, "camera")) {
        orbit_axes(camera, faces);
    } else if (!strcmp(facing, "horizontal")) {
        faces[1] = fleck_xyz(0, 0, -1);
        faces[2] = units[1];
    }

    const fleck_affine base = {faces[0], faces[1], faces[2], origin};
    const fleck_vec3 size =
        vec3_scale(start_vector(shape, emitter, "size"), vec3_length(shape->space.x));
    const fleck_vec3 spin_axis = vec3_unit(start_vector(shape, emitter, "spin_axis"), units[2]);
    const fleck_vec3 angles = start_vector(shape, emitter, "orientation");
    fleck_vec3 axes[3];
    for (int i = 0; i < 3; i++) {
        fleck_vec3 axis =
            turn_about(units[i], spin_axis, start_vector(shape, emitter, "rotation").x);
        for (int about = 0; about < 3; about++)
            axis = turn_about(axis, units[about], vec3_dot(angles, units[about]));
        axes[i] = vec3_scale(affine_vector(&base, axis), vec3_dot(size, units[i]));
    }
    return (gizmo_space){axes[0], axes[1], axes[2], gizmo_shape_space(shape).origin};
}

void stroke_line(const line_writer *lines, fleck_vec3 from, fleck_vec3 to)
{
    lines->line(lines->user, affine_point(&lines->frame, from), affine_point(&lines->frame, to),
                lines->axis);
}

fleck_vec3 circle_point(fleck_vec3 u, fleck_vec3 v, float radius, float degrees)
{
    return vec3_add(vec3_scale(u, radius * cosf(degrees * degree)),
                    vec3_scale(v, radius * sinf(degrees * degree)));
}

void stroke_arc(const line_writer *lines, fleck_vec3 center, fleck_vec3 u, fleck_vec3 v,
                float radius, float degrees)
{
    enum { PIECES = 48 };
    for (int i = 0; radius > 0 && i < PIECES; i++)
        stroke_line(
            lines, vec3_add(center, circle_point(u, v, radius, degrees * (float)i / PIECES)),
            vec3_add(center, circle_point(u, v, radius, degrees * (float)(i + 1) / PIECES)));
}

static void stroke_box(const line_writer *lines, fleck_vec3 low, fleck_vec3 high)
{
    fleck_vec3 corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] =
            fleck_xyz(i & 1 ? high.x : low.x, i & 2 ? high.y : low.y, i & 4 ? high.z : low.z);
    for (int i = 0; i < 8; i++)
        for (int bit = 1; bit < 8; bit *= 2)
            if (!(i & bit))
                stroke_line(lines, corners[i], corners[i | bit]);
}

void box_outline(fleck_box box, gizmo_line_function *line, void *user)
{
    const line_writer lines = {{.x = units[0], .y = units[1], .z = units[2]}, line, user, -1};
    stroke_box(&lines, box.min, box.max);
}

float cone_side(const gizmo *subject)
{
    const float length = gizmo_number(subject, "length", 0, 0);
    const float slant = cosf(gizmo_number(subject, "angle", 0, 0) * degree);
    return length > 0 && slant > 0.05F
               ? length / slant
               : fmaxf(subject->flat ? 80 : 0.8F, gizmo_number(subject, "radius", 0, 0));
}

fleck_vec3 cone_rim(const gizmo *subject)
{
    return vec3_add(
        fleck_xyz(gizmo_number(subject, "radius", 0, 0), 0, 0),
        circle_point(units[1], units[0], cone_side(subject), gizmo_number(subject, "angle", 0, 0)));
}

static void stroke_cone(const gizmo *subject, const line_writer *lines, float radius)
{
    const fleck_vec3 rim = cone_rim(subject), top = {0, rim.y, 0};
    for (int degrees = 0; degrees < 360; degrees += subject->flat ? 180 : 90)
        stroke_line(lines, circle_point(units[0], units[2], radius, (float)degrees),
                    vec3_add(top, circle_point(units[0], units[2], rim.x, (float)degrees)));
    stroke_arc(lines, origin, units[0], units[2], radius, 360);
    stroke_arc(lines, top, units[0], units[2], rim.x, 360);
}

static void stroke_plane(const gizmo *subject, const line_writer *lines)
{
    const fleck_vec3 normal = vec3_unit(vector_of(subject, "normal", 0), units[1]);
    const float reach = subject->flat ? 400 : 2;
    const fleck_vec3 u = vec3_unit(vec3_cross(normal, units[2]), units[0]);
    for (int corner = 45; corner < 360; corner += 90)
        stroke_line(lines, circle_point(u, vec3_cross(u, normal), reach, (float)corner),
                    circle_point(u, vec3_cross(u, normal), reach, (float)corner + 90));
    stroke_line(lines, origin, vec3_scale(normal, reach / 6));
}

static void stroke_round(const gizmo *subject, const line_writer *lines, const char *type,
                         float radius)
{
    const float arc = gizmo_number(subject, "arc", 0, 360),
                tube = gizmo_number(subject, "tube", 0, 0);
    const fleck_vec3 across = subject->flat ? units[1] : fleck_xyz(0, 0, -1);
    if (gizmo_field(subject, "arc")) {
        stroke_arc(lines, origin, units[0], across, radius + tube, arc);
        stroke_arc(lines, origin, units[0], across, tube > 0 ? radius - tube : 0, arc);
        if (subject->flat)
            return;

        for (int i = 0; i < 4; i++) {
            const fleck_vec3 out = circle_point(units[0], across, 1, arc * (float)i / 4);
            stroke_arc(lines, vec3_scale(out, radius), out, units[1], tube, 360);
        }
        return;
    }
    const float sweep = strcmp(type, "hemisphere") ? 360 : 180;
    stroke_arc(lines, origin, units[0], units[1], radius, sweep);
    if (!subject->flat) {
        stroke_arc(lines, origin, units[2], units[1], radius, sweep);
        stroke_arc(lines, origin, units[0], units[2], radius, 360);
    }
}

mesh_sweep sweep_of(const gizmo *subject)
{
    const char *shape = node_text_at(subject->object, "shape", "");
    const bool ring = !strcmp(shape, "ring");
    const float radius = gizmo_number(subject, "radius", 0, 0);
    return (mesh_sweep){ring ? units[1] : fleck_xyz(0, 0, -1),
                        radius,
                        gizmo_number(subject, ring ? "inner_radius" : "top_radius", 0,
                                     strcmp(shape, "cone") ? radius : 0),
                        gizmo_number(subject, "height", 0, 0),
                        gizmo_number(subject, "arc", 0, 360 * gizmo_number(subject, "turns", 0, 0)),
                        !strcmp(shape, "sphere") || !strcmp(shape, "dome"),
                        !strcmp(shape, "spiral")};
}

fleck_vec3 sweep_point(const mesh_sweep *sweep, float round, float along)
{
    const float radius = sweep->radius + (sweep->second_radius - sweep->radius) * along;
    return vec3_add(circle_point(units[0], sweep->across, radius, sweep->degrees * round),
                    fleck_xyz(0, sweep->height * along, 0));
}

static void stroke_mesh(const gizmo *subject, const line_writer *lines)
{
    const mesh_sweep sweep = sweep_of(subject);
    const int pieces = (int)FLECK_CLAMP(fabsf(sweep.degrees) / 7, 8, 1000);
    for (int i = 0; i < pieces; i++) {
        const float from = (float)i / (float)pieces, to = (float)(i + 1) / (float)pieces;
        if (sweep.is_spiral) {
            stroke_line(lines, sweep_point(&sweep, from, from), sweep_point(&sweep, to, to));
        } else {
            stroke_line(lines, sweep_point(&sweep, from, 0), sweep_point(&sweep, to, 0));
            stroke_line(lines, sweep_point(&sweep, from, 1), sweep_point(&sweep, to, 1));
        }
    }
    if (sweep.is_round)
        stroke_arc(lines, origin, units[0], units[1], sweep.radius, 180);
    for (int end = 0; end < 2 && !sweep.is_spiral; end++)
        stroke_line(lines, sweep_point(&sweep, (float)end, 0), sweep_point(&sweep, (float)end, 1));
}

bool gizmo_point(const gizmo *subject, int index, fleck_vec3 *position)
{
    const fleck_node *point = fleck_node_child(fleck_node_find(subject->object, "points"), index);
    const fleck_affine frame = line_writer_of(subject).frame;
    *position = affine_point(&frame, gizmo_vector(subject, point));
    return point != NULL;
}

bool gizmo_center(const gizmo *subject, fleck_vec3 *center)
{
    const fleck_node *box = fleck_node_find(subject->object, "outside");
    box = box ? box : fleck_node_find(subject->object, "inside");
    const fleck_affine frame = line_writer_of(subject).frame;
    *center =
        affine_point(&frame, vec3_mix(gizmo_vector(subject, fleck_node_find(box, "min")),
                                      gizmo_vector(subject, fleck_node_find(box, "max")), 0.5F));
    return gizmo_field(subject, "position") || gizmo_field(subject, "size") || box;
}

// By the names of its fields, so that a new shape or module with a radius or a size has one too.
void gizmo_outline(const gizmo *subject)
{
    const line_writer lines = line_writer_of(subject);
    const char *type = node_text_at(subject->object, "type", "");
    const float radius = gizmo_number(subject, "radius", 0, 0);
    if (gizmo_is_mesh(subject)) {
        stroke_mesh(subject, &lines);
    } else if (!strcmp(type, "cone")) {
        stroke_cone(subject, &lines, radius);
    } else if (gizmo_field(subject, "radius")) {
        stroke_round(subject, &lines, type, radius);
        stroke_round(subject, &lines, type, gizmo_number(subject, "inner_radius", 0, 0));
    }
    if (gizmo_field(subject, "size")) {
        const fleck_vec3 half = vec3_scale(vector_of(subject, "size", 0), 0.5F);
        stroke_box(&lines, vec3_scale(half, -1), half);
    }
    if (gizmo_field(subject, "normal"))
        stroke_plane(subject, &lines);
    if (gizmo_field(subject, "end"))
        stroke_line(&lines, vector_of(subject, "start", 0), vector_of(subject, "end", 0));
    const fleck_node *points = fleck_node_find(subject->object, "points");
    for (int i = 1; i < fleck_node_count(points); i++)
        stroke_line(&lines, gizmo_vector(subject, fleck_node_child(points, i - 1)),
                    gizmo_vector(subject, fleck_node_child(points, i)));
    for (int inside = 0; inside < 2; inside++) {
        const fleck_node *box = fleck_node_find(subject->object, inside ? "inside" : "outside");
        if (box)
            stroke_box(&lines, gizmo_vector(subject, fleck_node_find(box, "min")),
                       gizmo_vector(subject, fleck_node_find(box, "max")));
    }
}

bool project_line(const fleck_camera *camera, fleck_vec3 from, fleck_vec3 to, float pixels[2][2])
{
    float clip[2][4] = {{0}};
    for (int end = 0; end < 2; end++) {
        const fleck_vec3 point = end ? to : from;
        for (int k = 0; k < 4; k++) {
            const float *view = camera->view + k;
            const float seen = view[0] * point.x + view[4] * point.y + view[8] * point.z + view[12];
            for (int row = 0; row < 4; row++)
                clip[end][row] += camera->projection[4 * k + row] * seen;
        }
    }
    const float depths[2] = {clip[0][2] + clip[0][3], clip[1][2] + clip[1][3]};
    if (!(depths[0] > 0 || depths[1] > 0))
        return false;
    for (int end = 0; end < 2; end++) {
        const float cut = depths[end] > 0 ? 0 : depths[end] / (depths[end] - depths[!end]);
        float at[4];
        for (int row = 0; row < 4; row++)
            at[row] = clip[end][row] + cut * (clip[!end][row] - clip[end][row]);
        pixels[end][0] = (1 + at[0] / at[3]) / 2 * (float)camera->width;
        pixels[end][1] = (1 - at[1] / at[3]) / 2 * (float)camera->height;
    }
    return isfinite(pixels[0][0] + pixels[0][1] + pixels[1][0] + pixels[1][1]);
}

fleck_vec3 drag_offset(const orbit *camera, float x, float y)
{
    fleck_vec3 axes[3];
    orbit_axes(camera, axes);
    return vec3_scale(vec3_sub(vec3_scale(axes[0], x), vec3_scale(axes[1], y)), orbit_span(camera));
}
