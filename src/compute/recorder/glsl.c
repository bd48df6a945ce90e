// Prints a program as a compute shader. The text is made of numbers alone, none of it a user's.
#include "program.h"

#include <stdarg.h>
#include <stdio.h>

// In a form, $f, $u and $b are the next input as a float, a word or a mask, and $s is the next in
// the type of the result. $F and $G are the first and the second again. @ is the buffer.
typedef struct glsl_form {
    char type; // of the result: f, u, b, p for a pair, s for its choices', or 0 for a statement
    const char *text;
} glsl_form;

static const glsl_form forms[FLECK_TAPE_OPERATIONS] = {
    [FLECK_TAPE_LITERAL] = {'u', NULL},
    [FLECK_TAPE_UNIFORM] = {'u', NULL},
    [FLECK_TAPE_THREAD] = {'u', "gl_GlobalInvocationID.x + "
                                "gl_WorkGroupID.y * gl_NumWorkGroups.x * gl_WorkGroupSize.x"},
    [FLECK_TAPE_ADD] = {'f', "$f + $f"},
    [FLECK_TAPE_SUBTRACT] = {'f', "$f - $f"},
    [FLECK_TAPE_MULTIPLY] = {'f', "$f * $f"},
    [FLECK_TAPE_DIVIDE] = {'f', "$f / $f"},
    [FLECK_TAPE_ROOT] = {'f', "sqrt($f)"},
    // GLSL's own min and max leave open what NaN gives, and the kernels rely on it.
    [FLECK_TAPE_MIN] = {'f', "$f < $f ? $F : $G"},
    [FLECK_TAPE_MAX] = {'f', "$f > $f ? $F : $G"},
    [FLECK_TAPE_LESS] = {'b', "$f < $f"},
    [FLECK_TAPE_AT_MOST] = {'b', "$f <= $f"},
    [FLECK_TAPE_FROM_INTEGER] = {'f', "float(int($u))"},
    [FLECK_TAPE_PACK_HALVES] = {'u', "packHalf2x16(vec2($f, $f))"},
    [FLECK_TAPE_BITS_ADD] = {'u', "$u + $u"},
    [FLECK_TAPE_BITS_SUBTRACT] = {'u', "$u - $u"},
    [FLECK_TAPE_BITS_MULTIPLY] = {'u', "$u * $u"},
    [FLECK_TAPE_BITS_DIVIDE] = {'u', "$u / $u"},
    [FLECK_TAPE_BITS_AND] = {'u', "$u & $u"},
    [FLECK_TAPE_BITS_OR] = {'u', "$u | $u"},
    [FLECK_TAPE_BITS_XOR] = {'u', "$u ^ $u"},
    [FLECK_TAPE_BITS_LEFT] = {'u', "$u << $u"},
    [FLECK_TAPE_BITS_RIGHT] = {'u', "$u >> $u"},
    [FLECK_TAPE_BITS_LESS] = {'b', "$u < $u"},
    [FLECK_TAPE_BITS_COUNT] = {'u', "uint(bitCount($u))"},
    [FLECK_TAPE_MASK_AND] = {'b', "$b && $b"},
    [FLECK_TAPE_MASK_OR] = {'b', "$b || $b"},
    [FLECK_TAPE_MASK_NOT] = {'b', "!$b"},
    [FLECK_TAPE_SELECT] = {'s', "$b ? $s : $s"},
    [FLECK_TAPE_PAIR] = {'p', "uvec2($u, $u)"},
    [FLECK_TAPE_LOAD] = {'u', "@[$u]"},
    [FLECK_TAPE_VARIABLE] = {'u', "$u"},
    [FLECK_TAPE_GET] = {'u', "$u"},
    [FLECK_TAPE_SET] = {0, "$u = $u;"},
    [FLECK_TAPE_STORE] = {0, "@[$u] = $u;"},
    [FLECK_TAPE_STORE_FOUR] = {0, "@[$u] = uvec4($p, $p);"},
    [FLECK_TAPE_ATOMIC_ADD] = {'u', "atomicAdd(@[$u], $u)"},
    [FLECK_TAPE_ATOMIC_MAX] = {'u', "atomicMax(@[$u], $u)"},
    [FLECK_TAPE_ATOMIC_OR] = {'u', "atomicOr(@[$u], $u)"},
    [FLECK_TAPE_IF] = {0, "if ($b) {"},
    [FLECK_TAPE_LOOP] = {0, "for (;;) {"},
    [FLECK_TAPE_WHILE] = {0, "if (!$b) break;"},
    [FLECK_TAPE_END] = {0, "}"},
};

typedef struct printer {
    const fleck_tape_program *program;
    const fleck_allocator *allocator;
    fleck_buffer *text;
    bool failed;
} printer;

