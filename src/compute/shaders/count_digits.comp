// One pass of a radix sort begins by counting each byte's values in each tile of 2,048 keys.
layout(local_size_x = 128) in;
layout(std140, binding = 8) uniform Uniforms {
    uint source, target, counts, tiles, shift;
    uint key_count; // in the first pass, which reads bare keys; later ones read pairs
    uint is_last;
};
layout(std430, binding = 0) readonly buffer From { uint from_words[]; };
layout(std430, binding = 2) buffer Counts { uint count_words[]; };

shared uint tally[256];

void main()
{
    uint thread = gl_LocalInvocationID.x;
    uint tile = gl_WorkGroupID.x;
    uint count = shift == 0u ? key_count : count_words[counts + 256u * tiles];
    tally[thread] = 0u;
    tally[thread + 128u] = 0u;
    memoryBarrierShared();
    barrier();

    for (uint i = 2048u * tile + thread; i < min(2048u * tile + 2048u, count); i += 128u) {
        uint key = from_words[source + (shift == 0u ? i : 2u * i)];
        if (key != 0xFFFFFFFFu)
            atomicAdd(tally[(key >> shift) & 255u], 1u);
    }
    memoryBarrierShared();
    barrier();

    count_words[counts + thread * tiles + tile] = tally[thread];
    count_words[counts + (thread + 128u) * tiles + tile] = tally[thread + 128u];
}
