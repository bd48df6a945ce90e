// Reads particles out for the game.

static float finite_lane(const fleck_lanes *lanes, int i)
{
    return FLECK_CLAMP(lane_at(lanes, i), -FLECK_HUGE, FLECK_HUGE);
}

static void read_kernel(const fleck_uniforms *uniforms, const fleck_emitter_state *state, int first,
                        int count, fleck_particle *particles)
{
    fleck_uniforms room;
    uniforms = emitter_uniforms(uniforms, state->emitter, &room);
    const fleck_render *render = NULL;
    for (int i = state->emitter->renders.count - 1; i >= 0; i--)
        if (emitter_render(state->emitter, i)->flipbook.given || (!render && i == 0))
            render = emitter_render(state->emitter, i);
    drawing drawn;
    const fleck_block_look *look = &drawn.look;
    fleck_particle_block block = open_block(uniforms, state, &state->live);
    open_drawing(&drawn, &block, false);
    select_drawn(&drawn, &block, first, first + count);
    transform_to_world(&drawn, &block);
    find_look(&block, render);
    unsquare(&drawn.look, count);
    for (int i = 0; i < count; i++) {
        fleck_vec3 velocity = {block.velocity[0][i], block.velocity[1][i], block.velocity[2][i]};
        particles[i] = (fleck_particle){
            .id = particle_id(&block, i),
            .age = block.age[i],
            .lifetime = block.lifetime[i],
            .position = {block.position[0][i], block.position[1][i], block.position[2][i]},
            .velocity = state->emitter->local ? affine_vector(&drawn.matrix, velocity) : velocity,
            .size = {finite_lane(&look->size[0], i), finite_lane(&look->size[1], i),
                     finite_lane(&look->size[2], i)},
            .rotation = finite_lane(&look->rotation, i),
            .color = {finite_lane(&look->color[0], i), finite_lane(&look->color[1], i),
                      finite_lane(&look->color[2], i), finite_lane(&look->color[3], i)},
            .frame = floorf(lane_at(&look->frame, i))};
    }
}
