// Four lanes, in WebAssembly. scalar.inl says what each call means.
#define WIDE_SET wasm
#define WIDE_LANES 4
#define WIDE_LACKS_GATHER
#define WIDE_SMALL_CODE 1

typedef v128_t wide;
typedef v128_t wide_bits;
typedef v128_t wide_mask;

// clang 14 joins a load with the splat of its value, and may then move it past a call that stores
// there. The empty statement keeps the two apart.
static FLECK_INLINE wide wide_splat(float value)
{
    if (!__builtin_constant_p(value))
        __asm__("" : "+r"(value));
    return wasm_f32x4_splat(value);
}

static FLECK_INLINE wide_bits bits_splat(uint32_t value)
{
    if (!__builtin_constant_p(value))
        __asm__("" : "+r"(value));
    return wasm_u32x4_splat(value);
}

#define wide_load wasm_v128_load
#define wide_load_evens(from) \
    wasm_i32x4_shuffle(wasm_v128_load(from), wasm_v128_load((from) + 4), 0, 2, 4, 6)
#define wide_store wasm_v128_store
#define wide_add wasm_f32x4_add
#define wide_sub wasm_f32x4_sub
#define wide_mul wasm_f32x4_mul
#define wide_div wasm_f32x4_div
#define wide_sqrt wasm_f32x4_sqrt
#define wide_min(a, b) wasm_f32x4_pmin(b, a)
#define wide_max(a, b) wasm_f32x4_pmax(b, a)
#define wide_less wasm_f32x4_lt
#define wide_at_most wasm_f32x4_le
#define wide_select(mask, yes, no) wasm_v128_bitselect(yes, no, mask)
#define wide_from_bits wasm_f32x4_convert_i32x4
#define wide_as_bits(value) (value)
#define wide_lookup_four(table, index)        \
    wasm_i8x16_swizzle(wasm_v128_load(table), \
                       bits_add(bits_mul(index, bits_splat(0x04040404)), bits_splat(0x03020100)))

#define mask_and wasm_v128_and
#define mask_or wasm_v128_or
#define mask_not wasm_v128_not
#define mask_bits(mask) ((unsigned)wasm_i32x4_bitmask(mask))

#define bits_load wasm_v128_load
#define bits_store wasm_v128_store
#define bits_add wasm_i32x4_add
#define bits_sub wasm_i32x4_sub
#define bits_mul wasm_i32x4_mul
#define bits_and wasm_v128_and
#define bits_or wasm_v128_or
#define bits_xor wasm_v128_xor
#define bits_left wasm_i32x4_shl
#define bits_right wasm_u32x4_shr
#define bits_count_if wasm_i32x4_sub
#define bits_as_wide(bits) (bits)

static FLECK_INLINE float wide_lowest(wide value)
{
    value = wasm_f32x4_pmin(value, wasm_i32x4_shuffle(value, value, 2, 3, 0, 1));
    return wasm_f32x4_extract_lane(
        wasm_f32x4_pmin(value, wasm_i32x4_shuffle(value, value, 1, 0, 3, 2)), 0);
}

static FLECK_INLINE float wide_highest(wide value)
{
    return -wide_lowest(wasm_f32x4_neg(value));
}

static FLECK_INLINE void transpose_fours(const wide from[4], wide to[4])
{
    const wide a = wasm_i32x4_shuffle(from[0], from[1], 0, 4, 1, 5),
               b = wasm_i32x4_shuffle(from[2], from[3], 0, 4, 1, 5);
    const wide c = wasm_i32x4_shuffle(from[0], from[1], 2, 6, 3, 7),
               d = wasm_i32x4_shuffle(from[2], from[3], 2, 6, 3, 7);
    to[0] = wasm_i64x2_shuffle(a, b, 0, 2);
    to[1] = wasm_i64x2_shuffle(a, b, 1, 3);
    to[2] = wasm_i64x2_shuffle(c, d, 0, 2);
    to[3] = wasm_i64x2_shuffle(c, d, 1, 3);
}

static FLECK_INLINE void wide_load_rows(const float *table, const uint32_t *at, wide words[4])
{
    const wide rows[4] = {wide_load(table + at[0]), wide_load(table + at[1]),
                          wide_load(table + at[2]), wide_load(table + at[3])};
    transpose_fours(rows, words);
}

static FLECK_INLINE void wide_store_pairs(void *to, wide first, wide second)
{
    wasm_v128_store(to, wasm_i32x4_shuffle(first, second, 0, 4, 1, 5));
    wasm_v128_store((float *)to + 4, wasm_i32x4_shuffle(first, second, 2, 6, 3, 7));
}

static FLECK_INLINE void wide_store_rows(void *to, const wide words[8], bool streaming)
{
    (void)streaming;
    for (int h = 0; h < 8; h += 4) {
        wide rows[4];
        transpose_fours(words + h, rows);
        for (int i = 0; i < 4; i++)
            wide_store((float *)to + h + 8 * i, rows[i]);
    }
}
