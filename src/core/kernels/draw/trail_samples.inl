// Which samples of the ring a source's trails are drawn through. Where all of them are nearly
// straight on the screen, only every second, third or fourth one is.

enum { MAX_TRAIL_POINTS = FLECK_MAX_TRAIL_SEGMENTS + 3, MAX_TRAIL_STRIDE = 4 };

// Points are fetched so many trails ahead.
#define TRAILS_AHEAD 32
// So few trails cost little, and keep all their points.
#define FEW_TRAILS 100
// Leaving points out may change a colour by this fraction of its highest value.
#define TRAIL_COLOR_TOLERANCE 0.04F

// The samples that a source's trails may use, newest first.
typedef struct {
    int count;
    int64_t newest; // the number of the first
    float lifetime;
    float margin; // a sample this near to an end, in seconds, is left out
    float ago[MAX_TRAIL_POINTS];
    int index[MAX_TRAIL_POINTS]; // in the ring
} trail_samples;

static void find_trail_samples(trail_samples *samples, const fleck_source *source, float lag)
{
    const fleck_emitter *emitter = source->state->emitter;
    const double now = source->uniforms->time - lag, interval = emitter->plan.ring_interval;
    const int64_t oldest =
        ring_sample(emitter, source->uniforms->time) - emitter->plan.ring_size + 1;
    samples->lifetime = (float)source->render->trail.lifetime;
    samples->margin = (float)interval / 16;
    samples->count = 0;

    int64_t sample = samples->newest = FLECK_MAX(ring_sample(emitter, now), oldest);
    int index = ring_index(emitter, sample);
    do {
        FLECK_ASSERT(samples->count < MAX_TRAIL_POINTS - 1);
        samples->ago[samples->count] = (float)(now - (double)sample * interval);
        samples->index[samples->count] = index;
        index = (index ? index : emitter->plan.ring_size) - 1;
    } while (samples->ago[samples->count++] < samples->lifetime && --sample >= oldest);
}

// Keeps the samples whose numbers are multiples of `stride`, so that points stay where they are
// from frame to frame, and the oldest.
static void thin_trail_samples(trail_samples *samples, int stride)
{
    int kept = 0;
    for (int k = 0; k < samples->count; k++) {
        if ((samples->newest - k) % stride && k + 1 < samples->count)
            continue;
        samples->ago[kept] = samples->ago[k];
        samples->index[kept++] = samples->index[k];
    }
    samples->count = kept;
}

// A block reads too many columns at once for the processor to foresee.
static FLECK_INLINE void prefetch_sample(const trail_samples *samples,
                                         const fleck_particle_block *block, const float *ring,
                                         int k)
{
    FLECK_UNROLL
    for (int axis = 0; axis < 3; axis++)
        FLECK_PREFETCH(ring + (size_t)(3 * samples->index[k] + axis) * block->store->stride);
}

static FLECK_INLINE wide3 load_sample(const trail_samples *samples,
                                      const fleck_particle_block *block, const float *ring, int k)
{
    const float *const columns[3] =
        THREE_COLUMNS(block, ring + 3 * (size_t)samples->index[k] * block->store->stride);
    return wide3_load(columns, 0);
}

// How far a straight line between samples `stride` apart strays from the values in between.
static float chord_error(const fleck_lanes *values, int count, int stride)
{
    float error = 0;
    for (int k = 0; k + stride < count && values->mask; k++) {
        const float *value = values->value + k, rise = (value[stride] - value[0]) / (float)stride;
        for (int between = 1; between < stride; between++)
            error = FLECK_MAX(fabsf(value[0] + rise * (float)between - value[between]), error);
    }
    return error;
}

static float largest_of(const fleck_lanes *values, int count)
{
    return highest_size(values->value, values->mask ? count : 1, 0);
}

// The longest stride, up to the one given, at which a trail's own width and colour keep their
// shapes.
static int stride_for_shading(const fleck_source *source, const fleck_particle_block *block,
                              int segments, int stride)
{
    const fleck_trail *trail = &source->render->trail;
    _Alignas(64) float xs[FLECK_BLOCK];
    _Alignas(64) uint32_t keys[FLECK_BLOCK];
    fleck_particle_block points = *block;
    points.count = segments + 1;
    points.x = xs;
    points.key = keys;
    FOR_LANES(i, points.count) {
        const wide steps = wide_add(wide_steps(), wide_splat((float)i));
        wide_store(xs + i, wide_min(wide_scale(steps, 1 / (float)segments), wide_one()));
        bits_store(keys + i, bits_splat(block->key[0]));
    }
    fleck_lanes width, color[4];
    evaluate(&width, &trail->width, &points);
    evaluate_color(color, &trail->color, &points);

    // The source's radius is that of its widest mitre.
    const float half_width = source->radius / FLECK_MAX_MITRE;
    for (; stride > 1; stride--) {
        bool holds = chord_error(&width, points.count, stride) * half_width <=
                     source->tolerance * largest_of(&width, points.count);
        for (int channel = 0; channel < 4 && holds; channel++)
            holds = chord_error(&color[channel], points.count, stride) <=
                    TRAIL_COLOR_TOLERANCE * largest_of(&color[channel], points.count);
        if (holds)
            return stride;
    }
    return 1;
}

// The kth of n samples is at most k (n − k) / 2 second differences from the chord across them.
static int choose_trail_stride(const trail_samples *samples, const fleck_source *source,
                               const fleck_particle_block *block)
{
    const fleck_emitter_state *state = source->state;
    if (!(source->tolerance > 0) || source->render->trail.uv != FLECK_UV_STRETCH ||
        state->live.count + state->lingering.count <= FEW_TRAILS)
        return 1;

    const float scale = state->emitter->local ? source->uniforms->max_scale : 1,
                error = sqrtf(state->bend) * scale / 2;
    const int segments = samples->count - 1;
    int stride = FLECK_MIN(MAX_TRAIL_STRIDE, segments);
    while (stride > 1 && !(error * (float)(stride * stride >> 2) <= source->tolerance))
        stride--;
    return stride > 1 ? stride_for_shading(source, block, segments, stride) : 1;
}
