#include "web.h"

fleck_effect *web_load(const char *path, fleck_asset_cache *cache)
{
    fleck_effect_definition definition = web_definition();
    definition.cache = cache;
    return fleck_effect_load(path, &definition, web_error());
}

fleck_bank *web_open_bank(const char *path)
{
    return fleck_bank_load(path, NULL, web_error());
}

const double *web_effect_about(const fleck_effect *effect)
{
    const fleck_effect_info *about = fleck_effect_about(effect);
    return WEB_ROW(web_address(about->name), about->dimensions, about->color_space, about->endless,
                   about->duration, about->lifetime);
}

const double *web_effect_parameter(const fleck_effect *effect, int index)
{
    const fleck_parameter_info *about = fleck_effect_parameter(effect, index);
    if (!about)
        return NULL;

    const float *initial = about->initial;
    return WEB_ROW(web_address(about->name), about->kind, web_address(about->help), about->has_min,
                   about->min, about->has_max, about->max, initial[0], initial[1], initial[2],
                   initial[3]);
}

const double *web_effect_emitter(const fleck_effect *effect, int index)
{
    const fleck_emitter_info *about = fleck_effect_emitter(effect, index);
    return about ? WEB_ROW(web_address(about->name)) : NULL;
}
