// What both stages of the particle shader share. VARYING is `out` or `in`.

// As draw_constants in neutral/constants.h.
uniform vec4 constants[50];
#define VIEW mat4(constants[0], constants[1], constants[2], constants[3])
#define PROJECTION mat4(constants[4], constants[5], constants[6], constants[7])
#define EYE constants[8].xyz
#define PERSPECTIVE (constants[8].w > 0.0)
#define RIGHT constants[9].xyz
#define HANDEDNESS constants[9].w
#define UP constants[10].xyz
#define HEIGHT constants[10].w
#define FORWARD constants[11].xyz
#define GAMMA (constants[11].w > 0.0)
#define VIEWPORT constants[12]
#define HAS_DEPTH (constants[13].x > 0.0)
#define DEPTH_ORDER constants[13].y
#define DEPTH_BIAS constants[13].z
#define LIGHT_COUNT int(constants[13].w)
#define OIT_NEAREST constants[14].x
#define OIT_SCALE constants[14].y
#define NDC_SCALE constants[14].z
#define NDC_OFFSET constants[14].w
#define TOWARD_SUN constants[15].xyz
#define FAR_DEPTH constants[15].w
#define SUN_COLOR constants[16].xyz
#define AMBIENT_COLOR constants[17].xyz
#define LIGHT_POSITION(i) constants[18 + 2 * i]
#define LIGHT_COLOR(i) constants[19 + 2 * i].xyz

// As in fleck/draw.h and neutral/materials.c.
const int FORM_AXIS = 1, FORM_POSE = 2, FORM_SEGMENT = 3;
const int BLEND_ADDITIVE = 1, BLEND_PREMULTIPLIED = 2, BLEND_MULTIPLY = 3, BLEND_OPAQUE = 4,
          BLEND_SCREEN = 5;
const int FLAG_NEAREST = 1, FLAG_REPEAT = 2, FLAG_LIT = 4, FLAG_MASK = 8, FLAG_SOLID = 16;

VARYING vec4 tint;
// u, v times a weight, and the weight: dividing keeps v straight across a segment that tapers.
VARYING vec3 weighted_uv;
flat VARYING vec4 frame_corners; // of this frame and the next, in texels
flat VARYING vec4 frame_shape;   // width, height, layer, and the next frame's fraction
flat VARYING vec2 style;         // blend, flags

#if defined(RICH) || defined(OIT) || defined(DISTORT)
#define HAS_POSITION
VARYING vec3 world_position;
flat VARYING vec4 fades; // soft, near_fade, distortion
#endif

#ifdef RICH
VARYING vec3 normal;
VARYING vec2 mask_uv;
flat VARYING vec4 mask_region;
flat VARYING vec3 mask_style; // layer, softness, and -1 for a mirrored mesh
#endif

float depth_of(vec3 point)
{
    return dot(point - EYE, FORWARD);
}

vec3 normalize_or(vec3 vector, vec3 otherwise)
{
    float squared = dot(vector, vector);
    return squared > 1e-24 ? vector * inversesqrt(squared) : otherwise;
}

vec3 toward_eye(vec3 point)
{
    return PERSPECTIVE ? normalize_or(EYE - point, -FORWARD) : -FORWARD;
}
