// Cameras, views and the back ends. The OpenGL calls that need a context are only linked.
#define SDL_MAIN_HANDLED
#include "expect.h"
#include "fleck/gl.h"
#include "fleck/sdl.h"

static const char text[] =
    "{\"emitters\": [{\"emission\": {\"bursts\": [{\"count\": 1}]}, \"light\": {\"count\": 1},"
    "\"start\": {\"size\": 4}, \"render\": {\"texture\": \"builtin:square\", \"facing\": "
    "\"none\"}}]}";

static void *no_function(const char *name)
{
    (void)name;
    return NULL;
}

static void draw_with_gl(fleck_gl *renderer, const fleck_draw_list *list)
{
    const fleck_light lamp = {.position = {0, 1, 0}, .range = 2, .color = {1, 1, 1}};
    const fleck_gl_options options = {.size = fleck_gl_defaults().size,
                                      .depth_test = false,
                                      .depth_texture = 0,
                                      .toward_sun = {0, 1, 0},
                                      .sun_color = {1, 1, 1},
                                      .ambient_color = {0, 0, 0},
                                      .lights = &lamp,
                                      .light_count = 1,
                                      .overdraw = false};
    const fleck_gl_look look = {.size = fleck_gl_look_defaults().size,
                                .color_space = FLECK_GAMMA,
                                .background = {0, 0, 0, 1},
                                .supersample = 1,
                                .bloom = 0,
                                .bloom_threshold = 1,
                                .exposure = 1,
                                .tone_map = false,
                                .overdraw = false};
    fleck_gl_canvas *canvas = fleck_gl_canvas_create(renderer, NULL);
    EXPECT(fleck_gl_canvas_begin(canvas, 1, 1, &look, NULL) && fleck_gl_draw(renderer, list));
    EXPECT(fleck_gl_draw_with(renderer, list, &options, NULL) && fleck_gl_canvas_end(canvas));
    uint8_t pixel[4];
    fleck_gl_canvas_show(canvas);
    fleck_gl_canvas_read(canvas, pixel);
    fleck_gl_stats stats = {.size = sizeof stats};
    fleck_gl_measure(renderer, &stats);
    EXPECT(stats.draw_calls && stats.atlas_bytes && stats.device);
    fleck_gl_canvas_destroy(canvas);
    fleck_gl_destroy(renderer);
}

static void check_list(const fleck_draw_list *list)
{
    EXPECT(list->record_count == 1 && list->batch_count == 1 && list->material_count >= 1 &&
           list->light_count == 1);
    EXPECT(list->color_space == FLECK_GAMMA && list->transparency == FLECK_TRANSPARENCY_SORT);
    EXPECT(list->width == 16 && list->height == 16 && list->perspective && !list->incomplete);
    NEAR(list->eye.z + list->right.x + list->up.y - list->forward.z, 23);
    NEAR(list->view[14] + list->projection[5], -19);
    const fleck_record *record = fleck_list_record(list, 0);
    EXPECT(record->position[0] == 8 && record->rotation == 0 && record->frame == 0);
    NEAR(fleck_half_to_float(record->size[0]), 4);
    NEAR(fleck_half_to_float(record->color[1]), 0);
    const fleck_extra *extra = fleck_list_extra(list, 0);
    NEAR(extra->pose.right[0] + extra->pose.up[1], 2);
    EXPECT(sizeof extra->pose.depth + sizeof extra->segment.end + sizeof extra->segment.side +
               sizeof extra->segment.end_side + sizeof extra->segment.end_color ==
           36);
    const fleck_batch *batch = fleck_list_batch(list, 0);
    EXPECT(batch->first == 0 && batch->count == 1 && batch->material == record->material &&
           batch->layer == 2 && batch->extras);
    const fleck_material *look = fleck_list_material(list, record->material);
    EXPECT(look->form == FLECK_FORM_POSE && look->blend == FLECK_BLEND_ALPHA && look->image &&
           look->texture == 5);
    EXPECT(!look->mesh && !look->mask && !look->nearest && !look->repeat && !look->lit);
    EXPECT(look->columns == 1 && look->rows == 1 && look->frames == 1 &&
           look->erosion_softness >= 0);
    NEAR(look->region[2] + look->uv_scale[0] + look->emissive, 3);
    NEAR(look->uv_offset[0] + look->pivot[0] + look->soft + look->near_fade[1] + look->min_pixels +
             look->snap + look->distortion,
         0);
    NEAR(fleck_list_light(list, 0)->range, 5);
}

