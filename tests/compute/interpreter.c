#include "interpreter.h"

#include "testing.h"

#include <stdlib.h>

typedef struct machine {
    const fleck_tape_program *program;
    const words *buffers;
    uint32_t uniforms[FLECK_MAX_UNIFORMS];
    uint32_t *values;
    // Of an `if` or a loop, its end; of an end or a `while`, the `if` or the loop.
    uint32_t *partners;
} machine;

static void pair_scopes(machine *run)
{
    uint32_t open[64] = {0};
    int depth = 0;
    for (uint32_t i = 0; i < run->program->count; i++) {
        const int operation = run->program->instructions[i].operation;
        if (operation == FLECK_TAPE_IF || operation == FLECK_TAPE_LOOP) {
            assert_true(depth + 1 < FLECK_COUNT_OF(open));
            open[++depth] = i;
        } else if (operation == FLECK_TAPE_WHILE) {
            run->partners[i] = open[depth];
        } else if (operation == FLECK_TAPE_END) {
            run->partners[i] = open[depth];
            run->partners[open[depth--]] = i;
        }
    }
}

static uint32_t *word_at(const machine *run, int buffer, size_t address)
{
    if (address >= run->buffers[buffer].count)
        fail_msg("word %zu of buffer %d is past its %zu", address, buffer,
                 run->buffers[buffer].count);
    return run->buffers[buffer].at + address;
}

static void store_four(const machine *run, const fleck_tape_instruction *store)
{
    for (int i = 0; i < 4; i++) {
        const fleck_tape_instruction *pair = &run->program->instructions[store->inputs[1 + i / 2]];
        *word_at(run, store->buffer, 4 * (size_t)run->values[store->inputs[0]] + i) =
            run->values[pair->inputs[i % 2]];
    }
}

// Returns what was there.
static uint32_t access_word(const machine *run, const fleck_tape_instruction *instruction,
                            uint32_t address, uint32_t value)
{
    uint32_t *word = word_at(run, instruction->buffer, address);
    const uint32_t before = *word;
    if (instruction->operation == FLECK_TAPE_STORE)
        *word = value;
    else if (instruction->operation == FLECK_TAPE_ATOMIC_ADD)
        *word += value;
    else if (instruction->operation == FLECK_TAPE_ATOMIC_MAX)
        *word = FLECK_MAX(before, value);
    else if (instruction->operation == FLECK_TAPE_ATOMIC_OR)
        *word |= value;
    return before;
}

static void run_thread(const machine *run, uint32_t thread)
{
    const fleck_tape_instruction *all = run->program->instructions;
    uint32_t *values = run->values;
    for (uint32_t i = 0; i < run->program->count; i++) {
        const fleck_tape_instruction *instruction = &all[i];
        const uint32_t a = values[instruction->inputs[0]], b = values[instruction->inputs[1]];
        switch (instruction->operation) {
        case FLECK_TAPE_THREAD:
            values[i] = thread;
            break;
        case FLECK_TAPE_VARIABLE:
        case FLECK_TAPE_GET:
            values[i] = a;
            break;
        case FLECK_TAPE_SET:
            values[instruction->inputs[0]] = b;
            break;
        case FLECK_TAPE_STORE_FOUR:
            store_four(run, instruction);
            break;
        case FLECK_TAPE_IF:
            i = a ? i : run->partners[i];
            break;
        case FLECK_TAPE_WHILE:
            i = a ? i : run->partners[run->partners[i]];
            break;
        case FLECK_TAPE_END:
            i = all[run->partners[i]].operation == FLECK_TAPE_LOOP ? run->partners[i] : i;
            break;
        case FLECK_TAPE_LITERAL:
        case FLECK_TAPE_UNIFORM:
        case FLECK_TAPE_PAIR:
        case FLECK_TAPE_LOOP:
            break;
        default:
            if (operation_is_arithmetic(instruction->operation))
                values[i] =
                    fleck_evaluate(instruction->operation, a, b, values[instruction->inputs[2]]);
            else
                values[i] = access_word(run, instruction, a, b);
        }
    }
}

// The programs of the last few hashes.
static struct {
    uint64_t hash;
    fleck_tape_program program;
} known_programs[64];

static fleck_tape_program find_program(fleck_tape *tape)
{
    const size_t at = tape->hash % FLECK_COUNT_OF(known_programs);
    if (tape->refusal || (known_programs[at].hash != tape->hash &&
                          !fleck_optimize(tape, &known_programs[at].program)))
        fail_msg("the recording was refused: %s", tape->refusal);
    known_programs[at].hash = tape->hash;
    return known_programs[at].program;
}

uint32_t interpret(fleck_tape *tape, const words buffers[FLECK_BUFFERS], uint32_t threads)
{
    const fleck_tape_program program = find_program(tape);
    machine run = {.program = &program, .buffers = buffers};
    run.values = calloc(2 * (size_t)program.count, sizeof *run.values);
    assert_non_null(run.values);
    run.partners = run.values + program.count;
    program_gather_uniforms(&program, tape, run.uniforms);
    pair_scopes(&run);

    // A uniform may be read outside the branch in which it was recorded.
    for (uint32_t i = 0; i < program.count; i++) {
        const fleck_tape_instruction *known = &program.instructions[i];
        if (instruction_is_known(known))
            run.values[i] =
                known->operation == FLECK_TAPE_LITERAL ? known->value : run.uniforms[known->value];
    }
    for (uint32_t thread = 0; thread < threads; thread++)
        run_thread(&run, thread);

    free(run.values);

    return program.count;
}
