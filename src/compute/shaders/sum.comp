// A running sum that leaves each word's own value out, and ends with the total. Each workgroup takes
// `span` words. Sums stop at 2^30, so that they never fall.
layout(local_size_x = 128) in;
layout(std140, binding = 8) uniform Uniforms {
    uint source, target, count, span;
    uint sums;        // a word for each workgroup
    uint counts_bits; // of each word, and not its value
    uint writes;      // the running sums; or else only the workgroup's total, to `sums`
    uint has_sums;    // it starts from its word of `sums`
};
layout(std430, binding = 0) buffer Words { uint words[]; };

const uint EACH = 8u;
shared uint of_threads[128];
shared uint of_eights[16];

uint plus(uint a, uint b)
{
    return min(a + b, 1u << 30);
}

void main()
{
    uint thread = gl_LocalInvocationID.x;
    uint group = gl_WorkGroupID.x + gl_WorkGroupID.y * gl_NumWorkGroups.x;
    uint total = has_sums != 0u ? words[sums + group] : 0u;

    for (uint tile = 0u; tile < span; tile += 128u * EACH) {
        uint first = group * span + tile + thread * EACH;
        uint before[EACH];
        uint own = 0u;
        for (uint i = 0u; i < EACH; i++) {
            uint word = first + i < count ? words[source + first + i] : 0u;
            before[i] = own;
            own = plus(own, counts_bits != 0u ? uint(bitCount(word)) : word);
        }
        of_threads[thread] = own;
        memoryBarrierShared();
        barrier();

        uint start = 0u;
        for (uint i = 0u; i < 7u; i++)
            start = plus(start, i < thread % 8u ? of_threads[(thread & ~7u) + i] : 0u);
        if (thread % 8u == 7u)
            of_eights[thread / 8u] = plus(start, own);
        memoryBarrierShared();
        barrier();

        start = plus(start, total);
        for (uint i = 0u; i < 16u; i++) {
            start = plus(start, i < thread / 8u ? of_eights[i] : 0u);
            total = plus(total, of_eights[i]);
        }
        for (uint i = 0u; i < EACH; i++)
            if (writes != 0u && first + i <= count)
                words[target + first + i] = plus(start, before[i]);
        barrier();
    }

    if (writes == 0u && thread == 0u)
        words[sums + group] = total;
}
