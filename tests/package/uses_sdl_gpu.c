// Links fleck::sdl_gpu alone.
#include <fleck/sdl_gpu.h>

int main(void)
{
    fleck_error error;
    return fleck_sdl_gpu_create(NULL, &error) || error.status != FLECK_ERROR_ARGUMENT;
}
