// How a module or a shape declares its kernel, and how the kernels are run.

struct sweep_set;

typedef struct {
    void (*run)(const void *data, fleck_particle_block *block);
    // Or NULL. Runs once for a whole emitter, before its update.
    void (*prepare)(const void *data, const fleck_uniforms *uniforms, fleck_emitter_state *state);
    // Or NULL. Moves live particles with their shape.
    void (*carry)(const void *data, fleck_particle_block *block);
    // Or NULL. Finds where segments meet its colliders, as they stand at the substep's end.
    void (*trace)(const void *data, fleck_particle_block *block, struct sweep_set *sweeps);
} kernel_hooks;

#define WIDE_JOIN(name, set) name##_##set
#define WIDE_EXPAND(name, set) WIDE_JOIN(name, set)
#define WIDE_NAME(name) WIDE_EXPAND(name, WIDE_SET)

// clang-format off
#define FLECK_TYPED_KERNEL(name, type, ...) \
    static void WIDE_NAME(name##_kernel)(const type *, fleck_particle_block *); \
    static void WIDE_NAME(name##_entry)(const void *data, fleck_particle_block *block) \
    { \
        WIDE_NAME(name##_kernel)((const type *)data, block); \
    } \
    static const kernel_hooks WIDE_NAME(name##_hooks) = { \
        .run = WIDE_NAME(name##_entry), __VA_ARGS__}; \
    static void WIDE_NAME(name##_kernel)
// clang-format on

// Each begins the definition of a kernel. The _WITH forms also name its other hooks.
#define FLECK_KERNEL_WITH(name, ...) FLECK_TYPED_KERNEL(name, name##_module, __VA_ARGS__)
#define FLECK_SHAPE_KERNEL_WITH(name, ...) FLECK_TYPED_KERNEL(name, name##_shape, __VA_ARGS__)
#define FLECK_KERNEL(name) FLECK_KERNEL_WITH(name, .prepare = NULL)
#define FLECK_SHAPE_KERNEL(name) FLECK_SHAPE_KERNEL_WITH(name, .prepare = NULL)

static const kernel_hooks *module_hooks(int type);
static const kernel_hooks *shape_hooks(int type);

static BLOCK_INLINE void run_phase(fleck_particle_block *block, fleck_phase phase)
{
    const fleck_emitter_plan *plan = &block->emitter->plan;
    for (int i = plan->phase_start[phase]; i < plan->phase_start[phase + 1]; i++) {
        const fleck_module_entry *entry = &plan->running[i];
        FLECK_ASSERT(entry->phase == phase);
        if (entry->game)
            run_game_module(entry, block);
        else
            module_hooks(entry->type)->run(entry->data, block);
    }
}

static void prepare_kernel(const fleck_uniforms *uniforms, fleck_emitter_state *state)
{
    fleck_uniforms room;
    uniforms = emitter_uniforms(uniforms, state->emitter, &room);
    const fleck_emitter *emitter = state->emitter;
    const kernel_hooks *shape = shape_hooks(emitter->shape.type);
    if (shape->prepare)
        shape->prepare(emitter->shape.data, uniforms, state);

    for (int i = 0; i < emitter->plan.phase_start[FLECK_PHASES]; i++) {
        const fleck_module_entry *entry = &emitter->plan.running[i];
        if (!entry->game && module_hooks(entry->type)->prepare)
            module_hooks(entry->type)->prepare(entry->data, uniforms, state);
    }
}