static void check_sdl(const fleck_world *world, const fleck_camera *camera)
{
    SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormat(0, 16, 16, 32, SDL_PIXELFORMAT_RGBA32);
    SDL_Renderer *renderer = SDL_CreateSoftwareRenderer(surface);
    fleck_sdl *painter = fleck_sdl_create(renderer);
    EXPECT(fleck_sdl_draw(painter, world, camera) && !SDL_RenderFlush(renderer));
    const uint8_t *middle = (uint8_t *)surface->pixels + (size_t)surface->pitch * 8 + 32;
    EXPECT(middle[0] > 250 && middle[1] < 5);
    fleck_sdl_destroy(painter);
    SDL_DestroyRenderer(renderer);
    SDL_FreeSurface(surface);
    SDL_Quit();
}

int main(void)
{
    fleck_effect *effect = effect_of(text, NULL);
    fleck_world *world = fleck_world_create(NULL, NULL);
    const fleck_instance instance = fleck_play(world, effect, fleck_at(8, 8, 0));
    fleck_instance_set_tint(world, instance, (fleck_color){1, 0, 0, 1});
    fleck_instance_set_layer(world, instance, 2);
    fleck_world_step(world, 0.5);

    fleck_camera camera = fleck_camera_defaults(1, 1);
    camera.width = camera.height = 16;
    camera.min_layer = camera.max_layer = 2;
    fleck_camera_screen(&camera);
    check_sdl(world, &camera);
    fleck_camera_orthographic(&camera, 4, 1, 50);
    NEAR(camera.projection[5], 0.5);
    fleck_camera_perspective(&camera, 90, 1, 50);
    fleck_camera_look_at(&camera, fleck_xyz(8, 8, 20), fleck_xyz(8, 8, 0), fleck_xyz(0, 1, 0));
    NEAR(camera.view[12], -8);

    int blocks = 0;
    const fleck_view_definition definition = {.size = fleck_view_defaults().size,
                                              .allocator = counting(&blocks),
                                              .color_space = FLECK_GAMMA,
                                              .transparency = FLECK_TRANSPARENCY_SORT,
                                              .cull = true};
    fleck_view *view = fleck_view_create(&definition, NULL);
    fleck_instance_set_texture(world, instance, -1, 5);
    check_list(fleck_view_draw(view, world, &camera));
    const fleck_triangles *quad = fleck_view_triangles(view);
    EXPECT(quad->vertex_count == 4 && quad->index_count == 6 && quad->run_count == 1);
    EXPECT(quad->runs->first_index == 0 && quad->runs->index_count == 6 &&
           quad->runs->material >= 0);
    const fleck_vertex *corner = &quad->vertices[quad->indices[0]];
    NEAR(fabsf(corner->position[0] - 8) + fabsf(corner->uv[0] - 0.5F) + corner->color[3], 3.5);
    static fleck_record buffer[1024];
    fleck_view_set_buffer(view, buffer, sizeof buffer);
    const fleck_draw_list *list = fleck_view_draw(view, world, &camera);
    EXPECT(list->records == buffer);

    fleck_error error;
    fleck_gl *renderer = fleck_gl_create(no_function, NULL, &error);
    if (renderer)
        draw_with_gl(renderer, list);
    EXPECT(error.status == FLECK_ERROR_UNSUPPORTED);
    fleck_view_destroy(view);
    fleck_world_destroy(world);
    fleck_effect_release(effect);
    EXPECT(blocks == 0);
    return 0;
}
