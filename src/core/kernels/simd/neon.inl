// Four lanes, on 64-bit ARM. scalar.inl says what each call means.
#define WIDE_SET neon
#define WIDE_LANES 4
#define WIDE_LACKS_GATHER
#define WIDE_HAS_HALVES

typedef float32x4_t wide;
typedef uint32x4_t wide_bits;
typedef uint32x4_t wide_mask;

#define wide_splat vdupq_n_f32
#define wide_load vld1q_f32
#define wide_load_evens(from) (vld2q_f32(from).val[0])
#define wide_store vst1q_f32
#define wide_add vaddq_f32
#define wide_sub vsubq_f32
#define wide_mul vmulq_f32
#define wide_div vdivq_f32
#define wide_sqrt vsqrtq_f32
#define wide_less vcltq_f32
#define wide_at_most vcleq_f32
#define wide_select vbslq_f32
#define wide_lowest vminnmvq_f32
#define wide_highest vmaxnmvq_f32
#define wide_from_bits(bits) vcvtq_f32_s32(vreinterpretq_s32_u32(bits))
#define wide_as_bits vreinterpretq_u32_f32
#define wide_lookup(table, index) \
    vreinterpretq_f32_u8(vqtbl2q_u8(vld1q_u8_x2((const uint8_t *)(table)), bytes_of_words(index)))
#define wide_lookup_four(table, index) \
    vreinterpretq_f32_u8(vqtbl1q_u8(vld1q_u8((const uint8_t *)(table)), bytes_of_words(index)))
#define wide_to_halves(value) vmovl_u16(vreinterpret_u16_f16(vcvt_f16_f32(value)))

#define mask_and vandq_u32
#define mask_or vorrq_u32
#define mask_not vmvnq_u32

#define bits_splat(value) vdupq_n_u32((uint32_t)(value))
#define bits_load vld1q_u32
#define bits_store vst1q_u32
#define bits_add vaddq_u32
#define bits_sub vsubq_u32
#define bits_mul vmulq_u32
#define bits_and vandq_u32
#define bits_or vorrq_u32
#define bits_xor veorq_u32
#define bits_left(a, count) vshlq_u32(a, vdupq_n_s32(count))
#define bits_right(a, count) vshlq_u32(a, vdupq_n_s32(-(count)))
#define bits_count_if vsubq_u32
#define bits_as_wide vreinterpretq_f32_u32

// From the index of a word in a table, those of its four bytes.
static FLECK_INLINE uint8x16_t bytes_of_words(wide_bits index)
{
    return vreinterpretq_u8_u32(vmlaq_n_u32(vdupq_n_u32(0x03020100), index, 0x04040404));
}

// The instructions for these treat NaN and the sign of zero in their own way.
static FLECK_INLINE wide wide_min(wide a, wide b)
{
    return vbslq_f32(vcltq_f32(a, b), a, b);
}

static FLECK_INLINE wide wide_max(wide a, wide b)
{
    return vbslq_f32(vcgtq_f32(a, b), a, b);
}

static FLECK_INLINE unsigned mask_bits(wide_mask mask)
{
    static const uint32_t positions[4] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(mask, vld1q_u32(positions)));
}

static FLECK_INLINE void wide_load_rows(const float *table, const uint32_t *at, wide words[4])
{
    const float32x4x2_t even = vzipq_f32(vld1q_f32(table + at[0]), vld1q_f32(table + at[2])),
                        odd = vzipq_f32(vld1q_f32(table + at[1]), vld1q_f32(table + at[3]));
    FLECK_UNROLL
    for (int h = 0; h < 2; h++) {
        words[2 * h] = vzip1q_f32(even.val[h], odd.val[h]);
        words[2 * h + 1] = vzip2q_f32(even.val[h], odd.val[h]);
    }
}

static FLECK_INLINE void wide_store_pairs(void *to, wide first, wide second)
{
    const float32x4x2_t both = {{first, second}};
    vst2q_f32(to, both);
}

static FLECK_INLINE void wide_store_rows(void *to, const wide words[8], bool streaming)
{
    (void)streaming;
    float32x4x4_t early, late;
    FLECK_UNROLL
    for (int i = 0; i < 4; i++) {
        early.val[i] = vzip1q_f32(words[i], words[i + 4]);
        late.val[i] = vzip2q_f32(words[i], words[i + 4]);
    }
    // Through bytes, since the rows are not floats to those who read them.
    float rows[32];
    vst4q_f32(rows, early);
    vst4q_f32(rows + 16, late);
    memcpy(to, rows, sizeof rows);
}
