// Shares common subexpressions, and removes what no store depends on.
#include "program.h"

#include "core/base/maths.h"
#include "core/base/support.h"

// For each instruction of the tape.
typedef struct note {
    uint32_t same;  // the first that gives its value
    uint32_t scope; // the `if` or the loop that it stands in, or 0
    uint32_t place; // in the program
    bool open;      // it is a scope that has not ended yet
    bool live;
} note;

typedef struct optimizer {
    fleck_tape *tape;
    note *notes;
    uint32_t *table; // instructions by their hash, each plus one
    uint32_t table_size;
} optimizer;

static bool is_in_sight(const optimizer *work, uint32_t index)
{
    return work->notes[work->notes[index].scope].open;
}

static uint32_t find_same(optimizer *work, uint32_t index)
{
    const fleck_tape_instruction *all = work->tape->instructions, *wanted = &all[index];
    uint32_t at = fleck_mix2(wanted->operation, wanted->value);
    for (int i = 0; i < 3; i++)
        at = fleck_mix2(at, wanted->inputs[i]);

    for (at &= work->table_size - 1; work->table[at]; at = (at + 1) & (work->table_size - 1)) {
        const uint32_t other = work->table[at] - 1;
        if (!memcmp(&all[other], wanted, sizeof *wanted) && is_in_sight(work, other))
            return other;
    }
    work->table[at] = index + 1;
    return index;
}

static void share_subexpressions(optimizer *work)
{
    fleck_tape *tape = work->tape;
    uint32_t scope = 0;
    work->notes[0].open = true;

    for (uint32_t i = 0; i < tape->count; i++) {
        fleck_tape_instruction *instruction = &tape->instructions[i];
        for (int input = 0; input < 3; input++) {
            instruction->inputs[input] = work->notes[instruction->inputs[input]].same;
            if (!is_in_sight(work, instruction->inputs[input]))
                fleck_tape_refuse(tape, "a value is read after the loop that made it");
        }

        note *own = &work->notes[i];
        own->scope = instruction_is_known(instruction) ? 0 : scope;
        const bool shared = instruction->operation == FLECK_TAPE_LITERAL ||
                            operation_is_arithmetic(instruction->operation);
        own->same = shared ? find_same(work, i) : i;

        if (instruction->operation == FLECK_TAPE_IF || instruction->operation == FLECK_TAPE_LOOP) {
            own->open = true;
            scope = i;
        } else if (instruction->operation == FLECK_TAPE_END) {
            FLECK_ASSERT(scope);
            work->notes[scope].open = false;
            scope = work->notes[scope].scope;
        }
    }
    FLECK_ASSERT(!scope || tape->refusal);
}

// A variable may be read at the top of a loop and set at its bottom, so this goes on until nothing
// more is found.
static void find_live(optimizer *work)
{
    work->notes[0].live = true;
    for (bool more = true; more;) {
        more = false;
        for (uint32_t i = work->tape->count; i-- > 0;) {
            const fleck_tape_instruction *instruction = &work->tape->instructions[i];
            note *own = &work->notes[i];
            if (instruction->operation >= FLECK_TAPE_STORE ||
                (instruction->operation == FLECK_TAPE_SET &&
                 work->notes[instruction->inputs[0]].live))
                own->live = true;

            for (int input = 0; input < 3 && own->live; input++) {
                more |= !work->notes[instruction->inputs[input]].live;
                work->notes[instruction->inputs[input]].live = true;
            }
        }
    }
}

static bool keep_live(const optimizer *work, fleck_tape_program *program)
{
    const fleck_tape *tape = work->tape;
    size_t count = 0;
    for (uint32_t i = 0; i < tape->count; i++)
        count += work->notes[i].live;
    if (!fleck_buffer_reserve(&program->memory, tape->allocator,
                              count * (sizeof(fleck_tape_instruction) + sizeof(uint32_t)), false))
        return false;
    program->instructions = program->memory.data;
    program->uniforms = (uint32_t *)(program->instructions + count);
    program->count = program->uniform_count = 0;

    for (uint32_t i = 0; i < tape->count; i++) {
        if (!work->notes[i].live)
            continue;
        fleck_tape_instruction instruction = tape->instructions[i];
        for (int input = 0; input < 3; input++)
            instruction.inputs[input] = work->notes[instruction.inputs[input]].place;
        if (instruction.operation == FLECK_TAPE_UNIFORM) {
            instruction.value = program->uniform_count;
            program->uniforms[program->uniform_count++] = i;
        }
        work->notes[i].place = program->count;
        program->instructions[program->count++] = instruction;
    }
    return true;
}

bool fleck_optimize(fleck_tape *tape, fleck_tape_program *program)
{
    if (tape->refusal)
        return false;
    optimizer work = {.tape = tape, .table_size = 2 * tape->room};
    const size_t bytes = tape->count * sizeof *work.notes + work.table_size * sizeof *work.table;
    void *memory = fleck_allocate(tape->allocator, bytes);
    if (!memory) {
        fleck_tape_refuse(tape, "memory ran out");
        return false;
    }
    work.notes = memset(memory, 0, bytes);
    work.table = (uint32_t *)(work.notes + tape->count);

    share_subexpressions(&work);
    find_live(&work);
    if (!keep_live(&work, program))
        fleck_tape_refuse(tape, "memory ran out");
    else if (program->uniform_count > FLECK_MAX_UNIFORMS)
        fleck_tape_refuse(tape, "it has too many values for a shader");

    fleck_release(tape->allocator, memory, bytes);
    return !tape->refusal;
}
