// How far an effect's particles get, from the spans of its values.
#include "table.h"

// The most that the fields of a shape or of modules add up to, by their FLECK_REACH.
typedef struct reach_sums {
    double length, speed, acceleration, factor;
} reach_sums;

float fleck_mesh_reach(const fleck_mesh *mesh)
{
    float reach = 0;
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        reach = FLECK_MAX(vec3_length(vec3_of(mesh->vertices[i].position)), reach);
    return reach;
}

static double scalar_magnitude(const fleck_scalar *scalar, const fleck_unknowns *unknowns)
{
    const fleck_span span = fleck_scalar_span(scalar, unknowns);
    return FLECK_MAX(-span.low, span.high);
}

static double vector_magnitude(const fleck_vector *vector, const fleck_unknowns *unknowns)
{
    double squares = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double part = fleck_vector_reach(vector, axis, unknowns);
        squares += part * part;
    }
    return sqrt(squares);
}

static double largest_part(const fleck_vector *vector, const fleck_unknowns *unknowns)
{
    double largest = 0;
    for (int axis = 0; axis < 3; axis++)
        largest = FLECK_MAX(fleck_vector_reach(vector, axis, unknowns), largest);
    return largest;
}

static void add_fields(reach_sums *sums, const fleck_table *table, const void *data,
                       const fleck_unknowns *unknowns)
{
    for (const fleck_field *field = table->fields; field < table->fields + table->field_count;
         field++) {
        const size_t kind = field->reserved[1];
        if (!kind)
            continue;
        FLECK_ASSERT(field->kind == FLECK_FIELD_SCALAR || field->kind == FLECK_FIELD_VECTOR);
        const void *value = (const char *)data + field->reserved[0];
        const double most = field->kind == FLECK_FIELD_SCALAR ? scalar_magnitude(value, unknowns)
                                                              : vector_magnitude(value, unknowns);
        if (kind == FLECK_REACH_LENGTH || kind == FLECK_REACH_HALF_LENGTH)
            sums->length += kind == FLECK_REACH_LENGTH ? most : most / 2;
        else if (kind == FLECK_REACH_SPEED)
            sums->speed += most;
        else if (kind == FLECK_REACH_ACCELERATION)
            sums->acceleration += most;
        else
            sums->factor *= most;
    }
}

// How far a picture reaches from its particle.
static double picture_reach(const fleck_emitter *emitter, double size, double speed,
                            const fleck_unknowns *unknowns)
{
    double reach = 0;
    for (int i = 0; i < emitter->renders.count; i++) {
        const fleck_render *render = emitter_render(emitter, i);
        const double pivot = 0.5 + FLECK_MAX(fabsf(render->pivot[0]), fabsf(render->pivot[1]));
        double own = (size * 1.42 + fabs(render->stretch) * speed) * pivot;
        if (render->type == FLECK_MESH)
            own = size * render->plan.mesh_reach;
        else if (render->plan.material.form == FLECK_FORM_SEGMENT)
            own = (render->trail.inherit_width ? size : 1) *
                  scalar_magnitude(&render->trail.width, unknowns);
        reach = FLECK_MAX(reach, own);
    }
    return reach;
}

// What an emitter's parents hand it: how far they get and how fast, in the instance's units and
// seconds, and how large they are.
typedef struct inheritance {
    fleck_reach reach;
    double speed, size;
} inheritance;

static fleck_reach wider_reach(fleck_reach a, fleck_reach b)
{
    // The longer fall is kept. The other lies within so much of it.
    if (vec3_length(b.fall) > vec3_length(a.fall))
        return wider_reach(b, a);
    const fleck_vec3 along = vec3_unit(a.fall, fleck_xyz(0, 0, 0));
    const float shared = FLECK_MAX(vec3_dot(b.fall, along), 0);
    const float astray = vec3_length(vec3_sub(b.fall, vec3_scale(along, shared)));
    return (fleck_reach){FLECK_MAX(a.radius, b.radius + astray), a.fall};
}

static double placed_scale(const fleck_emitter *emitter)
{
    return emitter->placement ? emitter->placement->scale : 1;
}

