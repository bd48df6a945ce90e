// The game's shaders on particles: a hook puts a row of campfires in fog, and the bubbles' material
// names a shader of the game's. Space turns the fog off and on.
#include "../window.h"

#include <fleck/file.h>
#include <fleck/fleck.h>
#include <fleck/gl.h>

enum { WIDTH = 800, HEIGHT = 450, FIRES = 6 };

// Fog takes away a particle's light, and adds its own as far as the particle covers the background.
static const char FOG[] =
    "FLECK_UNIFORMS { vec3 fog_color; float fog_density; };\n"
    "vec4 fleck_hook(fleck_fragment f) {\n"
    "    vec3 fog = f.additive ? vec3(0.0) : fog_color * f.color.a;\n"
    "    return vec4(mix(fog, f.color.rgb, exp(-fog_density * f.depth)), f.color.a);\n"
    "}\n";

// A film whose colours follow its thickness. The effect gives each bubble a phase and a thickness.
static const char SOAP[] =
    "vec4 fleck_material(fleck_fragment f) {\n"
    "    vec2 at = f.uv * 2.0 - 1.0;\n"
    "    float rim = pow(min(length(at), 1.0), 4.0);\n"
    "    float film = f.custom.x + f.custom.y * (rim + 0.3 * at.y);\n"
    "    vec3 color = 0.55 + 0.45 * cos(6.2832 * (film + vec3(0.0, 0.33, 0.67)));\n"
    "    float glint = smoothstep(0.18, 0.05, length(at + 0.4));\n"
    "    return vec4(color + glint, 1.0) * max(0.06 + 0.8 * rim, glint) * f.color.a;\n"
    "}\n";

typedef struct fog_uniforms {
    float color[3], density;
} fog_uniforms;

static void draw(fleck_gl *renderer, fleck_gl_canvas *canvas, const fleck_draw_list *list,
                 const fog_uniforms *fog)
{
    fleck_gl_look look = fleck_gl_look_defaults();
    look.background = (fleck_color){fog->color[0], fog->color[1], fog->color[2], 1};
    look.tone_map = true;
    fleck_gl_options options = fleck_gl_defaults();
    options.uniforms = fog;
    options.uniform_bytes = sizeof *fog;

    fleck_error error;
    require(fleck_gl_canvas_begin(canvas, WIDTH, HEIGHT, &look, &error), error.message);
    require(fleck_gl_draw_with(renderer, list, &options, &error), error.message);
    fleck_gl_canvas_end(canvas);
    fleck_gl_canvas_show(canvas);
}

static fleck_world *make_world(fleck_gl *renderer)
{
    fleck_error error;
    fleck_world *world = fleck_world_create(NULL, &error);
    fleck_effect *effects[2] = {
        fleck_effect_load(HERE "/../../effects/campfire.fleck.json", NULL, &error),
        fleck_effect_load(HERE "/bubbles.fleck.json", NULL, &error)};
    require(world && effects[0] && effects[1], error.message);

    // After the shaders are set, so that these are compiled with them.
    const fleck_preparation preparation = fleck_preparation_defaults(effects, 2);
    require(fleck_gl_prepare(renderer, &preparation, NULL, &error), error.message);

    for (int i = 0; i < FIRES; i++)
        fleck_play(world, effects[0], fleck_at(2.2F * (float)i - 2, 0, -3.0F * (float)i));
    fleck_play(world, effects[1], fleck_at(0, 0, -2));
    fleck_effect_release(effects[0]);
    fleck_effect_release(effects[1]);
    return world;
}

int main(void)
{
    SDL_Init(SDL_INIT_VIDEO);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_Window *window = SDL_CreateWindow("Press Space", SDL_WINDOWPOS_CENTERED,
                                          SDL_WINDOWPOS_CENTERED, WIDTH, HEIGHT, SDL_WINDOW_OPENGL);
    SDL_GLContext context = window ? SDL_GL_CreateContext(window) : NULL;
    require(context, SDL_GetError());
    SDL_GL_SetSwapInterval(1);

    fleck_error error;
    fleck_view *view = fleck_view_create(NULL, &error);
    fleck_gl *renderer = fleck_gl_create(SDL_GL_GetProcAddress, NULL, &error);
    fleck_gl_canvas *canvas = renderer ? fleck_gl_canvas_create(renderer, &error) : NULL;
    const fleck_shader hook = fleck_shader_defaults(NULL, FOG),
                       soap = fleck_shader_defaults("soap", SOAP);
    require(view && canvas && fleck_gl_set_shader(renderer, &hook, &error) &&
                fleck_gl_set_shader(renderer, &soap, &error),
            error.message);

    fleck_world *world = make_world(renderer);
    fleck_camera camera = fleck_camera_defaults(WIDTH, HEIGHT);
    fleck_camera_look_at(&camera, fleck_xyz(0, 1.5F, 4.5F), fleck_xyz(0, 1.2F, 0),
                         fleck_xyz(0, 1, 0));
    fleck_camera_perspective(&camera, 45, 0.1F, 100);

    bool foggy = true;
    Uint64 clock = SDL_GetTicks64();
    for (bool open = true; open;) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            open &= event.type != SDL_QUIT;
            foggy ^= event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_SPACE;
        }
        fleck_world_step(world, seconds_since(&clock));
        const fog_uniforms fog = {{0.05F, 0.065F, 0.09F}, foggy ? 0.25F : 0};
        draw(renderer, canvas, fleck_view_draw(view, world, &camera), &fog);
        SDL_GL_SwapWindow(window);
    }

    fleck_world_destroy(world);
    fleck_gl_canvas_destroy(canvas);
    fleck_gl_destroy(renderer);
    fleck_view_destroy(view);
    SDL_GL_DeleteContext(context);
    SDL_Quit();
    return 0;
}
