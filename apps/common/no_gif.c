// Stands in for gif.c where there is no libimagequant.
#include "gif.h"

gif_encoder *gif_create(int width, int height, const char *name, fleck_error *error)
{
    (void)width;
    (void)height;
    fleck_fail(error, FLECK_ERROR_UNSUPPORTED, name, NULL,
               "this build has no libimagequant, and so writes no GIF; bake a .webp");
    return NULL;
}

void gif_destroy(gif_encoder *encoder)
{
    (void)encoder;
}

bool gif_add(gif_encoder *encoder, bitmap *frame, int delay)
{
    (void)encoder;
    (void)frame;
    (void)delay;
    return false;
}

const fleck_text *gif_finish(gif_encoder *encoder)
{
    (void)encoder;
    return NULL;
}
