// Four lanes, on any x86-64. scalar.inl says what each call means.
#define WIDE_SET sse2
#define WIDE_LANES 4
#define WIDE_LACKS_GATHER

typedef __m128 wide;
typedef __m128i wide_bits;
typedef __m128 wide_mask;

#define wide_splat _mm_set1_ps
#define wide_load _mm_loadu_ps
#define wide_load_evens(from) _mm_shuffle_ps(_mm_loadu_ps(from), _mm_loadu_ps((from) + 4), 0x88)
#define wide_store _mm_storeu_ps
#define wide_add _mm_add_ps
#define wide_sub _mm_sub_ps
#define wide_mul _mm_mul_ps
#define wide_div _mm_div_ps
#define wide_sqrt _mm_sqrt_ps
#define wide_min _mm_min_ps
#define wide_max _mm_max_ps
#define wide_less _mm_cmplt_ps
#define wide_at_most _mm_cmple_ps
#define wide_from_bits _mm_cvtepi32_ps
#define wide_as_bits _mm_castps_si128

#define mask_and _mm_and_ps
#define mask_or _mm_or_ps
#define mask_not(a) _mm_xor_ps(a, _mm_castsi128_ps(_mm_set1_epi32(-1)))
#define mask_bits(mask) ((unsigned)_mm_movemask_ps(mask))

#define bits_splat(value) _mm_set1_epi32((int)(value))
#define bits_load(from) _mm_loadu_si128((const __m128i *)(from))
#define bits_store(to, value) _mm_storeu_si128((__m128i *)(to), value)
#define bits_add _mm_add_epi32
#define bits_sub _mm_sub_epi32
#define bits_and _mm_and_si128
#define bits_or _mm_or_si128
#define bits_xor _mm_xor_si128
#define bits_left _mm_slli_epi32
#define bits_right _mm_srli_epi32
#define bits_count_if(a, mask) _mm_sub_epi32(a, _mm_castps_si128(mask))
#define bits_as_wide _mm_castsi128_ps

static FLECK_INLINE wide wide_select(wide_mask mask, wide yes, wide no)
{
    return _mm_or_ps(_mm_and_ps(mask, yes), _mm_andnot_ps(mask, no));
}

static FLECK_INLINE wide_bits bits_mul(wide_bits a, wide_bits b)
{
    __m128i even = _mm_mul_epu32(a, b);
    __m128i odd = _mm_mul_epu32(_mm_srli_epi64(a, 32), _mm_srli_epi64(b, 32));
    return _mm_unpacklo_epi32(_mm_shuffle_epi32(even, 0x08), _mm_shuffle_epi32(odd, 0x08));
}

static FLECK_INLINE float wide_lowest(wide value)
{
    value = _mm_min_ps(value, _mm_movehl_ps(value, value));
    return _mm_cvtss_f32(_mm_min_ps(value, _mm_shuffle_ps(value, value, 1)));
}

static FLECK_INLINE float wide_highest(wide value)
{
    value = _mm_max_ps(value, _mm_movehl_ps(value, value));
    return _mm_cvtss_f32(_mm_max_ps(value, _mm_shuffle_ps(value, value, 1)));
}

static FLECK_INLINE void wide_load_rows(const float *table, const uint32_t *at, wide words[4])
{
    FLECK_UNROLL
    for (int i = 0; i < 4; i++)
        words[i] = _mm_loadu_ps(table + at[i]);
    _MM_TRANSPOSE4_PS(words[0], words[1], words[2], words[3]);
}

static FLECK_INLINE void wide_store_pairs(void *to, wide first, wide second)
{
    _mm_storeu_ps(to, _mm_unpacklo_ps(first, second));
    _mm_storeu_ps((float *)to + 4, _mm_unpackhi_ps(first, second));
}

static FLECK_INLINE void wide_store_rows(void *to, const wide words[8], bool streaming)
{
    wide rows[8] = {words[0], words[4], words[1], words[5], words[2], words[6], words[3], words[7]};
    _MM_TRANSPOSE4_PS(rows[0], rows[2], rows[4], rows[6]);
    _MM_TRANSPOSE4_PS(rows[1], rows[3], rows[5], rows[7]);
    FLECK_UNROLL
    for (int i = 0; i < 8; i++) {
        if (streaming)
            _mm_stream_ps((float *)to + 4 * i, rows[i]);
        else
            _mm_storeu_ps((float *)to + 4 * i, rows[i]);
    }
}
