// fleck/sdl.h, on SDL's software renderer.
#include "testing.h"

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

    SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormat(0, 32, 32, 32, SDL_PIXELFORMAT_RGBA32);
    SDL_Renderer *renderer = SDL_CreateSoftwareRenderer(surface);
    SDL_SetRenderDrawColor(renderer, 100, 100, 100, 255);
    SDL_RenderClear(renderer);
    fleck_sdl *painter = fleck_sdl_create(renderer);
    assert_true(fleck_sdl_draw(painter, world, camera));
    SDL_RenderFlush(renderer);
    const SDL_Color *pixels = surface->pixels, seen = pixels[8 * 32 + 16];
    assert_int_equal(pixels[24 * 32 + 16].r, 100);

    fleck_sdl_destroy(painter);
    SDL_DestroyRenderer(renderer);
    SDL_FreeSurface(surface);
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blends_follow_their_formulas),
        cmocka_unit_test(a_perspective_camera_sees_only_what_is_in_front),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
