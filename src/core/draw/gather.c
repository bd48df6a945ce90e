// Finds what a camera has to draw: the sources that it can see, their materials, and the lights.
#include "view.h"

enum { FIRST_LEAP_RECORDS = 32768 };

// A bit for each plane that cuts through the box, or FLECK_OUT_OF_SIGHT.
static int cutting_planes(const fleck_view *view, const fleck_box *box, float radius,
                          float min_pixels)
{
    const fleck_frustum *frustum = &view->frustum;
    if (min_pixels > 0) {
        const fleck_vec3 middle = vec3_mix(box->min, box->max, 0.5F);
        const float furthest =
            vec3_length(vec3_sub(middle, frustum->eye)) + vec3_length(vec3_sub(box->max, middle));
        radius += min_pixels * (frustum->pixel[0] + frustum->pixel[1] * furthest);
    }
    return view->world->kernels->cut_box(&view->planes, box, radius);
}

// With a depth buffer, opaque records of a 3D effect need no place in their layer's order.
static bool is_solid(const fleck_view *view, const fleck_uniforms *uniforms,
                     const fleck_render *render)
{
    return render->blend == FLECK_BLEND_OPAQUE && !uniforms->flat &&
           (view->definition.opaque_first || view->world->visibility.viewer_slots);
}

// Counts what a render could ask for, whether or not it is seen now.
static void add_demand(fleck_demand *demand, const fleck_emitter_state *state,
                       const fleck_render *render, bool solid)
{
    const size_t slots = (size_t)state->live.capacity +
                         (render->type == FLECK_RIBBON ? 0 : (size_t)state->lingering.capacity);
    demand->sources += 2;
    demand->pieces += 2 + slots / FLECK_PIECE_PARTICLES;
    demand->records += slots * records_per_particle(state->emitter, render);
    if (render->type == FLECK_RIBBON)
        demand->scratch +=
            slots * (FLECK_RIBBON_FLOATS +
                     (render->plan.material.has_values ? sizeof(fleck_values) / sizeof(float) : 0));
    const unsigned traits = render->plan.traits | (state->texture ? FLECK_SPLITS_BATCHES : 0);
    demand->traits |= solid ? traits & ~(unsigned)FLECK_TRAITS_OF_ORDER : traits;
}

// The view's tolerance for trails in the world's units, at the near side of a box.
static float trail_tolerance(const fleck_view *view, const fleck_box *box)
{
    const fleck_frustum *frustum = &view->frustum;
    if (!(box->min.x <= box->max.x))
        return 0;
    const fleck_vec3 middle = vec3_mix(box->min, box->max, 0.5F);
    const float depth = vec3_dot(vec3_sub(middle, frustum->eye), frustum->forward) -
                        vec3_dot(vec3_sub(box->max, middle), vec3_abs(frustum->forward));
    return view->definition.trail_tolerance *
           (frustum->pixel[0] + frustum->pixel[1] * FLECK_MAX(depth, 0));
}

static void add_sources(fleck_view *view, const fleck_instance_state *instance,
                        const fleck_emitter_state *state, const fleck_render *render,
                        const fleck_box *box, bool solid)
{
    const fleck_world *world = view->world;
    const bool quads = render->plan.material.form != FLECK_FORM_SEGMENT;
    const float radius =
        view->definition.cull ? fleck_render_radius(&instance->uniforms, state, render) : FLECK_FAR;
    const int planes = view->definition.cull
                           ? cutting_planes(view, box, radius, render->plan.material.min_pixels)
                           : 0;
    const float depth = vec3_dot(vec3_sub(instance->uniforms.matrix.origin, view->frustum.eye),
                                 view->frustum.forward);
    // Between fixed steps, some are not born yet and some that linger are still alive.
    const bool between = environment_lag(&world->environment) * instance->uniforms.last_step > 0,
               reversed = quads && render->sort == FLECK_NEWEST_FIRST;
    const uint32_t order = (uint32_t)view->source_count;
    const bool lingers =
        state->lingering.count && (render->type == FLECK_TRAIL || (quads && between));
    for (int i = 0; i <= lingers && planes != FLECK_OUT_OF_SIGHT; i++) {
        const bool live = !lingers || i != reversed;
        const fleck_store *store = live ? &state->live : &state->lingering;
        if (!store->count)
            continue;
        fleck_source *source = (fleck_source *)view->sources.data + view->source_count++;
        source->uniforms = source->whole = &instance->uniforms;
        source->state = state;
        source->effect = instance->effect;
        source->store = store;
        source->render = render;
        source->scratch = view->demand.scratch;
        source->depth = FLECK_CLAMP(depth, -FLECK_FAR, FLECK_FAR);
        source->radius = radius;
        source->tolerance = quads ? 0 : trail_tolerance(view, box);
        source->now = instance->uniforms.now;
        source->layer = instance->saved.layer + render->layer;
        source->order = order;
        source->count = store->count;
        source->texture = state->texture;
        source->solid = solid;
        source->by_depth = sorts_each_particle(render);
        source->reversed = reversed;
        source->planes = (uint8_t)(quads ? planes : 0);
        source->partial = source->planes || (quads && between);
        source->count_is_known = quads && !source->partial;
        source->joinable = render->plan.joins && !source->partial && !reversed &&
                           !instance->uniforms.mirrored && !instance->uniforms.upside_down &&
                           store->count <= FLECK_SMALL_STORE &&
                           store->width <= FLECK_JOINED_COLUMNS;
        source->like_last = source->joinable && view->source_count > 1 &&
                            source[-1].render == render && sources_are_alike(source - 1, source);
        source->in_world = false;
        source->stride = store->stride;
        source->data = store->data;
    }
}

