// The part of OpenGL that the renderer uses. It is declared here so that no platform's GL headers
// are needed.
#ifndef FLECK_OPENGL_H
#define FLECK_OPENGL_H

#include <stddef.h>

#ifdef _WIN32
#define GL_CALL __stdcall
#else
#define GL_CALL
#endif

typedef unsigned GLenum, GLuint, GLbitfield;
typedef int GLint, GLsizei;
typedef unsigned char GLboolean;

enum {
    GL_ACTIVE_TEXTURE = 0x84E0,
    GL_ALPHA_TEST = 0xBC0,
    GL_ARRAY_BUFFER = 0x8892,
    GL_ARRAY_BUFFER_BINDING = 0x8894,
    GL_BACK = 0x405,
    GL_BACK_LEFT = 0x402,
    GL_BLEND = 0xBE2,
    GL_BLEND_DST_ALPHA = 0x80CA,
    GL_BLEND_DST_RGB = 0x80C8,
    GL_BLEND_EQUATION_ALPHA = 0x883D,
    GL_BLEND_EQUATION_RGB = 0x8009,
    GL_BLEND_SRC_ALPHA = 0x80CB,
    GL_BLEND_SRC_RGB = 0x80C9,
    GL_CCW = 0x901,
    GL_CLAMP_TO_EDGE = 0x812F,
    GL_CLIP_DEPTH_MODE = 0x935D,
    GL_CLIP_DISTANCE0 = 0x3000,
    GL_CLIP_ORIGIN = 0x935C,
    GL_COLOR = 0x1800,
    GL_COLOR_ATTACHMENT0 = 0x8CE0,
    GL_COLOR_BUFFER_BIT = 0x4000,
    GL_COLOR_LOGIC_OP = 0xBF2,
    GL_COLOR_WRITEMASK = 0xC23,
    GL_COMPILE_STATUS = 0x8B81,
    GL_CONTEXT_COMPATIBILITY_PROFILE_BIT = 0x2,
    GL_CONTEXT_LOST = 0x507,
    GL_CONTEXT_LOST_WEBGL = 0x9242,
    GL_CONTEXT_PROFILE_MASK = 0x9126,
    GL_CULL_FACE = 0xB44,
    GL_CURRENT_PROGRAM = 0x8B8D,
    GL_DEPTH = 0x1801,
    GL_DEPTH24_STENCIL8 = 0x88F0,
    GL_DEPTH32F_STENCIL8 = 0x8CAD,
    GL_DEPTH_ATTACHMENT = 0x8D00,
    GL_DEPTH_BUFFER_BIT = 0x100,
    GL_DEPTH_COMPONENT = 0x1902,
    GL_DEPTH_COMPONENT16 = 0x81A5,
    GL_DEPTH_COMPONENT24 = 0x81A6,
    GL_DEPTH_COMPONENT32 = 0x81A7,
    GL_DEPTH_COMPONENT32F = 0x8CAC,
    GL_DEPTH_FUNC = 0xB74,
    GL_DEPTH_RANGE = 0xB70,
    GL_DEPTH_STENCIL = 0x84F9,
    GL_DEPTH_TEST = 0xB71,
    GL_DEPTH_WRITEMASK = 0xB72,
    GL_DITHER = 0xBD0,
    GL_DRAW_BUFFER0 = 0x8825,
    GL_DRAW_FRAMEBUFFER = 0x8CA9,
    GL_DRAW_FRAMEBUFFER_BINDING = 0x8CA6,
    GL_DRAW_INDIRECT_BUFFER = 0x8F3F,
    GL_DRAW_INDIRECT_BUFFER_BINDING = 0x8F43,
    GL_ELEMENT_ARRAY_BUFFER = 0x8893,
    GL_EXTENSIONS = 0x1F03,
    GL_FILL = 0x1B02,
    GL_FLOAT = 0x1406,
    GL_FLOAT_32_UNSIGNED_INT_24_8_REV = 0x8DAD,
    GL_FRAGMENT_SHADER = 0x8B30,
    GL_FRAMEBUFFER = 0x8D40,
    GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING = 0x8210,
    GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE = 0x8211,
    GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE = 0x8216,
    GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME = 0x8CD1,
    GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE = 0x8CD0,
    GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE = 0x8212,
    GL_FRAMEBUFFER_COMPLETE = 0x8CD5,
    GL_FRAMEBUFFER_SRGB = 0x8DB9,
    GL_FRONT = 0x404,
    GL_FRONT_AND_BACK = 0x408,
    GL_FRONT_FACE = 0xB46,
    GL_FRONT_LEFT = 0x400,
    GL_FRONT_RIGHT = 0x401,
    GL_FUNC_ADD = 0x8006,
    GL_GEQUAL = 0x206,
    GL_GREATER = 0x204,
    GL_HALF_FLOAT = 0x140B,
    GL_INVALID_ENUM = 0x500,
    GL_INVALID_FRAMEBUFFER_OPERATION = 0x506,
    GL_INVALID_INDEX = -1,
    GL_INVALID_OPERATION = 0x502,
    GL_INVALID_VALUE = 0x501,
    GL_LEFT = 0x406,
    GL_LEQUAL = 0x203,
    GL_LINEAR = 0x2601,
    GL_LINEAR_MIPMAP_LINEAR = 0x2703,
    GL_LINK_STATUS = 0x8B82,
    GL_LOWER_LEFT = 0x8CA1,
    GL_MAX_ARRAY_TEXTURE_LAYERS = 0x88FF,
    GL_MAX_DRAW_BUFFERS = 0x8824,
    GL_MAX_TEXTURE_SIZE = 0xD33,
    GL_NEAREST = 0x2600,
    GL_NEGATIVE_ONE_TO_ONE = 0x935E,
    GL_NONE = 0x0,
    GL_NO_ERROR = 0x0,
    GL_NUM_EXTENSIONS = 0x821D,
    GL_ONE = 0x1,
    GL_ONE_MINUS_SRC_ALPHA = 0x303,
    GL_ONE_MINUS_SRC_COLOR = 0x301,
    GL_OUT_OF_MEMORY = 0x505,
    GL_PACK_ALIGNMENT = 0xD05,
    GL_PACK_ROW_LENGTH = 0xD02,
    GL_PACK_SKIP_PIXELS = 0xD04,
    GL_PACK_SKIP_ROWS = 0xD03,
    GL_PIXEL_PACK_BUFFER = 0x88EB,
    GL_PIXEL_PACK_BUFFER_BINDING = 0x88ED,
    GL_PIXEL_UNPACK_BUFFER = 0x88EC,
    GL_PIXEL_UNPACK_BUFFER_BINDING = 0x88EF,
    GL_POLYGON_MODE = 0xB40,
    GL_POLYGON_OFFSET_FILL = 0x8037,
    GL_POLYGON_SMOOTH = 0xB41,
    GL_POLYGON_STIPPLE = 0xB42,
    GL_PRIMITIVE_RESTART = 0x8F9D,
    GL_R11F_G11F_B10F = 0x8C3A,
    GL_R16F = 0x822D,
    GL_R32F = 0x822E,
    GL_R8 = 0x8229,
    GL_RASTERIZER_DISCARD = 0x8C89,
    GL_READ_BUFFER = 0xC02,
    GL_READ_FRAMEBUFFER = 0x8CA8,
    GL_READ_FRAMEBUFFER_BINDING = 0x8CAA,
    GL_RED = 0x1903,
    GL_RENDERER = 0x1F01,
    GL_RG = 0x8227,
    GL_RG16F = 0x822F,
    GL_RG32F = 0x8230,
    GL_RG8 = 0x822B,
    GL_RGB = 0x1907,
    GL_RGB10_A2 = 0x8059,
    GL_RGB16F = 0x881B,
    GL_RGB565 = 0x8D62,
    GL_RGB5_A1 = 0x8057,
    GL_RGB8 = 0x8051,
    GL_RGBA = 0x1908,
    GL_RGBA16 = 0x805B,
    GL_RGBA16F = 0x881A,
    GL_RGBA32F = 0x8814,
    GL_RGBA4 = 0x8056,
    GL_RGBA8 = 0x8058,
    GL_RIGHT = 0x407,
    GL_SAMPLER_BINDING = 0x8919,
    GL_SAMPLE_ALPHA_TO_COVERAGE = 0x809E,
    GL_SAMPLE_ALPHA_TO_ONE = 0x809F,
    GL_SAMPLE_COVERAGE = 0x80A0,
    GL_SAMPLE_MASK = 0x8E51,
    GL_SCISSOR_TEST = 0xC11,
    GL_SRC_COLOR = 0x300,
    GL_SRGB = 0x8C40,
    GL_SRGB8_ALPHA8 = 0x8C43,
    GL_STATIC_DRAW = 0x88E4,
    GL_STREAM_DRAW = 0x88E0,
    GL_TEXTURE = 0x1702,
    GL_TEXTURE0 = 0x84C0,
    GL_TEXTURE_2D = 0xDE1,
    GL_TEXTURE_2D_ARRAY = 0x8C1A,
    GL_TEXTURE_BINDING_2D = 0x8069,
    GL_TEXTURE_BINDING_2D_ARRAY = 0x8C1D,
    GL_TEXTURE_MAG_FILTER = 0x2800,
    GL_TEXTURE_MAX_LEVEL = 0x813D,
    GL_TEXTURE_MIN_FILTER = 0x2801,
    GL_TEXTURE_WRAP_S = 0x2802,
    GL_TEXTURE_WRAP_T = 0x2803,
    GL_TRANSFORM_FEEDBACK_ACTIVE = 0x8E24,
    GL_TRANSFORM_FEEDBACK_PAUSED = 0x8E23,
    GL_TRIANGLES = 0x4,
    GL_TRIANGLE_STRIP = 0x5,
    GL_UNIFORM_BUFFER = 0x8A11,
    GL_UNIFORM_BUFFER_BINDING = 0x8A28,
    GL_UNIFORM_BUFFER_SIZE = 0x8A2A,
    GL_UNIFORM_BUFFER_START = 0x8A29,
    GL_UNPACK_ALIGNMENT = 0xCF5,
    GL_UNPACK_FLIP_Y_WEBGL = 0x9240,
    GL_UNPACK_IMAGE_HEIGHT = 0x806E,
    GL_UNPACK_PREMULTIPLY_ALPHA_WEBGL = 0x9241,
    GL_UNPACK_ROW_LENGTH = 0xCF2,
    GL_UNPACK_SKIP_IMAGES = 0x806D,
    GL_UNPACK_SKIP_PIXELS = 0xCF4,
    GL_UNPACK_SKIP_ROWS = 0xCF3,
    GL_UNPACK_SWAP_BYTES = 0xCF0,
    GL_UNSIGNED_BYTE = 0x1401,
    GL_UNSIGNED_INT = 0x1405,
    GL_UNSIGNED_INT_24_8 = 0x84FA,
    GL_UNSIGNED_INT_2_10_10_10_REV = 0x8368,
    GL_UNSIGNED_SHORT = 0x1403,
    GL_UPPER_LEFT = 0x8CA2,
    GL_VERSION = 0x1F02,
    GL_VERTEX_ARRAY_BINDING = 0x85B5,
    GL_VERTEX_SHADER = 0x8B31,
    GL_VIEWPORT = 0xBA2,
    GL_ZERO = 0x0,
};

