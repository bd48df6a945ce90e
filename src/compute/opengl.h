// The part of OpenGL that compute uses, so that no header or library of it is needed.
#ifndef FLECK_COMPUTE_OPENGL_H
#define FLECK_COMPUTE_OPENGL_H

#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
#define GL_CALL __stdcall
#else
#define GL_CALL
#endif

typedef unsigned GLenum, GLuint;
typedef int GLint;
typedef int64_t GLint64;
typedef void *GLsync;

enum {
    GL_VERSION = 0x1F02,
    GL_EXTENSIONS = 0x1F03,
    GL_NUM_EXTENSIONS = 0x821D,
    GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS = 0x90DB,
    GL_MAX_SHADER_STORAGE_BLOCK_SIZE = 0x90DE,

    GL_COPY_READ_BUFFER = 0x8F36,
    GL_COPY_WRITE_BUFFER = 0x8F37,
    GL_UNIFORM_BUFFER = 0x8A11,
    GL_UNIFORM_BUFFER_BINDING = 0x8A28,
    GL_SHADER_STORAGE_BUFFER = 0x90D2,
    GL_SHADER_STORAGE_BUFFER_BINDING = 0x90D3,
    GL_DISPATCH_INDIRECT_BUFFER = 0x90EE,
    GL_DISPATCH_INDIRECT_BUFFER_BINDING = 0x90EF,
    GL_BUFFER_SIZE = 0x8764,
    GL_STREAM_DRAW = 0x88E0,
    GL_STREAM_READ = 0x88E1,
    GL_DYNAMIC_COPY = 0x88EA,
    GL_MAP_READ_BIT = 0x1,

    GL_SYNC_GPU_COMMANDS_COMPLETE = 0x9117,
    GL_SYNC_FLUSH_COMMANDS_BIT = 0x1,
    GL_TIMEOUT_EXPIRED = 0x911B,
    GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT = 0x1,
    GL_COMMAND_BARRIER_BIT = 0x40,
    GL_BUFFER_UPDATE_BARRIER_BIT = 0x200,
    GL_SHADER_STORAGE_BARRIER_BIT = 0x2000,

    GL_COMPUTE_SHADER = 0x91B9,
    GL_LINK_STATUS = 0x8B82,
    GL_CURRENT_PROGRAM = 0x8B8D,

    GL_TEXTURE_2D = 0x0DE1,
    GL_TEXTURE0 = 0x84C0,
    GL_ACTIVE_TEXTURE = 0x84E0,
    GL_TEXTURE_BINDING_2D = 0x8069,
    GL_SAMPLER_BINDING = 0x8919,
    GL_TEXTURE_MAG_FILTER = 0x2800,
    GL_TEXTURE_MIN_FILTER = 0x2801,
    GL_NEAREST = 0x2600,
};

// clang-format off
#define GL_COMPUTE_FUNCTIONS(F) \
    F(void, ActiveTexture, (GLenum)) \
    F(void, AttachShader, (GLuint, GLuint)) \
    F(void, Barrier, (GLuint)) \
    F(void, BindBuffer, (GLenum, GLuint)) \
    F(void, BindBufferBase, (GLenum, GLuint, GLuint)) \
    F(void, BindBufferRange, (GLenum, GLuint, GLuint, ptrdiff_t, ptrdiff_t)) \
    F(void, BindSampler, (GLuint, GLuint)) \
    F(void, BindTexture, (GLenum, GLuint)) \
    F(void, BufferData, (GLenum, ptrdiff_t, const void *, GLenum)) \
    F(void, BufferSubData, (GLenum, ptrdiff_t, ptrdiff_t, const void *)) \
    F(GLenum, ClientWaitSync, (GLsync, GLuint, uint64_t)) \
    F(void, CompileShader, (GLuint)) \
    F(void, CopyBufferSubData, (GLenum, GLenum, ptrdiff_t, ptrdiff_t, ptrdiff_t)) \
    F(GLuint, CreateProgram, (void)) \
    F(GLuint, CreateShader, (GLenum)) \
    F(void, DeleteBuffers, (GLint, const GLuint *)) \
    F(void, DeleteProgram, (GLuint)) \
    F(void, DeleteSamplers, (GLint, const GLuint *)) \
    F(void, DeleteShader, (GLuint)) \
    F(void, DeleteSync, (GLsync)) \
    F(void, DispatchCompute, (GLuint, GLuint, GLuint)) \
    F(void, DispatchComputeIndirect, (ptrdiff_t)) \
    F(GLsync, FenceSync, (GLenum, GLuint)) \
    F(void, Finish, (void)) \
    F(void, GenBuffers, (GLint, GLuint *)) \
    F(void, GenSamplers, (GLint, GLuint *)) \
    F(void, GetBufferParameteri64v, (GLenum, GLenum, GLint64 *)) \
    F(GLenum, GetError, (void)) \
    F(void, GetInteger64i_v, (GLenum, GLuint, GLint64 *)) \
    F(void, GetInteger64v, (GLenum, GLint64 *)) \
    F(void, GetIntegeri_v, (GLenum, GLuint, GLint *)) \
    F(void, GetIntegerv, (GLenum, GLint *)) \
    F(void, GetProgramInfoLog, (GLuint, GLint, GLint *, char *)) \
    F(void, GetProgramiv, (GLuint, GLenum, GLint *)) \
    F(void, GetShaderInfoLog, (GLuint, GLint, GLint *, char *)) \
    F(const unsigned char *, GetString, (GLenum)) \
    F(const unsigned char *, GetStringi, (GLenum, GLuint)) \
    F(void, LinkProgram, (GLuint)) \
    F(void *, MapBufferRange, (GLenum, ptrdiff_t, ptrdiff_t, GLuint)) \
    F(void, SamplerParameteri, (GLuint, GLenum, GLint)) \
    F(void, ShaderSource, (GLuint, GLint, const char *const *, const GLint *)) \
    F(unsigned char, UnmapBuffer, (GLenum)) \
    F(void, UseProgram, (GLuint))
// clang-format on

#endif
