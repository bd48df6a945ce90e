#include "drawing.h"

#include "common/bitmap.h"
#include "common/headless.h"
#include "messages.h"

#include <math.h>
#include <stdlib.h>

const option drawing_option_table[] = {
    {"--size", "WxH", "in pixels", STORE(SIZE, drawing_options, size)},
    {"--background", "COLOUR", "#rgb, #rrggbb, #rrggbbaa or transparent",
     STORE(TEXT, drawing_options, background)},
    // In the order of fleck_transparency.
    {"--transparency", "sort|oit", "sort every particle, or blend in any order",
     STORE(CHOICE, drawing_options, transparency)},
    {"--eye", "X,Y,Z", "with no --eye and no --ortho, the effect is framed",
     STORE(VECTOR, drawing_options, eye)},
    {"--target", "X,Y,Z", "what the camera looks at (0,0,0)",
     STORE(VECTOR, drawing_options, target)},
    {"--fov", "DEGREES", "vertical (60; when framing, 40)", STORE(NUMBER, drawing_options, fov),
     .min = 0.01, .max = 179},
    {"--ortho", "HEIGHT", "no perspective; looks down -Z, or from --eye",
     STORE(NUMBER, drawing_options, ortho), .min = 1e-9, .max = 1e12},
    {"--supersample", "N", "samples along each side of a pixel (1)",
     STORE(INTEGER, drawing_options, supersample), .min = 1, .max = 8},
    {"--bloom", "FRACTION", "of bright light that spreads; try 0.6",
     STORE(NUMBER, drawing_options, bloom), .max = 100},
    {"--tone-map", NULL, "bright light rolls off instead of clipping",
     STORE(FLAG, drawing_options, tone_map)},
    {"--exposure", "FACTOR", "multiplies the light (1)", STORE(NUMBER, drawing_options, exposure),
     .max = 1e6},
    {"--overdraw", NULL, "shows how often each pixel is drawn",
     STORE(FLAG, drawing_options, overdraw)},
    {0}};

static int apply_camera(const drawing_options *options, bake_job *job)
{
    bool has_eye = !isnan(options->eye.x), has_target = !isnan(options->target.x);
    bool has_fov = !isnan(options->fov), has_ortho = !isnan(options->ortho);
    if (has_fov && has_ortho)
        return fail_usage("--ortho has no perspective, so it takes no --fov");

    if (has_eye || has_ortho) {
        float height = has_ortho ? (float)options->ortho : 0;
        job->fit_camera = false;
        job->camera = (orbit){.distance = height, .fov_degrees = 60, .ortho_height = height};
    } else if (has_target) {
        return fail_usage("--target needs --eye or --ortho");
    }

    if (has_fov)
        job->camera.fov_degrees = (float)options->fov;
    if (has_target)
        job->camera.target = options->target;
    if (has_eye)
        orbit_look_from(&job->camera, options->eye);
    return job->camera.distance > 0 ? EXIT_DONE : fail_usage("--eye and --target are one point");
}

int apply_drawing_options(const drawing_options *options, bake_job *job)
{
    fleck_gl_look *look = &job->look;
    if (options->size[0]) {
        job->width = options->size[0];
        job->height = options->size[1];
    }

    if (options->background && fleck_same_word(options->background, "transparent"))
        look->background = (fleck_color){0, 0, 0, 0};
    else if (options->background &&
             !fleck_color_parse(options->background, look->color_space, &look->background))
        return fail_usage("--background takes a colour such as '#102030', not \"%s\"",
                          options->background);

    look->supersample = FLECK_MAX(options->supersample, 1);
    look->bloom = isnan(options->bloom) ? 0 : (float)options->bloom;
    look->exposure = isnan(options->exposure) ? 1 : (float)options->exposure;
    look->tone_map = options->tone_map;
    look->overdraw = options->overdraw;
    job->transparency = (fleck_transparency)options->transparency;
    return apply_camera(options, job);
}

int with_headless_renderer(renderer_kind kind, headless_function *work, void *user)
{
    fleck_error error;
    headless context = {0};
    frame_renderer renderer = {0};
    bool done = kind == RENDERER_GL ? headless_open(&context, false, &error) &&
                                          frame_renderer_open(&renderer, headless_loader, &error)
                                    : frame_renderer_open_offscreen(&renderer, kind, &error);
    if (!done && kind != RENDERER_GL && error.status == FLECK_ERROR_UNSUPPORTED)
        return fail_usage("%s", error.message);
    done = done && work(&renderer, user, &error);

    frame_renderer_close(&renderer);
    headless_close(&context);
    return done ? EXIT_DONE : fail_with(&error);
}

bool save_frame(frame_renderer *renderer, const fleck_camera *camera, const fleck_inputs *inputs,
                const char *path, fleck_error *error)
{
    bitmap image;
    if (!bitmap_create(&image, camera->width, camera->height, error))
        return false;
    bool saved = frame_renderer_read(renderer, image.pixels, error) &&
                 bitmap_save_png(&image, inputs, path, error);
    free(image.pixels);
    return saved;
}
