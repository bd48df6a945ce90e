// Copies a depth texture to a buffer, row after row.
layout(local_size_x = 128) in;
layout(std140, binding = 8) uniform Uniforms { uint width, height; };
layout(std430, binding = 0) writeonly buffer To { float depths[]; };
#ifdef VULKAN
layout(set = 1, binding = 9) uniform highp sampler2D scene;
#else
layout(binding = 9) uniform highp sampler2D scene;
#endif

void main()
{
    uint i = gl_GlobalInvocationID.x + gl_WorkGroupID.y * gl_NumWorkGroups.x * 128u;
    ivec2 pixel = min(ivec2(i % width, i / width), textureSize(scene, 0) - 1);
    if (i < width * height)
        depths[i] = texelFetch(scene, pixel, 0).r;
}
