// Takes the place of the mesh readers in a build without assimp.
#include "file/assets.h"

#include "core/base/support.h"

bool fleck_decode_mesh(fleck_description *description, const char *name,
                       const fleck_mesh_source *source, fleck_error *error)
{
    (void)description;
    (void)source;
    return fleck_fail(error, FLECK_ERROR_UNSUPPORTED, name, NULL,
                      "this Fleck was built without assimp, so it reads no mesh files");
}
