#include "scenery.h"

#include "core/base/maths.h"
#include "model/curve.h"
#include "model/gizmo.h"

#include <stdlib.h>
#include <string.h>

enum { GRID_REACH = 14, MAX_PIECES = 2 * (2 * GRID_REACH + 1) * 2 * GRID_REACH, SKY_ROWS = 256 };
enum { LAYER_SKY, LAYER_FLOOR, LAYER_GRID, LAYER_FIGURE, LAYER_COUNT };
_Static_assert((int)LAYER_COUNT <= (int)MAX_BACKDROPS, "each layer is a backdrop");

static const float degree = (float)(FLECK_TAU / 360);

// Records of one material.
typedef struct layer {
    fleck_material material;
    fleck_batch batch;
    fleck_draw_list list;
    fleck_record records[MAX_PIECES];
    fleck_extra extras[MAX_PIECES];
} layer;

struct scenery {
    fleck_description *assets;
    fleck_path names[2]; // of the picture and the mesh that it holds, by their kind
    fleck_stamp stamps[2];
    uint8_t sky_pixels[SKY_ROWS][4];
    fleck_image sky;
    layer layers[LAYER_COUNT];
};

static const uint8_t white_pixel[] = {255, 255, 255, 255};
static const fleck_image white = {.id = 2, .width = 1, .height = 1, .pixels = white_pixel};
// One white row between two clear ones: filtering smooths a line's edges.
static const uint8_t line_pixels[] = {255, 255, 255, 0, 255, 255, 255, 255, 255, 255, 255, 0};
static const fleck_image line_image = {.id = 1, .width = 1, .height = 3, .pixels = line_pixels};

scenery *scenery_create(void)
{
    scenery *built = calloc(1, sizeof *built);
    if (built) {
        built->assets = fleck_description_create("", NULL, NULL);
        fleck_description_add_builtin(built->assets, FLECK_ASSET_MESH, "builtin:sphere", NULL);
    }
    return built;
}

void scenery_destroy(scenery *built)
{
    if (built)
        fleck_description_destroy(built->assets);
    free(built);
}

static bool load_asset(scenery *built, fleck_asset_kind kind, const char *path, fleck_error *error)
{
    const fleck_stamp stamp = fleck_file_stamp(path);
    if (!strcmp(path, built->names[kind]) && !memcmp(&stamp, &built->stamps[kind], sizeof stamp))
        return true;

    fleck_description_remove_asset(built->assets, kind, built->names[kind]);
    fleck_path_format(built->names[kind], "%s", path);
    built->stamps[kind] = stamp;
    return !*path || fleck_fetch_file(NULL, built->assets, kind, path, error);
}

bool scenery_load(scenery *built, const stage *set, fleck_error *error)
{
    return !built || (load_asset(built, FLECK_ASSET_IMAGE,
                                 set->sky == SKY_PICTURE ? set->picture : "", error) &&
                      load_asset(built, FLECK_ASSET_MESH,
                                 set->figure == FIGURE_MESH ? set->mesh : "", error));
}

// For a value that is not negative.
static fleck_half to_half(float value)
{
    int exponent = 0;
    const float fraction = frexpf(fminf(value, 65504), &exponent);
    return value > 1e-4F ? (fleck_half)((exponent + 13) * 1024 + (int)lroundf(fraction * 2048)) : 0;
}

static fleck_color color_of(uint32_t hex, float alpha, fleck_color_space space)
{
    return swatch_color((swatch){{(float)(hex >> 16U) / 255, (float)(hex >> 8U & 255U) / 255,
                                  (float)(hex & 255U) / 255, alpha},
                                 1},
                        space);
}

