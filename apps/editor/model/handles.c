// Where the handles of a subject are, and what dragging one does.
#include "gizmo_geometry.h"

#include "core/base/support.h"
#include "tree.h"

#include <stdio.h>
#include <string.h>

typedef struct handle_list {
    const gizmo *subject;
    gizmo_handle *handles;
    int count;
} handle_list;

// A handle with no field yet is of the subject's own field `path`.
static bool offer(handle_list *list, const char *path, gizmo_handle handle)
{
    const fleck_node *value = fleck_node_find(list->subject->object, path);
    handle.field = handle.field ? handle.field : gizmo_field(list->subject, path);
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
    const fleck_vec3 outward = circle_point(units[0], sweep.across, 1, sweep.degrees * second);
    offer_local(list, frame, "radius", -1, sweep_point(&sweep, first, 0),
                circle_point(units[0], sweep.across, 1, sweep.degrees * first), 1);
    offer_local(list, frame, "inner_radius", -1, sweep_point(&sweep, second, 1), outward, 1);
    if (gizmo_field(list->subject, "height")) {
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
                                circle_point(units[0], sweep.across, 1, sweep.degrees + 90),
                                1 / (sweep.radius * degree), NULL, -1, -1, TOOL_TURN, ""});
}

// One in the middle of each face.
static void offer_box(handle_list *list, const fleck_affine *frame, const char *name)
{
    const fleck_field *field = gizmo_field(list->subject, name);
    if (!field)
        return;

    const fleck_node *box = fleck_node_find(list->subject->object, name);
    const fleck_vec3 corners[2] = {gizmo_vector(list->subject, fleck_node_find(box, "min")),
                                   gizmo_vector(list->subject, fleck_node_find(box, "max"))};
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
                      (gizmo_handle){origin, units[axis], 1, gizmo_field(subject, "points"), axis,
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
    const float radius = gizmo_number(subject, "radius", 0, 0);
    const fleck_vec3 left = {-1, 0, 0};
    offer_local(list, frame, "radius", -1, vec3_scale(left, radius), left, 1);
    offer_local(list, frame, "tube", -1,
                vec3_scale(units[0], radius + gizmo_number(subject, "tube", 0, 0)), units[0], 1);
    if (gizmo_field(subject, "angle") && gizmo_field(subject, "length")) {
        const fleck_vec3 rim = cone_rim(subject);
        offer_local(list, frame, "angle", -1, rim,
                    circle_point(units[1], units[0], 1, gizmo_number(subject, "angle", 0, 0) + 90),
                    1 / (cone_side(subject) * degree));
        offer_local(list, frame, "length", -1, fleck_xyz(0, rim.y, 0), units[1], 1);
    }
    for (int axis = 0; axis < (subject->flat ? 2 : 3); axis++) {
        offer_local(list, frame, "size", axis,
                    vec3_scale(units[axis], gizmo_number(subject, "size", axis, 0) / 2),
                    units[axis], 2);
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
    if (gizmo_is_mesh(subject)) {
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
        const double gain = gizmo_number(subject, "scale", 0, 1) / reach;
        if (offer(&list, "scale",
                  (gizmo_handle){vec3_add(frame.origin, arm), units[0], gain, NULL, -1, -1, tool,
                                 ""}))
            stroke_line(&lines, origin, arm);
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
            const fleck_vec3 u = gizmo_turned(subject, units[(axis + 1) % 3], axis);
            const fleck_vec3 v = gizmo_turned(subject, units[(axis + 2) % 3], axis);
            if (offer(&list, "rotation",
                      (gizmo_handle){vec3_add(frame.origin, circle_point(u, v, reach, 45)),
                                     circle_point(u, v, 1, 135), 1 / (reach * degree), NULL, axis,
                                     axis, tool, ""}))
                stroke_arc(&lines, origin, u, v, reach, 360);
        } else if ((tool == TOOL_MOVE || stretched) && (!subject->flat || axis < 2)) {
            const fleck_vec3 direction =
                stretched ? gizmo_turned(subject, units[axis], 0) : units[axis];
            if (offer(&list, stretched ? "scale" : "position",
                      (gizmo_handle){vec3_add(frame.origin, vec3_scale(direction, reach)),
                                     direction, 1 / (stretched ? reach : unit), NULL, axis, axis,
                                     tool, ""}))
                stroke_line(&lines, origin, vec3_scale(direction, reach));
        }
    }
    return list.count;
}

static double handle_part(const gizmo *subject, const gizmo_handle *handle, int part)
{
    if (!strcmp(handle->path, "top_radius"))
        return sweep_of(subject).second_radius; // whose default follows the shape
    return gizmo_typical(subject, fleck_node_find(subject->object, handle->path), part,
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
