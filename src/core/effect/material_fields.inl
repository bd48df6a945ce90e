// The fields of a material, which a render has too. This is a part of tables.c.

// clang-format off
#define TEXTURE_LAYER_FIELDS \
    FLECK_FIELD(NUMBERS, fleck_texture_layer, uv_scale, .count = 2, .initial = {1, 1}, \
                .help = "How many times it repeats across and down."), \
    FLECK_FIELD(NUMBERS, fleck_texture_layer, uv_scroll, .count = 2, .unit = "/s", \
                .help = "How fast its texture coordinates grow."), \
    FLECK_FIELD(CHOICE, fleck_texture_layer, uv_mode, FLECK_CHOICES("flat", "polar", "inherit"), \
                .initial = {FLECK_UV_INHERIT}, .help = "With `inherit`, the material's.")
// clang-format on

static const fleck_field warp_fields[] = {
    FLECK_FIELD(IMAGE, fleck_texture_layer, texture, .flags = FLECK_FLAG_REQUIRED,
                .help = "Its red shifts u and its green shifts v; 128 shifts nothing."),
    FLECK_FIELD(SCALAR, fleck_texture_layer, strength, .initial = {0.1},
                .help = "The largest shift, as a fraction of the texture."),
    TEXTURE_LAYER_FIELDS,
};
static const fleck_table warp_table =
    FLECK_TABLE("warp", "A texture that bends the main one.", fleck_texture_layer, warp_fields);

static const fleck_field second_texture_fields[] = {
    FLECK_FIELD(IMAGE, fleck_texture_layer, texture, .flags = FLECK_FLAG_REQUIRED,
                .help = "An image file or a built-in texture. It repeats."),
    FLECK_FIELD(CHOICE, fleck_texture_layer, mode, FLECK_CHOICES("multiply", "add"),
                .help =
                    "It multiplies the main texture's colour and alpha, or adds to its colour."),
    TEXTURE_LAYER_FIELDS,
};
static const fleck_table second_texture_table =
    FLECK_TABLE("detail_texture", "A second texture.", fleck_texture_layer, second_texture_fields);

static const fleck_field edge_fields[] = {
    FLECK_FIELD(NUMBER, fleck_edge, width, .initial = {0.1}, FLECK_WITHIN(0, 1),
                .help =
                    "The particle has its own colour again where the mask is this much higher."),
    FLECK_FIELD(COLOR, fleck_edge, color, .initial = {1, 1, 1, 1}, .flags = FLECK_FLAG_UNIFORM,
                .help = "Above 1 it blooms."),
};
static const fleck_table edge_table =
    FLECK_TABLE("edge", "The colour of the edge that erodes.", fleck_edge, edge_fields);

static const fleck_field fresnel_fields[] = {
    FLECK_FIELD(NUMBER, fleck_fresnel, power, .initial = {1}, FLECK_WITHIN(0.001, 100),
                .help = "A higher one keeps the gradient's end nearer the rim."),
    FLECK_FIELD(COLOR, fleck_fresnel, color, .initial = {1, 1, 1, 1}, .flags = FLECK_FLAG_RAMP,
                .help = "A gradient, from where a surface faces the camera to where it is seen "
                        "edge on."),
};
static const fleck_table fresnel_table =
    FLECK_TABLE("fresnel", "Multiplies by a colour that follows the angle of view.", fleck_fresnel,
                fresnel_fields);

static const fleck_field normal_map_fields[] = {
    FLECK_FIELD(IMAGE, fleck_vector_map, texture, .flags = FLECK_FLAG_REQUIRED,
                .help = "Red is to the right and green is up. It has the main texture's frames."),
    FLECK_FIELD(NUMBER, fleck_vector_map, strength, .initial = {1}, FLECK_WITHIN(-10, 10),
                .help = "Multiplies the slopes."),
};
static const fleck_table normal_map_table = FLECK_TABLE(
    "normal_map", "Relief, for the lights to shade.", fleck_vector_map, normal_map_fields);