// Its records are in the world, or else in pixels from the top left.
static void begin_layer(layer *part, const scenery_view *view, const fleck_image *image,
                        bool in_world)
{
    fleck_camera screen = fleck_camera_defaults(view->camera->width, view->camera->height);
    fleck_camera_screen(&screen);
    const fleck_camera *camera = in_world ? view->camera : &screen;
    fleck_vec3 axes[3] = {{1, 0, 0}, {0, -1, 0}, {0, 0, 1}};
    if (in_world)
        orbit_axes(view->orbit, axes);

    part->material = (fleck_material){.form = in_world ? FLECK_FORM_POSE : FLECK_FORM_CAMERA,
                                      .blend = in_world ? FLECK_BLEND_OPAQUE : FLECK_BLEND_ALPHA,
                                      .image = image,
                                      .region = {0, 0, 1, 1},
                                      .columns = 1,
                                      .rows = 1,
                                      .frames = 1,
                                      .lit = in_world,
                                      .uv_scale = {1, 1},
                                      .emissive = 1};
    part->batch = (fleck_batch){.extras = in_world};
    part->list = (fleck_draw_list){
        .records = part->records,
        .extras = in_world ? part->extras : NULL,
        .record_stride = sizeof(fleck_record),
        .extra_stride = sizeof(fleck_extra),
        .batches = &part->batch,
        .materials = &part->material,
        .batch_count = 1,
        .material_count = 1,
        .batch_stride = sizeof(fleck_batch),
        .material_stride = sizeof(fleck_material),
        .light_stride = sizeof(fleck_light),
        .color_space = view->space,
        .width = camera->width,
        .height = camera->height,
        .eye = vec3_add(view->orbit->target, vec3_scale(axes[2], view->orbit->distance)),
        .right = axes[0],
        .up = axes[1],
        .forward = vec3_scale(axes[2], -1),
        .perspective = in_world && view->orbit->ortho_height == 0};
    memcpy(part->list.view, camera->view, sizeof camera->view);
    memcpy(part->list.projection, camera->projection, sizeof camera->projection);
}

// Returns its index. In the world it stands upright and faces +Z.
static size_t add_piece(layer *part, fleck_vec3 at, fleck_vec3 size, fleck_color color)
{
    const size_t index = part->list.record_count++;
    FLECK_ASSERT(index < MAX_PIECES);
    part->batch.count++;
    part->records[index] = (fleck_record){
        .position = {at.x, at.y, at.z},
        .size = {to_half(size.x), to_half(size.y)},
        .color = {to_half(color.r), to_half(color.g), to_half(color.b), to_half(color.a)}};
    part->extras[index] = (fleck_extra){.pose = {{1, 0, 0}, {0, 1, 0}, size.z}};
    return index;
}

// From straight up to straight down.
static void paint_sky(scenery *built, bool night)
{
    static const double heights[] = {0, 0.36, 0.47, 0.5, 0.52, 1};
    static const uint32_t colors[2][6] = {
        {0x3f74bd, 0x6a9bd4, 0xa9c4dc, 0xc9d4da, 0x9aa3a6, 0x6d7274},
        {0x03050c, 0x080e1f, 0x131d36, 0x1e2a45, 0x0e131f, 0x06080d}};
    curve line = {.count = FLECK_COUNT_OF(heights)};
    for (int i = 0; i < line.count; i++) {
        const uint32_t hex = colors[night][i];
        line.keys[i] =
            (curve_key){.x = heights[i], .y = {hex >> 16U, hex >> 8U & 255U, hex & 255U}};
    }

    for (int row = 0; row < SKY_ROWS; row++) {
        for (int channel = 0; channel < 3; channel++)
            built->sky_pixels[row][channel] =
                (uint8_t)lround(curve_at(&line, channel, (row + 0.5) / SKY_ROWS));
        built->sky_pixels[row][3] = 255;
    }
    built->sky = (fleck_image){3U + night, 1, SKY_ROWS, built->sky_pixels[0]};
}

// How far down the sky the picture is at a height in clip space.
static float sky_row(const scenery_view *view, float clip_y)
{
    const float *projection = view->camera->projection;
    if (view->orbit->ortho_height > 0) {
        const float level = projection[13] + projection[5] * view->camera->view[13];
        return 0.5F - (clip_y - FLECK_CLAMP(level, -1, 1)) * 0.1F;
    }
    const float rise = atanf((clip_y + projection[9]) / projection[5]) / degree;
    return 0.5F + (view->orbit->pitch_degrees - rise) / 180;
}

