#include "boxes.h"

#include "../window.h"

#define GL_GLEXT_PROTOTYPES
#include <SDL_opengl.h>

float box_trace(const box *solid, const float from[3], const float to[3], float normal[3])
{
    float enters = -1, leaves = 1;
    int face = 0;
    for (int axis = 0; axis < 3; axis++) {
        const float move = to[axis] - from[axis], offset = solid->centre[axis] - from[axis];
        const float half = SDL_copysignf(solid->size[axis] / 2, move);
        if (move == 0 && SDL_fabsf(offset) > SDL_fabsf(half))
            return 2;
        if (move != 0 && (offset - half) / move > enters) {
            enters = (offset - half) / move;
            face = axis;
        }
        if (move != 0)
            leaves = SDL_min(leaves, (offset + half) / move);
    }
    for (int axis = 0; axis < 3; axis++)
        normal[axis] = axis == face ? SDL_copysignf(1, from[axis] - to[axis]) : 0;
    return enters >= 0 && enters <= leaves ? enters : 2;
}

// The three masks spell out a cube as one strip of 14 corners.
static const char *const VERTEX_SHADER =
    "#version 330 core\n"
    "uniform mat4 view, projection; uniform vec3 centre, size; out vec3 place;\n"
    "void main() {\n"
    "    vec3 corner = vec3(ivec3(0x287A, 0x02AF, 0x31E3) >> gl_VertexID & 1);\n"
    "    place = centre + size * (corner - 0.5);\n"
    "    gl_Position = projection * view * vec4(place, 1);\n"
    "}";

static const char *const FRAGMENT_SHADER =
    "#version 330 core\n"
    "uniform float glow; in vec3 place; out vec4 color;\n"
    "void main() {\n"
    "    vec3 normal = normalize(cross(dFdx(place), dFdy(place)));\n"
    "    float light = 0.6 + 0.4 * dot(normal, vec3(0.3, 0.85, 0.4));\n"
    "    color = vec4((vec3(0.02, 0.026, 0.04) + glow * vec3(0.4, 0.1, 0.01)) * light, 1);\n"
    "}";

void boxes_prepare(void)
{
    const GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        const GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, i ? &FRAGMENT_SHADER : &VERTEX_SHADER, NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    require(glGetError() == GL_NO_ERROR, "the boxes' shader does not compile");
    // This is set once, since Fleck leaves the GL state as it finds it.
    GLuint no_vertices;
    glGenVertexArrays(1, &no_vertices);
    glBindVertexArray(no_vertices);
    glEnable(GL_DEPTH_TEST);
}

static GLint uniform(const char *name)
{
    GLint program;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    return glGetUniformLocation((GLuint)program, name);
}

void box_draw(const box *solid, const fleck_camera *camera)
{
    glUniformMatrix4fv(uniform("view"), 1, GL_FALSE, camera->view);
    glUniformMatrix4fv(uniform("projection"), 1, GL_FALSE, camera->projection);
    glUniform3fv(uniform("centre"), 1, solid->centre);
    glUniform3fv(uniform("size"), 1, solid->size);
    glUniform1f(uniform("glow"), solid->glow);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 14);
}
