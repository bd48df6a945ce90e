// Changing bytes seldom makes a valid file with an absurd number in it, and that is where the
// arithmetic after a reader breaks. So half of all mutations put such a number in place of another.
#include "core/base/support.h"
#include "fleck/pool.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed);

static const double EDGES[] = {0,      1,    2,    0.5,   1e-3,     1e-9,       1e-38,    1e-45,
                               1e-300, 180,  256,  65536, 16777216, 2147483648, 1e4,      1e6,
                               1e9,    1e12, 1e18, 1e30,  3e38,     1e300,      INFINITY, NAN};

static size_t pick(unsigned seed, uint32_t salt, size_t count)
{
    return (size_t)((double)fleck_random(seed, salt) * (double)count);
}

static bool is_digit(uint8_t byte)
{
    return byte >= '0' && byte <= '9';
}

static size_t replace_written(uint8_t *bytes, size_t size, size_t capacity, size_t at, double value)
{
    while (at < size && !is_digit(bytes[at]))
        at++;
    while (at && (is_digit(bytes[at - 1]) || bytes[at - 1] == '.' || bytes[at - 1] == '-'))
        at--;
    size_t end = at;
    while (end < size && bytes[end] && strchr("0123456789.e+-", bytes[end]))
        end++;
    char text[32];
    const size_t length = (size_t)snprintf(text, sizeof text, "%.10g", value);
    if (size - (end - at) + length > capacity)
        return size;
    memmove(bytes + at + length, bytes + end, size - end);
    memcpy(bytes + at, text, length);
    return size - (end - at) + length;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed)
{
    if (size < 32 || pick(seed, 0, 2))
        return LLVMFuzzerMutate(bytes, size, capacity);
    const size_t at = pick(seed, 1, size - sizeof(double));
    const double value = EDGES[pick(seed, 2, FLECK_COUNT_OF(EDGES))] * (pick(seed, 3, 4) ? 1 : -1);
    // Packs and snapshots have a zero in their header, and text has none.
    if (!memchr(bytes, 0, 32))
        return replace_written(bytes, size, capacity, at, value);
    if (pick(seed, 4, 2))
        memcpy(bytes + at, &value, sizeof value);
    else
        memcpy(bytes + at, &(float){(float)value}, sizeof(float));
    return size;
}
