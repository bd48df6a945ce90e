// One lane. This header is the definition that the others must match, bit for bit.
#define WIDE_SET scalar
#define WIDE_LANES 1

typedef float wide;
typedef uint32_t wide_bits;
typedef bool wide_mask;

#define wide_splat(value) ((float)(value))
#define wide_load(from) (*(from))
#define wide_load_evens(from) (*(from)) // every other float, of twice as many as there are lanes
#define wide_store(to, value) ((void)(*(to) = (value)))
#define wide_add(a, b) ((a) + (b))
#define wide_sub(a, b) ((a) - (b))
#define wide_mul(a, b) ((a) * (b))
#define wide_div(a, b) ((a) / (b))
#define wide_sqrt sqrtf
#define wide_less(a, b) ((a) < (b))
#define wide_at_most(a, b) ((a) <= (b))
#define wide_lowest(value) (value)
#define wide_highest(value) (value)
#define wide_from_bits(bits) ((float)(int32_t)(bits))
// `table` has FLECK_SHORT_CURVE entries. A set may have a quicker wide_lookup_four, for an index
// below 4.
#define wide_lookup(table, index) ((table)[index])
#define wide_gather(table, index) ((table)[index])

#define mask_and(a, b) ((bool)((int)(a) & (int)(b)))
#define mask_or(a, b) ((bool)((int)(a) | (int)(b)))
#define mask_not(a) (!(a))
#define mask_bits(mask) ((unsigned)(mask))

#define bits_splat(value) ((uint32_t)(value))
#define bits_load(from) (*(from))
#define bits_store(to, value) ((void)(*(to) = (value)))
#define bits_add(a, b) ((a) + (b))
#define bits_sub(a, b) ((a) - (b))
#define bits_mul(a, b) ((a) * (b))
#define bits_and(a, b) ((a) & (b))
#define bits_or(a, b) ((a) | (b))
#define bits_xor(a, b) ((a) ^ (b))
#define bits_left(a, count) ((a) << (count))
#define bits_right(a, count) ((a) >> (count))
// Adds one where the mask is set.
#define bits_count_if(a, mask) ((a) + (mask))

// If either is NaN, these two give `b`.
static FLECK_INLINE wide wide_min(wide a, wide b)
{
    return a < b ? a : b;
}

static FLECK_INLINE wide wide_max(wide a, wide b)
{
    return a > b ? a : b;
}

static FLECK_INLINE wide wide_select(wide_mask mask, wide yes, wide no)
{
    return mask ? yes : no;
}

static FLECK_INLINE wide_bits wide_as_bits(wide value)
{
    wide_bits bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static FLECK_INLINE wide bits_as_wide(wide_bits bits)
{
    wide value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// Writes each lane's `first` and then its `second`.
static FLECK_INLINE void wide_store_pairs(void *to, wide first, wide second)
{
    memcpy(to, &first, sizeof first);
    memcpy((char *)to + sizeof first, &second, sizeof second);
}

// Reads four floats for each lane, from `table` + `at`[lane] on. It takes less than four gathers
// do.
static FLECK_INLINE void wide_load_rows(const float *table, const uint32_t *at, wide words[4])
{
    memcpy(words, table + *at, 4 * sizeof *words);
}

// Writes eight words for each lane, lane after lane. With `streaming`, `to` is aligned to 32.
static FLECK_INLINE void wide_store_rows(void *to, const wide words[8], bool streaming)
{
    (void)streaming;
    memcpy(to, words, 8 * sizeof *words);
}
