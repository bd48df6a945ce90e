// The game's hook and material shaders: keeps them, compiles them, and stands in for one that
// fails.
#include "code.h"

#include <stdio.h>
#include <string.h>

enum { HOOK = 0, MAX_SHADERS = UINT16_MAX };

static shader_slot *slot_at(const fleck_planner *planner, int index)
{
    FLECK_ASSERT(index >= 0 && index < COUNT_IN(planner->shaders, shader_slot));
    return (shader_slot *)planner->shaders.data + index;
}

static bool is_filled(const shader_slot *slot)
{
    return slot->source.data || slot->precompiled;
}

static int find_named(const fleck_planner *planner, const char *name)
{
    for (int i = HOOK + 1; i < COUNT_IN(planner->shaders, shader_slot); i++)
        if (strcmp(slot_at(planner, i)->name.data, name) == 0)
            return i;
    return -1;
}

// Notes why a shader cannot be used, and returns false.
static bool set_fault(shader_slot *slot, fleck_status status, const char *cause)
{
    if (!slot->name.data)
        return fleck_fail(&slot->fault, status, NULL, NULL, "the shader hook is not used: %s",
                          cause);
    return fleck_fail(&slot->fault, status, NULL, NULL,
                      "the standard shader stands in for \"%s\": %s", (char *)slot->name.data,
                      cause);
}

// A 0 follows the bytes, and `used` does not count it.
static bool keep_copy(fleck_planner *planner, fleck_buffer *buffer, const void *bytes, size_t size)
{
    fleck_buffer_release(buffer, &planner->allocator);
    if (!bytes)
        return true;
    if (size == SIZE_MAX || !fleck_buffer_reserve(buffer, &planner->allocator, size + 1, false))
        return false;

    memcpy(buffer->data, bytes, size);
    ((char *)buffer->data)[size] = 0;
    buffer->used = size;
    return true;
}

static bool keep_text(fleck_planner *planner, fleck_buffer *buffer, const char *text)
{
    return keep_copy(planner, buffer, text, text ? strlen(text) : 0);
}

typedef struct code_destination {
    fleck_planner *planner;
    shader_slot *slot;
} code_destination;

static bool keep_code(void *user, const void *code, size_t bytes)
{
    const code_destination *destination = user;
    return keep_copy(destination->planner, &destination->slot->code, code, bytes);
}

static bool compile_source(fleck_planner *planner, int index)
{
    const fleck_plan_device *device = &planner->device;
    const shader_slot *hook = slot_at(planner, HOOK);
    shader_slot *slot = slot_at(planner, index);
    if (!device->compile)
        return set_fault(
            slot, FLECK_ERROR_UNSUPPORTED,
            "this renderer has no compiler; create it with one, or give compiled code");
    if (hook->precompiled && !hook->source.data)
        return set_fault(
            slot, FLECK_ERROR_ARGUMENT,
            "the hook has no source to go with it; give both as source or both as code");
    if (!fleck_compose_source(planner, index, 0))
        return set_fault(slot, FLECK_ERROR_MEMORY, "out of memory");

    code_destination destination = {planner, slot};
    fleck_error cause = {.status = FLECK_ERROR_INVALID};
    return device->compile(device->compile_user, planner->code.data, device->shaders->language,
                           keep_code, &destination, &cause) ||
           set_fault(slot, cause.status, cause.message);
}

static bool build_slot(fleck_planner *planner, int index)
{
    shader_slot *slot = slot_at(planner, index);
    slot->fault.status = FLECK_OK;
    if (!is_filled(slot))
        return true;
    if (driver_compiles_glsl(planner))
        return slot->source.data ||
               set_fault(slot, FLECK_ERROR_ARGUMENT, "OpenGL needs its source");
    if (!slot->precompiled && !compile_source(planner, index))
        return false;

    if (planner->device.shaders->language == FLECK_LANGUAGE_SPIRV &&
        (slot->code.used % 4 ||
         !fleck_specialize_spirv(slot->code.data, slot->code.used / 4, 0, 1)))
        return set_fault(slot, FLECK_ERROR_INVALID,
                         "its code is not SPIR-V of a shader that includes shading.glsl");
    return true;
}

// -1 if memory runs out.
static int add_slot(fleck_planner *planner, const char *name)
{
    const int index = COUNT_IN(planner->shaders, shader_slot);
    shader_slot slot = {0};
    if (index < MAX_SHADERS && keep_text(planner, &slot.name, name) &&
        fleck_buffer_append(&planner->shaders, &planner->allocator, &slot, sizeof slot))
        return index;

    fleck_buffer_release(&slot.name, &planner->allocator);
    return -1;
}

