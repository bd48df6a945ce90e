// Sweeps against the world's height fields. Each segment crosses cells of its own, so they go one
// by one.

static void trace_height_fields(sweep_set *sweeps, const fleck_particle_block *block,
                                const fleck_lanes *radius, int owner)
{
    const fleck_environment *environment = block->uniforms->environment;
    const fleck_affine outward = to_world(block);
    const bool local = block->emitter->local;
    const float scale = local ? block->uniforms->scale : 1;

    for (int i = 0; i < block->count; i++) {
        if (!(sweeps->left[i] > 0))
            continue;
        fleck_vec3 from = {sweeps->from[0][i], sweeps->from[1][i], sweeps->from[2][i]},
                   to = {block->position[0][i], block->position[1][i], block->position[2][i]};
        if (local) {
            from = affine_point(&outward, from);
            to = affine_point(&outward, to);
        }
        // In a crease, the skin that a bounce leaves on one side may reach through the other.
        const float slack = 1e-4F * block->uniforms->scale +
                            4e-6F * (fabsf(from.x) + fabsf(from.y) + fabsf(from.z));

        for (unsigned slots = environment->height_field_slots; slots; slots &= slots - 1) {
            const fleck_height_grid *grid = &environment->height_fields[fleck_lowest_bit(slots)];
            fleck_grid_hit hit;
            if (!fleck_height_grid_trace(grid, from, to, lane_at(radius, i) * scale, slack, &hit) ||
                !(hit.fraction < sweeps->fraction[i]))
                continue;

            // A normal goes inward by the transpose of the matrix that takes positions outward.
            const fleck_vec3 normal = {vec3_dot(outward.x, hit.normal),
                                       vec3_dot(outward.y, hit.normal),
                                       block->flat ? 0 : vec3_dot(outward.z, hit.normal)};
            const fleck_vec3 facing = vec3_unit(normal, fleck_xyz(0, 1, 0));
            sweeps->normal[0][i] = facing.x;
            sweeps->normal[1][i] = facing.y;
            sweeps->normal[2][i] = facing.z;
            sweeps->velocity[0][i] = sweeps->velocity[1][i] = sweeps->velocity[2][i] = 0;
            sweeps->fraction[i] = hit.fraction;
            sweeps->depth[i] = hit.depth / FLECK_MAX(vec3_length(normal), 1e-9F);
            sweeps->owner[i] = (float)owner;
            sweeps->surface[i] = grid->surface;
        }
    }
}
