// What each operation means, in the words of the set that defines the others.
#include "tape.h"

#include "core/particles/store.h"

#include "core/kernels/simd/scalar.inl"

#include "core/kernels/simd/numbers.inl"

uint32_t fleck_evaluate(fleck_tape_operation operation, uint32_t a, uint32_t b, uint32_t c)
{
    const wide x = bits_as_wide(a), y = bits_as_wide(b);
    switch (operation) {
    case FLECK_TAPE_ADD:
        return wide_as_bits(wide_add(x, y));
    case FLECK_TAPE_SUBTRACT:
        return wide_as_bits(wide_sub(x, y));
    case FLECK_TAPE_MULTIPLY:
        return wide_as_bits(wide_mul(x, y));
    case FLECK_TAPE_DIVIDE:
        return wide_as_bits(wide_div(x, y));
    case FLECK_TAPE_ROOT:
        return wide_as_bits(wide_sqrt(x));
    case FLECK_TAPE_MIN:
        return wide_as_bits(wide_min(x, y));
    case FLECK_TAPE_MAX:
        return wide_as_bits(wide_max(x, y));
    case FLECK_TAPE_LESS:
        return wide_less(x, y);
    case FLECK_TAPE_AT_MOST:
        return wide_at_most(x, y);
    case FLECK_TAPE_FROM_INTEGER:
        return wide_as_bits(wide_from_bits(a));
    case FLECK_TAPE_PACK_HALVES:
        return wide_as_bits(wide_pack_halves(x, y));
    case FLECK_TAPE_BITS_ADD:
        return a + b;
    case FLECK_TAPE_BITS_SUBTRACT:
        return a - b;
    case FLECK_TAPE_BITS_MULTIPLY:
        return a * b;
    case FLECK_TAPE_BITS_DIVIDE:
        return b ? a / b : 0;
    case FLECK_TAPE_BITS_AND:
    case FLECK_TAPE_MASK_AND:
        return a & b;
    case FLECK_TAPE_BITS_OR:
    case FLECK_TAPE_MASK_OR:
        return a | b;
    case FLECK_TAPE_BITS_XOR:
        return a ^ b;
    case FLECK_TAPE_BITS_LEFT:
        return a << (b & 31);
    case FLECK_TAPE_BITS_RIGHT:
        return a >> (b & 31);
    case FLECK_TAPE_BITS_LESS:
        return a < b;
    case FLECK_TAPE_BITS_COUNT:
        return (uint32_t)bit_count(a);
    case FLECK_TAPE_MASK_NOT:
        return !a;
    default:
        FLECK_ASSERT(operation == FLECK_TAPE_SELECT);
        return a ? b : c;
    }
}
