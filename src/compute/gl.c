// The device of OpenGL 4.3 and OpenGL ES 3.1.
#include "device.h"
#include "opengl.h"

#include "core/base/support.h"

// A binding point of storage or uniform buffers, as the game had it.
typedef struct gl_binding {
    GLint buffer;
    GLint64 start, size;
} gl_binding;

static const GLenum plain_targets[][2] = {
    {GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING},
    {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING},
    {GL_DISPATCH_INDIRECT_BUFFER, GL_DISPATCH_INDIRECT_BUFFER_BINDING},
    {GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER},
    {GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER}};

typedef struct gl_compute {
    fleck_device device; // first
    const fleck_allocator *allocator;
    const char *header;
    GLuint uniforms, rows, nothing, sampler;

    bool entered; // the game's state is saved below
    GLint program, targets[FLECK_COUNT_OF(plain_targets)];
    gl_binding bindings[FLECK_BUFFERS + 1];

#define DECLARE(result, name, parameters) \
    result(GL_CALL *name) parameters; // NOLINT(bugprone-macro-parentheses)
    GL_COMPUTE_FUNCTIONS(DECLARE)
#undef DECLARE
} gl_compute;

static gl_compute *enter(fleck_device *device)
{
    gl_compute *gl = (gl_compute *)device;
    if (gl->entered)
        return gl;
    gl->entered = true;
    gl->GetIntegerv(GL_CURRENT_PROGRAM, &gl->program);
    for (int i = 0; i < FLECK_COUNT_OF(plain_targets); i++)
        gl->GetIntegerv(plain_targets[i][1], &gl->targets[i]);

    // The start and the size follow the binding among the names.
    for (GLuint i = 0; i <= FLECK_BUFFERS; i++) {
        const GLenum name = plain_targets[i == FLECK_BUFFERS][1];
        gl_binding *saved = &gl->bindings[i];
        *saved = (gl_binding){0};
        gl->GetIntegeri_v(name, i, &saved->buffer);
        if (saved->buffer) {
            gl->GetInteger64i_v(name + 1, i, &saved->start);
            gl->GetInteger64i_v(name + 2, i, &saved->size);
        }
    }
    return gl;
}

static void flush(fleck_device *device)
{
    gl_compute *gl = (gl_compute *)device;
    if (!gl->entered)
        return;
    gl->entered = false;
    gl->UseProgram((GLuint)gl->program);
    for (GLuint i = 0; i <= FLECK_BUFFERS; i++) {
        const GLenum target = plain_targets[i == FLECK_BUFFERS][0];
        const gl_binding *saved = &gl->bindings[i];
        if (saved->size)
            gl->BindBufferRange(target, i, (GLuint)saved->buffer, (ptrdiff_t)saved->start,
                                (ptrdiff_t)saved->size);
        else
            gl->BindBufferBase(target, i, (GLuint)saved->buffer);
    }
    for (int i = 0; i < FLECK_COUNT_OF(plain_targets); i++)
        gl->BindBuffer(plain_targets[i][0], (GLuint)gl->targets[i]);
}

static void finish(fleck_device *device)
{
    flush(device);
    ((gl_compute *)device)->Finish();
}

static bool create_buffer(fleck_device *device, fleck_device_buffer *buffer, size_t bytes,
                          bool readable)
{
    gl_compute *gl = enter(device);
    GLuint name = 0;
    gl->GenBuffers(1, &name);
    gl->BindBuffer(GL_COPY_WRITE_BUFFER, name);
    gl->BufferData(GL_COPY_WRITE_BUFFER, (ptrdiff_t)bytes, NULL,
                   readable ? GL_STREAM_READ : GL_DYNAMIC_COPY);

    // Its size tells whether that worked, and leaves the game its own errors.
    GLint64 size = 0;
    gl->GetBufferParameteri64v(GL_COPY_WRITE_BUFFER, GL_BUFFER_SIZE, &size);
    if (size == (GLint64)bytes) {
        buffer->handle = name;
        return true;
    }
    gl->GetError();
    gl->DeleteBuffers(1, &name);
    return false;
}

// A sync object is a pointer.
static GLsync sync_of(const fleck_device_buffer *buffer)
{
    return buffer->pointer;
}

static void destroy_buffer(fleck_device *device, fleck_device_buffer *buffer)
{
    gl_compute *gl = enter(device);
    const GLuint name = (GLuint)buffer->handle;
    gl->DeleteSync(sync_of(buffer));
    gl->DeleteBuffers(1, &name);
}

static void write_buffer(fleck_device *device, const fleck_device_buffer *to, size_t offset,
                         const void *data, size_t bytes)
{
    gl_compute *gl = enter(device);
    gl->BindBuffer(GL_COPY_WRITE_BUFFER, (GLuint)to->handle);
    gl->BufferSubData(GL_COPY_WRITE_BUFFER, (ptrdiff_t)offset, (ptrdiff_t)bytes, data);
}

