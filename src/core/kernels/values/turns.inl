// Turns by an angle for each particle. Sines take long to come, so they get a short loop of their
// own, in which those of several vectors are under way at once.

typedef struct {
    fleck_lanes sine, cosine; // of half the angle
} block_turns;

// With `seconds`, the degrees are for each of them.
static void find_turns(block_turns *turns, const fleck_lanes *degrees, const float *seconds,
                       int count)
{
    turns->sine.mask = turns->cosine.mask = degrees->mask || seconds ? -1 : 0;
    FOR_LANES(i, turns->sine.mask ? count : 1) {
        const wide angle =
            seconds ? wide_mul(lanes_at(degrees, i), wide_load(seconds + i)) : lanes_at(degrees, i);
        const wide_turn turn = turn_of(wide3_of(0, 0, 0), wide_scale(angle, 1.F / 360));
        wide_store(turns->sine.value + i, turn.sine);
        wide_store(turns->cosine.value + i, turn.cosine);
    }
}

static FLECK_INLINE wide3 turned_at(const block_turns *turns, int i, wide3 vector, wide3 axis)
{
    const wide_turn turn = {axis, lanes_at(&turns->sine, i), lanes_at(&turns->cosine, i)};
    return wide3_turned(vector, &turn);
}
