// fleck/sdl.h, on SDL's software renderer and on its OpenGL one. It is built with SDL2 and with
// SDL3.
#include "testing.h"

#include "sdl_versions.h"

#include "fleck/fleck.h"
#include "fleck/sdl.h"

// The pixel at (16, 8) after a half-transparent square of (1, 0.5, 0) is drawn there over grey 100.
static SDL_Color draw_square(const char *blend, const fleck_camera *camera, fleck_transform place)
{
    fleck_description *description = fleck_description_create("square", NULL, NULL);
    fleck_node_set_number(fleck_description_root(description), "dimensions", 2);
    fleck_node *emitter = fleck_node_at(fleck_description_root(description), "emitters[+]");
    fleck_node_set_number(emitter, "emission.bursts[0].count", 1);
    fleck_node_set_number(emitter, "start.size", 6);
    fleck_node_set_numbers(emitter, "start.color", (double[]){1, 0.5, 0, 0.5}, 4);
    fleck_node_set_text(emitter, "render.texture", "builtin:square");
    fleck_node_set_text(emitter, "render.blend", blend);
    fleck_effect *effect = fleck_effect_compile(description, NULL, NULL);
    fleck_world_definition definition = fleck_world_defaults();
    definition.y_down = !camera;
    fleck_world *world = fleck_world_create(&definition, NULL);
    fleck_play(world, effect, place);
    fleck_world_step(world, 0.1);

    SDL_Surface *surface = fleck_sdl_create_surface(32, 32);
    SDL_Renderer *renderer = SDL_CreateSoftwareRenderer(surface);
    SDL_SetRenderDrawColor(renderer, 100, 100, 100, 255);
    SDL_RenderClear(renderer);
    fleck_sdl *sdl = fleck_sdl_create(renderer);
    assert_true(fleck_sdl_draw(sdl, world, camera));
    const SDL_Color seen = read_pixel(renderer, 16, 8);
    assert_int_equal(read_pixel(renderer, 16, 24).r, 100);

    fleck_sdl_destroy(sdl);
    SDL_DestroyRenderer(renderer);
    fleck_sdl_destroy_surface(surface);
    fleck_world_destroy(world);
    fleck_effect_release(effect);
    fleck_description_destroy(description);
    return seen;
}

static void assert_color(SDL_Color seen, int red, int green, int blue)
{
    assert_near(seen.r, red, 2);
    assert_near(seen.g, green, 2);
    assert_near(seen.b, blue, 2);
}

TEST(blends_follow_their_formulas)
{
    assert_color(draw_square("alpha", NULL, fleck_at(16, 8, 0)), 178, 114, 50);
    assert_color(draw_square("premultiplied", NULL, fleck_at(16, 8, 0)), 178, 114, 50);
    assert_color(draw_square("additive", NULL, fleck_at(16, 8, 0)), 228, 164, 100);
    assert_color(draw_square("multiply", NULL, fleck_at(16, 8, 0)), 100, 75, 50);
}

TEST(a_perspective_camera_sees_only_what_is_in_front)
{
    fleck_camera camera = fleck_camera_defaults(32, 32);
    fleck_camera_perspective(&camera, 90, 1, 100);
    fleck_camera_look_at(&camera, fleck_xyz(0, 0, 16), fleck_xyz(0, 0, 0), fleck_xyz(0, 1, 0));
    assert_color(draw_square("alpha", &camera, fleck_at(0, 8, 0)), 178, 114, 50);
    fleck_camera_look_at(&camera, fleck_xyz(0, 0, 16), fleck_xyz(0, 0, 32), fleck_xyz(0, 1, 0));
    assert_color(draw_square("alpha", &camera, fleck_at(0, -8, 0)), 100, 100, 100);
}

TEST(the_near_plane_cuts_under_every_convention_of_depth)
{
    for (int kind = 0; kind < 4; kind++) {
        fleck_camera camera = fleck_camera_defaults(32, 32);
        camera.depth_zero_to_one = kind & 1;
        camera.reversed_depth = kind & 2;
        fleck_camera_look_at(&camera, fleck_xyz(0, 0, 16), fleck_xyz(0, 0, 0), fleck_xyz(0, 1, 0));
        fleck_camera_perspective(&camera, 90, 15, INFINITY);
        assert_color(draw_square("alpha", &camera, fleck_at(0, 8, 0)), 178, 114, 50);
        // So near to the plane that it is not culled.
        fleck_camera_perspective(&camera, 90, 17, INFINITY);
        assert_color(draw_square("alpha", &camera, fleck_at(0, 8, 0)), 100, 100, 100);
    }
}

// A window of 32 by 32 with a renderer that queues its draws, as those of games do.
typedef struct game {
    SDL_Window *window;
    SDL_Renderer *renderer;
    fleck_sdl *sdl;
    fleck_world *world;
    fleck_effect_definition loading;
} game;

