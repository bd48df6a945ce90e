// Once the counts are summed, moves each key and its first index to their place, and keeps the order
// of equals. The last pass writes only that place, at the first index.
layout(local_size_x = 128) in;
layout(std140, binding = 8) uniform Uniforms {
    uint source, target, counts, tiles, shift;
    uint key_count; // in the first pass, which reads bare keys; later ones read pairs
    uint is_last;
};
layout(std430, binding = 0) readonly buffer From { uint from_words[]; };
layout(std430, binding = 1) writeonly buffer To { uint to_words[]; };
layout(std430, binding = 2) readonly buffer Counts { uint count_words[]; };

shared uint next[256];     // the place of each digit's next key
shared uint holders[1024]; // for each digit, a bit for each thread that has it now

void main()
{
    uint thread = gl_LocalInvocationID.x;
    uint tile = gl_WorkGroupID.x;
    uint count = shift == 0u ? key_count : count_words[counts + 256u * tiles];
    next[thread] = count_words[counts + thread * tiles + tile];
    next[thread + 128u] = count_words[counts + (thread + 128u) * tiles + tile];
    for (uint i = thread; i < 1024u; i += 128u)
        holders[i] = 0u;
    memoryBarrierShared();
    barrier();

    uint word = thread / 32u;
    uint bit = 1u << (thread % 32u);
    for (uint part = 0u; part < 16u; part++) {
        uint i = 2048u * tile + 128u * part + thread;
        uint key = i < count ? from_words[source + (shift == 0u ? i : 2u * i)] : 0xFFFFFFFFu;
        bool present = key != 0xFFFFFFFFu;
        uint digit = (key >> shift) & 255u;
        if (present)
            atomicOr(holders[4u * digit + word], bit);
        memoryBarrierShared();
        barrier();

        uint before = 0u;
        uint equals = 0u;
        for (uint other = 0u; other < 4u; other++) {
            uint bits = holders[4u * digit + other];
            equals += uint(bitCount(bits));
            before += uint(bitCount(other < word ? bits : other == word ? bits & (bit - 1u) : 0u));
        }
        uint place = next[digit] + before;
        barrier();

        if (present) {
            uint index = shift == 0u ? i : from_words[source + 2u * i + 1u];
            to_words[target + (is_last != 0u ? index : 2u * place)] = is_last != 0u ? place : key;
            if (is_last == 0u)
                to_words[target + 2u * place + 1u] = index;
            holders[4u * digit + word] = 0u;
            if (before == 0u)
                next[digit] = place + equals;
        }
        memoryBarrierShared();
        barrier();
    }
}