// Common to 3.3 core and ES 3.0.
// clang-format off
#define GL_FUNCTIONS(X) \
    X(void, ActiveTexture, (GLenum)) \
    X(void, AttachShader, (GLuint, GLuint)) \
    X(void, BindBuffer, (GLenum, GLuint)) \
    X(void, BindBufferBase, (GLenum, GLuint, GLuint)) \
    X(void, BindBufferRange, (GLenum, GLuint, GLuint, ptrdiff_t, ptrdiff_t)) \
    X(void, BindFramebuffer, (GLenum, GLuint)) \
    X(void, BindSampler, (GLuint, GLuint)) \
    X(void, BindTexture, (GLenum, GLuint)) \
    X(void, BindVertexArray, (GLuint)) \
    X(void, BlendEquation, (GLenum)) \
    X(void, BlendEquationSeparate, (GLenum, GLenum)) \
    X(void, BlendFuncSeparate, (GLenum, GLenum, GLenum, GLenum)) \
    X(void, BlitFramebuffer, (GLint, GLint, GLint, GLint, GLint, GLint, GLint, GLint, \
      GLbitfield, GLenum)) \
    X(void, BufferData, (GLenum, ptrdiff_t, const void *, GLenum)) \
    X(void, BufferSubData, (GLenum, ptrdiff_t, ptrdiff_t, const void *)) \
    X(GLenum, CheckFramebufferStatus, (GLenum)) \
    X(void, ClearBufferfv, (GLenum, GLint, const float *)) \
    X(void, ColorMask, (GLboolean, GLboolean, GLboolean, GLboolean)) \
    X(void, CompileShader, (GLuint)) \
    X(GLuint, CreateProgram, (void)) \
    X(GLuint, CreateShader, (GLenum)) \
    X(void, DeleteBuffers, (GLsizei, const GLuint *)) \
    X(void, DeleteFramebuffers, (GLsizei, const GLuint *)) \
    X(void, DeleteProgram, (GLuint)) \
    X(void, DeleteSamplers, (GLsizei, const GLuint *)) \
    X(void, DeleteShader, (GLuint)) \
    X(void, DeleteTextures, (GLsizei, const GLuint *)) \
    X(void, DeleteVertexArrays, (GLsizei, const GLuint *)) \
    X(void, DepthFunc, (GLenum)) \
    X(void, DepthMask, (GLboolean)) \
    X(void, Disable, (GLenum)) \
    X(void, DrawArrays, (GLenum, GLint, GLsizei)) \
    X(void, DrawArraysInstanced, (GLenum, GLint, GLsizei, GLsizei)) \
    X(void, DrawBuffers, (GLsizei, const GLenum *)) \
    X(void, DrawElementsInstanced, (GLenum, GLsizei, GLenum, const void *, GLsizei)) \
    X(void, Enable, (GLenum)) \
    X(void, EnableVertexAttribArray, (GLuint)) \
    X(void, FramebufferTexture2D, (GLenum, GLenum, GLenum, GLuint, GLint)) \
    X(void, FrontFace, (GLenum)) \
    X(void, GenBuffers, (GLsizei, GLuint *)) \
    X(void, GenFramebuffers, (GLsizei, GLuint *)) \
    X(void, GenSamplers, (GLsizei, GLuint *)) \
    X(void, GenTextures, (GLsizei, GLuint *)) \
    X(void, GenVertexArrays, (GLsizei, GLuint *)) \
    X(GLenum, GetError, (void)) \
    X(void, GetFloatv, (GLenum, float *)) \
    X(void, GetFramebufferAttachmentParameteriv, (GLenum, GLenum, GLenum, GLint *)) \
    X(void, GetIntegeri_v, (GLenum, GLuint, GLint *)) \
    X(void, GetIntegerv, (GLenum, GLint *)) \
    X(void, GetProgramInfoLog, (GLuint, GLsizei, GLsizei *, char *)) \
    X(void, GetProgramiv, (GLuint, GLenum, GLint *)) \
    X(void, GetShaderInfoLog, (GLuint, GLsizei, GLsizei *, char *)) \
    X(void, GetShaderiv, (GLuint, GLenum, GLint *)) \
    X(const char *, GetString, (GLenum)) \
    X(const char *, GetStringi, (GLenum, GLuint)) \
    X(GLuint, GetUniformBlockIndex, (GLuint, const char *)) \
    X(GLint, GetUniformLocation, (GLuint, const char *)) \
    X(GLboolean, IsEnabled, (GLenum)) \
    X(GLboolean, IsTexture, (GLuint)) \
    X(void, LinkProgram, (GLuint)) \
    X(void, PixelStorei, (GLenum, GLint)) \
    X(void, ReadBuffer, (GLenum)) \
    X(void, ReadPixels, (GLint, GLint, GLsizei, GLsizei, GLenum, GLenum, void *)) \
    X(void, SamplerParameteri, (GLuint, GLenum, GLint)) \
    X(void, ShaderSource, (GLuint, GLsizei, const char *const *, const GLint *)) \
    X(void, TexImage2D, (GLenum, GLint, GLint, GLsizei, GLsizei, GLint, GLenum, GLenum, \
      const void *)) \
    X(void, TexImage3D, (GLenum, GLint, GLint, GLsizei, GLsizei, GLsizei, GLint, GLenum, \
      GLenum, const void *)) \
    X(void, TexParameteri, (GLenum, GLenum, GLint)) \
    X(void, TexSubImage2D, (GLenum, GLint, GLint, GLint, GLsizei, GLsizei, GLenum, GLenum, \
      const void *)) \
    X(void, TexSubImage3D, (GLenum, GLint, GLint, GLint, GLint, GLsizei, GLsizei, GLsizei, \
      GLenum, GLenum, const void *)) \
    X(void, Uniform1i, (GLint, GLint)) \
    X(void, Uniform4fv, (GLint, GLsizei, const float *)) \
    X(void, UniformBlockBinding, (GLuint, GLuint, GLuint)) \
    X(void, UseProgram, (GLuint)) \
    X(void, VertexAttribDivisor, (GLuint, GLuint)) \
    X(void, VertexAttribIPointer, (GLuint, GLint, GLenum, GLsizei, const void *)) \
    X(void, VertexAttribPointer, (GLuint, GLint, GLenum, GLboolean, GLsizei, const void *)) \
    X(void, Viewport, (GLint, GLint, GLsizei, GLsizei))

