#version 330

void main()
{
    gl_Position = vec4((vec2(float(gl_VertexID & 1), float(gl_VertexID >> 1)) * 4.0) - vec2(1.0), 0.0, 1.0);
}

