#include "bake_settings.h"

#include "record.h"

static const char *const angles[] = {"viewport", "kept", NULL};

#define SETTING(member, kind) RECORD_MEMBER(bake_settings, member, #member, kind)
#define COORDINATE(member) SETTING(member, FLOAT), .min = -1e12, .max = 1e12

static const record_member members[] = {{SETTING(output, PATH)},
                                        {SETTING(width, NUMBER), .min = 1, .max = BITMAP_MAX_SIDE},
                                        {SETTING(height, NUMBER), .min = 1, .max = BITMAP_MAX_SIDE},
                                        {SETTING(fps, NUMBER), .min = 1, .max = 240},
                                        {SETTING(frames, NUMBER), .max = BAKE_MAX_FRAMES},
                                        {SETTING(columns, NUMBER), .max = BAKE_MAX_FRAMES},
                                        {SETTING(start, NUMBER), .max = 3600},
                                        {SETTING(supersample, NUMBER), .min = 1, .max = 8},
                                        {SETTING(loop, BOOL)},
                                        {SETTING(transparent, BOOL)},
                                        {SETTING(fill, BOOL)},
                                        {SETTING(trim, NUMBER), .max = 1},
                                        {SETTING(fit_shape, BOOL)},
                                        {SETTING(angle, CHOICE), .choices = angles},
                                        {COORDINATE(camera.target.x)},
                                        {COORDINATE(camera.target.y)},
                                        {COORDINATE(camera.target.z)},
                                        {COORDINATE(camera.yaw_degrees)},
                                        {COORDINATE(camera.pitch_degrees)},
                                        {SETTING(camera.distance, FLOAT), .min = 1e-9, .max = 1e12},
                                        {SETTING(camera.ortho_height, FLOAT), .max = 1e12},
                                        {0}};

bool bake_check_name(const document *doc, const char *output, fleck_error *error)
{
    fleck_inputs inputs = document_protected_files(doc);
    const bool is_free = bake_check_output(&(bake_job){.output = output, .inputs = &inputs}, error);
    fleck_inputs_release(&inputs);
    return is_free;
}

// Named after the effect, unless that is one of its textures, say.
static void choose_output(const document *doc, const char *file, const char *stem,
                          fleck_path output)
{
    static const char *const endings[] = {"", "_baked", "_baked2", "_baked3"};
    for (int i = 0; i < FLECK_COUNT_OF(endings); i++) {
        fleck_path name;
        fleck_path_format(name, "%s%s.png", stem, endings[i]);
        fleck_path_resolve(file, name, output);
        if (bake_check_name(doc, output, NULL))
            return;
    }
}

bake_settings bake_settings_read(const document *doc, const char *stem, const orbit *viewport)
{
    bake_settings settings = {.width = 256,
                              .height = 256,
                              .fps = 30,
                              .supersample = 1,
                              .trim = BAKE_DEFAULT_TRIM,
                              .loop = fleck_effect_about(doc->effect)->endless,
                              .transparent = true,
                              .fill = true,
                              .camera = *viewport};
    record_read(fleck_node_find(document_root(doc), "editor.bake"), members, &settings);

    fleck_path file, name;
    fleck_path_absolute(*doc->path ? doc->path : "untitled", file);
    fleck_path_format(name, "%s", settings.output);
    if (*name)
        fleck_path_resolve(file, name, settings.output);
    else
        choose_output(doc, file, stem, settings.output);
    return settings;
}

void bake_settings_write(document *doc, const bake_settings *settings)
{
    bake_settings stored = *settings;
    if (*doc->path && *settings->output) {
        fleck_path absolute;
        fleck_path_absolute(settings->output, absolute);
        fleck_path_relative(doc->path, absolute, stored.output);
    }
    record_write(fleck_node_set_empty(document_root(doc), "editor.bake", FLECK_NODE_OBJECT),
                 members, &stored);
}

bake_job bake_settings_job(const bake_settings *settings, const simulation_plan *plan,
                           const orbit *viewport)
{
    bake_job job = bake_defaults(plan, settings->output);
    job.plan.fps = settings->fps;
    job.width = (int)settings->width;
    job.height = (int)settings->height;
    job.frames = (int)settings->frames;
    job.columns = bake_kind_of(settings->output) == BAKE_SHEET ? (int)settings->columns : 0;
    job.start = settings->start;
    job.loop = settings->loop;
    job.camera = settings->angle == ANGLE_KEPT ? settings->camera : *viewport;
    job.fit_camera = settings->fill;
    job.trim = (float)settings->trim;
    job.fit_shape = settings->fit_shape;
    return job;
}
