// Eight lanes, with AVX2 and F16C. scalar.inl says what each call means.
#define WIDE_SET avx2
#define WIDE_LANES 8
#define WIDE_HAS_HALVES
#define WIDE_PACKS_HALVES
#define WIDE_SCATTERS

typedef __m256 wide;
typedef __m256i wide_bits;
typedef __m256 wide_mask;

#define wide_splat _mm256_set1_ps
#define wide_load _mm256_loadu_ps
#define wide_store _mm256_storeu_ps
#define wide_copy_row(to, from) \
    _mm256_storeu_ps((float *)(to), _mm256_loadu_ps((const float *)(from)))
#define wide_add _mm256_add_ps
#define wide_sub _mm256_sub_ps
#define wide_mul _mm256_mul_ps
#define wide_div _mm256_div_ps
#define wide_sqrt _mm256_sqrt_ps
#define wide_min _mm256_min_ps
#define wide_max _mm256_max_ps
#define wide_less(a, b) _mm256_cmp_ps(a, b, _CMP_LT_OQ)
#define wide_at_most(a, b) _mm256_cmp_ps(a, b, _CMP_LE_OQ)

#define wide_equal(a, b) _mm256_cmp_ps(a, b, _CMP_EQ_OQ)
#define wide_where _mm256_and_ps
#define wide_unless _mm256_andnot_ps
#define wide_from_bits _mm256_cvtepi32_ps
#define wide_as_bits _mm256_castps_si256
#define wide_first _mm256_cvtss_f32
#define wide_lookup(table, index) _mm256_permutevar8x32_ps(_mm256_loadu_ps(table), index)
#define wide_lookup_four(table, index) \
    _mm256_permutevar_ps(_mm256_broadcast_ps((const __m128 *)(table)), index)
#define wide_gather(table, index) _mm256_i32gather_ps(table, index, 4)

#define mask_and _mm256_and_ps
#define mask_or _mm256_or_ps
#define mask_not(a) _mm256_xor_ps(a, _mm256_castsi256_ps(_mm256_set1_epi32(-1)))
#define mask_bits(mask) ((unsigned)_mm256_movemask_ps(mask))

#define bits_splat(value) _mm256_set1_epi32((int)(value))
#define bits_load(from) _mm256_loadu_si256((const __m256i *)(from))
#define bits_store(to, value) _mm256_storeu_si256((__m256i *)(to), value)
#define bits_add _mm256_add_epi32
#define bits_sub _mm256_sub_epi32
#define bits_mul _mm256_mullo_epi32
#define bits_and _mm256_and_si256
#define bits_or _mm256_or_si256
#define bits_xor _mm256_xor_si256
#define bits_left _mm256_slli_epi32
#define bits_right _mm256_srli_epi32
#define bits_count_if(a, mask) _mm256_sub_epi32(a, _mm256_castps_si256(mask))
#define bits_as_wide _mm256_castsi256_ps

static FLECK_INLINE wide wide_select(wide_mask mask, wide yes, wide no)
{
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 12
    // Given the intrinsic, it first compares the mask with zero.
    wide either;
    __asm__("vblendvps {%3, %2, %1, %0|%0, %1, %2, %3}"
            : "=x"(either)
            : "x"(no), "xm"(yes), "x"(mask));
    return either;
#else
    return _mm256_blendv_ps(no, yes, mask);
#endif
}

// Eight loads are quicker than a gather.
#define wide_pick pick_eight
static FLECK_INLINE wide pick_eight(const void *table, const uint32_t *at)
{
    const float *values = table;
    wide picked[8];
    FLECK_UNROLL
    for (int i = 0; i < 8; i++)
        picked[i] = _mm256_broadcast_ss(values + at[i]);
    const wide a = _mm256_blend_ps(picked[0], picked[1], 0xAA),
               b = _mm256_blend_ps(picked[2], picked[3], 0xAA),
               c = _mm256_blend_ps(picked[4], picked[5], 0xAA),
               d = _mm256_blend_ps(picked[6], picked[7], 0xAA);
    return _mm256_blend_ps(_mm256_blend_ps(a, b, 0xCC), _mm256_blend_ps(c, d, 0xCC), 0xF0);
}

static FLECK_INLINE wide wide_load_evens(const float *from)
{
    const wide pairs = _mm256_shuffle_ps(_mm256_loadu_ps(from), _mm256_loadu_ps(from + 8), 0x88);
    return _mm256_castpd_ps(_mm256_permute4x64_pd(_mm256_castps_pd(pairs), 0xD8));
}