static int find_or_add(fleck_planner *planner, const char *name)
{
    if (!planner->shaders.used && add_slot(planner, NULL) < 0)
        return -1;

    int index = name ? find_named(planner, name) : HOOK;
    return index >= 0 ? index : add_slot(planner, name);
}

// Each material shader has the hook compiled into it.
static void rebuild_materials(fleck_planner *planner)
{
    for (int i = HOOK + 1; i < COUNT_IN(planner->shaders, shader_slot); i++)
        build_slot(planner, i);
}

bool fleck_planner_set_shader(fleck_planner *planner, const fleck_shader *given,
                              fleck_pipeline *trial, fleck_error *error)
{
    fleck_shader shader = fleck_shader_defaults(NULL, NULL);
    fleck_adopt(&shader, sizeof shader, given);
    const int index = find_or_add(planner, shader.name);
    if (index < 0)
        return fleck_fail_memory(error, NULL);

    shader_slot *slot = slot_at(planner, index);
    bool kept = keep_text(planner, &slot->source, shader.source) &&
                keep_copy(planner, &slot->code, shader.code, shader.code_bytes);
    slot->precompiled = kept && shader.code;
    if (!kept)
        keep_text(planner, &slot->source, NULL);

    bool built = build_slot(planner, index);
    if (index == HOOK)
        rebuild_materials(planner);
    if (!kept)
        return fleck_fail_memory(error, NULL);

    if (!built && error)
        *error = slot->fault;
    if (trial)
        *trial = (fleck_pipeline){.variant = is_filled(slot) ? FLECK_VARIANT_GAME_SHADER : 0,
                                  .shader = is_filled(slot) ? (uint16_t)index : 0};
    return built;
}

// Whether it can be used. If it should have been, the plan says why not.
static bool can_use(fleck_planner *planner, const shader_slot *slot)
{
    if (!is_filled(slot))
        return false;
    if (slot->fault.status == FLECK_OK)
        return true;

    fleck_error *shortfall = fleck_shortfall(planner);
    if (shortfall)
        *shortfall = slot->fault;
    return false;
}

void fleck_choose_shader(fleck_planner *planner, const char *name, fleck_pipeline *pipeline)
{
    if (planner->shaders.used && can_use(planner, slot_at(planner, HOOK)))
        pipeline->variant |= FLECK_VARIANT_GAME_SHADER;
    if (!name)
        return;

    int index = find_named(planner, name);
    if (index < 0 || !is_filled(slot_at(planner, index))) {
        if (!planner->plan.shortfall)
            fleck_fail(fleck_shortfall(planner), FLECK_ERROR_FILE, NULL, NULL,
                       "the standard shader stands in for \"%s\": no shader of that name is "
                       "registered",
                       name);
    } else if (can_use(planner, slot_at(planner, index))) {
        pipeline->variant |= FLECK_VARIANT_GAME_SHADER;
        pipeline->shader = (uint16_t)index;
    }
}

bool fleck_planner_refuse(fleck_planner *planner, fleck_pipeline *pipeline, const char *message,
                          fleck_error *error)
{
    if (pipeline->program != FLECK_PROGRAM_PARTICLES ||
        !(pipeline->variant & FLECK_VARIANT_GAME_SHADER))
        return fleck_fail(error, FLECK_ERROR_UNSUPPORTED, NULL, NULL,
                          "the driver refused a shader: %s", message);

    shader_slot *slot = slot_at(planner, pipeline->shader);
    set_fault(slot, FLECK_ERROR_INVALID, message);
    can_use(planner, slot);
    if (error)
        *error = slot->fault;

    pipeline->variant &= ~(uint32_t)FLECK_VARIANT_GAME_SHADER;
    pipeline->shader = 0;
    fleck_choose_shader(planner, NULL, pipeline);
    return true;
}

void fleck_release_shaders(fleck_planner *planner)
{
    for (int i = 0; i < COUNT_IN(planner->shaders, shader_slot); i++) {
        shader_slot *slot = slot_at(planner, i);
        fleck_buffer_release(&slot->name, &planner->allocator);
        fleck_buffer_release(&slot->source, &planner->allocator);
        fleck_buffer_release(&slot->code, &planner->allocator);
    }
    fleck_buffer_release(&planner->shaders, &planner->allocator);
}