fleck_source fleck_gpu_source(const fleck_view *view, const fleck_instance_state *instance,
                              const fleck_emitter_state *state, const fleck_render *render)
{
    const fleck_uniforms *uniforms = &instance->uniforms;
    const float depth =
        vec3_dot(vec3_sub(uniforms->matrix.origin, view->frustum.eye), view->frustum.forward);
    return (fleck_source){.uniforms = uniforms,
                          .whole = uniforms,
                          .state = state,
                          .effect = instance->effect,
                          .store = &state->live,
                          .render = render,
                          .depth = FLECK_CLAMP(depth, -FLECK_FAR, FLECK_FAR),
                          .now = uniforms->now,
                          .layer = instance->saved.layer + render->layer,
                          .order = (uint32_t)view->source_count,
                          .count = state->gpu->bound,
                          .texture = state->texture,
                          .by_depth = sorts_each_particle(render),
                          .reversed = render->plan.material.form != FLECK_FORM_SEGMENT &&
                                      render->sort == FLECK_NEWEST_FIRST};
}

// The GPU culls each particle. Their box is some frames old, and is not trusted.
static FLECK_NOINLINE void add_gpu_source(fleck_view *view, const fleck_instance_state *instance,
                                          const fleck_emitter_state *state,
                                          const fleck_render *render)
{
    if (view->y_sort.order) {
        view->world->gpu->sorts_by_y = true;
        return;
    }

    fleck_source source = fleck_gpu_source(view, instance, state, render);
    source.solid = is_solid(view, source.uniforms, render);
    ((fleck_source *)view->sources.data)[view->source_count++] = source;
    view->demand.gpu = true;
}

static bool gather_emitter(fleck_view *view, const fleck_instance_state *instance,
                           const fleck_emitter_state *state, const fleck_camera *camera)
{
    const fleck_emitter *emitter = state->emitter;
    const bool shows = state->live.count + state->lingering.count > 0;
    const fleck_box box = shows && view->definition.cull
                              ? fleck_emitter_box(&instance->uniforms, state)
                              : FLECK_EMPTY_BOX;
    view->demand.placed += emitter->placement != NULL;
    view->demand.lights += (size_t)emitter->light.count;
    if (!view_reserve(view, &view->sources,
                      view->demand.sources + 2 * (size_t)emitter->renders.count,
                      sizeof(fleck_source), true) ||
        (emitter->light.count &&
         !view_reserve(view, &view->lights, view->demand.lights, sizeof(fleck_light), true)))
        return false;
    for (int i = 0; i < emitter->renders.count; i++) {
        const fleck_render *render = emitter_render(emitter, i);
        const int layer = instance->saved.layer + render->layer;
        if (render->type == FLECK_UNSEEN)
            continue;
        const bool wanted = layer >= camera->min_layer && layer <= camera->max_layer,
                   solid = is_solid(view, &instance->uniforms, render);
        if (shows && wanted)
            add_sources(view, instance, state, render, &box, solid);
        else if (FLECK_MAY_COMPUTE && state->gpu && state->gpu->bound && wanted)
            add_gpu_source(view, instance, state, render);
        add_demand(&view->demand, state, render, solid);
    }
    const int light_layer =
        instance->saved.layer + (emitter->renders.count ? emitter_render(emitter, 0)->layer : 0);
    if (emitter->light.count && state->live.count && light_layer >= camera->min_layer &&
        light_layer <= camera->max_layer)
        fleck_gather_lights(view, &instance->uniforms, state, &box);
    return true;
}

// Gives the sources of each emitter that has a placement its uniforms.
static bool place_sources(fleck_view *view)
{
    if (!view_reserve(view, &view->placed, view->demand.placed, sizeof(fleck_uniforms), false))
        return false;

    fleck_source *sources = view->sources.data;
    fleck_uniforms *room = view->placed.data;
    for (int i = 0; i < view->source_count; i++) {
        fleck_source *source = &sources[i];
        if (!source->state->emitter->placement)
            continue;
        if (i && source[-1].state == source->state)
            source->uniforms = source[-1].uniforms;
        else
            source->uniforms = emitter_uniforms(source->whole, source->state->emitter, room++);
        source->now = source->uniforms->now;
    }
    return true;
}

bool fleck_gather(fleck_view *view, const fleck_world *world, const fleck_camera *camera)
{
    view->demand = (fleck_demand){0};
    view->planes = fleck_planes_of(&view->frustum);
    view->source_count = 0;
    fleck_release_shown_effects(view);
    for (int i = next_listed(world, 0); i < world->order_count; i = next_listed(world, i + 1)) {
        const fleck_instance_state *instance = world->order[i].instance;
        if (!world->visibility.in_use && i + 8 < world->order_count) {
            if (world->order[i + 8].instance)
                instance_prefetch(world->order[i + 8].instance, false);
            if (world->order[i + 4].instance)
                emitter_prefetch(world->order[i + 4].instance, false);
        }
        if (instance->saved.asleep)
            continue;
        for (int j = 0; j < instance->emitter_count; j++)
            if (!gather_emitter(view, instance, &instance->emitters[j], camera))
                return false;
    }
    // What is awake changes at each turn of the head. Buffers that leap seldom grow, and cost only
    // the pages that are used.
    size_t leap = FIRST_LEAP_RECORDS;
    while (leap < view->demand.records && leap < SIZE_MAX / 4)
        leap *= 2;
    if (world->visibility.in_use)
        view->demand.records = leap;

    if (!view_reserve(view, &view->light_ranks, view->demand.lights,
                      sizeof(uint64_t) + sizeof(fleck_light), false))
        return false;
    fleck_rank_lights(view);
    return (!view->demand.placed || place_sources(view)) && fleck_gather_materials(view);
}
