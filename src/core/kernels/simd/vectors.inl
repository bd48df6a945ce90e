// Three-dimensional vectors, one in each lane.

typedef struct {
    wide x, y, z;
} wide3;

// `columns` is any three arrays.
#define wide3_load(columns, i)                                             \
    ((wide3){wide_load((columns)[0] + (i)), wide_load((columns)[1] + (i)), \
             wide_load((columns)[2] + (i))})
#define wide3_store(columns, i, value) \
    wide3_store_at((columns)[0] + (i), (columns)[1] + (i), (columns)[2] + (i), value)

// A copy of three pointers. A loop keeps that in registers, and would load the original again after
// each store.
#define THREE_OF(columns)                        \
    {                                            \
        (columns)[0], (columns)[1], (columns)[2] \
    }

static FLECK_INLINE void wide3_store_at(float *x, float *y, float *z, wide3 value)
{
    wide_store(x, value.x);
    wide_store(y, value.y);
    wide_store(z, value.z);
}

static FLECK_INLINE wide3 wide3_splat(fleck_vec3 value)
{
    return (wide3){wide_splat(value.x), wide_splat(value.y), wide_splat(value.z)};
}

static FLECK_INLINE wide3 wide3_of(float x, float y, float z)
{
    return wide3_splat(fleck_xyz(x, y, z));
}

// +X, +Y or +Z.
static FLECK_INLINE wide3 wide3_axis(int axis)
{
    return wide3_of((float)(axis == 0), (float)(axis == 1), (float)(axis == 2));
}

static FLECK_INLINE wide3 wide3_add(wide3 a, wide3 b)
{
    return (wide3){wide_add(a.x, b.x), wide_add(a.y, b.y), wide_add(a.z, b.z)};
}

static FLECK_INLINE wide3 wide3_sub(wide3 a, wide3 b)
{
    return (wide3){wide_sub(a.x, b.x), wide_sub(a.y, b.y), wide_sub(a.z, b.z)};
}

static FLECK_INLINE wide3 wide3_mul(wide3 a, wide3 b)
{
    return (wide3){wide_mul(a.x, b.x), wide_mul(a.y, b.y), wide_mul(a.z, b.z)};
}

static FLECK_INLINE wide3 wide3_scale(wide3 a, wide factor)
{
    return wide3_mul(a, (wide3){factor, factor, factor});
}

// from + direction × distance
static FLECK_INLINE wide3 wide3_along(wide3 from, wide3 direction, wide distance)
{
    return wide3_add(from, wide3_scale(direction, distance));
}

static FLECK_INLINE wide3 wide3_mix(wide3 a, wide3 b, wide fraction)
{
    return wide3_along(a, wide3_sub(b, a), fraction);
}

static FLECK_INLINE wide3 wide3_select(wide_mask mask, wide3 yes, wide3 no)
{
    return (wide3){wide_select(mask, yes.x, no.x), wide_select(mask, yes.y, no.y),
                   wide_select(mask, yes.z, no.z)};
}

static FLECK_INLINE wide3 wide3_snap(wide3 a)
{
    return (wide3){wide_snap(a.x), wide_snap(a.y), wide_snap(a.z)};
}

static FLECK_INLINE wide wide3_dot(wide3 a, wide3 b)
{
    return wide_mul_add(a.z, b.z, wide_mul_add(a.y, b.y, wide_mul(a.x, b.x)));
}

static FLECK_INLINE wide3 wide3_cross(wide3 a, wide3 b)
{
    return (wide3){wide_sub(wide_mul(a.y, b.z), wide_mul(a.z, b.y)),
                   wide_sub(wide_mul(a.z, b.x), wide_mul(a.x, b.z)),
                   wide_sub(wide_mul(a.x, b.y), wide_mul(a.y, b.x))};
}

static FLECK_INLINE wide wide3_length(wide3 a)
{
    return wide_sqrt(wide3_dot(a, a));
}

// |x| + |y| + |z|
static FLECK_INLINE wide wide3_reach(wide3 a)
{
    return wide_add(wide_add(wide_abs(a.x), wide_abs(a.y)), wide_abs(a.z));
}

// `otherwise` stands in for a vector that is too short to have a direction.
static FLECK_INLINE wide3 wide3_unit(wide3 a, wide3 otherwise)
{
    wide length = wide3_length(a);
    return wide3_select(wide_greater(length, wide_splat(1e-9F)),
                        wide3_scale(a, wide_div(wide_one(), length)), otherwise);
}

static FLECK_INLINE wide3 wide3_direction(wide3 a)
{
    return wide3_unit(a, wide3_of(0, 0, 0));
}

static FLECK_INLINE wide3 wide3_combine(wide3 x, wide3 y, wide3 z, wide3 parts)
{
    return wide3_along(wide3_along(wide3_scale(x, parts.x), y, parts.y), z, parts.z);
}

static FLECK_INLINE wide3 wide3_vector(const fleck_affine *matrix, wide3 a)
{
    return wide3_combine(wide3_splat(matrix->x), wide3_splat(matrix->y), wide3_splat(matrix->z), a);
}

static FLECK_INLINE wide3 wide3_point(const fleck_affine *matrix, wide3 a)
{
    return wide3_add(wide3_vector(matrix, a), wide3_splat(matrix->origin));
}

// Takes `a` from axes whose +Y is the unit vector `up`: the shortest turn of the usual ones.
static inline wide3 wide3_about(wide3 up, bool flat, wide3 a)
{
    if (flat)
        return wide3_along(wide3_scale((wide3){up.y, wide_negate(up.x), wide_zero()}, a.x), up,
                           a.y);
    // Toward -Y the shortest turn is ill-defined, so there it starts from a half turn about X.
    wide sign = wide_signed(wide_one(), up.y),
         factor = wide_div(wide_splat(-1), wide_add(sign, up.y));
    wide skew = wide_mul(wide_mul(up.x, up.z), factor);
    wide3 x = {wide_mul_add(wide_mul(sign, wide_mul(up.x, up.x)), factor, wide_one()),
               wide_negate(wide_mul(sign, up.x)), wide_mul(sign, skew)};
    wide3 z = {skew, wide_negate(up.z), wide_mul_add(wide_mul(up.z, up.z), factor, sign)};
    return wide3_combine(x, up, z, a);
}

// A turn about a unit axis, by the right-hand rule. In this form a small one keeps the length.
typedef struct {
    wide3 axis;
    wide sine, cosine; // of half the angle
} wide_turn;

static FLECK_INLINE wide_turn turn_of(wide3 axis, wide turns)
{
    wide_turn turn;
    turn.axis = axis;
    wide_sine_cosine(wide_scale(turns, 0.5F), &turn.sine, &turn.cosine);
    return turn;
}

static BLOCK_INLINE wide3 wide3_turned(wide3 a, const wide_turn *turn)
{
    const wide3 across = wide3_scale(wide3_cross(turn->axis, a), wide_add(turn->sine, turn->sine));
    return wide3_add(a, wide3_along(wide3_scale(across, turn->cosine),
                                    wide3_cross(turn->axis, across), turn->sine));
}

static inline wide3 wide3_turn(wide3 a, wide3 axis, wide turns)
{
    const wide_turn turn = turn_of(axis, turns);
    return wide3_turned(a, &turn);
}
