#version 450
// Copies the first sample of a multisampled depth buffer. Only Vulkan needs it.

layout(set = 2, binding = 0) uniform sampler2DMS fleck_color;
layout(location = 0) out vec4 result;

void main()
{
    result = texelFetch(fleck_color, ivec2(gl_FragCoord.xy), 0);
}
