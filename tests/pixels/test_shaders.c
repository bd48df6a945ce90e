// The game's hook and material shaders.
#include "rig.h"

static const char fog[] =
    "FLECK_UNIFORMS { vec4 fog; };\n"
    "vec4 fleck_hook(fleck_fragment f) {\n"
    "    return vec4(mix(f.color.rgb, fog.rgb * f.color.a, f.depth * fog.a), f.color.a);\n"
    "}";
static const char painted[] =
    "vec4 fleck_material(fleck_fragment f) { return f.custom * f.color.a; }";

static void use_shader(rig *r, const char *name, const char *source)
{
    fleck_error error;
    if (!set_shader(r, name, source, &error))
        fail_msg("%s", error.message);
}

static void add_painted(rig *r, fleck_vec3 at, fleck_color custom)
{
    fleck_material *material = add_quad(r, at, 2, WHITE);
    material->shader = "painted";
    material->has_values = true;
    set_halves(r->values[r->list.record_count - 1].custom, custom, 4);
}

RIG_TEST(the_hook_shades_every_particle_with_the_games_uniforms)
{
    renew_renderer(r);
    float uniforms[4] = {0, 0, 1, 0.05F};
    r->options.uniforms = uniforms;
    r->options.uniform_bytes = sizeof uniforms;
    use_shader(r, "painted", painted);
    use_shader(r, NULL, fog);
    add_quad(r, fleck_xyz(-3, 0, 5), 2, (fleck_color){1, 0, 0, 1});
    add_painted(r, fleck_xyz(3, 0, -5), (fleck_color){0, 1, 0, 1});

    for (int i = 0; i < 2; i++) {
        r->list.transparency = (fleck_transparency)i;
        render(r);
        assert_pixel(r, 20, 50, 191, 0, 64);
        assert_pixel(r, 80, 50, 0, 64, 191);
    }

    use_shader(r, NULL, NULL);
    render(r);
    assert_pixel(r, 20, 50, 255, 0, 0);
    assert_pixel(r, 80, 50, 0, 255, 0);
}

RIG_TEST(a_hook_reads_the_games_texture_at_the_fragments_position)
{
    renew_renderer(r);
    make_game_texture(r, quarters_image(16));
    use_shader(r, NULL,
               "FLECK_TEXTURE_0(sampler2D);\n"
               "vec4 fleck_hook(fleck_fragment f) { return f.color * texture(fleck_texture_0, "
               "f.position.xy / 10.0 + 0.5); }");
    add_quad(r, ORIGIN, 8, WHITE);
    render(r);
    assert_pixel(r, 30, 70, 255, 0, 0);
    assert_pixel(r, 70, 30, 255, 255, 0);
}

RIG_TEST(a_materials_shader_keeps_its_place_in_the_order)
{
    renew_renderer(r);
    use_shader(r, "painted", painted);
    add_quad(r, ORIGIN, 2, (fleck_color){1, 0, 0, 1});
    add_painted(r, ORIGIN, (fleck_color){0, 0.5F, 0, 0.5F});
    add_quad(r, ORIGIN, 2, (fleck_color){0, 0, 1, 0.5F});
    render(r);
    assert_pixel(r, 50, 50, 64, 64, 128);
}

RIG_TEST(the_standard_shader_stands_in_for_one_that_is_missing_or_broken)
{
    renew_renderer(r);
    add_painted(r, ORIGIN, (fleck_color){0, 1, 0, 1});
    fleck_error error;
    begin(r);
    assert_false(try_draw(r, &error));
    end(r);
    assert_mentions(error.message, "\"painted\": no shader of that name");
    assert_pixel(r, 50, 50, 255, 255, 255);

    assert_false(set_shader(r, "painted",
                            "vec4 fleck_material(fleck_fragment f)\n{ return misspelt; }", &error));
    assert_mentions(error.message, "misspelt");
    assert_mentions(error.message, "0:2"); // its own line
    begin(r);
    assert_false(try_draw(r, &error));
    end(r);
    assert_mentions(error.message, "misspelt");
    assert_pixel(r, 50, 50, 255, 255, 255);

    use_shader(r, "painted", painted);
    render(r);
    assert_pixel(r, 50, 50, 0, 255, 0);
}

RIG_TEST(a_broken_hook_does_not_take_the_materials_shaders_with_it)
{
    renew_renderer(r);
    use_shader(r, "painted", painted);
    add_painted(r, ORIGIN, (fleck_color){0, 1, 0, 1});
    fleck_error error;
    assert_false(
        set_shader(r, NULL, "vec4 misnamed(fleck_fragment f) { return f.color; }", &error));
    assert_mentions(error.message, "the shader hook is not used");

    begin(r);
    assert_false(try_draw(r, &error));
    end(r);
    assert_pixel(r, 50, 50, 0, 255, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_CASE(the_hook_shades_every_particle_with_the_games_uniforms),
        RIG_CASE(a_hook_reads_the_games_texture_at_the_fragments_position),
        RIG_CASE(a_materials_shader_keeps_its_place_in_the_order),
        RIG_CASE(the_standard_shader_stands_in_for_one_that_is_missing_or_broken),
        RIG_CASE(a_broken_hook_does_not_take_the_materials_shaders_with_it),
    };
    return RUN_ON_EACH_API(tests);
}
