// A bubble shooter: aim with the mouse and click. The lesson is in lose_ball, where one effect
// takes on the game's own texture and a colour, and is then forgotten.
#include "../window.h"
#include "board.h"

#include <fleck/file.h>
#include <fleck/fleck.h>
#include <fleck/sdl.h>

static const fleck_color PALETTE[COLORS] = {
    {1, 0.3F, 0.3F, 1}, {0.35F, 0.9F, 0.4F, 1}, {0.35F, 0.6F, 1, 1}, {1, 0.85F, 0.25F, 1}};
static const SDL_FPoint CANNON = {WIDTH / 2.0F, HEIGHT - BALL};

typedef struct game {
    SDL_Renderer *renderer;
    SDL_Texture *ball;
    fleck_world *world;
    fleck_effect *shatter, *fall;
    board balls;
    SDL_FPoint aim, shot, velocity; // the aim is of unit length; a shot at rest is in the cannon
    uint32_t shots;
    int color;
} game;

static void lose_ball(void *user, SDL_FPoint place, int color, bool popped)
{
    game *play = user;
    // A one-shot frees itself when its last particle is gone, so the id need not be kept.
    const fleck_instance debris =
        fleck_play(play->world, popped ? play->shatter : play->fall, fleck_at(place.x, place.y, 0));
    fleck_instance_set_texture(play->world, debris, -1, (uintptr_t)play->ball);
    fleck_instance_set_tint(play->world, debris, PALETTE[color]);
    // The shards' `kill` module reads the play area from these.
    fleck_instance_set_vector(play->world, debris, "top_left", fleck_xyz(0, 0, 0));
    fleck_instance_set_vector(play->world, debris, "bottom_right", fleck_xyz(WIDTH, HEIGHT, 0));
}

static void handle(game *play, const SDL_Event *event)
{
    if (event->type == SDL_MOUSEMOTION) {
        const float x = (float)event->motion.x - CANNON.x;
        const float y = SDL_min((float)event->motion.y - CANNON.y, -BALL);
        const float length = SDL_sqrtf(x * x + y * y);
        play->aim = (SDL_FPoint){x / length, y / length};
    }
    if (event->type == SDL_MOUSEBUTTONDOWN && play->velocity.y == 0)
        play->velocity = (SDL_FPoint){play->aim.x * 1000, play->aim.y * 1000};
}

static void fly(game *play, float seconds)
{
    const int steps = (int)(seconds * 250) + 1; // short enough not to pass through a ball
    for (int i = 0; i < steps && play->velocity.y != 0; i++) {
        play->shot.x += play->velocity.x * seconds / (float)steps;
        play->shot.y += play->velocity.y * seconds / (float)steps;
        if (SDL_fabsf(play->shot.x - CANNON.x) > (WIDTH - BALL) / 2.0F)
            play->velocity.x = SDL_copysignf(play->velocity.x, CANNON.x - play->shot.x);
        if (board_catch(&play->balls, play->shot, play->color)) {
            play->shot = CANNON;
            play->velocity = (SDL_FPoint){0, 0};
            play->color = (int)(fleck_random(++play->shots, 0) * COLORS);
        }
    }
}

static void draw_ball(const game *play, SDL_FPoint place, float size, int color)
{
    const fleck_color tint = PALETTE[color];
    SDL_SetTextureColorMod(play->ball, (Uint8)(255 * tint.r), (Uint8)(255 * tint.g),
                           (Uint8)(255 * tint.b));
    SDL_RenderCopyF(play->renderer, play->ball, NULL,
                    &(SDL_FRect){place.x - size / 2, place.y - size / 2, size, size});
}

static void draw_board(const game *play)
{
    SDL_SetRenderDrawColor(play->renderer, 18, 20, 34, 255);
    SDL_RenderClear(play->renderer);
    for (int cell = 0; cell < CELLS; cell++)
        if (play->balls.color[cell] != EMPTY)
            draw_ball(play, board_place(cell), BALL, play->balls.color[cell]);
    for (int dot = 2; dot < 7; dot++) {
        const float far = (float)dot * 22;
        draw_ball(play, (SDL_FPoint){CANNON.x + play->aim.x * far, CANNON.y + play->aim.y * far}, 6,
                  play->color);
    }
    draw_ball(play, play->shot, BALL, play->color);
}

int main(void)
{
    game play = {.renderer = open_window("Bubbles", WIDTH, HEIGHT), .aim = {0, -1}, .shot = CANNON};
    play.ball = make_ball(play.renderer, true);
    play.balls = (board){.lose = lose_ball, .user = &play};
    board_deal(&play.balls);

    fleck_error error = {.message = "out of memory"};
    fleck_world_definition definition = fleck_world_defaults();
    definition.y_down = true;
    play.world = fleck_world_create(&definition, &error);
    play.shatter = fleck_effect_load(HERE "/shatter.fleck.json", NULL, &error);
    play.fall = fleck_effect_load(HERE "/fall.fleck.json", NULL, &error);
    fleck_sdl *painter = fleck_sdl_create(play.renderer);
    require(play.world && play.shatter && play.fall && painter, error.message);

    Uint64 clock = SDL_GetTicks64();
    for (bool open = true; open;) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            open &= event.type != SDL_QUIT;
            handle(&play, &event);
        }
        const float seconds = seconds_since(&clock);
        fly(&play, seconds);
        fleck_world_step(play.world, seconds);
        draw_board(&play);
        fleck_sdl_draw(painter, play.world, NULL);
        SDL_RenderPresent(play.renderer);
    }
    fleck_sdl_destroy(painter);
    fleck_world_destroy(play.world);
    fleck_effect_release(play.shatter);
    fleck_effect_release(play.fall);
    close_window(play.renderer);
    return 0;
}
