// The set of one lane whose calls are written to a tape. See core/kernels/simd/scalar.inl.
#define WIDE_SET recorded
#define WIDE_LANES 1
#define WIDE_RECORDS 1
#define WIDE_PACKS_HALVES

typedef struct {
    uint32_t instruction;
} wide;
typedef wide wide_bits;
typedef wide wide_mask;

// Memory of the host that stands for words of a buffer, for the gathers of one recording.
typedef struct {
    const void *first;
    size_t words;
    int buffer;
    uint32_t offset;
} mapped_span;

typedef struct {
    fleck_tape *tape;
    const fleck_subject *subject; // or NULL
    const fleck_step_inputs *step;
    mapped_span spans[4];
    int span_count;
} recorder;

// The kernels' calls take no context.
static _Thread_local recorder recording;

static wide record_in(int buffer, fleck_tape_operation operation, wide a, wide b, wide c)
{
    return (wide){fleck_tape_add(recording.tape, operation, buffer, a.instruction, b.instruction,
                                 c.instruction)};
}

#define NO_INPUT ((wide){0})
#define record_one(name, a) record_in(0, FLECK_TAPE_##name, a, NO_INPUT, NO_INPUT)
#define record_two(name, a, b) record_in(0, FLECK_TAPE_##name, a, b, NO_INPUT)

// What is written as a number in a kernel is a number in its shader. All else is a uniform.
#ifdef __GNUC__
#define IS_LITERAL(value) __builtin_choose_expr(__builtin_constant_p(value), true, false)
#else
#define IS_LITERAL(value) false
#endif

static wide record_word(uint32_t word, bool literal)
{
    return (wide){fleck_tape_value(recording.tape, word, literal)};
}

static wide record_float(float value, bool literal)
{
    return (wide){fleck_tape_unbox(recording.tape, word_of(value), literal)};
}

static FLECK_NOINLINE wide wide_load(const void *from)
{
    uint32_t word;
    memcpy(&word, from, sizeof word);
    return (wide){fleck_tape_unbox(recording.tape, word, false)};
}

static FLECK_NOINLINE void wide_store(void *to, wide value)
{
    const uint32_t word = fleck_tape_box(recording.tape, value.instruction);
    memcpy(to, &word, sizeof word);
}

#define wide_splat(value) record_float((float)(value), IS_LITERAL(value))
#define wide_add(a, b) record_two(ADD, a, b)
#define wide_sub(a, b) record_two(SUBTRACT, a, b)
#define wide_mul(a, b) record_two(MULTIPLY, a, b)
#define wide_div(a, b) record_two(DIVIDE, a, b)
#define wide_sqrt(a) record_one(ROOT, a)
#define wide_min(a, b) record_two(MIN, a, b)
#define wide_max(a, b) record_two(MAX, a, b)
#define wide_less(a, b) record_two(LESS, a, b)
#define wide_at_most(a, b) record_two(AT_MOST, a, b)
#define wide_from_bits(bits) record_one(FROM_INTEGER, bits)
#define wide_pack_halves(low, high) record_two(PACK_HALVES, low, high)
#define wide_select(mask, yes, no) record_in(0, FLECK_TAPE_SELECT, mask, yes, no)
#define wide_as_bits(value) (value)
#define bits_as_wide(bits) (bits)

#define mask_and(a, b) record_two(MASK_AND, a, b)
#define mask_or(a, b) record_two(MASK_OR, a, b)
#define mask_not(a) record_one(MASK_NOT, a)
#define mask_splat(flag) record_word((flag) ? 1 : 0, false)

#define bits_splat(value) record_word((uint32_t)(value), IS_LITERAL(value))
#define bits_load wide_load
#define bits_store wide_store
#define bits_broadcast wide_load
#define bits_add(a, b) record_two(BITS_ADD, a, b)
#define bits_sub(a, b) record_two(BITS_SUBTRACT, a, b)
#define bits_mul(a, b) record_two(BITS_MULTIPLY, a, b)
#define bits_div(a, b) record_two(BITS_DIVIDE, a, b)
#define bits_and(a, b) record_two(BITS_AND, a, b)
#define bits_or(a, b) record_two(BITS_OR, a, b)
#define bits_xor(a, b) record_two(BITS_XOR, a, b)
#define bits_left(a, count) record_two(BITS_LEFT, a, record_word((uint32_t)(count), true))
#define bits_right(a, count) record_two(BITS_RIGHT, a, record_word((uint32_t)(count), true))
#define bits_less(a, b) record_two(BITS_LESS, a, b)
#define bits_count(a) record_one(BITS_COUNT, a)
#define bits_count_if(a, mask) bits_add(a, mask)

// Some lane may be set: a kernel that asks only skips work that would change nothing.
static unsigned mask_bits(wide_mask mask)
{
    (void)mask;
    return 1;
}

