// Links fleck::vulkan alone.
#include <fleck/vulkan.h>

int main(void)
{
    fleck_error error;
    return fleck_vulkan_create(NULL, &error) || error.status != FLECK_ERROR_ARGUMENT;
}
