#include "sheet.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

static const char app_name[] = "Fleck";

static int rows_of(const bake_job *job)
{
    return (job->frames + job->columns - 1) / job->columns;
}

static int stem_length(const char *path)
{
    return (int)(strlen(path) - strlen(".png"));
}

static void atlas_path(const bake_job *job, fleck_path path)
{
    fleck_path_format(path, "%.*s.json", stem_length(job->output), job->output);
}

bool sheet_check_atlas(const bake_job *job, fleck_error *error)
{
    fleck_path path;
    atlas_path(job, path);
    if (!fleck_check_output(job->inputs, path, error))
        return false;
    if (!fleck_file_stamp(path).exists)
        return true;

    fleck_description *old = fleck_description_load(path, NULL, NULL);
    const fleck_node *root = fleck_description_root(old);
    const bool is_atlas = fleck_node_find(root, "frames") != NULL;
    const bool is_ours = !strcmp(fleck_node_text(fleck_node_find(root, "meta.app"), ""), app_name);
    fleck_description_destroy(old);

    if (is_atlas && is_ours)
        return true;
    return fleck_fail(
        error, FLECK_ERROR_FILE, path, NULL,
        "the sheet's atlas would replace this file, which %s; give the sheet another name",
        is_atlas ? "another tool wrote" : "is no atlas");
}

bool sheet_check_size(const bake_job *job, fleck_error *error)
{
    long long width = (long long)job->columns * job->width;
    long long height = (long long)rows_of(job) * job->height;
    if (width > BITMAP_MAX_SIDE || height > BITMAP_MAX_SIDE)
        return fleck_fail(error, FLECK_ERROR_INVALID, job->output, NULL,
                          "the sheet would be %lldx%lld, and the limit is %d a side; use fewer or "
                          "smaller frames, other columns, or a sequence such as f%%04d.png",
                          width, height, BITMAP_MAX_SIDE);
    return true;
}

bool sheet_create(const bake_job *job, bitmap *sheet, fleck_error *error)
{
    return bitmap_create(sheet, job->columns * job->width, rows_of(job) * job->height, error);
}

void sheet_place(const bake_job *job, bitmap *sheet, int index, const bitmap *frame)
{
    size_t left = (size_t)(index % job->columns) * (size_t)frame->width;
    size_t top = (size_t)(index / job->columns) * (size_t)frame->height;
    for (size_t row = 0; row < (size_t)frame->height; row++)
        memcpy(sheet->pixels + ((top + row) * (size_t)sheet->width + left) * 4,
               frame->pixels + row * (size_t)frame->width * 4, (size_t)frame->width * 4);
}

static void set_size(fleck_node *node, int width, int height)
{
    fleck_node_set_number(node, "w", width);
    fleck_node_set_number(node, "h", height);
}

static void set_rectangle(fleck_node *node, int column, int row, const bake_job *job)
{
    fleck_node_set_number(node, "x", column * job->width);
    fleck_node_set_number(node, "y", row * job->height);
    set_size(node, job->width, job->height);
}

static void describe(const bake_job *job, const bitmap *sheet, fleck_node *root)
{
    const char *image = fleck_path_file_name(job->output);
    fleck_path name;
    fleck_node *frames = fleck_node_set_empty(root, "frames", FLECK_NODE_OBJECT);
    fleck_node *animations = fleck_node_set_empty(root, "animations", FLECK_NODE_OBJECT);
    snprintf(name, sizeof name, "%.*s", stem_length(image), image);
    fleck_node *order = fleck_node_add(animations, name);
    for (int i = 0; i < job->frames; i++) {
        snprintf(name, sizeof name, "%.*s_%04d.png", stem_length(image), image, i);
        fleck_node_set_text(order, "[+]", name);
        fleck_node *frame = fleck_node_add(frames, name);
        set_rectangle(fleck_node_at(frame, "frame"), i % job->columns, i / job->columns, job);
        fleck_node_set_bool(frame, "rotated", false);
        fleck_node_set_bool(frame, "trimmed", false);
        set_rectangle(fleck_node_at(frame, "spriteSourceSize"), 0, 0, job);
        set_size(fleck_node_at(frame, "sourceSize"), job->width, job->height);
    }

    fleck_node *meta = fleck_node_at(root, "meta");
    fleck_node_set_text(meta, "app", app_name);
    fleck_node_set_text(meta, "version", fleck_version());
    fleck_node_set_text(meta, "image", image);
    fleck_node_set_text(meta, "format", "RGBA8888");
    set_size(fleck_node_at(meta, "size"), sheet->width, sheet->height);
    fleck_node_set_text(meta, "scale", "1");
    fleck_node_set_number(meta, "frameRate", job->plan.fps);
}

bool sheet_save(const bake_job *job, const bitmap *sheet, fleck_error *error)
{
    fleck_path path;
    atlas_path(job, path);
    fleck_description *atlas = fleck_description_create(path, NULL, error);
    if (!atlas)
        return false;
    describe(job, sheet, fleck_description_root(atlas));

    fleck_write_batch batch = output_begin(job->inputs);
    bool added = bitmap_add_png(sheet, &batch, job->output, error) &&
                 fleck_batch_add_json(&batch, path, fleck_description_root(atlas), error);
    bool saved = output_finish(&batch, added, error);
    fleck_description_destroy(atlas);
    return saved;
}
