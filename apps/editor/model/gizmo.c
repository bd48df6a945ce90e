#include "gizmo.h"

#include "core/base/maths.h"
#include "core/base/support.h"
#include "curve.h"
#include "tree.h"

#include <stdio.h>
#include <string.h>

static const float degree = (float)(FLECK_TAU / 360);
static const fleck_vec3 origin = {0, 0, 0}, units[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

static bool is_mesh(const gizmo *subject)
{
    return subject->holder->kind == FLECK_FIELD_MESH;
}

static const fleck_table *table_of(const gizmo *subject)
{
    if (is_mesh(subject))
        return fleck_mesh_table();
    if (subject->holder->kind == FLECK_FIELD_LIST)
        return subject->holder->table;
    return type_table(subject->holder, subject->object);
}

// A field of the subject that matters as it is set now, or NULL.
static const fleck_field *field_of(const gizmo *subject, const char *name)
{
    const fleck_table *table = table_of(subject);
    const fleck_field *field = table_field(table, name);
    if (field && (field->flags & FLECK_FLAG_OPTIONAL) && !fleck_node_find(subject->object, name))
        return NULL;
    if (field)
        return field_applies(table, field, subject->object, subject->flat) ? field : NULL;
    return table_field(subject->holder->table, name);
}

// The number that stands for any form of value: a range's top, a curve's start.
static double typical(const gizmo *subject, const fleck_node *value, int part, double otherwise)
{
    static const char *const inner[] = {"value", "max", "from", "curve[0][1]"};
    const char *parameter = node_text_at(value, "parameter", NULL);
    if (parameter)
        return typical(&(gizmo){0}, node_member(subject->parameters, parameter), part, otherwise);
    if (curve_has_multiplier(value))
        return curve_multiplier(value) * node_number_at(value, "curve[0][1]", 0);
    if (fleck_node_kind_of(value) == FLECK_NODE_LIST)
        return typical(subject, fleck_node_child(value, part), 0, otherwise);
    for (int i = 0; i < FLECK_COUNT_OF(inner); i++)
        if (fleck_node_find(value, inner[i]))
            return typical(subject, fleck_node_find(value, inner[i]), part, otherwise);
    return fleck_node_number(value, otherwise);
}

static double part_of(const gizmo *subject, const fleck_field *field, int part)
{
    return typical(subject, fleck_node_find(subject->object, field->name), part,
                   field_initial(field, subject->flat)[part]);
}

static float number_of(const gizmo *subject, const char *name, int part, float otherwise)
{
    const fleck_field *field = field_of(subject, name);
    return field ? (float)part_of(subject, field, part) : otherwise;
}

static fleck_vec3 vector_of(const gizmo *subject, const char *name, float otherwise)
{
    return fleck_xyz(number_of(subject, name, 0, otherwise), number_of(subject, name, 1, otherwise),
                     number_of(subject, name, 2, otherwise));
}

static fleck_vec3 vector_at(const gizmo *subject, const fleck_node *value)
{
    return fleck_xyz((float)typical(subject, value, 0, 0), (float)typical(subject, value, 1, 0),
                     (float)typical(subject, value, 2, 0));
}

static fleck_vec3 turn_about(fleck_vec3 vector, fleck_vec3 axis, float degrees)
{
    const fleck_vec3 along = vec3_scale(axis, vec3_dot(axis, vector));
    return vec3_add(vec3_add(along, vec3_scale(vec3_sub(vector, along), cosf(degrees * degree))),
                    vec3_scale(vec3_cross(axis, vector), sinf(degrees * degree)));
}

// Turns by the subject's Euler angles, from the one about axis `first` on.
static fleck_vec3 turned(const gizmo *subject, fleck_vec3 vector, int first)
{
    for (int axis = first; axis < 3; axis++)
        vector = turn_about(vector, units[axis], number_of(subject, "rotation", axis, 0));
    return vector;
}

// Draws in the subject's own axes.
typedef struct line_writer {
    fleck_affine frame;
    gizmo_line_function *line;
    void *user;
    int axis;
} line_writer;

static line_writer line_writer_of(const gizmo *subject)
{
    const bool shape = subject->holder->kind == FLECK_FIELD_SHAPE;
    const fleck_vec3 scale = shape ? vector_of(subject, "scale", 1) : fleck_xyz(1, 1, 1);
    const bool world = !strcmp(node_text_at(subject->object, "space", ""), "world");
    const fleck_affine own = {vec3_scale(turned(subject, units[0], 0), scale.x),
                              vec3_scale(turned(subject, units[1], 0), scale.y),
                              vec3_scale(turned(subject, units[2], 0), scale.z),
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
        parts[i] = (float)typical(shape, value, i, field->initial[has_axes ? i : 0]);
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

static void stroke(const line_writer *lines, fleck_vec3 from, fleck_vec3 to)
{
    lines->line(lines->user, affine_point(&lines->frame, from), affine_point(&lines->frame, to),
                lines->axis);
}

static fleck_vec3 around(fleck_vec3 u, fleck_vec3 v, float radius, float degrees)
{
    return vec3_add(vec3_scale(u, radius * cosf(degrees * degree)),
                    vec3_scale(v, radius * sinf(degrees * degree)));
}

static void stroke_arc(const line_writer *lines, fleck_vec3 center, fleck_vec3 u, fleck_vec3 v,
                       float radius, float degrees)
{
    enum { PIECES = 48 };
    for (int i = 0; radius > 0 && i < PIECES; i++)
        stroke(lines, vec3_add(center, around(u, v, radius, degrees * (float)i / PIECES)),
               vec3_add(center, around(u, v, radius, degrees * (float)(i + 1) / PIECES)));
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
                stroke(lines, corners[i], corners[i | bit]);
}

void box_outline(fleck_box box, gizmo_line_function *line, void *user)
{
    const line_writer lines = {{.x = units[0], .y = units[1], .z = units[2]}, line, user, -1};
    stroke_box(&lines, box.min, box.max);
}

// How far a cone is drawn along its side.
static float cone_side(const gizmo *subject)
{
    const float length = number_of(subject, "length", 0, 0);
    const float slant = cosf(number_of(subject, "angle", 0, 0) * degree);
    return length > 0 && slant > 0.05F
               ? length / slant
               : fmaxf(subject->flat ? 80 : 0.8F, number_of(subject, "radius", 0, 0));
}

static fleck_vec3 cone_rim(const gizmo *subject)
{
    return vec3_add(
        fleck_xyz(number_of(subject, "radius", 0, 0), 0, 0),
        around(units[1], units[0], cone_side(subject), number_of(subject, "angle", 0, 0)));
}

static void stroke_cone(const gizmo *subject, const line_writer *lines, float radius)
{
    const fleck_vec3 rim = cone_rim(subject), top = {0, rim.y, 0};
    for (int degrees = 0; degrees < 360; degrees += subject->flat ? 180 : 90)
        stroke(lines, around(units[0], units[2], radius, (float)degrees),
               vec3_add(top, around(units[0], units[2], rim.x, (float)degrees)));
    stroke_arc(lines, origin, units[0], units[2], radius, 360);
    stroke_arc(lines, top, units[0], units[2], rim.x, 360);
}

static void stroke_plane(const gizmo *subject, const line_writer *lines)
{
    const fleck_vec3 normal = vec3_unit(vector_of(subject, "normal", 0), units[1]);
    const float reach = subject->flat ? 400 : 2;
    const fleck_vec3 u = vec3_unit(vec3_cross(normal, units[2]), units[0]);
    for (int corner = 45; corner < 360; corner += 90)
        stroke(lines, around(u, vec3_cross(u, normal), reach, (float)corner),
               around(u, vec3_cross(u, normal), reach, (float)corner + 90));
    stroke(lines, origin, vec3_scale(normal, reach / 6));
}

static void stroke_round(const gizmo *subject, const line_writer *lines, const char *type,
                         float radius)
{
    const float arc = number_of(subject, "arc", 0, 360), tube = number_of(subject, "tube", 0, 0);
    const fleck_vec3 across = subject->flat ? units[1] : fleck_xyz(0, 0, -1);
    if (field_of(subject, "arc")) {
        stroke_arc(lines, origin, units[0], across, radius + tube, arc);
        stroke_arc(lines, origin, units[0], across, tube > 0 ? radius - tube : 0, arc);
        if (subject->flat)
            return;

        for (int i = 0; i < 4; i++) {
            const fleck_vec3 out = around(units[0], across, 1, arc * (float)i / 4);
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

// A mesh of numbers is swept round its axis from +X toward `across`.
typedef struct mesh_sweep {
    fleck_vec3 across;
    float radius, second_radius, height, degrees; // the second is that of the hole or the top
    bool is_round, is_spiral;
} mesh_sweep;

static mesh_sweep sweep_of(const gizmo *subject)
{
    const char *shape = node_text_at(subject->object, "shape", "");
    const bool ring = !strcmp(shape, "ring");
    const float radius = number_of(subject, "radius", 0, 0);
    return (mesh_sweep){ring ? units[1] : fleck_xyz(0, 0, -1),
                        radius,
                        number_of(subject, ring ? "inner_radius" : "top_radius", 0,
                                  strcmp(shape, "cone") ? radius : 0),
                        number_of(subject, "height", 0, 0),
                        number_of(subject, "arc", 0, 360 * number_of(subject, "turns", 0, 0)),
                        !strcmp(shape, "sphere") || !strcmp(shape, "dome"),
                        !strcmp(shape, "spiral")};
}

// At a fraction of the way round, and of the way from the first radius to the second.
static fleck_vec3 sweep_point(const mesh_sweep *sweep, float round, float along)
{
    const float radius = sweep->radius + (sweep->second_radius - sweep->radius) * along;
    return vec3_add(around(units[0], sweep->across, radius, sweep->degrees * round),
                    fleck_xyz(0, sweep->height * along, 0));
}

static void stroke_mesh(const gizmo *subject, const line_writer *lines)
{
    const mesh_sweep sweep = sweep_of(subject);
    const int pieces = (int)FLECK_CLAMP(fabsf(sweep.degrees) / 7, 8, 1000);
    for (int i = 0; i < pieces; i++) {
        const float from = (float)i / (float)pieces, to = (float)(i + 1) / (float)pieces;
        if (sweep.is_spiral) {
            stroke(lines, sweep_point(&sweep, from, from), sweep_point(&sweep, to, to));
        } else {
            stroke(lines, sweep_point(&sweep, from, 0), sweep_point(&sweep, to, 0));
            stroke(lines, sweep_point(&sweep, from, 1), sweep_point(&sweep, to, 1));
        }
    }
    if (sweep.is_round)
        stroke_arc(lines, origin, units[0], units[1], sweep.radius, 180);
    for (int end = 0; end < 2 && !sweep.is_spiral; end++)
        stroke(lines, sweep_point(&sweep, (float)end, 0), sweep_point(&sweep, (float)end, 1));
}

bool gizmo_point(const gizmo *subject, int index, fleck_vec3 *position)
{
    const fleck_node *point = fleck_node_child(fleck_node_find(subject->object, "points"), index);
    const fleck_affine frame = line_writer_of(subject).frame;
    *position = affine_point(&frame, vector_at(subject, point));
    return point != NULL;
}

bool gizmo_center(const gizmo *subject, fleck_vec3 *center)
{
    const fleck_node *box = fleck_node_find(subject->object, "outside");
    box = box ? box : fleck_node_find(subject->object, "inside");
    const fleck_affine frame = line_writer_of(subject).frame;
    *center = affine_point(&frame, vec3_mix(vector_at(subject, fleck_node_find(box, "min")),
                                            vector_at(subject, fleck_node_find(box, "max")), 0.5F));
    return field_of(subject, "position") || field_of(subject, "size") || box;
}

// By the names of its fields, so that a new shape or module with a radius or a size has one too.
void gizmo_outline(const gizmo *subject)
{
    const line_writer lines = line_writer_of(subject);
    const char *type = node_text_at(subject->object, "type", "");
    const float radius = number_of(subject, "radius", 0, 0);
    if (is_mesh(subject)) {
        stroke_mesh(subject, &lines);
    } else if (!strcmp(type, "cone")) {
        stroke_cone(subject, &lines, radius);
    } else if (field_of(subject, "radius")) {
        stroke_round(subject, &lines, type, radius);
        stroke_round(subject, &lines, type, number_of(subject, "inner_radius", 0, 0));
    }
    if (field_of(subject, "size")) {
        const fleck_vec3 half = vec3_scale(vector_of(subject, "size", 0), 0.5F);
        stroke_box(&lines, vec3_scale(half, -1), half);
    }
    if (field_of(subject, "normal"))
        stroke_plane(subject, &lines);
    if (field_of(subject, "end"))
        stroke(&lines, vector_of(subject, "start", 0), vector_of(subject, "end", 0));
    const fleck_node *points = fleck_node_find(subject->object, "points");
    for (int i = 1; i < fleck_node_count(points); i++)
        stroke(&lines, vector_at(subject, fleck_node_child(points, i - 1)),
               vector_at(subject, fleck_node_child(points, i)));
    for (int inside = 0; inside < 2; inside++) {
        const fleck_node *box = fleck_node_find(subject->object, inside ? "inside" : "outside");
        if (box)
            stroke_box(&lines, vector_at(subject, fleck_node_find(box, "min")),
                       vector_at(subject, fleck_node_find(box, "max")));
    }
}

typedef struct handle_list {
    const gizmo *subject;
    gizmo_handle *handles;
    int count;
} handle_list;

// A handle with no field yet is of the subject's own field `path`.
static bool offer(handle_list *list, const char *path, gizmo_handle handle)
{
    const fleck_node *value = fleck_node_find(list->subject->object, path);
    handle.field = handle.field ? handle.field : field_of(list->subject, path);
    if (!handle.field || list->count == MAX_HANDLES ||
        fleck_node_kind_of(value) == FLECK_NODE_OBJECT ||
        fleck_node_kind_of(fleck_node_child(value, handle.part)) == FLECK_NODE_OBJECT)
        return false;

    snprintf(handle.path, sizeof handle.path, "%s", path);
    list->handles[list->count++] = handle;
    return true;
}

// Takes a handle out of the subject's own axes, where a unit may be stretched.
static bool offer_in(handle_list *list, const fleck_affine *frame, const char *path,
                     gizmo_handle handle)
{
    const fleck_vec3 direction = affine_vector(frame, handle.direction);
    if (!(vec3_length(direction) > 1e-6F))
        return false;

    handle.position = affine_point(frame, handle.position);
    handle.direction = vec3_unit(direction, direction);
    handle.gain /= vec3_length(direction);
    return offer(list, path, handle);
}

static void offer_local(handle_list *list, const fleck_affine *frame, const char *name, int part,
                        fleck_vec3 position, fleck_vec3 direction, double gain)
{
    offer_in(list, frame, name,
             (gizmo_handle){position, direction, gain, NULL, part, part, TOOL_SIZE, ""});
}

// Each lies at its own part of the way round, so that none hides another.
static void offer_mesh(handle_list *list, const fleck_affine *frame)
{
    const mesh_sweep sweep = sweep_of(list->subject);
    const float first = sweep.is_spiral ? 0 : 0.5F, second = sweep.is_spiral ? 1 : 0.25F;
    const fleck_vec3 outward = around(units[0], sweep.across, 1, sweep.degrees * second);
    offer_local(list, frame, "radius", -1, sweep_point(&sweep, first, 0),
                around(units[0], sweep.across, 1, sweep.degrees * first), 1);
    offer_local(list, frame, "inner_radius", -1, sweep_point(&sweep, second, 1), outward, 1);
    if (field_of(list->subject, "height")) {
        offer_local(list, frame, "height", -1, fleck_xyz(0, sweep.height, 0), units[1], 1);
        const fleck_vec3 clear =
            vec3_scale(outward, sweep.second_radius > 0 ? 0 : sweep.radius / 4);
        offer_in(list, frame, "top_radius",
                 (gizmo_handle){vec3_add(sweep_point(&sweep, second, 1), clear), outward, 1,
                                table_field(fleck_mesh_table(), "top_radius"), -1, -1, TOOL_SIZE,
                                ""});
    }
    if (sweep.radius > 0)
        offer_in(list, frame, "arc",
                 (gizmo_handle){sweep_point(&sweep, 1, 0),
                                around(units[0], sweep.across, 1, sweep.degrees + 90),
                                1 / (sweep.radius * degree), NULL, -1, -1, TOOL_TURN, ""});
}

// One in the middle of each face.
static void offer_box(handle_list *list, const fleck_affine *frame, const char *name)
{
    const fleck_field *field = field_of(list->subject, name);
    if (!field)
        return;

    const fleck_node *box = fleck_node_find(list->subject->object, name);
    const fleck_vec3 corners[2] = {vector_at(list->subject, fleck_node_find(box, "min")),
                                   vector_at(list->subject, fleck_node_find(box, "max"))};
    const fleck_vec3 middle = vec3_mix(corners[0], corners[1], 0.5F);
    for (int face = 0; face < (list->subject->flat ? 4 : 6); face++) {
        const int axis = face / 2;
        const fleck_field *corner = table_field(field->table, face % 2 ? "max" : "min");
        const float out = vec3_dot(vec3_sub(corners[face % 2], middle), units[axis]);
        char path[32];
        snprintf(path, sizeof path, "%s.%s", name, corner->name);
        offer_in(list, frame, path,
                 (gizmo_handle){vec3_add(middle, vec3_scale(units[axis], out)), units[axis], 1,
                                corner, axis, axis, TOOL_SIZE, ""});
    }
}

static void offer_point(handle_list *list, const fleck_affine *frame, fleck_vec3 point, float reach)
{
    const gizmo *subject = list->subject;
    char path[32];
    snprintf(path, sizeof path, "points[%d]", subject->point);
    for (int axis = 0; axis < (subject->flat ? 2 : 3); axis++) {
        if (!offer_in(list, frame, path,
                      (gizmo_handle){origin, units[axis], 1, field_of(subject, "points"), axis,
                                     axis, TOOL_MOVE, ""}))
            continue;
        gizmo_handle *handle = &list->handles[list->count - 1];
        handle->position = vec3_add(point, vec3_scale(handle->direction, reach));
        subject->line(subject->user, point, handle->position, axis);
    }
}

static void offer_sizes(handle_list *list, const fleck_affine *frame)
{
    const gizmo *subject = list->subject;
    const float radius = number_of(subject, "radius", 0, 0);
    const fleck_vec3 left = {-1, 0, 0};
    offer_local(list, frame, "radius", -1, vec3_scale(left, radius), left, 1);
    offer_local(list, frame, "tube", -1,
                vec3_scale(units[0], radius + number_of(subject, "tube", 0, 0)), units[0], 1);
    if (field_of(subject, "angle") && field_of(subject, "length")) {
        const fleck_vec3 rim = cone_rim(subject);
        offer_local(list, frame, "angle", -1, rim,
                    around(units[1], units[0], 1, number_of(subject, "angle", 0, 0) + 90),
                    1 / (cone_side(subject) * degree));
        offer_local(list, frame, "length", -1, fleck_xyz(0, rim.y, 0), units[1], 1);
    }
    for (int axis = 0; axis < (subject->flat ? 2 : 3); axis++) {
        offer_local(list, frame, "size", axis,
                    vec3_scale(units[axis], number_of(subject, "size", axis, 0) / 2), units[axis],
                    2);
    }
}

int gizmo_handles(const gizmo *subject, gizmo_tool tool, float reach,
                  gizmo_handle handles[MAX_HANDLES])
{
    const fleck_affine frame = line_writer_of(subject).frame;
    line_writer lines = {{.x = units[0], .y = units[1], .z = units[2], .origin = frame.origin},
                         subject->line,
                         subject->user,
                         0};
    handle_list list = {subject, handles, 0};
    fleck_vec3 point;
    if (is_mesh(subject)) {
        offer_mesh(&list, &frame);
        return list.count;
    }
    if (gizmo_point(subject, subject->point, &point)) {
        offer_point(&list, &frame, point, reach);
        return list.count;
    }

    offer_box(&list, &frame, "outside");
    offer_box(&list, &frame, "inside");
    if (tool == TOOL_SIZE)
        offer_sizes(&list, &frame);
    if (tool == TOOL_SIZE && subject->holder->kind == FLECK_FIELD_LIST) {
        const fleck_vec3 arm = vec3_scale(units[0], reach);
        const double gain = number_of(subject, "scale", 0, 1) / reach;
        if (offer(&list, "scale",
                  (gizmo_handle){vec3_add(frame.origin, arm), units[0], gain, NULL, -1, -1, tool,
                                 ""}))
            stroke(&lines, origin, arm);
    }

    const bool world = !strcmp(node_text_at(subject->object, "space", ""), "world");
    const float unit = world ? 1 : vec3_length(subject->space.x);
    // What has no size of its own is stretched by its scale.
    const bool stretched =
        tool == TOOL_SIZE && !list.count && subject->holder->kind == FLECK_FIELD_SHAPE;
    for (int axis = 0; axis < 3; axis++) {
        lines.axis = axis;
        if (tool == TOOL_TURN && (!subject->flat || axis == 2)) {
            // Each ring is turned by the later angles alone, so that it changes just its own.
            const fleck_vec3 u = turned(subject, units[(axis + 1) % 3], axis);
            const fleck_vec3 v = turned(subject, units[(axis + 2) % 3], axis);
            if (offer(&list, "rotation",
                      (gizmo_handle){vec3_add(frame.origin, around(u, v, reach, 45)),
                                     around(u, v, 1, 135), 1 / (reach * degree), NULL, axis, axis,
                                     tool, ""}))
                stroke_arc(&lines, origin, u, v, reach, 360);
        } else if ((tool == TOOL_MOVE || stretched) && (!subject->flat || axis < 2)) {
            const fleck_vec3 direction = stretched ? turned(subject, units[axis], 0) : units[axis];
            if (offer(&list, stretched ? "scale" : "position",
                      (gizmo_handle){vec3_add(frame.origin, vec3_scale(direction, reach)),
                                     direction, 1 / (stretched ? reach : unit), NULL, axis, axis,
                                     tool, ""}))
                stroke(&lines, origin, vec3_scale(direction, reach));
        }
    }
    return list.count;
}

static double handle_part(const gizmo *subject, const gizmo_handle *handle, int part)
{
    if (!strcmp(handle->path, "top_radius"))
        return sweep_of(subject).second_radius; // whose default follows the shape
    return typical(subject, fleck_node_find(subject->object, handle->path), part,
                   field_initial(handle->field, subject->flat)[part]);
}

double handle_value(const gizmo *subject, const gizmo_handle *handle)
{
    return handle_part(subject, handle, FLECK_MAX(handle->part, 0));
}

void handle_set(const gizmo *subject, fleck_node *object, const gizmo_handle *handle, double value)
{
    value = field_hold(handle->field, value);
    if (handle->part < 0) {
        fleck_node_set_number(object, handle->path, value);
        return;
    }

    double parts[3];
    for (int i = 0; i < 3; i++)
        parts[i] = handle_part(subject, handle, i);
    fleck_node *vector = fleck_node_find(object, handle->path);
    if (fleck_node_kind_of(vector) != FLECK_NODE_LIST)
        vector = fleck_node_set_numbers(object, handle->path, parts, 3);
    fleck_node *part = fleck_node_child(vector, handle->part);
    if (!part)
        part = fleck_node_add(vector, NULL);
    fleck_node_set_number(part, "", value);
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
