// Links fleck::glslang alone.
#include <fleck/glslang.h>

int main(void)
{
    fleck_error error;
    return fleck_glslang_compile(NULL, "#version 450\nnonsense", FLECK_LANGUAGE_SPIRV, NULL, NULL,
                                 &error) ||
           error.status != FLECK_ERROR_INVALID;
}