static void open_renderer(game *play)
{
    play->renderer = create_gl_renderer(play->window);
    if (!play->renderer)
        fail_msg("%s", SDL_GetError());
}

static game open_game(void)
{
    fleck_world_definition definition = fleck_world_defaults();
    definition.y_down = true;
    game play = {.window = create_gl_window(32),
                 .world = fleck_world_create(&definition, NULL),
                 .loading = fleck_effect_defaults()};
    open_renderer(&play);
    play.sdl = fleck_sdl_create(play.renderer);
    return play;
}

// SDL stays initialised. Quitting would unload the GL driver, whose globals a leak check then
// reports.
static void close_game(game *play)
{
    fleck_sdl_destroy(play->sdl);
    fleck_world_destroy(play->world);
    SDL_DestroyRenderer(play->renderer);
    SDL_DestroyWindow(play->window);
}

// A sprite of 16 by 16, from column 8 to 23, with its middle at this row.
static void play_sprite(game *play, const fleck_image *image, const char *filter, float row)
{
    fleck_description *description = fleck_description_create("sprite", NULL, NULL);
    fleck_node_set_number(fleck_description_root(description), "dimensions", 2);
    fleck_node *emitter = fleck_node_at(fleck_description_root(description), "emitters[+]");
    fleck_node_set_number(emitter, "emission.bursts[0].count", 1);
    fleck_node_set_number(emitter, "start.size", 16);
    fleck_node_set_text(emitter, "render.texture", "image");
    fleck_node_set_text(emitter, "render.filter", filter);

    fleck_error error;
    fleck_effect *effect = NULL;
    if (fleck_description_add_image(description, "image", image, &error))
        effect = fleck_effect_compile(description, &play->loading, &error);
    if (!effect)
        fail_msg("%s", error.message);

    fleck_play(play->world, effect, fleck_at(16, row, 0));
    fleck_world_step(play->world, 0.1);
    fleck_effect_release(effect);
    fleck_description_destroy(description);
}

static SDL_Color draw_and_read(game *play, int column, int row)
{
    SDL_SetRenderDrawColor(play->renderer, 0, 0, 255, 255);
    SDL_RenderClear(play->renderer);
    if (!fleck_sdl_draw(play->sdl, play->world, NULL))
        fail_msg("%s", SDL_GetError());

    return read_pixel(play->renderer, column, row);
}

static const fleck_image black_and_white = {0, 2, 1, (const uint8_t *)"\0\0\0\xFF\xFF\xFF\xFF\xFF"};

TEST(one_image_can_have_both_filters)
{
    game play = open_game();
    play_sprite(&play, &black_and_white, "nearest", 8);
    play_sprite(&play, &black_and_white, "linear", 24);

    // Filtered, the pixels on each side of the middle are all but half of each texel.
    assert_color(draw_and_read(&play, 15, 8), 0, 0, 0);
    assert_color(draw_and_read(&play, 16, 8), 255, 255, 255);
    assert_near(draw_and_read(&play, 15, 24).r, 128, 17);
    assert_near(draw_and_read(&play, 16, 24).r, 128, 17);
    close_game(&play);
}

TEST(the_games_sprite_goes_between_effects_under_a_scrolled_and_zoomed_camera)
{
    const fleck_image red = {0, 1, 1, (const uint8_t *)"\xFF\0\0\xFF"};
    const fleck_image green = {0, 1, 1, (const uint8_t *)"\0\xFF\0\xFF"};
    game play = open_game();
    play_sprite(&play, &green, "nearest", 108);
    play_sprite(&play, &red, "nearest", 100);

    // The red one has rows 0 to 23, and the green one starts at row 8.
    fleck_camera camera = fleck_camera_defaults(32, 32);
    fleck_camera_2d(&camera, play.world, fleck_xyz(16, 104, 0), 2);
    camera.sort = FLECK_SORT_PARTICLES_BY_Y;
    assert_true(fleck_sdl_begin(play.sdl, play.world, &camera));
    assert_true(fleck_sdl_draw_behind(play.sdl, 0, fleck_xyz(16, 104, 0)));
    assert_color(read_pixel(play.renderer, 16, 20), 255, 0, 0);

    SDL_SetRenderDrawColor(play.renderer, 0, 0, 255, 255);
    SDL_RenderFillRect(play.renderer, NULL);
    assert_true(fleck_sdl_draw_rest(play.sdl));
    assert_color(read_pixel(play.renderer, 16, 7), 0, 0, 255);
    assert_color(read_pixel(play.renderer, 16, 8), 0, 255, 0);
    close_game(&play);
}

// The middle pixel of the three that the SDL_Texture at `user` has.
static bool resolve_middle(void *user, const char *name, bool is_mask, fleck_game_texture *texture,
                           fleck_error *error)
{
    (void)name;
    (void)is_mask;
    (void)error;
    *texture = (fleck_game_texture){(uintptr_t)user, 3, 1, {1, 0, 1, 1}};
    return true;
}

