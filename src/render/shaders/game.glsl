// What the game's shaders see. Their text follows shading.glsl, with FLECK_HOOK or FLECK_MATERIAL
// defined before it.

struct fleck_fragment {
    vec4 color;    // premultiplied: as it will be drawn unless it is changed
    vec4 tint;     // the particle's own colour, lit, with straight alpha after the fades
    vec4 custom;   // the material's four values
    vec2 uv;       // for fleck_sample
    vec3 position; // in the world
    vec3 normal;   // of unit length, on the side that is seen
    vec3 eye;
    float depth;   // along the camera's forward
    bool additive; // it adds light, and covers nothing
};

#define FLECK_UNIFORMS layout(std140, set = 3, binding = 1) uniform fleck_game
#define FLECK_TEXTURE_0(type) layout(set = 2, binding = 7) uniform type fleck_texture_0
#define FLECK_TEXTURE_1(type) layout(set = 2, binding = 8) uniform type fleck_texture_1
#define FLECK_TEXTURE_2(type) layout(set = 2, binding = 9) uniform type fleck_texture_2
#define FLECK_TEXTURE_3(type) layout(set = 2, binding = 10) uniform type fleck_texture_3

#ifdef FLECK_MATERIAL
vec4 fleck_material(fleck_fragment fragment);
#else
vec4 fleck_material(fleck_fragment fragment)
{
    return fragment.color;
}
#endif

#ifdef FLECK_HOOK
vec4 fleck_hook(fleck_fragment fragment);
#else
vec4 fleck_hook(fleck_fragment fragment)
{
    return fragment.color;
}
#endif

vec4 shaded_by_game(vec4 color, vec4 tint, vec2 uv)
{
    fleck_fragment fragment =
        fleck_fragment(color, tint, v_custom, uv, surface_position, facing_normal(), constants.eye,
                       depth_of(surface_position), int(v_style.x) == BLEND_ADDITIVE);
    fragment.color = fleck_material(fragment);
    return fleck_hook(fragment);
}