static void build_sky(scenery *built, const stage *set, const scenery_view *view)
{
    layer *part = &built->layers[LAYER_SKY];
    const float width = (float)view->camera->width, height = (float)view->camera->height;
    const fleck_image *picture = fleck_description_image(built->assets, set->picture);
    begin_layer(part, view, set->sky == SKY_PICTURE ? picture : &built->sky, false);
    if (set->sky == SKY_PLAIN || !part->material.image)
        return;

    float *scale = part->material.uv_scale, *offset = part->material.uv_offset;
    if (set->sky == SKY_PICTURE) {
        // It covers the viewport, and loses what sticks out.
        const float stretch = width * (float)picture->height / (height * (float)picture->width);
        scale[0] = fminf(stretch, 1);
        scale[1] = fminf(1 / stretch, 1);
        offset[0] = (1 - scale[0]) / 2;
        offset[1] = (1 - scale[1]) / 2;
    } else {
        paint_sky(built, set->sky == SKY_NIGHT);
        offset[1] = sky_row(view, 1);
        scale[1] = sky_row(view, -1) - offset[1];
    }
    // A size has few digits, so it is given a little more than is needed.
    add_piece(part, fleck_xyz(width / 2, height / 2, 0), fleck_xyz(width + 4, height + 4, 0),
              (fleck_color){1, 1, 1, 1});
}

static void build_floor(layer *part, const stage *set, const scenery_view *view)
{
    begin_layer(part, view, &white, true);
    const orbit *camera = view->orbit;
    const float side = fminf(300 * orbit_span(camera), 60000);
    const fleck_color color = color_of(0x5a5d62, 1, view->space);
    if (set->floor && camera->ortho_height > 0 && camera->pitch_degrees == 0) {
        // Seen edge on, it is a wall that reaches up to it.
        const float depth = fminf(4 * camera->ortho_height + fabsf(camera->target.y), 60000);
        const size_t index = add_piece(part, fleck_xyz(camera->target.x, 0, -camera->distance),
                                       fleck_xyz(side, depth, 0), color);
        part->records[index].position[1] = -fleck_half_to_float(part->records[index].size[1]) / 2;
    } else if (set->floor && part->list.eye.y > 0) {
        // A hair below what an effect lays on the ground.
        const size_t index =
            add_piece(part, fleck_xyz(camera->target.x, -camera->distance / 1000, camera->target.z),
                      fleck_xyz(side, side, 1), color);
        memcpy(part->extras[index].pose.up, (float[]){0, 0, -1}, 3 * sizeof(float));
    }
}

static void add_line(layer *part, const scenery_view *view, fleck_vec3 from, fleck_vec3 to,
                     fleck_color color)
{
    float ends[2][2];
    if (!project_line(view->camera, from, to, ends))
        return;

    const float right = ends[1][0] - ends[0][0], up = ends[0][1] - ends[1][1];
    const size_t index =
        add_piece(part, fleck_xyz(ends[0][0] + right / 2, ends[0][1] - up / 2, 0),
                  fleck_xyz(hypotf(right, up), (float)line_image.height, 0), color);
    part->records[index].rotation = (uint16_t)lroundf(atan2f(up, right) / degree / 180 * 32768);
}

// `axis` is that which the line lies on, or -1.
static fleck_color grid_color(const stage *set, const scenery_view *view, int axis, float strength)
{
    static const uint32_t axis_colors[] = {0xf26d6d, 0x7ed477, 0x62a0ff};
    const bool light = set->sky == SKY_PLAIN ? set->color[1] > 0.5F : set->sky != SKY_NIGHT;
    const uint32_t plain = light ? 0 : 0xc8d2ff;
    const fleck_color color = color_of(axis < 0 ? plain : axis_colors[axis], 1, view->space);

    // A little light goes a long way on a dark ground, where it is added in linear light.
    const float faint = view->space == FLECK_LINEAR ? 0.022F : 0.1F;
    const float alpha = strength * (light ? 0.2F : faint) * (axis < 0 ? 1.F : 4.F);
    return (fleck_color){color.r, color.g, color.b, alpha};
}

// Squares of a round size about the camera's target, which fade with distance.
static void build_grid(layer *part, const stage *set, const scenery_view *view)
{
    begin_layer(part, view, &line_image, false);
    const bool upright = view->orbit->ortho_height > 0;
    const float step = (float)round_step(orbit_span(view->orbit) / 9);
    const int axes[2] = {0, upright ? 1 : 2};
    const fleck_vec3 units[2] = {{1, 0, 0}, {0, upright ? 1 : 0, upright ? 0 : 1}};
    for (int along = 0; view->grid && along < 2; along++) {
        const fleck_vec3 forward = units[along], side = units[!along];
        const float first = roundf(vec3_dot(view->orbit->target, forward) / step);
        for (int line = -GRID_REACH; line <= GRID_REACH; line++) {
            const float across = roundf(vec3_dot(view->orbit->target, side) / step) + (float)line;
            for (int piece = -GRID_REACH; piece < GRID_REACH; piece++) {
                const float strength =
                    upright ? 0.7F : 1 - hypotf((float)line, (float)piece + 0.5F) / GRID_REACH;
                const fleck_vec3 from =
                    vec3_add(vec3_scale(side, across * step),
                             vec3_scale(forward, (first + (float)piece) * step));
                if (strength > 0)
                    add_line(part, view, from, vec3_add(from, vec3_scale(forward, step)),
                             grid_color(set, view, across == 0 ? axes[along] : -1, strength));
            }
        }
    }
}