static const fleck_field motion_fields[] = {
    FLECK_FIELD(IMAGE, fleck_vector_map, texture, .flags = FLECK_FLAG_REQUIRED,
                .help = "Where each pixel goes in the next frame: red to the right, green up, and "
                        "128 nowhere."),
    FLECK_FIELD(NUMBER, fleck_vector_map, strength, .initial = {0.1}, FLECK_WITHIN(-1, 1),
                .help = "The largest move, as a fraction of a frame."),
};
static const fleck_table motion_table =
    FLECK_TABLE("motion_vectors", "Slides each frame of a flipbook into the next.",
                fleck_vector_map, motion_fields);

static const fleck_field six_way_fields[] = {
    FLECK_FIELD(IMAGE, fleck_six_way, positive, .flags = FLECK_FLAG_REQUIRED,
                .help = "Lit from the right, the top and the back. With no `texture`, its alpha is "
                        "the particle's."),
    FLECK_FIELD(IMAGE, fleck_six_way, negative, .flags = FLECK_FLAG_REQUIRED,
                .help = "Lit from the left, the bottom and the front. Its alpha is how hot it is."),
    FLECK_FIELD(COLOR, fleck_six_way, glow, .initial = {1, 1, 1, 1},
                .flags = FLECK_FLAG_OPTIONAL | FLECK_FLAG_RAMP,
                .help = "Light of its own: a gradient from cold to hot, or the hottest colour."),
    FLECK_FIELD(SCALAR, fleck_six_way, glow_strength, .initial = {1}, FLECK_WITHIN(0, 1000),
                .help = "Multiplies the glow."),
};
static const fleck_table six_way_table = FLECK_TABLE(
    "six_way", "Smoke that is lit by a map for each of six directions, in Unity's layout.",
    fleck_six_way, six_way_fields);

// clang-format off
#define OPTIONAL_GROUP(member, group_table, group_help) \
    FLECK_FIELD(GROUP, fleck_render, member, .table = &(group_table), \
                .flags = FLECK_FLAG_OPTIONAL, .help = (group_help))

