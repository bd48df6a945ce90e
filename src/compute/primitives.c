// Clearing, running sums and sorting, of words that stay on the GPU.
#include "compute.h"
#include "kernels/record.h"

#define SUM_TILE 1024
// One workgroup sums so many words sooner than three dispatches do.
#define SHORT_SUM (8 * SUM_TILE)

bool fleck_clear_words(fleck_compute *compute, const fleck_device_buffer *buffer, uint32_t first,
                       uint32_t count)
{
    FLECK_ASSERT(((size_t)first + count) * sizeof(uint32_t) <= buffer->bytes);
    fleck_record_clearing(&compute->tape, first, count);
    return fleck_run_tape(compute, &(fleck_bindings){.buffers[FLECK_POOL_BUFFER] = buffer},
                          (fleck_threads){.count = count});
}

// The uniforms of sum.comp.
typedef struct sum_pass {
    uint32_t source, target, count, span, sums, counts_bits, writes, has_sums;
} sum_pass;

static bool run_sum(fleck_compute *compute, const fleck_device_buffer *buffer, sum_pass pass)
{
    const fleck_dispatch dispatch = {
        .buffers = {buffer}, .uniforms = &pass, .uniform_bytes = sizeof pass};
    return fleck_run_fixed(compute, FLECK_SUM_SHADER, dispatch, pass.count / pass.span + 1);
}

bool fleck_sum(fleck_compute *compute, const fleck_running_sum *sum)
{
    const uint32_t tiles = sum->count / SUM_TILE + 1;
    FLECK_ASSERT(tiles < 32768);
    sum_pass pass = {sum->source, sum->target,  sum->count, tiles * SUM_TILE,
                     sum->room,   sum->of_bits, true,       false};
    if (sum->count < SHORT_SUM)
        return run_sum(compute, sum->buffer, pass);

    const sum_pass of_tiles = {sum->room, sum->room, tiles, (tiles / SUM_TILE + 1) * SUM_TILE,
                               0,         false,     true,  false};
    pass.span = SUM_TILE;
    pass.writes = false;
    if (!run_sum(compute, sum->buffer, pass) || !run_sum(compute, sum->buffer, of_tiles))
        return false;
    pass.writes = pass.has_sums = true;
    return run_sum(compute, sum->buffer, pass);
}

// The uniforms of count_digits.comp and scatter_digits.comp.
typedef struct sort_pass {
    uint32_t source, target, counts, tiles, shift, key_count, is_last, unused;
} sort_pass;

bool fleck_sort(fleck_compute *compute, const fleck_key_sort *sort)
{
    const uint32_t counts = sorted_count(sort->count), tiles = counts / 256;
    const fleck_running_sum sum = {sort->buffer, sort->room, sort->room,
                                   counts,       false,      sort->room + counts + 1};
    FLECK_ASSERT(sort->bytes >= 2 && sort->bytes <= 4 && tiles > 0 && tiles < 32768);

    // The pairs go to and fro between the two halves of their room.
    const fleck_device_buffer *from = sort->buffer;
    sort_pass pass = {
        .source = sort->keys, .counts = sort->room, .tiles = tiles, .key_count = sort->count};
    for (int byte = 0; byte < sort->bytes; byte++) {
        pass.shift = 8 * (uint32_t)byte;
        pass.is_last = byte + 1 == sort->bytes;
        pass.target =
            pass.is_last ? sort->keys : sort->pairs + (uint32_t)(byte % 2) * 2 * sort->count;
        const fleck_dispatch dispatch = {
            .buffers = {from, pass.is_last ? sort->buffer : sort->spare, sort->buffer},
            .uniforms = &pass,
            .uniform_bytes = sizeof pass};
        if (!fleck_run_fixed(compute, FLECK_COUNT_DIGITS_SHADER, dispatch, tiles) ||
            !fleck_sum(compute, &sum) ||
            !fleck_run_fixed(compute, FLECK_SCATTER_DIGITS_SHADER, dispatch, tiles))
            return false;
        from = sort->spare;
        pass.source = pass.target;
    }
    return true;
}