TEST(a_part_of_the_games_atlas_is_drawn_and_none_of_its_neighbours)
{
    game play = open_game();
    SDL_Texture *atlas =
        SDL_CreateTexture(play.renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, 3, 1);
    SDL_UpdateTexture(atlas, NULL,
                      (const uint8_t[]){255, 0, 0, 255, 0, 255, 0, 255, 255, 0, 0, 255}, 12);
    SDL_SetTextureScaleMode(atlas, FLECK_SDL_LINEAR);
    play.loading.resolve = resolve_middle;
    play.loading.resolve_user = atlas;
    play_sprite(&play, &black_and_white, "linear", 16);

    assert_color(draw_and_read(&play, 8, 16), 0, 255, 0);
    assert_color(draw_and_read(&play, 23, 16), 0, 255, 0);
    close_game(&play);
}

static void count_warning(void *count, int category, SDL_LogPriority priority, const char *message)
{
    (void)category;
    if (priority == SDL_LOG_PRIORITY_WARN && SDL_strstr(message, "scaled down"))
        ++*(int *)count;
}

TEST(a_texture_past_the_limit_is_scaled_down_with_one_warning)
{
    game play = open_game();

    // Red and then green. No effect holds an image so wide, so it is uploaded directly.
    const int width = fleck_sdl_max_size(play.renderer).x * 3;
    assert_true(width > 0);
    uint8_t *pixels = SDL_calloc((size_t)width + 1, 4);
    for (int i = 0; i < width; i++)
        pixels[i * 4 + (i < width / 2 ? 0 : 1)] = pixels[i * 4 + 3] = 255;

    int warnings = 0;
    set_log_output(count_warning, &warnings);
    SDL_Texture *texture =
        fleck_sdl_upload(play.renderer, &(fleck_image){1, width, 1, pixels}, false);
    set_log_output(NULL, NULL);
    assert_int_equal(warnings, 1);

    assert_true(FLECK_SDL_SUCCEEDS(copy_texture(play.renderer, texture, NULL, NULL)));
    assert_color(read_pixel(play.renderer, 15, 0), 255, 0, 0);
    assert_color(read_pixel(play.renderer, 16, 0), 0, 255, 0);
    SDL_free(pixels);
    close_game(&play);
}

TEST(rebuilding_restores_textures_that_a_reset_has_emptied)
{
    game play = open_game();
    play_sprite(&play, &black_and_white, "nearest", 16);
    assert_color(draw_and_read(&play, 20, 16), 255, 255, 255);

    // What a device reset does to a texture.
    if (play.sdl && play.sdl->textures)
        SDL_UpdateTexture(play.sdl->textures->texture, NULL, (const uint8_t[8]){0}, 8);
    assert_color(draw_and_read(&play, 20, 16), 0, 0, 255);

    fleck_sdl_rebuild(play.sdl, play.renderer);
    assert_color(draw_and_read(&play, 20, 16), 255, 255, 255);
    close_game(&play);
}

TEST(an_abandoned_renderer_is_left_alone_and_a_new_one_draws)
{
    game play = open_game();
    play_sprite(&play, &black_and_white, "nearest", 16);
    assert_color(draw_and_read(&play, 20, 16), 255, 255, 255);

    // The game's new texture may have the address of the one that went with the old renderer.
    SDL_DestroyRenderer(play.renderer);
    open_renderer(&play);
    SDL_Texture *own =
        SDL_CreateTexture(play.renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, 2, 1);
    fleck_sdl_abandon(play.sdl);
    assert_false(fleck_sdl_draw(play.sdl, play.world, NULL));
    assert_non_null(SDL_strstr(SDL_GetError(), "fleck_sdl_rebuild"));

    fleck_sdl_rebuild(play.sdl, play.renderer);
    assert_true(FLECK_SDL_SUCCEEDS(SDL_SetTextureAlphaMod(own, 1)));
    assert_color(draw_and_read(&play, 20, 16), 255, 255, 255);
    close_game(&play);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blends_follow_their_formulas),
        cmocka_unit_test(a_perspective_camera_sees_only_what_is_in_front),
        cmocka_unit_test(the_near_plane_cuts_under_every_convention_of_depth),
        cmocka_unit_test(the_games_sprite_goes_between_effects_under_a_scrolled_and_zoomed_camera),
        cmocka_unit_test(one_image_can_have_both_filters),
        cmocka_unit_test(a_part_of_the_games_atlas_is_drawn_and_none_of_its_neighbours),
        cmocka_unit_test(a_texture_past_the_limit_is_scaled_down_with_one_warning),
        cmocka_unit_test(rebuilding_restores_textures_that_a_reset_has_emptied),
        cmocka_unit_test(an_abandoned_renderer_is_left_alone_and_a_new_one_draws),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
