// Sixteen lanes, with AVX-512 F, DQ, BW and VL. scalar.inl says what each call means.
#define WIDE_SET avx512
#define WIDE_LANES 16
#define WIDE_HAS_HALVES

typedef __m512 wide;
typedef __m512i wide_bits;
typedef __mmask16 wide_mask;

#define wide_splat _mm512_set1_ps
#define wide_load _mm512_loadu_ps
#define wide_store _mm512_storeu_ps
#define wide_copy_row(to, from) \
    _mm256_storeu_ps((float *)(to), _mm256_loadu_ps((const float *)(from)))
#define wide_add _mm512_add_ps
#define wide_sub _mm512_sub_ps
#define wide_mul _mm512_mul_ps
#define wide_div _mm512_div_ps
#define wide_sqrt _mm512_sqrt_ps
#define wide_min _mm512_min_ps
#define wide_max _mm512_max_ps
#define wide_less(a, b) _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ)
#define wide_at_most(a, b) _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ)
#define wide_select(mask, yes, no) _mm512_mask_blend_ps(mask, no, yes)
#define wide_lowest _mm512_reduce_min_ps
#define wide_highest _mm512_reduce_max_ps
#define wide_from_bits _mm512_cvtepi32_ps
#define wide_as_bits _mm512_castps_si512
#define wide_lookup(table, index) \
    _mm512_permutexvar_ps(index, _mm512_castps256_ps512(_mm256_loadu_ps(table)))
#define wide_lookup_four(table, index) \
    _mm512_permutevar_ps(_mm512_broadcast_f32x4(_mm_loadu_ps(table)), index)
#define wide_gather(table, index) _mm512_i32gather_ps(index, table, 4)
#define wide_to_halves(value) \
    _mm512_cvtepu16_epi32(_mm512_cvtps_ph(value, _MM_FROUND_TO_NEAREST_INT))

#define mask_and _kand_mask16
#define mask_or _kor_mask16
#define mask_not _knot_mask16
#define mask_bits(mask) ((unsigned)(mask))

#define bits_splat(value) _mm512_set1_epi32((int)(value))
#define bits_load _mm512_loadu_si512
#define bits_store _mm512_storeu_si512
#define bits_add _mm512_add_epi32
#define bits_sub _mm512_sub_epi32
#define bits_mul _mm512_mullo_epi32
#define bits_and _mm512_and_si512
#define bits_or _mm512_or_si512
#define bits_xor _mm512_xor_si512
#define bits_left _mm512_slli_epi32
#define bits_right _mm512_srli_epi32
#define bits_as_wide _mm512_castsi512_ps

static FLECK_INLINE wide_bits bits_count_if(wide_bits a, wide_mask mask)
{
    return _mm512_mask_add_epi32(a, mask, a, _mm512_set1_epi32(1));
}

static FLECK_INLINE wide wide_load_evens(const float *from)
{
    const __m512i evens =
        _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    return _mm512_permutex2var_ps(_mm512_loadu_ps(from), evens, _mm512_loadu_ps(from + 16));
}

static FLECK_INLINE void wide_store_pairs(void *to, wide first, wide second)
{
    const __m512i low = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    _mm512_storeu_ps(to, _mm512_permutex2var_ps(first, low, second));
    _mm512_storeu_ps((float *)to + 16,
                     _mm512_permutex2var_ps(first, bits_add(low, bits_splat(8)), second));
}

// Lanes k, k + 4, k + 8 and k + 12 are loaded together, and then each quarter is transposed.
static FLECK_INLINE void wide_load_rows(const float *table, const uint32_t *at, wide words[4])
{
    wide rows[4];
    FLECK_UNROLL
    for (int i = 0; i < 4; i++) {
        rows[i] = _mm512_broadcast_f32x4(_mm_loadu_ps(table + at[i]));
        rows[i] = _mm512_insertf32x4(rows[i], _mm_loadu_ps(table + at[i + 4]), 1);
        rows[i] = _mm512_insertf32x4(rows[i], _mm_loadu_ps(table + at[i + 8]), 2);
        rows[i] = _mm512_insertf32x4(rows[i], _mm_loadu_ps(table + at[i + 12]), 3);
    }
    const wide a = _mm512_unpacklo_ps(rows[0], rows[1]), b = _mm512_unpacklo_ps(rows[2], rows[3]);
    const wide c = _mm512_unpackhi_ps(rows[0], rows[1]), d = _mm512_unpackhi_ps(rows[2], rows[3]);
    words[0] = _mm512_shuffle_ps(a, b, 0x44);
    words[1] = _mm512_shuffle_ps(a, b, 0xEE);
    words[2] = _mm512_shuffle_ps(c, d, 0x44);
    words[3] = _mm512_shuffle_ps(c, d, 0xEE);
}

static FLECK_INLINE void store_two_rows(float *to, __m512d rows, bool streaming)
{
    if (!streaming) {
        _mm512_storeu_pd(to, rows);
    } else if ((uintptr_t)to % 64 == 0) {
        _mm512_stream_pd((double *)to, rows);
    } else {
        _mm256_stream_pd((double *)to, _mm512_castpd512_pd256(rows));
        _mm256_stream_pd((double *)to + 4, _mm512_extractf64x4_pd(rows, 1));
    }
}

// Three rounds of eight shuffles: words into pairs, pairs into fours, and fours into rows.
static FLECK_INLINE void wide_store_rows(void *to, const wide words[8], bool streaming)
{
    const __m512i into_fours[2] = {_mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11),
                                   _mm512_setr_epi64(4, 12, 5, 13, 6, 14, 7, 15)};
    const __m512i into_rows[2] = {_mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11),
                                  _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15)};
    __m512d pairs[2][4];
    FLECK_UNROLL
    for (int i = 0; i < 4; i++) {
        pairs[0][i] = _mm512_castps_pd(_mm512_unpacklo_ps(words[2 * i], words[2 * i + 1]));
        pairs[1][i] = _mm512_castps_pd(_mm512_unpackhi_ps(words[2 * i], words[2 * i + 1]));
    }
    FLECK_UNROLL
    for (int i = 0; i < 8; i++) {
        const __m512d *from = pairs[i & 1];
        __m512d front = _mm512_permutex2var_pd(from[0], into_fours[i >> 2], from[1]);
        __m512d back = _mm512_permutex2var_pd(from[2], into_fours[i >> 2], from[3]);
        store_two_rows((float *)to + 16 * i,
                       _mm512_permutex2var_pd(front, into_rows[i >> 1 & 1], back), streaming);
    }
}