// A jointed figure of 1.8 units, of balls that are drawn out. Those off the middle come in pairs.
static void add_person(layer *part, fleck_vec3 feet, float scale, fleck_color color)
{
    static const struct {
        fleck_vec3 center, size;
        float lean; // the top inward, as a slope
    } limbs[] = {
        {{0, 1.68F, 0.01F}, {0.17F, 0.24F, 0.2F}, 0},
        {{0, 1.54F, 0}, {0.1F, 0.16F, 0.1F}, 0},
        {{0, 1.33F, 0}, {0.37F, 0.4F, 0.23F}, 0},
        {{0, 1.13F, 0}, {0.27F, 0.34F, 0.19F}, 0},
        {{0, 0.97F, 0}, {0.33F, 0.26F, 0.22F}, 0},
        {{0.19F, 1.43F, 0}, {0.13F, 0.13F, 0.13F}, 0},
        {{0.23F, 1.28F, 0}, {0.1F, 0.38F, 0.11F}, 0.16F},
        {{0.27F, 1, 0.01F}, {0.08F, 0.34F, 0.085F}, 0.1F},
        {{0.29F, 0.8F, 0.02F}, {0.05F, 0.17F, 0.09F}, 0},
        {{0.09F, 0.73F, 0}, {0.16F, 0.56F, 0.17F}, 0.04F},
        {{0.1F, 0.5F, 0.01F}, {0.1F, 0.12F, 0.11F}, 0},
        {{0.11F, 0.29F, 0}, {0.115F, 0.5F, 0.12F}, 0.02F},
        {{0.115F, 0.04F, 0.05F}, {0.1F, 0.09F, 0.26F}, 0},
    };
    for (int i = 0; i < FLECK_COUNT_OF(limbs); i++) {
        for (int twin = 0; twin < (limbs[i].center.x > 0 ? 2 : 1); twin++) {
            const float side = twin ? -1 : 1, sine = side * limbs[i].lean;
            const float cosine = sqrtf(1 - sine * sine);
            fleck_vec3 center = limbs[i].center;
            center.x *= side;
            const size_t index = add_piece(part, vec3_add(feet, vec3_scale(center, scale)),
                                           vec3_scale(limbs[i].size, scale), color);
            memcpy(part->extras[index].pose.right, (float[]){cosine, sine, 0}, 3 * sizeof(float));
            memcpy(part->extras[index].pose.up, (float[]){-sine, cosine, 0}, 3 * sizeof(float));
        }
    }
}

static void build_figure(scenery *built, const stage *set, const scenery_view *view)
{
    layer *part = &built->layers[LAYER_FIGURE];
    const bool own = set->figure == FIGURE_MESH;
    begin_layer(part, view, &white, true);
    part->material.mesh = fleck_description_mesh(built->assets, own ? set->mesh : "builtin:sphere");
    if (set->figure == FIGURE_NONE || !part->material.mesh)
        return;

    // In 2D it stands back, behind all sprites.
    const float unit = view->flat ? 100 : 1, scale = (float)set->figure_scale;
    const fleck_vec3 feet = {(float)set->figure_x * unit, 0, view->flat ? -30 * scale : 0};
    const fleck_color color = color_of(0xb4b0a8, 1, view->space);
    if (own)
        add_piece(part, feet, fleck_xyz(scale, scale, scale), color);
    else
        add_person(part, feet, scale * unit, color);
}

void scenery_set_up(scenery *built, const stage *set, const scenery_view *view,
                    frame_renderer *renderer)
{
    if (!built)
        return;

    build_sky(built, set, view);
    build_floor(&built->layers[LAYER_FLOOR], set, view);
    build_grid(&built->layers[LAYER_GRID], set, view);
    build_figure(built, set, view);
    for (int i = 0; i < LAYER_COUNT; i++)
        renderer->backdrops[i] = built->layers[i].batch.count ? &built->layers[i].list : NULL;
}
