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

// What all the sources of an instance share.
typedef struct shown_instance {
    const fleck_instance_state *state;
    const fleck_camera *camera;
    float depth;
    bool between; // fixed steps: some are not born yet, and some that linger are still alive
    bool has_depth_buffer; // so that its opaque records need no place in their layer's order
} shown_instance;

static bool is_solid(const shown_instance *shown, const fleck_render *render)
{
    return shown->has_depth_buffer && render->blend == FLECK_BLEND_OPAQUE;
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

static inline float depth_of_instance(const fleck_view *view, const fleck_uniforms *uniforms)
{
    const float depth =
        vec3_dot(vec3_sub(uniforms->matrix.origin, view->frustum.eye), view->frustum.forward);
    return FLECK_CLAMP(depth, -FLECK_FAR, FLECK_FAR);
}

// Makes the next source, which has all else, that of one store.
static inline void add_source(fleck_view *view, fleck_source *source, const fleck_store *store,
                              bool may_join)
{
    source->store = store;
    source->count = store->count;
    source->stride = store->stride;
    source->data = store->data;
    source->joinable =
        may_join && store->count <= FLECK_SMALL_STORE && store->width <= FLECK_JOINED_COLUMNS;
    source->like_last = source->joinable && view->source_count &&
                        source[-1].render == source->render &&
                        sources_are_alike(source - 1, source);
    view->source_count += store->count > 0;
}

// `inside` says that nothing in the `box` is to be culled, whatever its size.
static FLECK_INLINE void add_sources(fleck_view *view, const shown_instance *shown,
                                     const fleck_emitter_state *state, const fleck_render *render,
                                     const fleck_box *box, bool inside)
{
    const fleck_instance_state *instance = shown->state;
    const fleck_uniforms *uniforms = &instance->uniforms;
    const bool quads = render->plan.material.form != FLECK_FORM_SEGMENT;
    const float radius = view->definition.cull && !(inside && quads)
                             ? fleck_render_radius(uniforms, state, render)
                             : FLECK_FAR;
    const int planes =
        inside ? 0 : cutting_planes(view, box, radius, render->plan.material.min_pixels);
    if (planes == FLECK_OUT_OF_SIGHT)
        return;

    const bool reversed = quads && render->sort == FLECK_NEWEST_FIRST,
               partial = quads && (planes || shown->between);
    const float tolerance = quads ? 0 : trail_tolerance(view, box);
    fleck_source *const sources = view->sources.data, *source = sources + view->source_count;
    source->uniforms = source->whole = uniforms;
    source->state = state;
    source->effect = instance->effect;
    source->render = render;
    source->scratch = view->demand.scratch;
    source->depth = shown->depth;
    source->radius = radius;
    source->tolerance = tolerance;
    source->now = uniforms->now;
    source->layer = instance->saved.layer + render->layer;
    source->order = (uint32_t)view->source_count;
    source->texture = state->texture;
    source->solid = is_solid(shown, render);
    source->by_depth = sorts_each_particle(render);
    source->reversed = reversed;
    source->planes = (uint8_t)(quads ? planes : 0);
    source->partial = partial;
    source->count_is_known = quads && !partial;
    source->in_world = false;

    const bool may_join = render->plan.joins && !partial && !reversed && !uniforms->mirrored &&
                          !uniforms->upside_down;
    if (!state->lingering.count || !(render->type == FLECK_TRAIL || (quads && shown->between))) {
        add_source(view, source, &state->live, may_join);
        return;
    }
    add_source(view, source, reversed ? &state->live : &state->lingering, may_join);
    fleck_source *second = sources + view->source_count;
    *second = *source;
    add_source(view, second, reversed ? &state->lingering : &state->live, may_join);
}

fleck_source fleck_gpu_source(const fleck_view *view, const fleck_instance_state *instance,
                              const fleck_emitter_state *state, const fleck_render *render)
{
    const fleck_uniforms *uniforms = &instance->uniforms;
    return (fleck_source){.uniforms = uniforms,
                          .whole = uniforms,
                          .state = state,
                          .effect = instance->effect,
                          .store = &state->live,
                          .render = render,
                          .depth = depth_of_instance(view, uniforms),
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
static FLECK_NOINLINE void add_gpu_source(fleck_view *view, const shown_instance *shown,
                                          const fleck_emitter_state *state,
                                          const fleck_render *render)
{
    if (view->y_sort.order) {
        view->world->gpu->sorts_by_y = true;
        return;
    }

    fleck_source source = fleck_gpu_source(view, shown->state, state, render);
    source.solid = is_solid(shown, render);
    ((fleck_source *)view->sources.data)[view->source_count++] = source;
    view->demand.gpu = true;
}

static FLECK_INLINE bool camera_has_layer(const fleck_camera *camera, int layer)
{
    return layer >= camera->min_layer && layer <= camera->max_layer;
}

static FLECK_INLINE bool gather_emitter(fleck_view *view, const shown_instance *shown,
                                        const fleck_emitter_state *state)
{
    const fleck_instance_state *instance = shown->state;
    const fleck_emitter *emitter = state->emitter;
    view->demand.placed += emitter->placement != NULL;
    if (!view_reserve(view, &view->sources,
                      view->demand.sources + 2 * (size_t)emitter->renders.count,
                      sizeof(fleck_source), true))
        return false;

    const bool shows = state->live.count + state->lingering.count > 0,
               culls = shows && view->definition.cull;
    const fleck_box box = culls ? fleck_emitter_box(&instance->uniforms, state) : FLECK_EMPTY_BOX;
    const bool inside = !culls || !view->world->kernels->cut_box(&view->planes, &box, 0);
    for (int i = 0; i < emitter->renders.count; i++) {
        const fleck_render *render = emitter_render(emitter, i);
        if (render->type == FLECK_UNSEEN)
            continue;
        const bool wanted = camera_has_layer(shown->camera, instance->saved.layer + render->layer);
        if (shows && wanted)
            add_sources(view, shown, state, render, &box, inside);
        else if (FLECK_MAY_COMPUTE && state->gpu && state->gpu->bound && wanted)
            add_gpu_source(view, shown, state, render);
        add_demand(&view->demand, state, render, is_solid(shown, render));
    }
    if (!emitter->light.count)
        return true;

    view->demand.lights += (size_t)emitter->light.count;
    if (!view_reserve(view, &view->lights, view->demand.lights, sizeof(fleck_light), true))
        return false;
    const int layer =
        instance->saved.layer + (emitter->renders.count ? emitter_render(emitter, 0)->layer : 0);
    if (state->live.count && camera_has_layer(shown->camera, layer))
        fleck_gather_lights(view, &instance->uniforms, state, inside ? NULL : &box);
    return true;
}

static bool gather_instance(fleck_view *view, const fleck_instance_state *instance,
                            const fleck_camera *camera)
{
    const fleck_world *world = view->world;
    const fleck_uniforms *uniforms = &instance->uniforms;
    const shown_instance shown = {
        instance, camera, depth_of_instance(view, uniforms),
        environment_lag(&world->environment) * uniforms->last_step > 0,
        !uniforms->flat && (view->definition.opaque_first || world->visibility.viewer_slots)};
    for (int i = 0; i < instance->emitter_count; i++)
        if (!gather_emitter(view, &shown, &instance->emitters[i]))
            return false;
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
        if (!instance->saved.asleep && !gather_instance(view, instance, camera))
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