// Kernels take these of one number that the host knows, or for bounds, which are found apart.
static float wide_lowest(wide value)
{
    return float_of(recording.tape->instructions[value.instruction].value);
}

#define wide_store_pairs(to, first, second) \
    ((void)(to), (void)(first), (void)(second)) // only the CPU sorts so
#define wide_highest wide_lowest

static wide_bits bits_plus(wide_bits a, uint32_t word)
{
    return bits_add(a, bits_splat(word));
}

static wide_bits bits_modulo(wide_bits a, int modulus)
{
    const wide_bits divisor = bits_splat(modulus);
    return bits_sub(a, bits_mul(bits_div(a, divisor), divisor));
}

static wide_bits bits_min(wide_bits a, wide_bits b)
{
    return wide_select(bits_less(a, b), a, b);
}

static wide_mask bits_any(wide_bits a)
{
    return bits_less(bits_splat(0), a);
}

static wide buffer_load(int buffer, wide_bits address)
{
    return record_in(buffer, FLECK_TAPE_LOAD, address, NO_INPUT, NO_INPUT);
}

#define buffer_store(buffer, address, value) \
    record_in(buffer, FLECK_TAPE_STORE, address, value, NO_INPUT)
#define buffer_atomic(name, buffer, address, value) \
    record_in(buffer, FLECK_TAPE_ATOMIC_##name, address, value, NO_INPUT)

static wide lookup_among(const float *table, wide_bits index, uint32_t count)
{
    wide found = wide_splat(table[count - 1]);
    for (uint32_t i = count - 1; i > 0; i--)
        found =
            wide_select(bits_less(index, record_word(i, true)), wide_splat(table[i - 1]), found);
    return found;
}

#define wide_lookup(table, index) lookup_among(table, index, FLECK_SHORT_CURVE)
#define wide_lookup_four(table, index) lookup_among(table, index, 4)

static bool span_holds(const void *first, size_t words, const void *pointer)
{
    return (uintptr_t)pointer - (uintptr_t)first < words * sizeof(uint32_t);
}

static void map_span(const void *first, size_t words, int buffer, uint32_t offset)
{
    FLECK_ASSERT(recording.span_count < FLECK_COUNT_OF(recording.spans));
    recording.spans[recording.span_count++] = (mapped_span){first, words, buffer, offset};
}

static const struct fleck_table_span *find_table(const void *pointer)
{
    const fleck_tables *tables = recording.subject->tables;
    for (int i = 0; i < tables->count; i++)
        if (span_holds(tables->spans[i].first, tables->spans[i].words, pointer))
            return &tables->spans[i];
    return NULL;
}

// Words that last as long as the effect are sent once, and others with each dispatch.
static void wide_table(const void *first, size_t words, bool lasts)
{
    fleck_tables *tables = recording.subject->tables;
    if (!lasts) {
        map_span(first, words, FLECK_ROW_BUFFER, fleck_tape_add_rows(recording.tape, first, words));
    } else if (!find_table(first) && tables->count < FLECK_MAX_TABLES) {
        tables->spans[tables->count++] =
            (struct fleck_table_span){first, (uint32_t)words, tables->words};
        tables->words += (uint32_t)words;
    }
}

static mapped_span find_span(const float *table)
{
    for (int i = 0; i < recording.span_count; i++)
        if (span_holds(recording.spans[i].first, recording.spans[i].words, table))
            return recording.spans[i];

    const fleck_arena_block *block = find_table(table) ? NULL : recording.subject->effect->arena;
    for (; block; block = block->next)
        if (span_holds(block, block->size / sizeof(uint32_t), table))
            wide_table(block, block->size / sizeof(uint32_t), true);

    const struct fleck_table_span *span = find_table(table);
    if (span)
        return (mapped_span){span->first, span->words, FLECK_TABLE_BUFFER, span->offset};
    fleck_tape_refuse(recording.tape, "it reads more tables than a shader can have");
    return (mapped_span){table, 1, FLECK_TABLE_BUFFER, 0};
}

static wide wide_gather(const float *table, wide_bits index)
{
    const mapped_span span = find_span(table);
    const uint32_t first = span.offset + (uint32_t)(table - (const float *)span.first);
    return buffer_load(span.buffer, bits_plus(index, first));
}

static void wide_load_rows(const float *table, const uint32_t *at, wide words[4])
{
    for (int i = 0; i < 4; i++)
        words[i] = wide_gather(table + i, bits_load(at));
}

static void wide_store_rows(void *to, const wide words[8], bool streaming)
{
    (void)streaming;
    for (int i = 0; i < 8; i++)
        wide_store((uint32_t *)to + i, words[i]);
}

// The low half of a particle's birth number.
static wide_bits recorded_id(const fleck_particle_block *block)
{
    const fleck_store *store = block->store;
    if (store_has(store, FLECK_ID))
        return bits_load(store_column(store, FLECK_ID));
    return bits_sub(bits_load(block->key), bits_broadcast(&block->state->key_offset));
}
