// Draws quads and meshes, a block at a time.

// With no `prefetches`, it fetches the memory that each block's records will go to.
static void draw_quads(const fleck_source *source, const fleck_frustum *frustum, int first,
                       int count, fleck_output *output, fleck_prefetch_queue *prefetches)
{
    const fleck_render *render = source->render;
    const bool posed = render->plan.material.form != FLECK_FORM_CAMERA;
    const int parts = (count + FLECK_BLOCK - 1) / FLECK_BLOCK;
    drawing drawn;
    fleck_sort_keys keys;
    fleck_particle_block block = open_block(source->uniforms, source->state, source->store);
    open_drawing(&drawn, &block, true);
    drawn.now = source->now - drawn.lag;
    drawn.velocities = render->plan.reads_velocity;
    fleck_prefetch_queue own;
    block.prefetches = prefetches ? prefetches : &own;
    const uint32_t *places = output->places ? output->places + output->count : NULL;
    for (int part = 0; part < parts; part++) {
        own.count = own.done = 0;
        if (!prefetches && !source->uniforms->environment->has_store_prefetcher &&
            !output->streaming && !source->planes && !places && (part + 1) * FLECK_BLOCK <= count)
            add_prefetches(&own, output->records + output->count, FLECK_BLOCK / 2);
        const int at = first + FLECK_BLOCK * (source->reversed ? parts - 1 - part : part);
        if (!output->cached)
            prefetch_particles(source->store, at + FLECK_BLOCK, first + count, drawn.velocities);
        if (!output->cached && !source->in_world && source->store->count <= 16 * FLECK_BLOCK)
            prefetch_start_values(&block, at, first + count);
        if (output->counting && !source->planes) {
            select_particles(&block, at, first + count);
        } else {
            select_drawn(&drawn, &block, at, first + count);
            if (!source->in_world)
                transform_to_world(&drawn, &block);
        }
        const int visible =
            source->partial ? find_visible(&keys, &block, source, frustum, drawn.now) : block.count;
        if (output->counting || !visible) {
            output->count += (size_t)visible;
            continue;
        }
        keys.count = block.count;
        keys.all_visible = visible == block.count;
        const bool direct = places || output->sorter || (keys.all_visible && !source->reversed);
        const size_t row = places ? output->first_placed : output->count;
        const uint32_t *own_places = places ? places + (at - first) : NULL;
        find_look(&block, render);
        if (source->uniforms->color_space != frustum->color_space)
            convert_colors(drawn.look.color, frustum->color_space, block.count);
        if (render->emissive.is.depends)
            apply_emissive(&block, render, frustum->color_space, frustum);
        if (render->plan.material.has_values)
            write_values(
                (row_target){direct ? output->values + row : keys.values, own_places, false},
                &block, render);
        flip_quads(&block, &drawn, render);
        if (posed)
            write_poses(
                (row_target){direct ? output->extras + row : keys.extras, own_places, false},
                &block, &drawn, render, frustum);
        write_records((row_target){direct ? output->records + row : keys.records, own_places,
                                   direct && output->streaming},
                      &block, source->material);
        if (output->sorter)
            sort_quads(&keys, &block, source, frustum, output);
        if (direct)
            output->count += (size_t)block.count;
        else
            pass_on_records(output, &keys, source->reversed, &render->plan.material);
    }
}
