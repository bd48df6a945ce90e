// The flags that say how a picture looks, and drawing with no window.
#include "command.h"

#include "common/headless.h"
#include "common/picture.h"

#include <math.h>
#include <stdlib.h>

const option drawing_options[] = {
    {"--size", "WxH", "in pixels", STORE(SIZE, size)},
    {"--background", "COLOUR", "#rgb, #rrggbb, #rrggbbaa or transparent", STORE(TEXT, background)},
    // In the order of fleck_transparency.
    {"--transparency", "sort|oit", "sort every particle, or blend in any order",
     STORE(CHOICE, transparency)},
    {"--eye", "X,Y,Z", "with no --eye and no --ortho, the effect is framed", STORE(VECTOR, eye)},
    {"--target", "X,Y,Z", "what the camera looks at (0,0,0)", STORE(VECTOR, target)},
    {"--fov", "DEGREES", "vertical (60; when framing, 40)", STORE(NUMBER, fov), .min = 0.01,
     .max = 179},
    {"--ortho", "HEIGHT", "no perspective; looks down -Z, or from --eye", STORE(NUMBER, ortho),
     .min = 1e-9, .max = 1e12},
    {"--supersample", "N", "samples along each side of a pixel (1)", STORE(INTEGER, supersample),
     .min = 1, .max = 8},
    {"--bloom", "SHARE", "of bright light that spreads; try 0.6", STORE(NUMBER, bloom), .max = 100},
    {"--tone-map", NULL, "bright light rolls off instead of clipping", STORE(FLAG, tone_map)},
    {"--exposure", "FACTOR", "multiplies the light (1)", STORE(NUMBER, exposure), .max = 1e6},
    {"--overdraw", NULL, "shows how often each pixel is drawn", STORE(FLAG, overdraw)},
    {0}};

static int apply_camera(const arguments *given, bake_job *job)
{
    bool has_eye = !isnan(given->eye.x), has_target = !isnan(given->target.x);
    bool has_fov = !isnan(given->fov), has_ortho = !isnan(given->ortho);
    if (has_fov && has_ortho)
        return fail_usage("--ortho has no perspective, so it takes no --fov");
    if (has_eye || has_ortho) {
        float height = has_ortho ? (float)given->ortho : 0;
        job->fit_camera = false;
        job->camera = (orbit){.distance = height, .fov_degrees = 60, .ortho_height = height};
    } else if (has_target) {
        return fail_usage("--target needs --eye or --ortho");
    }
    if (has_fov)
        job->camera.fov_degrees = (float)given->fov;
    if (has_target)
        job->camera.target = given->target;
    if (has_eye)
        orbit_look_from(&job->camera, given->eye);
    return job->camera.distance > 0 ? EXIT_DONE : fail_usage("--eye and --target are one point");
}

int apply_drawing_options(const arguments *given, bake_job *job)
{
    fleck_gl_look *look = &job->look;
    if (given->size[0]) {
        job->width = given->size[0];
        job->height = given->size[1];
    }
    if (given->background && fleck_same_word(given->background, "transparent"))
        look->background = (fleck_color){0, 0, 0, 0};
    else if (given->background &&
             !fleck_color_parse(given->background, look->color_space, &look->background))
        return fail_usage("--background takes a colour such as '#102030', not \"%s\"",
                          given->background);
    look->supersample = FLECK_MAX(given->supersample, 1);
    look->bloom = isnan(given->bloom) ? 0 : (float)given->bloom;
    look->exposure = isnan(given->exposure) ? 1 : (float)given->exposure;
    look->tone_map = given->tone_map;
    look->overdraw = given->overdraw;
    job->transparency = (fleck_transparency)given->transparency;
    return apply_camera(given, job);
}

int with_headless_painter(bool (*work)(painter *artist, void *user, fleck_error *error), void *user)
{
    fleck_error error;
    headless context;
    painter artist = {0};
    bool done = headless_open(&context, false, &error) &&
                painter_open(&artist, headless_loader, &error) && work(&artist, user, &error);
    painter_close(&artist);
    headless_close(&context);
    return done ? EXIT_DONE : fail_with(&error);
}

bool save_painting(painter *artist, const fleck_camera *camera, const char *path,
                   fleck_error *error)
{
    picture image;
    if (!picture_create(&image, camera->width, camera->height, error))
        return false;
    fleck_gl_canvas_read(artist->canvas, image.pixels);
    bool saved = picture_save_png(&image, path, error);
    free(image.pixels);
    return saved;
}
