#version 450
#extension GL_GOOGLE_include_directive : require
#define FLECK_HOOK
#include "shading.glsl"

vec4 fleck_hook(fleck_fragment f)
{
    return f.color * vec4(0.0, 1.0, 0.0, 1.0);
}
