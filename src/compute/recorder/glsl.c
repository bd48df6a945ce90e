// Prints a program as a compute shader. The text is made of numbers alone, none of it a user's.
#include "program.h"

#include <stdarg.h>
#include <stdio.h>

// In a form, $f, $u and $b are the next input as a float, a word or a mask, and $s is the next in
// the type of the result. $F and $G are the first and the second again. @ is the buffer.
static const char *const forms[FLECK_TAPE_OPERATIONS] = {
    [FLECK_TAPE_THREAD] = ("gl_GlobalInvocationID.x + "
                           "gl_WorkGroupID.y * gl_NumWorkGroups.x * gl_WorkGroupSize.x"),
    [FLECK_TAPE_ADD] = "$f + $f",
    [FLECK_TAPE_SUBTRACT] = "$f - $f",
    [FLECK_TAPE_MULTIPLY] = "$f * $f",
    [FLECK_TAPE_DIVIDE] = "$f / $f",
    [FLECK_TAPE_ROOT] = "sqrt($f)",
    // GLSL's own min and max leave open what NaN gives, and the kernels rely on it.
    [FLECK_TAPE_MIN] = "$f < $f ? $F : $G",
    [FLECK_TAPE_MAX] = "$f > $f ? $F : $G",
    [FLECK_TAPE_LESS] = "$f < $f",
    [FLECK_TAPE_AT_MOST] = "$f <= $f",
    [FLECK_TAPE_FROM_INTEGER] = "float(int($u))",
    [FLECK_TAPE_PACK_HALVES] = "packHalf2x16(vec2($f, $f))",
    [FLECK_TAPE_BITS_ADD] = "$u + $u",
    [FLECK_TAPE_BITS_SUBTRACT] = "$u - $u",
    [FLECK_TAPE_BITS_MULTIPLY] = "$u * $u",
    [FLECK_TAPE_BITS_DIVIDE] = "$u / $u",
    [FLECK_TAPE_BITS_AND] = "$u & $u",
    [FLECK_TAPE_BITS_OR] = "$u | $u",
    [FLECK_TAPE_BITS_XOR] = "$u ^ $u",
    [FLECK_TAPE_BITS_LEFT] = "$u << $u",
    [FLECK_TAPE_BITS_RIGHT] = "$u >> $u",
    [FLECK_TAPE_BITS_LESS] = "$u < $u",
    [FLECK_TAPE_BITS_COUNT] = "uint(bitCount($u))",
    [FLECK_TAPE_MASK_AND] = "$b && $b",
    [FLECK_TAPE_MASK_OR] = "$b || $b",
    [FLECK_TAPE_MASK_NOT] = "!$b",
    [FLECK_TAPE_SELECT] = "$b ? $s : $s",
    [FLECK_TAPE_PAIR] = "uvec2($u, $u)",
    [FLECK_TAPE_LOAD] = "@[$u]",
    [FLECK_TAPE_VARIABLE] = "$u",
    [FLECK_TAPE_GET] = "$u",
    [FLECK_TAPE_SET] = "$u = $u;",
    [FLECK_TAPE_STORE] = "@[$u] = $u;",
    [FLECK_TAPE_STORE_FOUR] = "@[$u] = uvec4($p, $p);",
    [FLECK_TAPE_ATOMIC_ADD] = "atomicAdd(@[$u], $u)",
    [FLECK_TAPE_ATOMIC_MAX] = "atomicMax(@[$u], $u)",
    [FLECK_TAPE_ATOMIC_OR] = "atomicOr(@[$u], $u)",
    [FLECK_TAPE_IF] = "if ($b) {",
    [FLECK_TAPE_LOOP] = "for (;;) {",
    [FLECK_TAPE_WHILE] = "if (!$b) break;",
    [FLECK_TAPE_END] = "}",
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

static void print_input(printer *out, uint32_t index, char wanted)
{
    const fleck_tape_instruction *input = &out->program->instructions[index];
    const char type = fleck_result_type(out->program, index);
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
    const char type = fleck_result_type(out->program, index);
    if (type)
        print(out, "%s t%u = ", type_name(type), (unsigned)index);

    int next = 0;
    for (const char *at = forms[instruction->operation]; *at; at++) {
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

bool fleck_print_glsl(const fleck_tape_program *program, const fleck_allocator *allocator,
                      fleck_buffer *text)
{
    printer out = {program, allocator, text, false};
    print(&out, "layout(local_size_x = %d) in;\n", FLECK_GROUP_THREADS);
    print(&out, "layout(std140, binding = %d) uniform Uniforms { uvec4 u[%u]; };\n", FLECK_BUFFERS,
          (unsigned)program_uniform_fours(program));
    fleck_buffer_use uses[FLECK_BUFFERS];
    fleck_find_buffer_uses(program, uses);
    for (int i = 0; i < FLECK_BUFFERS; i++)
        if (uses[i].used)
            print(&out, "layout(std430, binding = %d) %sbuffer Buffer%d { %s b%d[]; };\n", i,
                  uses[i].written ? "" : "readonly ", i, uses[i].in_fours ? "uvec4" : "uint", i);

    print(&out, "void main() {\n");
    for (uint32_t i = 0; i < program->count; i++)
        if (!instruction_is_known(&program->instructions[i]))
            print_instruction(&out, i);
    print(&out, "}\n");
    return !out.failed && fleck_buffer_append(text, allocator, "", 1);
}
