// SDL's GPU API takes no specialization constants, so a variant is written into its SPIR-V.
#include "code.h"

// From the SPIR-V specification.
enum {
    MAGIC = 0x07230203,
    HEADER_WORDS = 5,
    OP_SPEC_CONSTANT = 50, // type, result, value
    OP_DECORATE = 71,      // target, decoration, operand
    DECORATION_SPEC_ID = 1,
};

bool fleck_specialize_spirv(uint32_t *words, size_t count, uint32_t variant, uint32_t outputs)
{
    if (count < HEADER_WORDS || words[0] != MAGIC)
        return false;

    // By constant_id. Decorations come before the constants, and no result is 0.
    const uint32_t values[2] = {variant, outputs};
    uint32_t results[2] = {0, 0};

    for (size_t at = HEADER_WORDS; at < count; at += words[at] >> 16) {
        uint32_t *instruction = words + at;
        uint32_t length = instruction[0] >> 16, opcode = instruction[0] & 0xFFFF;
        if (length == 0 || length > count - at)
            return false;
        if (length != 4)
            continue;

        if (opcode == OP_DECORATE && instruction[2] == DECORATION_SPEC_ID && instruction[3] < 2)
            results[instruction[3]] = instruction[1];
        for (int id = 0; id < 2; id++)
            if (opcode == OP_SPEC_CONSTANT && instruction[2] == results[id])
                instruction[3] = values[id];
    }
    return results[0] != 0;
}
