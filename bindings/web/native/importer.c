// Turns a PixiJS file into a pack.
#include "web.h"

#include "import/common/importer.h"

#include <stdlib.h>
#include <string.h>

// Only other formats have gzipped images.
bool fleck_inflate(fleck_text *inflated, const fleck_text *bytes)
{
    (void)inflated;
    (void)bytes;
    return false;
}

static fleck_description *convert(const char *path)
{
    fleck_text bytes, text = {0};
    if (!fleck_read_effect_file(path, &bytes, web_error()))
        return NULL;
    fleck_source_decode(&text, bytes.data, bytes.size);

    const fleck_effect_definition definition = web_definition();
    fleck_description *description = NULL;
    if (text.failed)
        fleck_fail_memory(web_error(), path);
    else if (fleck_pixi_format.recognises(text.data + strspn(text.data, " \t\n")))
        description = fleck_convert(&fleck_pixi_format, &text, path, &definition, web_error());
    else
        fleck_fail(web_error(), FLECK_ERROR_INVALID, path, "line 1",
                   "not a configuration of PixiJS's particle-emitter");

    fleck_text_free(&bytes);
    fleck_text_free(&text);
    return description;
}

const double *web_import(const char *path)
{
    fleck_description *description = convert(path);
    if (!description)
        return NULL;

    const size_t size = fleck_description_pack(description, NULL, 0);
    void *pack = malloc(size);
    if (pack)
        fleck_description_pack(description, pack, size);
    else
        fleck_fail_memory(web_error(), path);
    fleck_description_destroy(description);
    return pack ? WEB_ROW(web_address(pack), size) : NULL;
}