static void print(printer *out, const char *format, ...) FLECK_PRINTF(2);

static void print(printer *out, const char *format, ...)
{
    char line[160];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);

    FLECK_ASSERT(length >= 0 && length < (int)sizeof line);
    out->failed |= !fleck_buffer_append(out->text, out->allocator, line, (size_t)length);
}

// A choice is between floats only if both are results of arithmetic. Other words may be any bits,
// which a float need not keep.
static char type_of(const fleck_tape_program *program, uint32_t index)
{
    const fleck_tape_instruction *all = program->instructions, *instruction = &all[index];
    if (forms[instruction->operation].type != 's')
        return forms[instruction->operation].type;
    const bool floats = forms[all[instruction->inputs[1]].operation].type == 'f' &&
                        forms[all[instruction->inputs[2]].operation].type == 'f';
    return floats ? 'f' : 'u';
}

static void print_input(printer *out, uint32_t index, char wanted)
{
    const fleck_tape_instruction *input = &out->program->instructions[index];
    const char type = type_of(out->program, index);
    const char *before = "", *after = ")";
    if (type == wanted)
        after = "";
    else if (wanted == 'f')
        before = "uintBitsToFloat(";
    else if (wanted == 'b')
        before = "bool(";
    else
        before = type == 'f' ? "floatBitsToUint(" : "uint(";

    if (input->operation == FLECK_TAPE_LITERAL)
        print(out, "%s0x%Xu%s", before, (unsigned)input->value, after);
    else if (input->operation == FLECK_TAPE_UNIFORM)
        print(out, "%su[%u].%c%s", before, (unsigned)input->value / 4, "xyzw"[input->value % 4],
              after);
    else
        print(out, "%st%u%s", before, (unsigned)index, after);
}

static const char *type_name(char type)
{
    // `precise` keeps a product and a sum apart, and a number that is added in order to round.
    if (type == 'f')
        return "precise float";
    if (type == 'p')
        return "uvec2";
    return type == 'b' ? "bool" : "uint";
}

static void print_instruction(printer *out, uint32_t index)
{
    const fleck_tape_instruction *instruction = &out->program->instructions[index];
    const char type = type_of(out->program, index);
    if (type)
        print(out, "%s t%u = ", type_name(type), (unsigned)index);

    int next = 0;
    for (const char *at = forms[instruction->operation].text; *at; at++) {
        if (*at == '@')
            print(out, "b%d", instruction->buffer);
        else if (*at != '$')
            print(out, "%c", *at);
        else if (*++at == 'F' || *at == 'G')
            print_input(out, instruction->inputs[*at == 'G'], 'f');
        else if (*at == 's')
            print_input(out, instruction->inputs[next++], type);
        else
            print_input(out, instruction->inputs[next++], *at);
    }
    print(out, "%s\n", type ? ";" : "");
}

static void print_buffer(printer *out, int buffer)
{
    bool used = false, written = false, in_fours = false;
    for (uint32_t i = 0; i < out->program->count; i++) {
        const fleck_tape_instruction *instruction = &out->program->instructions[i];
        const bool writes = instruction->operation >= FLECK_TAPE_STORE &&
                            instruction->operation <= FLECK_TAPE_ATOMIC_OR;
        if (instruction->buffer != buffer || !(writes || instruction->operation == FLECK_TAPE_LOAD))
            continue;
        used = true;
        written |= writes;
        in_fours |= instruction->operation == FLECK_TAPE_STORE_FOUR;
    }

    if (used)
        print(out, "layout(std430, binding = %d) %sbuffer Buffer%d { %s b%d[]; };\n", buffer,
              written ? "" : "readonly ", buffer, in_fours ? "uvec4" : "uint", buffer);
}

bool fleck_print_glsl(const fleck_tape_program *program, const fleck_allocator *allocator,
                      fleck_buffer *text)
{
    printer out = {program, allocator, text, false};
    print(&out, "layout(local_size_x = %d) in;\n", FLECK_GROUP_THREADS);
    print(&out, "layout(std140, binding = %d) uniform Uniforms { uvec4 u[%u]; };\n", FLECK_BUFFERS,
          (unsigned)FLECK_MAX((program->uniform_count + 3) / 4, 1));
    for (int buffer = 0; buffer < FLECK_BUFFERS; buffer++)
        print_buffer(&out, buffer);

    print(&out, "void main() {\n");
    for (uint32_t i = 0; i < program->count; i++)
        if (!instruction_is_known(&program->instructions[i]))
            print_instruction(&out, i);
    print(&out, "}\n");
    return !out.failed && fleck_buffer_append(text, allocator, "", 1);
}
