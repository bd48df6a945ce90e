#include "fleck/glslang.h"

#include "core/base/support.h"

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <string.h>

static bool refuse(const char *log, fleck_error *error)
{
    size_t length = strlen(log);
    while (length > 0 && (log[length - 1] == '\n' || log[length - 1] == ' '))
        length--;
    return fleck_fail(error, FLECK_ERROR_INVALID, NULL, NULL, "%.*s", (int)length, log);
}

static bool link_and_hand_over(glslang_shader_t *shader, fleck_code_sink *sink, void *sink_user,
                               fleck_error *error)
{
    glslang_program_t *program = glslang_program_create();
    glslang_program_add_shader(program, shader);

    bool done =
        glslang_program_link(program, GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT) ||
        refuse(glslang_program_get_info_log(program), error);
    if (done) {
        glslang_program_SPIRV_generate(program, GLSLANG_STAGE_FRAGMENT);
        done = sink(sink_user, glslang_program_SPIRV_get_ptr(program),
                    glslang_program_SPIRV_get_size(program) * sizeof(uint32_t)) ||
               fleck_fail_memory(error, NULL);
    }

    glslang_program_delete(program);
    return done;
}

bool fleck_glslang_compile(void *user, const char *source, fleck_shader_language language,
                           fleck_code_sink *sink, void *sink_user, fleck_error *error)
{
    (void)user;
    if (language != FLECK_LANGUAGE_SPIRV)
        return fleck_fail(error, FLECK_ERROR_UNSUPPORTED, NULL, NULL,
                          "glslang makes only SPIR-V; for this device, give compiled code");

    const glslang_input_t input = {.language = GLSLANG_SOURCE_GLSL,
                                   .stage = GLSLANG_STAGE_FRAGMENT,
                                   .client = GLSLANG_CLIENT_VULKAN,
                                   .client_version = GLSLANG_TARGET_VULKAN_1_0,
                                   .target_language = GLSLANG_TARGET_SPV,
                                   .target_language_version = GLSLANG_TARGET_SPV_1_0,
                                   .code = source,
                                   .default_version = 450,
                                   .default_profile = GLSLANG_NO_PROFILE,
                                   .messages = GLSLANG_MSG_DEFAULT_BIT,
                                   .resource = glslang_default_resource()};

    // glslang counts these calls, so the game may use it too.
    glslang_initialize_process();
    glslang_shader_t *shader = glslang_shader_create(&input);
    const bool done =
        glslang_shader_preprocess(shader, &input) && glslang_shader_parse(shader, &input)
            ? link_and_hand_over(shader, sink, sink_user, error)
            : refuse(glslang_shader_get_info_log(shader), error);
    glslang_shader_delete(shader);
    glslang_finalize_process();
    return done;
}
