#include "code.h"

#include <stdio.h>
#include <string.h>

// As shaders/game.glsl has them for Vulkan.
static const char gl_macros[] =
    "#define FLECK_UNIFORMS layout(std140) uniform fleck_game\n"
    "#define FLECK_TEXTURE_0(type) uniform highp type fleck_texture_0\n"
    "#define FLECK_TEXTURE_1(type) uniform highp type fleck_texture_1\n"
    "#define FLECK_TEXTURE_2(type) uniform highp type fleck_texture_2\n"
    "#define FLECK_TEXTURE_3(type) uniform highp type fleck_texture_3\n";

static bool append(fleck_planner *planner, const void *bytes, size_t size)
{
    return fleck_buffer_append(&planner->code, &planner->allocator, bytes, size);
}

static bool append_text(fleck_planner *planner, const char *text)
{
    return append(planner, text, strlen(text));
}

static bool end_text(fleck_planner *planner)
{
    if (!append(planner, "", 1))
        return false;
    planner->code.used--;
    return true;
}

// Starts the code with a file, and macros at its top, though after its version.
static bool begin_text(fleck_planner *planner, shader_file file, uint32_t variant,
                       const char *macros)
{
    const char *text = (const char *)file.bytes;
    size_t version_length = strncmp(text, "#version", 8) == 0 ? strcspn(text, "\n") + 1 : 0;
    version_length = FLECK_MIN(version_length, file.size);
    char definition[48];
    snprintf(definition, sizeof definition, "#define FLECK_VARIANT %u\n", (unsigned)variant);

    planner->code.used = 0;
    return append(planner, text, version_length) && append_text(planner, definition) &&
           append_text(planner, macros) &&
           append(planner, text + version_length, file.size - version_length);
}

// The compiler's messages then count the game's own lines.
static bool append_source(fleck_planner *planner, const char *source)
{
    return !source || (append_text(planner, "\n#line 1\n") && append_text(planner, source) &&
                       append_text(planner, "\n"));
}

bool fleck_compose_source(fleck_planner *planner, int shader, uint32_t variant)
{
    const shader_slot *slots = planner->shaders.data;
    const char *hook = slots[0].fault.status == FLECK_OK ? slots[0].source.data : NULL;
    const char *material = shader ? slots[shader].source.data : NULL;

    char macros[48];
    snprintf(macros, sizeof macros, "%s%s", hook ? "#define FLECK_HOOK\n" : "",
             material ? "#define FLECK_MATERIAL\n" : "");
    return begin_text(planner, planner->device.shaders->open_stage, variant, macros) &&
           append_text(planner, driver_compiles_glsl(planner) ? gl_macros : "") &&
           append_source(planner, hook) && append_source(planner, material) && end_text(planner);
}

static bool write_code(fleck_planner *planner, const fleck_pipeline *pipeline,
                       fleck_shader_stage stage)
{
    FLECK_ASSERT(pipeline->program <= FLECK_PROGRAM_SCREEN && stage <= FLECK_STAGE_FRAGMENT);
    const fleck_shader_set *set = planner->device.shaders;
    const bool particles = pipeline->program == FLECK_PROGRAM_PARTICLES;
    shader_file file = set->stages[pipeline->program][stage];

    if (particles && stage == FLECK_STAGE_FRAGMENT &&
        (pipeline->variant & FLECK_VARIANT_GAME_SHADER)) {
        FLECK_ASSERT(pipeline->shader < COUNT_IN(planner->shaders, shader_slot));
        if (driver_compiles_glsl(planner))
            return fleck_compose_source(planner, pipeline->shader, pipeline->variant);

        const shader_slot *slot = (const shader_slot *)planner->shaders.data + pipeline->shader;
        if (slot->code.used)
            file = (shader_file){slot->code.data, slot->code.used};
    }

    if (set->language != FLECK_LANGUAGE_SPIRV)
        return begin_text(planner, file, pipeline->variant, "") && end_text(planner);

    planner->code.used = 0;
    if (!append(planner, file.bytes, file.size))
        return false;
    bool sums = particles && (pipeline->variant & FLECK_VARIANT_OIT);
    fleck_specialize_spirv(planner->code.data, file.size / 4, pipeline->variant,
                           sums ? FLECK_SUM_COUNT : 1);
    return true;
}

const void *fleck_planner_code(fleck_planner *planner, const fleck_pipeline *pipeline,
                               fleck_shader_stage stage, size_t *bytes)
{
    if (!write_code(planner, pipeline, stage))
        return NULL;

    *bytes = planner->code.used;
    return planner->code.data;
}
