// A back end finds a layered material, and the values of its particle, in the draw list.
#include "../0.1/expect.h"

static bool is_near(fleck_half half, float value)
{
    return fabsf(fleck_half_to_float(half) - value) < 0.005F;
}

static void check_slash(const fleck_material *material, const fleck_values *values)
{
    const fleck_layers *layers = material->layers;
    EXPECT(material->has_values && !strcmp(material->shader, "toon"));
    EXPECT(layers->border && layers->uv.polar && layers->uv.per_age[0] == 1);
    EXPECT(layers->warp && layers->detail && layers->detail_adds);
    EXPECT(layers->ramp.image && layers->ramp_input == FLECK_RAMP_BY_EROSION);
    EXPECT(layers->erodes && layers->cutout && layers->mask_uv.scale[1] == 3);
    EXPECT(layers->edge_width == 0.25F && layers->fresnel_power == 2);

    // It is a quarter through its life.
    EXPECT(is_near(values->uv_offset[0], 0.75F) && is_near(values->uv_offset[1], 0.25F));
    EXPECT(is_near(values->erosion, 0.25F) && is_near(values->warp, 0.125F));
    EXPECT(is_near(values->additive, 0.5F));
    EXPECT(is_near(values->custom[0], 7) && is_near(values->custom[1], 2));
}

int main(int count, char **arguments)
{
    EXPECT(count == 2);
    char path[4096];
    snprintf(path, sizeof path, "%s/layered.fleck.json", arguments[1]);
    fleck_effect *effect = fleck_effect_load(path, NULL, NULL);
    fleck_world *world = fleck_world_create(NULL, NULL);
    fleck_view *view = fleck_view_create(NULL, NULL);
    EXPECT(effect && world && view);

    fleck_play(world, effect, fleck_at(0, 0, 0));
    fleck_world_step(world, 0.5F);
    const fleck_camera camera = fleck_camera_defaults(64, 64);
    const fleck_draw_list *list = fleck_view_draw(view, world, &camera);
    EXPECT(list->record_count == 2);
    check_slash(fleck_list_material(list, fleck_list_record(list, 0)->material),
                fleck_list_values(list, 0));

    const fleck_layers *smoke =
        fleck_list_material(list, fleck_list_record(list, 1)->material)->layers;
    EXPECT(smoke->six_way[0] && smoke->six_way[1] && smoke->motion);
    EXPECT(smoke->motion_strength == 0.25F && smoke->decal_depth == 0.5F);

    fleck_view_destroy(view);
    fleck_world_destroy(world);
    fleck_effect_release(effect);
    return 0;
}
