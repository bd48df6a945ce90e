#include "records.h"

#include "core/base/maths.h"
#include "core/base/support.h"
#include "halves.h"

#if defined(__SSE2__) || defined(_M_X64)
#define HAS_SSE2
#include <emmintrin.h>

// Takes four records at a time, with the same arithmetic as below. Returns how many it took.
static size_t span_fours(depth_span *span, const fleck_draw_list *list, const fleck_batch *batch)
{
    _Static_assert(offsetof(fleck_record, size) == 12,
                   "a record's first four words are read at once");
    __m128 nearest = _mm_set1_ps(span->nearest), farthest = _mm_set1_ps(span->farthest);
    const size_t count = batch->count / 4 * 4;

    for (size_t i = batch->first; i < batch->first + count; i += 4) {
        __m128 x = _mm_loadu_ps(fleck_list_record(list, i)->position),
               y = _mm_loadu_ps(fleck_list_record(list, i + 1)->position);
        __m128 z = _mm_loadu_ps(fleck_list_record(list, i + 2)->position),
               sizes = _mm_loadu_ps(fleck_list_record(list, i + 3)->position);
        _MM_TRANSPOSE4_PS(x, y, z, sizes);

        x = _mm_mul_ps(_mm_sub_ps(x, _mm_set1_ps(list->eye.x)), _mm_set1_ps(list->forward.x));
        y = _mm_mul_ps(_mm_sub_ps(y, _mm_set1_ps(list->eye.y)), _mm_set1_ps(list->forward.y));
        z = _mm_mul_ps(_mm_sub_ps(z, _mm_set1_ps(list->eye.z)), _mm_set1_ps(list->forward.z));
        const __m128 depth = _mm_add_ps(_mm_add_ps(x, y), z);

        // As half_magnitude, with one less in the exponent.
        const __m128i width =
            _mm_slli_epi32(_mm_and_si128(_mm_castps_si128(sizes), _mm_set1_epi32(0x7FFF)), 13);
        const __m128 radius = _mm_castsi128_ps(_mm_add_epi32(width, _mm_set1_epi32(111 << 23)));
        nearest = _mm_min_ps(_mm_sub_ps(depth, radius), nearest);
        farthest = _mm_max_ps(_mm_add_ps(depth, radius), farthest);
    }

    float lanes[2][4];
    _mm_storeu_ps(lanes[0], nearest);
    _mm_storeu_ps(lanes[1], farthest);
    for (int i = 0; i < 4; i++)
        *span = (depth_span){FLECK_MIN(lanes[0][i], span->nearest),
                             FLECK_MAX(lanes[1][i], span->farthest)};
    return count;
}
#endif

void fleck_span_batch(depth_span *span, const fleck_draw_list *list, const fleck_batch *batch)
{
    size_t done = 0;
#ifdef HAS_SSE2
    if (!batch->extras)
        done = span_fours(span, list, batch);
#endif

    depth_span all = *span;
    for (size_t i = done; i < batch->count; i++) {
        const fleck_record *record = fleck_list_record(list, batch->first + i);
        float depth = vec3_dot(vec3_sub(vec3_of(record->position), list->eye), list->forward);
        float radius = half_magnitude(record->size[0]) / 2;
        if (batch->extras &&
            fleck_list_material(list, record->material)->form == FLECK_FORM_SEGMENT)
            radius = 0;
        all.nearest = FLECK_MIN(depth - radius, all.nearest);
        all.farthest = FLECK_MAX(depth + radius, all.farthest);
    }
    *span = all;
}

void fleck_copy_to_device(void *mapped, const void *data, size_t bytes)
{
    size_t done = 0;
#ifdef HAS_SSE2
    // A plain store would first read each line that it replaces.
    enum { MIN_STREAMED_BYTES = 64 << 10, LINE = 64, AHEAD = 8192 / sizeof(__m128i) };
    if (bytes >= MIN_STREAMED_BYTES && (uintptr_t)mapped % sizeof(__m128i) == 0) {
        __m128i *to = mapped;
        const __m128i *from = data;
        done = bytes / LINE * LINE;
        for (size_t i = 0; i < done / sizeof *to; i += 4) {
            FLECK_PREFETCH_FAR(from + FLECK_MIN(i + AHEAD, done / sizeof *to));
            for (size_t part = i; part < i + 4; part++)
                _mm_stream_si128(to + part, _mm_loadu_si128(from + part));
        }
        _mm_sfence();
    }
#endif

    if (bytes > done)
        memcpy((char *)mapped + done, (const char *)data + done, bytes - done);
}
