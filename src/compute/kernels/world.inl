// What the game changes as it plays: the instance's travel, and the world's forces and colliders.
// On the CPU these are branches and loops of the host. Here they are the shader's own.
static birth_basis recorded_basis(const fleck_uniforms *uniforms, wide left)
{
    static const fleck_travel still = {0};
    const birth_basis now = basis_of(&uniforms->matrix),
                      then = travel_back(now, uniforms,
                                         uniforms->travel ? uniforms->travel : &still, left);
    const wide_mask travels = mask_splat(uniforms->travel);
    return (birth_basis){wide3_select(travels, then.x, now.x), wide3_select(travels, then.y, now.y),
                         wide3_select(travels, then.z, now.z),
                         wide3_select(travels, then.origin, now.origin)};
}

static wide_mask is_kind(const void *cell, uint32_t kind)
{
    return mask_not(bits_any(bits_xor(bits_load(cell), record_word(kind, true))));
}

typedef struct {
    uint32_t kind;
    fleck_vec3 position, direction;
    float strength, radius;
} force_row;

static wide3 sum_world_forces(const fleck_environment *environment, wide3 position)
{
    force_row rows[FLECK_MAX_FORCES], row;
    int count = 0;
    for (uint32_t slots = environment->force_slots; slots; slots &= slots - 1) {
        const fleck_force *force = &environment->forces[fleck_lowest_bit(slots)];
        rows[count++] = (force_row){force->kind, force->position, force->direction, force->strength,
                                    force->radius};
    }

    float sum[3][1] = {{0}};
    uint32_t counter;
    wide_scope forces = {0};
    for (int axis = 0; axis < 3; axis++)
        scope_carry(&forces, sum[axis]);
    scope_rows(&forces, &counter, rows, count, &row, FLECK_WORDS(row));

    const fleck_force force = {
        .position = row.position, .direction = row.direction, .radius = row.radius};
    wide3 push = world_push(&force, FLECK_FORCE_WIND, position);
    push = wide3_select(is_kind(&row.kind, FLECK_FORCE_BLAST),
                        world_push(&force, FLECK_FORCE_BLAST, position), push);
    push = wide3_select(is_kind(&row.kind, FLECK_FORCE_VORTEX),
                        world_push(&force, FLECK_FORCE_VORTEX, position), push);
    wide3_store(sum, 0, wide3_along(wide3_load(sum, 0), push, wide_load(&row.strength)));
    scope_end(&forces);
    return wide3_load(sum, 0);
}

static void carry_hit(wide_scope *scope, sweep_set *sweeps)
{
    scope_carry(scope, sweeps->fraction);
    scope_carry(scope, sweeps->depth);
    scope_carry(scope, sweeps->owner);
    scope_carry(scope, sweeps->surface);
    for (int axis = 0; axis < 3; axis++) {
        scope_carry(scope, sweeps->normal[axis]);
        scope_carry(scope, sweeps->velocity[axis]);
    }
}

typedef struct {
    uint32_t kind, surface;
    fleck_affine axes, motion;
    fleck_vec3 half;
    float swelling;
} obstacle_row;

static void trace_depth(sweep_set *sweeps, const fleck_particle_block *block,
                        const fleck_lanes *radius, int owner);

static void record_obstacles(sweep_set *sweeps, const fleck_particle_block *block,
                             const obstacle *solids, int count, const fleck_lanes *radius,
                             int owner)
{
    obstacle_row rows[FLECK_MAX_COLLIDERS], row;
    for (int i = 0; i < count; i++)
        rows[i] = (obstacle_row){solids[i].kind,   solids[i].surface, solids[i].axes,
                                 solids[i].motion, solids[i].half,    solids[i].swelling};

    uint32_t counter;
    wide_scope colliders = {0};
    carry_hit(&colliders, sweeps);
    scope_rows(&colliders, &counter, rows, count, &row, FLECK_WORDS(row));
    for (fleck_collider_kind kind = FLECK_COLLIDER_PLANE; kind <= FLECK_COLLIDER_BOX; kind++) {
        const obstacle solid = {kind, row.axes,   row.half,    row.surface,
                                true, row.motion, row.swelling};
        wide_scope branch = {0};
        carry_hit(&branch, sweeps);
        scope_if(&branch, is_kind(&row.kind, kind));
        trace_obstacle(sweeps, block, &solid, radius, owner);
        scope_end(&branch);
    }
    scope_end(&colliders);

    if (!block->flat)
        trace_depth(sweeps, block, radius, owner);
}

bool fleck_collides_with_scene(const fleck_module_entry *entry)
{
    if (entry->game || module_hooks(entry->type) != &WIDE_NAME(collide_hooks))
        return false;
    for (const collide_module *each = entry->data; each; each = each->next)
        if (each->shape == COLLIDE_SCENE)
            return true;
    return false;
}