#define MATERIAL_FIELDS \
    FLECK_FIELD(IMAGE, fleck_render, texture, .initial_text = "builtin:soft", \
                .flags = FLECK_FLAG_DRAWN, \
                .help = "An image file or a built-in texture. A mesh is plain white by default."), \
    FLECK_FIELD(CHOICE, fleck_render, blend, \
                FLECK_CHOICES("alpha", "additive", "premultiplied", "multiply", "opaque", "screen"), \
                .help = "How it mixes with what is behind it."), \
    FLECK_FIELD(CHOICE, fleck_render, filter, FLECK_CHOICES("linear", "nearest"), \
                .help = "`nearest` keeps pixel art crisp."), \
    FLECK_FIELD(SCALAR, fleck_render, emissive, .initial = {1}, FLECK_WITHIN(0, 1000), \
                .help = "Multiplies the colour; above 1 it blooms."), \
    FLECK_FIELD(SCALAR, fleck_render, additive, FLECK_WITHIN(0, 1), \
                .when = "blend=alpha|premultiplied", \
                .help = "At 0 it covers what is behind it, and at 1 it only adds light."), \
    FLECK_FIELD(BOOL, fleck_render, lit, .help = "Shaded by the renderer's lights."), \
    FLECK_FIELD(NUMBERS, fleck_render, uv_scale, .count = 2, .initial = {1, 1}, \
                .help = "How many times the texture repeats across and down."), \
    FLECK_FIELD(NUMBERS, fleck_render, uv_scroll, .count = 2, .unit = "/s", \
                .help = "How fast the texture coordinates grow."), \
    FLECK_FIELD(CHOICE, fleck_render, uv_scroll_by, FLECK_CHOICES("time", "age"), \
                .help = "With `age`, each particle's scrolling starts at its birth, in every layer."), \
    FLECK_FIELD(VECTOR, fleck_render, uv_offset, .count = 2, \
                .help = "Added to the texture coordinates."), \
    FLECK_FIELD(CHOICE, fleck_render, wrap, FLECK_CHOICES("auto", "repeat", "clamp", "border"), \
                .help = "What lies outside the texture: itself again, its edge, or nothing. " \
                        "`auto` repeats one that is scaled, scrolled or offset."), \
    FLECK_FIELD(CHOICE, fleck_render, uv_mode, FLECK_CHOICES("flat", "polar"), \
                .help = "With `polar`, u is the turn about the middle and v the distance from it."), \
    OPTIONAL_GROUP(warp, warp_table, "Bends the texture by another."), \
    OPTIONAL_GROUP(detail, second_texture_table, "A second texture."), \
    FLECK_FIELD(COLOR, fleck_render, ramp, .initial = {1, 1, 1, 1}, \
                .flags = FLECK_FLAG_OPTIONAL | FLECK_FLAG_RAMP, \
                .help = "A gradient that replaces the texture's colour, read at its red."), \
    FLECK_FIELD(CHOICE, fleck_render, ramp_by, FLECK_CHOICES("red", "alpha", "erosion"), \
                .help = "Where the ramp is read; `alpha` suits a white texture, and `erosion` " \
                        "gives bands along the eroding edge."), \
    FLECK_FIELD(IMAGE, fleck_render, mask, .flags = FLECK_FLAG_OPTIONAL | FLECK_FLAG_DRAWN, \
                .help = "With a mask, falling alpha erodes the particle, dark parts first."), \
    FLECK_FIELD(NUMBERS, fleck_render, mask_scale, .count = 2, .initial = {1, 1}, \
                .help = "How many times the mask repeats across and down."), \
    FLECK_FIELD(NUMBERS, fleck_render, mask_scroll, .count = 2, .unit = "/s", \
                .help = "How fast the mask's coordinates grow."), \
    FLECK_FIELD(SCALAR, fleck_render, erosion, FLECK_WITHIN_AND(0, 1, FLECK_FLAG_OPTIONAL), \
                .help = "From whole to gone, in place of the alpha, which then fades. With no " \
                        "mask, the texture's faint parts go first."), \
    FLECK_FIELD(NUMBER, fleck_render, erosion_softness, .initial = {0.1}, FLECK_WITHIN(0.001, 1), \
                .help = "The width of the eroding edge."), \
    FLECK_FIELD(BOOL, fleck_render, cutout, \
                .help = "It is solid wherever the texture's alpha times the mask is above the " \
                        "erosion: a crisp shape that shrinks."), \
    OPTIONAL_GROUP(edge, edge_table, "Colours the eroding edge."), \
    OPTIONAL_GROUP(fresnel, fresnel_table, "Colours the rim, as of a shield or a bubble."), \
    OPTIONAL_GROUP(normal_map, normal_map_table, "Gives it relief, and has it lit."), \
    OPTIONAL_GROUP(six_way, six_way_table, "Lights it as a volume."), \
    OPTIONAL_GROUP(motion_vectors, motion_table, "Blends a flipbook's frames along their motion."), \
    FLECK_FIELD(NUMBER, fleck_render, distortion, FLECK_WITHIN(-1, 1), \
                .help = "Bends the scene behind instead of drawing, by this fraction of the screen."), \
    FLECK_FIELD(NUMBER, fleck_render, soft, FLECK_AT_LEAST(0), .unit = "units", \
                .help = "Fades over this distance in front of the scene's surfaces."), \
    FLECK_FIELD(NUMBERS, fleck_render, near_fade, .count = 2, FLECK_AT_LEAST(0), .unit = "units", \
                .help = "Invisible nearer the camera than the first, whole beyond the second."), \
    FLECK_FIELD(TEXT, fleck_render, shader, .flags = FLECK_FLAG_OPTIONAL, \
                .help = "The name of a shader that the game has registered."), \
    FLECK_FIELD(SCALARS, fleck_render, custom, .count = 4, \
                .help = "Values of each particle for the game's shader.")
// clang-format on
