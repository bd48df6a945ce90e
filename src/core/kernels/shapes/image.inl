// The pixels of an image, by their alpha. A particle takes its pixel's colour.
typedef struct {
    const fleck_image *file;
    fleck_vector size;
    int from;
    weighted_list pixels; // those that are not transparent
    float *positions;     // two words for each: column and row, then red, green and blue
    float *levels;        // of the 256 sRGB values, in the effect's colour space
} image_shape;

#ifdef FLECK_DEFINING
FLECK_FIELDS(image) = {
    FLECK_FIELD(IMAGE, image_shape, file, .flags = FLECK_FLAG_REQUIRED,
                .help = "Positions go by its alpha, and its colours multiply the particles'."),
    FLECK_FIELD(VECTOR, image_shape, size, FLECK_REACH(HALF_LENGTH), .initial = {1, 1, 0},
                .unit = "units", .help = "The full width and height."),
    FLECK_IDLE_FROM_FIELD(image_shape),
};

static bool image_plan(void *data, fleck_emitter *emitter, fleck_reader *reader)
{
    image_shape *shape = data;
    const fleck_image *image = shape->file;
    emitter->plan.columns |= FLECK_COLUMNS(FLECK_COLOR, 4);
    fleck_add_to_fingerprint(reader, &image->id, sizeof image->id);

    fleck_kept_asset *asset = fleck_find_kept_asset(reader, image);
    const image_shape *earlier = asset->sampling[0];
    if (earlier) {
        shape->pixels = earlier->pixels;
        shape->positions = earlier->positions;
        shape->levels = earlier->levels;
        note_weighted_list(&shape->pixels, reader);
        return true;
    }
    asset->sampling[0] = shape;

    const int all = image->width * image->height;
    int count = 0;
    for (int i = 0; i < all; i++)
        count += image->pixels[4 * (size_t)i + 3] != 0;
    shape->levels = fleck_arena_allocate_asset(reader, (256 + 2 * (size_t)count) * sizeof(float));
    if (!shape->levels || !open_weighted_list(&shape->pixels, count, reader))
        return false;
    shape->positions = shape->levels + 256;
    for (int i = 0; i < 256; i++)
        shape->levels[i] =
            (float)(reader->effect->color_space == FLECK_LINEAR ? fleck_srgb_to_linear(i / 255.0)
                                                                : i / 255.0);
    for (int i = 0, kept = 0; i < all; i++) {
        const uint8_t *pixel = image->pixels + 4 * (size_t)i;
        if (!pixel[3])
            continue;
        const uint32_t words[2] = {(uint32_t)(i % image->width) | (uint32_t)(i / image->width)
                                                                      << 16,
                                   (uint32_t)(pixel[0] | pixel[1] << 8 | pixel[2] << 16)};
        memcpy(shape->positions + 2 * (size_t)kept, words, sizeof words);
        shape->pixels.starts[kept++] = pixel[3];
    }
    return close_weighted_list(&shape->pixels, reader) ||
           fleck_refuse_field(reader, "file", "the image has no opaque pixel");
}

FLECK_SHAPE(
    image,
    "The opaque parts of an image in XY; particles set out along +Z, or in 2D in any direction.",
    .plan = image_plan);
#else
FLECK_SHAPE_KERNEL(image)(const image_shape *shape, fleck_particle_block *block)
{
    const wide half = wide_splat(0.5F);
    fleck_lanes size[3];
    evaluate_vector(size, &shape->size, block);
    block->shape_output->tinted = true;
    FOR_LANES(i, block->count) {
        wide_bits at = bits_left(pick_weighted(&shape->pixels, shape_random(block, i, 0)), 1);
        wide_bits cell = wide_as_bits(wide_gather(shape->positions, at)),
                  color = wide_as_bits(wide_gather(shape->positions + 1, at));
        wide across = wide_div(
            wide_add(wide_from_bits(bits_and(cell, bits_splat(0xFFFF))), shape_random(block, i, 1)),
            wide_splat((float)shape->file->width));
        wide down =
            wide_div(wide_add(wide_from_bits(bits_right(cell, 16)), shape_random(block, i, 2)),
                     wide_splat((float)shape->file->height));
        wide3 position = {wide_mul(wide_sub(across, half), lanes_at(&size[0], i)),
                          wide_mul(wide_sub(half, down), lanes_at(&size[1], i)), wide_zero()};
        put_birth(block, i, position, block->flat ? any_direction(block, i, 3) : wide3_of(0, 0, 1));
        for (int channel = 0; channel < 3; channel++, color = bits_right(color, 8))
            wide_store(block->shape_output->tint[channel] + i,
                       wide_gather(shape->levels, bits_and(color, bits_splat(0xFF))));
    }
}
#endif
