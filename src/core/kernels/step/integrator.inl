// The one integrator: exact for a constant acceleration and linear drag.

// With dv/dt = a − k·v over a time t: v′ = v·decay + a·first, and x′ = x + v·first + a·second.
typedef struct {
    wide decay, first, second;
} integrator;

static BLOCK_INLINE integrator integrator_of(wide drag, wide time)
{
    // (z − 1 + e^−z) / z², whose closed form cancels badly near 0.
    static const float series[] = {1.F / 2,   -1.F / 6,    1.F / 24,   -1.F / 120,
                                   1.F / 720, -1.F / 5040, 1.F / 40320};
    wide z = wide_snap(wide_mul(drag, time));
    wide second = wide_polynomial(z, series, 7);
    wide first = wide_sub(wide_one(), wide_mul(z, second));
    wide decay = wide_sub(wide_one(), wide_mul(z, first));
    wide_mask strong = wide_greater(wide_abs(z), wide_splat(0.5F));
    if (mask_any(strong)) {
        decay = wide_select(strong, wide_exp(wide_negate(z)), decay);
        first = wide_select(strong, wide_div(wide_sub(wide_one(), decay), z), first);
        second = wide_select(strong, wide_div(wide_sub(wide_one(), first), z), second);
    }
    return (integrator){decay, wide_mul(first, time), wide_mul(second, wide_mul(time, time))};
}

// With no drag the integrator is plain, and to the same bits.
static FLECK_INLINE integrator integrator_for(wide drag, wide time, bool dragless)
{
    if (dragless)
        return (integrator){wide_one(), time, wide_scale(wide_mul(time, time), 0.5F)};
    return integrator_of(drag, time);
}

static FLECK_INLINE wide3 integrate_move(const integrator *by, wide3 velocity, wide3 acceleration)
{
    return wide3_along(wide3_scale(velocity, by->first), acceleration, by->second);
}

static FLECK_INLINE wide3 integrate_velocity(const integrator *by, wide3 velocity,
                                             wide3 acceleration)
{
    return wide3_snap(wide3_along(wide3_scale(velocity, by->decay), acceleration, by->first));
}

// Friction takes a fixed speed off each second until rest, and the distance that goes with it.
static FLECK_INLINE void apply_friction(wide3 *velocity, wide3 *move, wide friction, wide step)
{
    wide speed = wide3_length(*velocity), sliding = wide_min(step, wide_ratio(speed, friction));
    wide lost = wide_mul_add(wide_scale(wide_mul(sliding, sliding), 0.5F), friction,
                             wide_mul(speed, wide_sub(step, sliding)));
    *move = wide3_scale(
        *move, wide_max(wide_sub(wide_one(), wide_ratio(lost, wide3_length(*move))), wide_zero()));
    *velocity = wide3_snap(wide3_scale(
        *velocity,
        wide_max(wide_sub(wide_one(), wide_ratio(wide_mul(friction, step), speed)), wide_zero())));
}

// Slower than this, a particle is at rest.
static FLECK_INLINE wide_mask is_moving(wide3 velocity)
{
    return wide_greater(wide3_reach(velocity), wide_splat(1e-6F));
}
