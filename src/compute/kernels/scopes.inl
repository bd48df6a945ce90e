// Branches and loops of a shader. What is worked out inside one is gone after it, but for the
// floats of the host that it was told to carry.
typedef struct {
    struct {
        void *cell;
        wide variable, value;
    } carried[32];
    int count;
} wide_scope;

static void scope_carry(wide_scope *scope, void *cell)
{
    FLECK_ASSERT(scope->count < FLECK_COUNT_OF(scope->carried));
    scope->carried[scope->count].cell = cell;
    scope->carried[scope->count++].variable = record_one(VARIABLE, wide_load(cell));
}

static void read_carried(wide_scope *scope)
{
    for (int i = 0; i < scope->count; i++) {
        scope->carried[i].value = record_one(GET, scope->carried[i].variable);
        wide_store(scope->carried[i].cell, scope->carried[i].value);
    }
}

static void write_carried(wide_scope *scope)
{
    for (int i = 0; i < scope->count; i++) {
        const wide value = wide_load(scope->carried[i].cell);
        if (value.instruction != scope->carried[i].value.instruction)
            record_two(SET, scope->carried[i].variable, value);
        scope->carried[i].value = value;
    }
}

// These two carry nothing.
#define begin_if(mask) record_one(IF, mask)
#define end_if() record_one(END, NO_INPUT)

static void scope_if(wide_scope *scope, wide_mask mask)
{
    begin_if(mask);
    read_carried(scope);
}

static void scope_loop(wide_scope *scope)
{
    record_one(LOOP, NO_INPUT);
    read_carried(scope);
}

static void scope_while(wide_scope *scope, wide_mask mask)
{
    write_carried(scope);
    record_one(WHILE, mask);
}

static void scope_end(wide_scope *scope)
{
    write_carried(scope);
    end_if();
    read_carried(scope);
}

// Begins a loop whose index, which this returns, goes from `first` to `end` by `step`. `counter`
// must last until scope_end.
static wide_bits scope_count(wide_scope *scope, uint32_t *counter, wide_bits first, wide_bits end,
                             wide_bits step)
{
    bits_store(counter, first);
    scope_carry(scope, counter);
    scope_loop(scope);

    const wide_bits index = bits_load(counter);
    scope_while(scope, bits_less(index, end));
    bits_store(counter, bits_add(index, step));
    return index;
}

// Sends `count` items with the dispatch, and begins a loop that has each in turn in `item`.
static void scope_rows(wide_scope *scope, uint32_t *counter, const void *items, int count,
                       void *item, uint32_t words)
{
    const uint32_t first = fleck_tape_add_rows(recording.tape, items, (size_t)count * words);
    const wide_bits row =
        scope_count(scope, counter, bits_splat(first), bits_splat(first + (uint32_t)count * words),
                    record_word(words, true));
    for (uint32_t i = 0; i < words; i++)
        wide_store((uint32_t *)item + i,
                   buffer_load(FLECK_ROW_BUFFER, bits_add(row, record_word(i, true))));
}
