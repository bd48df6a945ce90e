// An effect's tint and hue, for one colour. kernels/values/look.inl has them for a block.
#include "effect.h"

// About the grey diagonal, by Rodrigues' formula.
static void turn_hue(float color[3], double degrees)
{
    const double cosine = fleck_cosine(degrees / 360), across = fleck_sine(degrees / 360) / sqrt(3);
    const double was[3] = {color[0], color[1], color[2]}, grey = (was[0] + was[1] + was[2]) / 3;
    for (int i = 0; i < 3; i++) {
        const double turned =
            grey + (was[i] - grey) * cosine + (was[(i + 2) % 3] - was[(i + 1) % 3]) * across;
        color[i] = (float)FLECK_MAX(turned, 0);
    }
}

void fleck_grade_color(const fleck_grade *grade, const float *parameters, bool tinted,
                       float color[4])
{
    for (; grade; grade = grade->outer) {
        float tint[4];
        fleck_color_at(&grade->tint, 0, parameters, tint);
        for (int i = 0; tinted && i < 4; i++)
            color[i] *= tint[i];
        if (!scalar_is(&grade->hue, 0))
            turn_hue(color, scalar_uniform(&grade->hue, parameters));
    }
}

unsigned fleck_grade_depends(const fleck_grade *grade)
{
    unsigned depends = 0;
    for (; grade; grade = grade->outer)
        depends |= grade->tint.is.depends | grade->hue.is.depends;
    return depends;
}
