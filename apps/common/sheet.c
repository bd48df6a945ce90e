#include "sheet.h"

#include "core/base/support.h"
#include "fleck/file.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

static int rows_of(const bake_job *job)
{
    return (job->frames + job->columns - 1) / job->columns;
}

static int stem_length(const char *path)
{
    return (int)(strlen(path) - strlen(".png"));
}

static void atlas_path(const bake_job *job, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%.*s.json", stem_length(job->output), job->output);
}

// Baking fire.json to fire.png must not cost the effect.
static bool may_replace(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return true;
    int matched = 0;
    bool atlas = fscanf(file, " { \"frames\"%n", &matched) != EOF && matched > 0;
    fclose(file);
    return atlas;
}

bool sheet_check(const bake_job *job, fleck_error *error)
{
    long long width = (long long)job->columns * job->width;
    long long height = (long long)rows_of(job) * job->height;
    if (width > PICTURE_MAX_SIDE || height > PICTURE_MAX_SIDE)
        return fleck_fail(error, FLECK_ERROR_INVALID, job->output, NULL,
                          "the sheet would be %lldx%lld, and the limit is %d a side; use fewer or "
                          "smaller frames, other columns, or a sequence such as f%%04d.png",
                          width, height, PICTURE_MAX_SIDE);
    char path[PATH_MAX];
    atlas_path(job, path);
    return path_check_writable(path, error) &&
           (may_replace(path) ||
            fleck_fail(error, FLECK_ERROR_FILE, path, NULL,
                       "the sheet's atlas would replace this file, which is no atlas; give the "
                       "sheet another name"));
}

bool sheet_create(const bake_job *job, picture *sheet, fleck_error *error)
{
    return picture_create(sheet, job->columns * job->width, rows_of(job) * job->height, error);
}

void sheet_place(const bake_job *job, picture *sheet, int index, const picture *frame)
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

static void describe(const bake_job *job, const picture *sheet, fleck_node *root)
{
    const char *image = path_file_name(job->output);
    char name[NAME_MAX + 16];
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
    fleck_node_set_text(meta, "app", "Fleck");
    fleck_node_set_text(meta, "version", fleck_version());
    fleck_node_set_text(meta, "image", image);
    fleck_node_set_text(meta, "format", "RGBA8888");
    set_size(fleck_node_at(meta, "size"), sheet->width, sheet->height);
    fleck_node_set_text(meta, "scale", "1");
    fleck_node_set_number(meta, "frameRate", job->stage.fps);
}

bool sheet_save(const bake_job *job, const picture *sheet, fleck_error *error)
{
    char path[PATH_MAX];
    atlas_path(job, path);
    fleck_description *atlas = fleck_description_create(path, NULL, error);
    if (!atlas)
        return false;
    describe(job, sheet, fleck_description_root(atlas));
    bool saved = fleck_description_intact(atlas, error) &&
                 picture_save_png(sheet, job->output, error) &&
                 fleck_node_save(fleck_description_root(atlas), path, error);
    fleck_description_destroy(atlas);
    return saved;
}
