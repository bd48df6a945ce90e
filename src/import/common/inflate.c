#include "import/common/importer.h"

#define ZLIB_CONST
#include <zlib.h>

enum { MAX_INFLATED_BYTES = 72 << 20 }; // a TIFF of 4096 by 4096 fits

bool fleck_inflate(fleck_text *inflated, const fleck_text *bytes)
{
    z_stream stream = {.next_in = (const Bytef *)bytes->data, .avail_in = (uInt)bytes->size};
    if (inflateInit2(&stream, MAX_WBITS + 32) != Z_OK) // + 32: gzip or zlib, by the header
        return false;
    int state = Z_OK;
    while (state == Z_OK && inflated->size <= MAX_INFLATED_BYTES && !inflated->failed) {
        Bytef chunk[16384];
        stream.next_out = chunk;
        stream.avail_out = sizeof chunk;
        state = inflate(&stream, Z_NO_FLUSH);
        fleck_text_append(inflated, chunk, sizeof chunk - stream.avail_out);
    }
    inflateEnd(&stream);
    return state == Z_STREAM_END && !inflated->failed;
}