// Also passes on to its children what they inherit.
static fleck_reach emitter_reach(const fleck_emitter *emitter, const float *parameters,
                                 inheritance *inherited)
{
    fleck_span attributes[FLECK_MAX_ATTRIBUTES];
    const fleck_unknowns unknowns = fleck_emitter_unknowns(emitter, parameters, attributes);
    const fleck_emitter_plan *plan = &emitter->plan;
    const inheritance *own = &inherited[emitter->index];
    reach_sums shape = {emitter->shape.extent, 0, 0, 1}, modules = {0, 0, 0, 1};
    add_fields(&shape, emitter->shape.table, emitter->shape.data, &unknowns);
    for (int i = 0; i < plan->phase_start[FLECK_PHASES]; i++)
        if (!plan->running[i].game)
            add_fields(&modules, plan->running[i].table, plan->running[i].data, &unknowns);

    // Under drag k, a speed carries a particle `coast` seconds' worth, and an acceleration `drift`.
    const double life = FLECK_MAX(fleck_scalar_span(&emitter->start.lifetime, &unknowns).high, 0),
                 k = plan->steady_drag;
    const double coast = k * life > 1e-3 ? (1 - fleck_exp(-k * life)) / k : life;
    const double drift = k * life > 1e-3 ? (life - coast) / k : life * life / 2;
    const double speed = scalar_magnitude(&emitter->start.speed, &unknowns) +
                         vector_magnitude(&emitter->start.velocity, &unknowns) +
                         own->speed / (placed_scale(emitter) * emitter->speed);
    const double push =
        modules.acceleration + vec3_length(plan->steady_forces[FLECK_INSTANCE_SPACE]);
    const double scale = placed_scale(emitter);
    const double offset = emitter->placement ? vec3_length(emitter->placement->matrix.origin) : 0;
    const double travel = vector_magnitude(&emitter->shape.position, &unknowns) +
                          shape.length * (1 + emitter->shape.overshoot) *
                              largest_part(&emitter->shape.scale, &unknowns) +
                          modules.length +
                          (speed * coast + push * drift + modules.speed * life) * modules.factor;
    const double radius = FLECK_MAX(own->reach.radius, offset) + travel * scale;
    const fleck_vec3 gravity = plan->steady_forces[FLECK_WORLD_SPACE];
    fleck_reach reach = {
        (float)FLECK_MIN(radius, FLECK_HUGE),
        vec3_add(own->reach.fall,
                 vec3_scale(gravity, (float)FLECK_MIN(drift * modules.factor * scale, 1e6)))};

    const double fastest = speed + (push + vec3_length(gravity)) * coast + modules.speed;
    const double start_size =
        largest_part(&emitter->start.size, &unknowns) * FLECK_MAX(own->size, 1);
    double size = 0;
    for (int axis = 0; axis < 3; axis++)
        size = FLECK_MAX(size, start_size * fleck_size_factor(emitter, axis, &unknowns));
    for (const fleck_spawn *spawn = plan->spawns; spawn; spawn = spawn->next) {
        inheritance *child = &inherited[spawn->emitter];
        const double handed = fastest *
                              (fabs(spawn->inherit.velocity) + fabs(spawn->inherit.motion)) *
                              scale * emitter->speed;
        child->reach = wider_reach(child->reach, reach);
        child->speed = FLECK_CLAMP(handed, child->speed, FLECK_HUGE);
        child->size = FLECK_CLAMP(size * spawn->inherit.size, child->size, FLECK_HUGE);
    }

    reach.radius = (float)FLECK_MIN(
        radius + scale * picture_reach(emitter, size, fastest, &unknowns), FLECK_HUGE);
    return reach;
}

fleck_reach fleck_effect_reach(const fleck_effect *effect, const float *parameters)
{
    if (effect->detail.radius > 0)
        return (fleck_reach){(float)effect->detail.radius, {0, 0, 0}};

    inheritance inherited[FLECK_MAX_EMITTERS];
    for (int i = 0; i < effect->emitters.count; i++)
        inherited[i] = (inheritance){{0, {0, 0, 0}}, 0, 0};
    fleck_reach reach = {0, {0, 0, 0}};
    for (int i = 0; i < effect->emitters.count; i++) {
        const fleck_emitter *emitter = effect_emitter(effect, effect->plan.order[i]);
        if (emitter->enabled)
            reach = wider_reach(reach, emitter_reach(emitter, parameters, inherited));
    }
    return reach;
}