static void copy_buffer(fleck_device *device, const fleck_device_buffer *from, size_t from_offset,
                        const fleck_device_buffer *to, size_t to_offset, size_t bytes)
{
    gl_compute *gl = enter(device);
    gl->BindBuffer(GL_COPY_READ_BUFFER, (GLuint)from->handle);
    gl->BindBuffer(GL_COPY_WRITE_BUFFER, (GLuint)to->handle);
    gl->CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, (ptrdiff_t)from_offset,
                          (ptrdiff_t)to_offset, (ptrdiff_t)bytes);
}

static void fence(fleck_device *device, fleck_device_buffer *readable)
{
    gl_compute *gl = enter(device);
    gl->DeleteSync(sync_of(readable));
    readable->pointer = gl->FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
}

static bool read_buffer(fleck_device *device, fleck_device_buffer *readable, size_t offset,
                        void *to, size_t bytes, bool wait)
{
    // Mapping waits by itself.
    gl_compute *gl = enter(device);
    if (!wait &&
        gl->ClientWaitSync(sync_of(readable), GL_SYNC_FLUSH_COMMANDS_BIT, 0) == GL_TIMEOUT_EXPIRED)
        return false;

    gl->BindBuffer(GL_COPY_READ_BUFFER, (GLuint)readable->handle);
    const void *mapped = gl->MapBufferRange(GL_COPY_READ_BUFFER, (ptrdiff_t)offset,
                                            (ptrdiff_t)bytes, GL_MAP_READ_BIT);
    device->failed |= !mapped;
    if (!mapped)
        return false;
    memcpy(to, mapped, bytes);
    gl->UnmapBuffer(GL_COPY_READ_BUFFER);
    return true;
}

static uint64_t compile(fleck_device *device, const void *code, size_t bytes, char *log,
                        size_t log_size)
{
    gl_compute *gl = enter(device);
    const GLuint shader = gl->CreateShader(GL_COMPUTE_SHADER), program = gl->CreateProgram();
    gl->ShaderSource(shader, 2, (const char *const[]){gl->header, code},
                     (const GLint[]){(GLint)strlen(gl->header), (GLint)bytes - 1});
    gl->CompileShader(shader);
    gl->AttachShader(program, shader);
    gl->LinkProgram(program);

    GLint linked = 0;
    gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        gl->GetShaderInfoLog(shader, (GLint)log_size, NULL, log);
        if (!log[0])
            gl->GetProgramInfoLog(program, (GLint)log_size, NULL, log);
        gl->DeleteProgram(program);
    }
    gl->DeleteShader(shader);
    return linked ? program : 0;
}

static void destroy_shader(fleck_device *device, uint64_t shader)
{
    enter(device)->DeleteProgram((GLuint)shader);
}

// Has the texture bound, with a sampler that takes any, and puts what was there in its place.
static void swap_texture(const gl_compute *gl, GLint *texture, GLint *sampler)
{
    GLint unit, texture_before, sampler_before;
    gl->GetIntegerv(GL_ACTIVE_TEXTURE, &unit);
    gl->ActiveTexture(GL_TEXTURE0 + FLECK_TEXTURE_BINDING);
    gl->GetIntegerv(GL_TEXTURE_BINDING_2D, &texture_before);
    gl->GetIntegerv(GL_SAMPLER_BINDING, &sampler_before);
    gl->BindTexture(GL_TEXTURE_2D, (GLuint)*texture);
    gl->BindSampler(FLECK_TEXTURE_BINDING, (GLuint)*sampler);
    gl->ActiveTexture((GLenum)unit);
    *texture = texture_before;
    *sampler = sampler_before;
}

// New storage for each dispatch spares it a wait for the last.
static void stream(const gl_compute *gl, GLenum target, int binding, GLuint buffer,
                   const void *data, size_t bytes)
{
    gl->BindBufferBase(target, (GLuint)binding, buffer);
    gl->BufferData(target, (ptrdiff_t)bytes, data, GL_STREAM_DRAW);
}

static void dispatch(fleck_device *device, const fleck_dispatch *given)
{
    gl_compute *gl = enter(device);
    gl->UseProgram((GLuint)given->shader);
    for (GLuint i = 0; i < FLECK_BUFFERS; i++)
        gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, i,
                           given->buffers[i] ? (GLuint)given->buffers[i]->handle : gl->nothing);
    stream(gl, GL_UNIFORM_BUFFER, FLECK_BUFFERS, gl->uniforms, given->uniforms,
           given->uniform_bytes);
    if (given->row_bytes)
        stream(gl, GL_SHADER_STORAGE_BUFFER, given->row_binding, gl->rows, given->rows,
               given->row_bytes);
    GLint texture = (GLint)given->texture, sampler = (GLint)gl->sampler;
    if (given->texture)
        swap_texture(gl, &texture, &sampler);

    if (given->indirect) {
        gl->BindBuffer(GL_DISPATCH_INDIRECT_BUFFER, (GLuint)given->indirect->handle);
        gl->DispatchComputeIndirect((ptrdiff_t)(given->indirect_word * sizeof(uint32_t)));
    } else {
        gl->DispatchCompute(given->groups[0], given->groups[1], 1);
    }
    gl->Barrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT |
                GL_BUFFER_UPDATE_BARRIER_BIT | GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT);
    if (given->texture)
        swap_texture(gl, &texture, &sampler);
}