// Each is loaded only where the context has its feature.
#define GL_OPTIONAL_FUNCTIONS(X) \
    X(FEATURE_DESKTOP, void, PolygonMode, (GLenum, GLenum)) \
    X(FEATURE_INDIRECT, void, DrawArraysIndirect, (GLenum, const void *)) \
    X(FEATURE_INDIRECT, void, DrawElementsIndirect, (GLenum, GLenum, const void *)) \
    X(FEATURE_CLIP_CONTROL, void, ClipControl, (GLenum, GLenum)) \
    X(FEATURE_PAUSE_FEEDBACK, void, PauseTransformFeedback, (void)) \
    X(FEATURE_PAUSE_FEEDBACK, void, ResumeTransformFeedback, (void)) \
    X(FEATURE_INDEXED_MASK, void, ColorMaski, (GLuint, GLboolean, GLboolean, GLboolean, \
      GLboolean)) \
    X(FEATURE_INDEXED_MASK, void, Disablei, (GLenum, GLuint)) \
    X(FEATURE_INDEXED_MASK, void, Enablei, (GLenum, GLuint)) \
    X(FEATURE_INDEXED_MASK, GLboolean, IsEnabledi, (GLenum, GLuint)) \
    X(FEATURE_INDEXED_BLEND, void, BlendEquationi, (GLuint, GLenum)) \
    X(FEATURE_INDEXED_BLEND, void, BlendEquationSeparatei, (GLuint, GLenum, GLenum)) \
    X(FEATURE_INDEXED_BLEND, void, BlendFuncSeparatei, (GLuint, GLenum, GLenum, GLenum, GLenum))
// clang-format on

#endif
