// What a file in modules/ or shapes/ is written with. Its struct is NAME_module or NAME_shape.

#define WIDE_JOIN(name, set) name##_##set
#define WIDE_EXPAND(name, set) WIDE_JOIN(name, set)
#define WIDE_NAME(name) WIDE_EXPAND(name, WIDE_SET)

#define FLECK_FIELDS(name) static const fleck_field WIDE_NAME(name##_fields)[]
#define FLECK_KERNEL(name) static void WIDE_NAME(name##_kernel)

// clang-format off
#define FLECK_TYPE(kind, name, help, ...) \
    static void WIDE_NAME(name##_entry)(const void *data, fleck_slice *slice) \
    { \
        WIDE_NAME(name##_kernel)((const name##_##kind *)data, slice); \
    } \
    static const fleck_##kind##_type WIDE_NAME(name##_type) = { \
        .table = FLECK_TABLE(#name, help, name##_##kind, WIDE_NAME(name##_fields)), \
        .kernel = WIDE_NAME(name##_entry), __VA_ARGS__}
// clang-format on

#define FLECK_MODULE(name, help, ...) FLECK_TYPE(module, name, help, __VA_ARGS__)
#define FLECK_SHAPE(name, help, ...) FLECK_TYPE(shape, name, help, __VA_ARGS__)

// Fields that several modules and shapes have.

#define FLECK_SPACE_FIELD(owner, usual)                                                       \
    FLECK_FIELD(CHOICE, owner, space, FLECK_CHOICES("instance", "world"), .initial = {usual}, \
                .help =                                                                       \
                    "Whether its places and axes move with the instance or stay in the world.")

#define FLECK_AXIS_FIELD(owner, axis_help)                                          \
    FLECK_FIELD(VECTOR, owner, axis, .initial = {0, 1, 0}, .initial_2d = {0, 0, 1}, \
                .flags = FLECK_FLAG_DEFAULT_2D, .help = (axis_help))

enum { FROM_VOLUME, FROM_SURFACE, FROM_EDGE };

#define FLECK_FROM_FIELD(owner)                                          \
    FLECK_FIELD(CHOICE, owner, from, FLECK_CHOICES("volume", "surface"), \
                .help = "Whether places fill it or cover its surface.")

// Every shape takes `from`. Tools hide it where it changes nothing, as no `type` is "none".
#define FLECK_IDLE_FROM_FIELD(owner)                                                          \
    FLECK_FIELD(CHOICE, owner, from, FLECK_CHOICES("volume", "surface"), .when = "type=none", \
                .help = "The same either way for this shape.")

// clang-format off
#define FLECK_SPACING_FIELDS \
    FLECK_NAMED_FIELD("spacing", CHOICE, fleck_spacing, mode, \
                      FLECK_CHOICES("random", "even", "sweep", "ping_pong"), \
                      .help = "How places are dealt out along it."), \
    FLECK_FIELD(INTEGER, fleck_spacing, slots, FLECK_WITHIN(0, 1e6), .when = "spacing=even", \
                .help = "How many even places there are; 0 for a burst's count, or else 16."), \
    FLECK_FIELD(NUMBER, fleck_spacing, sweep, .initial = {1}, .unit = "/s", \
                .when = "spacing=sweep|ping_pong", \
                .help = "How many times a second the place of birth runs along it.")
// clang-format on

// Motion under a value that changes with time is not exact at any step.
static void plan_summed(fleck_emitter *emitter, unsigned depends)
{
    if (depends & FLECK_BY_TIME)
        emitter->needs |= FLECK_NEEDS_SUBSTEPS | FLECK_NEEDS_MIDDLE_AGE;
}

// Places that are dealt out by weight: by a triangle's area, say.
typedef struct {
    float *starts; // the share of all weight that comes before each; 2 past the last
    int count, room;
} weighted_list;

static bool open_weighted_list(weighted_list *list, int count, fleck_reader *reader)
{
    *list = (weighted_list){NULL, count, 1};
    while (list->room < count)
        list->room *= 2;
    list->starts = fleck_keep(reader, (size_t)list->room * sizeof(float));
    return list->starts != NULL;
}

// Turns the weights that stand in `starts` into shares. False if there is no weight.
static bool close_weighted_list(const weighted_list *list, fleck_reader *reader)
{
    double total = 0, before = 0;
    for (int i = 0; i < list->count; i++)
        total += list->starts[i];
    if (!(total > 0 && total < 1e37))
        return false;
    for (int i = 0; i < list->room; i++) {
        double weight = list->starts[i];
        list->starts[i] = before < total && i < list->count ? (float)(before / total) : 2;
        before += weight;
    }
    fleck_note(reader, list->starts, (size_t)list->count * sizeof(float));
    return true;
}

static FLECK_INLINE wide_bits pick_weighted(const weighted_list *list, wide share)
{
    return search_rising(list->starts, list->room, wide_clamp(share, 0, 1));
}

// From an array of rows of `row_floats` floats each.
static FLECK_INLINE wide3 gather_three(const float *rows, wide_bits row, int row_floats)
{
    wide_bits at = bits_mul(row, bits_splat(row_floats));
    return (wide3){wide_gather(rows, at), wide_gather(rows + 1, at), wide_gather(rows + 2, at)};
}

static FLECK_INLINE void put_birth(const fleck_slice *slice, int i, wide3 place, wide3 direction)
{
    wide3_store(slice->position, i, place);
    wide3_store(slice->birthplace->direction, i, direction);
}

// The direction at `turns` from +X: in 3D toward -Z, and in 2D toward +Y.
static FLECK_INLINE wide3 round_direction(wide turns, bool flat)
{
    wide sine, cosine;
    wide_sine_cosine(turns, &sine, &cosine);
    return flat ? (wide3){cosine, sine, wide_zero()}
                : (wide3){cosine, wide_zero(), wide_negate(sine)};
}

// A radius between two others, such that places are uniform in so many dimensions.
static inline wide uniform_radius(wide inner, wide outer, wide share, int dimensions)
{
    if (dimensions == 1)
        return wide_mix(inner, outer, share);
    wide larger = wide_max(inner, outer), ratio = wide_ratio(wide_min(inner, outer), larger);
    wide hollow = wide_snap(wide_mul(wide_mul(ratio, ratio), dimensions == 3 ? ratio : wide_one()));
    wide filled = wide_mix(hollow, wide_one(), share);
    return wide_mul(larger,
                    dimensions == 2 ? wide_sqrt(filled) : wide_power(filled, wide_splat(1.F / 3)));
}

// Shortens a vector to `cap`, but for the share `kept` of what it has over that.
static FLECK_INLINE wide3 shorten_to(wide3 vector, wide cap, wide kept)
{
    wide length = wide3_length(vector);
    // Select, not min: a particle at rest would divide zero by zero.
    return wide3_select(wide_greater(length, cap),
                        wide3_scale(vector, wide_div(wide_mix(cap, length, kept), length)), vector);
}

// Caps the velocity, and the move that it has made in this step. Needs FLECK_NEEDS_START.
static inline void limit_motion(const fleck_slice *slice, int i, wide cap, wide kept)
{
    wide3 start = wide3_load(slice->motion->start, i),
          move = wide3_sub(wide3_load(slice->position, i), start);
    wide3_store(slice->velocity, i,
                wide3_snap(shorten_to(wide3_load(slice->velocity, i), cap, kept)));
    wide3_store(
        slice->position, i,
        wide3_add(start, shorten_to(move, wide_mul(cap, wide_load(slice->step + i)), kept)));
}

// What modules that push by place need.
#define FLECK_PUSHES_BY_PLACE (FLECK_NEEDS_SUBSTEPS | FLECK_NEEDS_MIDDLE | FLECK_NEEDS_MIDDLE_AGE)

// A push of unit strength away from a centre that the particle is `offset` from.
static FLECK_INLINE wide3 push_away(wide3 offset, wide radius)
{
    return wide3_scale(wide3_direction(offset), fade_with_distance(wide3_length(offset), radius));
}

// The same around an axis through that centre, fading with the distance from the axis.
static FLECK_INLINE wide3 push_around(wide3 offset, wide3 axis, wide radius)
{
    return push_away(wide3_cross(axis, offset), radius);
}

// Has the masked particles die at the end of this step.
static FLECK_INLINE void end_lives(const fleck_slice *slice, int i, wide_mask ending)
{
    wide lifetime = wide_load(slice->lifetime + i),
         age = wide_sub(wide_splat(slice->player->now), wide_load(slice->born + i));
    wide_store(slice->lifetime + i, wide_select(ending, wide_min(age, lifetime), lifetime));
}