static void destroy(fleck_device *device, bool lost)
{
    gl_compute *gl = (gl_compute *)device;
    if (!lost) {
        flush(device);
        gl->DeleteBuffers(3, (const GLuint[]){gl->uniforms, gl->rows, gl->nothing});
        gl->DeleteSamplers(1, &gl->sampler);
    }
    fleck_release(gl->allocator, gl, sizeof *gl);
}

static const fleck_device_calls gl_calls = {
    create_buffer, destroy_buffer, write_buffer, copy_buffer, fence,  read_buffer,
    compile,       destroy_shader, dispatch,     flush,       finish, destroy};

static bool load_functions(gl_compute *gl, void *(*loader)(const char *name))
{
#define ENTRY(result, name, parameters) {"gl" #name, offsetof(gl_compute, name)},
    static const struct {
        const char *name;
        size_t offset;
    } functions[] = {GL_COMPUTE_FUNCTIONS(ENTRY)};
#undef ENTRY

    bool loaded = true;
    for (int i = 0; i < FLECK_COUNT_OF(functions); i++) {
        // Windows has a macro named MemoryBarrier.
        void *address =
            loader(strcmp(functions[i].name, "glBarrier") ? functions[i].name : "glMemoryBarrier");
        memcpy((char *)gl + functions[i].offset, &address, sizeof address);
        loaded &= address != NULL;
    }
    return loaded;
}

static bool has_extension(const gl_compute *gl, const char *name)
{
    GLint count = 0;
    gl->GetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (GLint i = 0; i < count; i++)
        if (!strcmp((const char *)gl->GetStringi(GL_EXTENSIONS, (GLuint)i), name))
            return true;
    return false;
}

// Returns what the context lacks, or NULL.
static const char *inspect_context(gl_compute *gl, void *(*loader)(const char *name))
{
    const bool loaded = loader && load_functions(gl, loader);
    const char *version = gl->GetString ? (const char *)gl->GetString(GL_VERSION) : NULL;
    if (!version)
        return "there is neither OpenGL nor Vulkan to run compute shaders";
    const bool embedded = !strncmp(version, "OpenGL ES", 9);
    version += strcspn(version, "0123456789");
    const int number =
        version[0] && version[1] == '.' ? 10 * (version[0] - '0') + version[2] - '0' : 0;
    if (!loaded || number < (embedded ? 31 : 43))
        return "compute shaders need OpenGL 4.3 or OpenGL ES 3.1, and the context is older";

    if (!embedded)
        gl->header = "#version 430\n";
    else if (number > 31)
        gl->header = "#version 320 es\n";
    else if (has_extension(gl, "GL_EXT_gpu_shader5"))
        gl->header = "#version 310 es\n#extension GL_EXT_gpu_shader5 : require\n";
    else
        return "OpenGL ES 3.1 needs GL_EXT_gpu_shader5 for exact arithmetic, and the context lacks "
               "it";

    GLint blocks = 0;
    GLint64 bytes = 0;
    gl->GetIntegerv(GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS, &blocks);
    gl->GetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &bytes);
    gl->device.max_buffer_bytes = (size_t)FLECK_CLAMP(bytes, 0, INT32_MAX) / 16 * 16;
    return blocks < FLECK_BUFFERS ? "the device's compute shaders have fewer than 8 storage buffers"
                                  : NULL;
}

fleck_compute *fleck_compute_create_gl(void *(*loader)(const char *name),
                                       const fleck_compute_definition *definition,
                                       fleck_error *error)
{
    fleck_compute *compute = fleck_create_compute(definition, error);
    if (!compute)
        return NULL;
    gl_compute found = {.device.calls = &gl_calls, .allocator = fleck_compute_allocator(compute)};
    const char *lacks = inspect_context(&found, loader);
    if (lacks) {
        fleck_give_device(compute, NULL, lacks);
        return compute;
    }

    gl_compute *gl = fleck_allocate(found.allocator, sizeof *gl);
    if (!gl) {
        fleck_compute_destroy(compute);
        fleck_fail_memory(error, NULL);
        return NULL;
    }
    *gl = found;
    enter(&gl->device);
    gl->GenBuffers(1, &gl->uniforms);
    gl->GenBuffers(1, &gl->rows);
    gl->GenBuffers(1, &gl->nothing);
    stream(gl, GL_SHADER_STORAGE_BUFFER, 0, gl->nothing, NULL, 256);
    gl->GenSamplers(1, &gl->sampler);
    gl->SamplerParameteri(gl->sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->SamplerParameteri(gl->sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    flush(&gl->device);
    fleck_give_device(compute, &gl->device, NULL);
    return compute;
}