static FLECK_INLINE float wide_lowest(wide value)
{
    value = _mm256_min_ps(value, _mm256_permute2f128_ps(value, value, 1));
    value = _mm256_min_ps(value, _mm256_permute_ps(value, 0x4E));
    return _mm256_cvtss_f32(_mm256_min_ps(value, _mm256_permute_ps(value, 0xB1)));
}

static FLECK_INLINE float wide_highest(wide value)
{
    value = _mm256_max_ps(value, _mm256_permute2f128_ps(value, value, 1));
    value = _mm256_max_ps(value, _mm256_permute_ps(value, 0x4E));
    return _mm256_cvtss_f32(_mm256_max_ps(value, _mm256_permute_ps(value, 0xB1)));
}

static FLECK_INLINE wide wide_pack_halves(wide low, wide high)
{
    const __m128i lows = _mm256_cvtps_ph(low, _MM_FROUND_TO_NEAREST_INT),
                  highs = _mm256_cvtps_ph(high, _MM_FROUND_TO_NEAREST_INT);
    return _mm256_castsi256_ps(
        _mm256_inserti128_si256(_mm256_castsi128_si256(_mm_unpacklo_epi16(lows, highs)),
                                _mm_unpackhi_epi16(lows, highs), 1));
}

// Halves that are not negative rise with their bits, so a pair is capped at once. A number too
// large for a half has become infinite, which is above any cap.
#define wide_cap_halves(pairs, caps) \
    _mm256_castsi256_ps(_mm256_min_epi16(_mm256_castps_si256(pairs), bits_splat(caps)))

// Transposes the four by four floats in each half.
static FLECK_INLINE void transpose_fours(const wide from[4], wide to[4])
{
    const wide a = _mm256_unpacklo_ps(from[0], from[1]), b = _mm256_unpacklo_ps(from[2], from[3]);
    const wide c = _mm256_unpackhi_ps(from[0], from[1]), d = _mm256_unpackhi_ps(from[2], from[3]);
    to[0] = _mm256_shuffle_ps(a, b, 0x44);
    to[1] = _mm256_shuffle_ps(a, b, 0xEE);
    to[2] = _mm256_shuffle_ps(c, d, 0x44);
    to[3] = _mm256_shuffle_ps(c, d, 0xEE);
}

static FLECK_INLINE void wide_load_rows(const float *table, const uint32_t *at, wide words[4])
{
    wide rows[4];
    FLECK_UNROLL
    for (int i = 0; i < 4; i++)
        rows[i] = _mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps(table + at[i])),
                                       _mm_loadu_ps(table + at[i + 4]), 1);
    transpose_fours(rows, words);
}

static FLECK_INLINE void wide_store_pairs(void *to, wide first, wide second)
{
    const wide low = _mm256_unpacklo_ps(first, second), high = _mm256_unpackhi_ps(first, second);
    _mm256_storeu_ps(to, _mm256_permute2f128_ps(low, high, 0x20));
    _mm256_storeu_ps((float *)to + 8, _mm256_permute2f128_ps(low, high, 0x31));
}

static FLECK_INLINE void transpose_rows(const wide words[8], wide rows[8])
{
    // quads[4h + k] holds words 4h to 4h + 3 of lanes k and k + 4.
    wide quads[8];
    transpose_fours(words, quads);
    transpose_fours(words + 4, quads + 4);
    FLECK_UNROLL
    for (int i = 0; i < 4; i++) {
        rows[i] = _mm256_permute2f128_ps(quads[i], quads[4 + i], 0x20);
        rows[4 + i] = _mm256_permute2f128_ps(quads[i], quads[4 + i], 0x31);
    }
}

static FLECK_INLINE void wide_store_rows(void *to, const wide words[8], bool streaming)
{
    wide rows[8];
    transpose_rows(words, rows);
    FLECK_UNROLL
    for (int i = 0; i < 8; i++) {
        if (streaming)
            _mm256_stream_ps((float *)to + 8 * i, rows[i]);
        else
            _mm256_storeu_ps((float *)to + 8 * i, rows[i]);
    }
}

static FLECK_INLINE void wide_scatter_rows(void *to, const uint32_t *places, const wide words[8])
{
    wide rows[8];
    transpose_rows(words, rows);
    FLECK_UNROLL
    for (int i = 0; i < 8; i++)
        _mm256_storeu_ps(row_at(to, places[i]), rows[i]);
}
