// Collisions with the scene's depth buffer. The pixel behind a segment's end and its neighbours
// give a plane, which is solid to the depth view's thickness.

// Also gives the w that it has divided by.
static wide3 project(const float matrix[16], wide3 point, wide *w)
{
    wide parts[4];
    for (int row = 0; row < 4; row++)
        parts[row] =
            wide_add(wide3_dot(wide3_of(matrix[row], matrix[4 + row], matrix[8 + row]), point),
                     wide_splat(matrix[12 + row]));
    *w = parts[3];
    return wide3_scale((wide3){parts[0], parts[1], parts[2]}, wide_div(wide_one(), parts[3]));
}

static wide depth_at(const fleck_depth_view *view, wide column, wide row)
{
    const wide_bits at = bits_mul(wide_to_bits(row), bits_splat(view->width));
    return buffer_load(FLECK_DEPTH_BUFFER, bits_add(at, wide_to_bits(column)));
}

// What a pixel shows, counted from the eye.
static wide3 surface_at(const fleck_depth_view *view, wide column, wide row)
{
    const wide half = wide_splat(0.5F);
    wide w;
    return project(
        view->from_screen,
        (wide3){wide_add(column, half), wide_add(row, half), depth_at(view, column, row)}, &w);
}

// The step to the nearer of two neighbours: at an object's edge the other lies on something else.
static wide3 surface_slope(const fleck_depth_view *view, wide3 middle, wide column, wide row,
                           float across, float up)
{
    const wide x = wide_splat(across), y = wide_splat(up);
    const wide3 ahead = wide3_sub(surface_at(view, wide_add(column, x), wide_add(row, y)), middle),
                behind = wide3_sub(middle, surface_at(view, wide_sub(column, x), wide_sub(row, y)));
    const wide3 slope =
        wide3_select(wide_less(wide3_dot(ahead, ahead), wide3_dot(behind, behind)), ahead, behind);
    return wide3_direction(slope);
}

static void trace_depth(sweep_set *sweeps, const fleck_particle_block *block,
                        const fleck_lanes *radius, int owner)
{
    const fleck_depth_view *view = recording.step->depth;
    const fleck_affine outward = to_world(block);
    const wide3 eye = wide3_splat(view->eye),
                from = wide3_sub(wide3_point(&outward, wide3_load(sweeps->from, 0)), eye),
                to = wide3_sub(wide3_point(&outward, wide3_load(block->position, 0)), eye);

    // The border's pixels lack a neighbour.
    wide w;
    const wide3 pixel = project(view->to_screen, to, &w);
    const wide_mask across = mask_and(wide_at_most(wide_one(), pixel.x),
                                      wide_less(pixel.x, wide_splat(view->width - 1))),
                    down = mask_and(wide_at_most(wide_one(), pixel.y),
                                    wide_less(pixel.y, wide_splat(view->height - 1)));
    const wide_mask moving = wide_greater(wide_load(sweeps->left), wide_zero());
    wide_scope seen = {0};
    carry_hit(&seen, sweeps);
    scope_if(&seen,
             mask_and(mask_and(across, down), mask_and(moving, wide_greater(w, wide_zero()))));

    const wide column = wide_floor(pixel.x), row = wide_floor(pixel.y);
    const wide3 point = surface_at(view, column, row);
    wide3 normal = wide3_unit(wide3_cross(surface_slope(view, point, column, row, 1, 0),
                                          surface_slope(view, point, column, row, 0, 1)),
                              wide3_of(0, 1, 0));
    // It faces the camera: a ray through the pixel goes from there toward the cleared depth.
    const wide3 nearer =
        project(view->from_screen,
                (wide3){wide_add(column, wide_splat(0.5F)), wide_add(row, wide_splat(0.5F)),
                        wide_splat(1 - view->clear)},
                &w);
    normal =
        wide3_scale(normal, wide_signed(wide_one(), wide3_dot(normal, wide3_sub(nearer, point))));

    const wide reach =
        wide_scale(lanes_at(radius, 0), block->emitter->local ? block->uniforms->scale : 1);
    const wide before = wide_sub(wide3_dot(wide3_sub(from, point), normal), reach),
               approach = wide3_dot(wide3_sub(from, to), normal),
               above = wide_max(before, wide_zero());
    const wide fraction = wide_ratio(above, approach), depth = wide_sub(above, before);
    const wide_mask solid = wide_greater(
        wide_abs(wide_sub(depth_at(view, column, row), wide_splat(view->clear))), wide_zero());
    const wide_mask first = mask_and(mask_and(solid, wide_less(before, approach)),
                                     mask_and(wide_less(depth, wide_splat(view->thickness)),
                                              wide_less(fraction, wide_load(sweeps->fraction))));

    wide_scope hit = {0};
    carry_hit(&hit, sweeps);
    scope_if(&hit, first);
    // A normal goes inward by the transpose of the matrix that takes positions outward.
    const wide3 inward = {wide3_dot(wide3_splat(outward.x), normal),
                          wide3_dot(wide3_splat(outward.y), normal),
                          wide3_dot(wide3_splat(outward.z), normal)};
    wide_store(sweeps->fraction, fraction);
    wide_store(sweeps->depth, wide_ratio(depth, wide3_length(inward)));
    wide_store(sweeps->owner, wide_splat(owner));
    bits_store(sweeps->surface, bits_splat(view->surface));
    wide3_store(sweeps->normal, 0, wide3_unit(inward, wide3_of(0, 1, 0)));
    wide3_store(sweeps->velocity, 0, wide3_of(0, 0, 0));
    scope_end(&hit);
    scope_end(&seen);
}
