// Finds or compiles the shader of a dispatch.
#include "compute.h"

#include <stdio.h>

#include "fixed_shaders.inc"

static bool fail_with(fleck_compute *compute, const char *cause)
{
    snprintf(compute->fault, sizeof compute->fault, "%s", cause);
    return false;
}

static uint64_t compile(fleck_compute *compute, const void *code, size_t bytes)
{
    char log[140] = "";
    const uint64_t shader =
        compute->device->calls->compile(compute->device, code, bytes, log, sizeof log);
    log[strcspn(log, "\r\n")] = 0;
    if (!shader)
        snprintf(compute->fault, sizeof compute->fault, "the driver refused its shader: %s", log);
    compute->compiled += shader != 0;
    return shader;
}

static void find_or_compile(fleck_compute *compute, fleck_recorded_shader *made,
                            const fleck_buffer *text)
{
    const fleck_recorded_shader *others = compute->shaders.data;
    made->text_hash = fleck_hash_bytes(0, text->data, text->used);
    for (size_t i = 0; i < compute->shaders.used / sizeof *others && !made->shader; i++)
        if (others[i].text_hash == made->text_hash)
            made->shader = others[i].shader;

    made->borrowed = made->shader != 0;
    if (!made->borrowed)
        made->shader = compile(compute, text->data, text->used);
}

static bool compile_tape(fleck_compute *compute, fleck_recorded_shader *made)
{
    const fleck_allocator *allocator = &compute->definition.allocator;
    fleck_buffer text = {0};
    if (!fleck_optimize(&compute->tape, &made->program))
        fail_with(compute, compute->tape.refusal);
    else if (!(compute->device->takes_spirv ? fleck_write_spirv
                                            : fleck_print_glsl)(&made->program, allocator, &text))
        fail_with(compute, "memory ran out");
    else
        find_or_compile(compute, made, &text);

    fleck_buffer_release(&text, allocator);
    if (!made->shader)
        fleck_buffer_release(&made->program.memory, allocator);
    return made->shader != 0;
}

static const fleck_recorded_shader *find_shader(fleck_compute *compute)
{
    const uint64_t hash = compute->tape.hash;
    fleck_recorded_shader *shaders = compute->shaders.data;
    const size_t count = compute->shaders.used / sizeof *shaders;
    size_t low = 0;
    for (size_t high = count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (shaders[middle].hash < hash)
            low = middle + 1;
        else
            high = middle;
    }
    if (low < count && shaders[low].hash == hash)
        return &shaders[low];

    fleck_recorded_shader made = {.hash = hash};
    if (!fleck_buffer_append(&compute->shaders, &compute->definition.allocator, &made,
                             sizeof made)) {
        fail_with(compute, "memory ran out");
        return NULL;
    }
    if (!compile_tape(compute, &made)) {
        compute->shaders.used -= sizeof made;
        return NULL;
    }

    shaders = compute->shaders.data;
    memmove(shaders + low + 1, shaders + low, (count - low) * sizeof made);
    shaders[low] = made;
    return &shaders[low];
}

// An axis is sure to take only 65,535 workgroups.
static bool run_groups(fleck_compute *compute, fleck_dispatch *dispatch, uint32_t groups)
{
    dispatch->groups[1] = groups / 32768 + 1;
    dispatch->groups[0] = FLECK_MAX((groups + dispatch->groups[1] - 1) / dispatch->groups[1], 1);
    compute->device->calls->dispatch(compute->device, dispatch);
    compute->dispatches++;
    return can_compute(compute) || fail_with(compute, compute->lacks);
}

bool fleck_run_tape(fleck_compute *compute, const fleck_bindings *bindings, fleck_threads threads)
{
    const fleck_tape *tape = &compute->tape;
    if (!can_compute(compute) || tape->refusal)
        return fail_with(compute, tape->refusal ? tape->refusal : compute->lacks);
    if (tape->rows.used > compute->device->max_buffer_bytes)
        return fail_with(compute, "its mesh is past the device's limit for a buffer");
    const fleck_recorded_shader *found = find_shader(compute);
    if (!found)
        return false;

    uint32_t uniforms[FLECK_MAX_UNIFORMS + 4];
    const uint32_t count = found->program.uniform_count;
    program_gather_uniforms(&found->program, tape, uniforms);
    memset(uniforms + count, 0, 4 * sizeof *uniforms);

    fleck_dispatch dispatch = {.shader = found->shader,
                               .uniforms = uniforms,
                               .uniform_bytes =
                                   program_uniform_fours(&found->program) * 4 * sizeof *uniforms,
                               .rows = tape->rows.data,
                               .row_bytes = tape->rows.used,
                               .row_binding = FLECK_ROW_BUFFER,
                               .indirect = threads.indirect,
                               .indirect_word = threads.word};
    for (int i = 0; i < FLECK_BUFFERS; i++)
        if (bindings->buffers[i] && bindings->buffers[i]->handle)
            dispatch.buffers[i] = bindings->buffers[i];
    return run_groups(compute, &dispatch, whole_groups(threads.count) / FLECK_GROUP_THREADS);
}

bool fleck_run_fixed(fleck_compute *compute, fleck_fixed_shader shader, fleck_dispatch dispatch,
                     uint32_t groups)
{
#define CODE(name)                            \
    {                                         \
        {name##_glsl, sizeof name##_glsl},    \
        {                                     \
            name##_spirv, sizeof name##_spirv \
        }                                     \
    }
    static const struct {
        const void *first;
        size_t bytes;
    } codes[FLECK_FIXED_SHADERS][2] = {CODE(sum), CODE(count_digits), CODE(scatter_digits),
                                       CODE(copy_depth)};
#undef CODE

    if (!can_compute(compute))
        return fail_with(compute, compute->lacks);
    const bool spirv = compute->device->takes_spirv;
    if (!compute->fixed[shader])
        compute->fixed[shader] =
            compile(compute, codes[shader][spirv].first, codes[shader][spirv].bytes);

    dispatch.shader = compute->fixed[shader];
    return dispatch.shader && run_groups(compute, &dispatch, groups);
}

void fleck_destroy_shaders(fleck_compute *compute)
{
    fleck_device *device = compute->lost ? NULL : compute->device;
    fleck_recorded_shader *shaders = compute->shaders.data;
    for (size_t i = 0; i < compute->shaders.used / sizeof *shaders; i++) {
        if (device && !shaders[i].borrowed)
            device->calls->destroy_shader(device, shaders[i].shader);
        fleck_buffer_release(&shaders[i].program.memory, &compute->definition.allocator);
    }
    fleck_buffer_release(&compute->shaders, &compute->definition.allocator);

    for (int i = 0; i < FLECK_FIXED_SHADERS && device; i++)
        if (compute->fixed[i])
            device->calls->destroy_shader(device, compute->fixed[i]);
}
