// Binary property lists, which Xcode makes of the XML ones when it builds an app.
#include "import/designer/designer.h"

#include <plist/plist.h>
#include <stdlib.h>
#include <string.h>

enum { TRAILER_BYTES = 32, MAX_OBJECTS = 4096, MAX_EXPANDED_BYTES = 256 << 20 };

// What lies past the end reads as zeros.
static uint64_t big_endian(const fleck_text *bytes, uint64_t at, uint64_t size)
{
    uint64_t value = 0;
    for (uint64_t i = 0; i < FLECK_MIN(size, 16U); i++)
        value = value << 8 | (at + i < bytes->size ? (uint8_t)bytes->data[at + i] : 0);
    return value;
}

// libplist copies an object for each reference to it, so a small file can grow without end. No
// object is copied more often than the product of the lengths of all collections.
static bool stays_small(const fleck_text *bytes)
{
    enum { ARRAY = 0xA, DICTIONARY = 0xD, LONG_COUNT = 0xF };
    uint64_t trailer = bytes->size - TRAILER_BYTES;
    uint64_t width = big_endian(bytes, trailer + 6, 1);
    uint64_t objects = big_endian(bytes, trailer + 8, 8);
    uint64_t table = big_endian(bytes, trailer + 24, 8);
    double expanded = (double)bytes->size;
    for (uint64_t i = 0; i < FLECK_MIN(objects, (uint64_t)MAX_OBJECTS); i++) {
        uint64_t at = big_endian(bytes, table + i * width, width);
        uint64_t marker = big_endian(bytes, at, 1);
        uint64_t count = marker & 15;
        if (count == LONG_COUNT)
            count = big_endian(bytes, at + 2, (uint64_t)1 << (big_endian(bytes, at + 1, 1) & 15));
        if (marker >> 4 >= ARRAY)
            expanded *= 1 + (marker >> 4 == DICTIONARY ? 2.0 : 1.0) * (double)count;
    }
    return objects <= MAX_OBJECTS && expanded <= MAX_EXPANDED_BYTES;
}

bool fleck_plist_to_xml(fleck_text *text, const fleck_text *bytes)
{
    if (bytes->size < 8 + TRAILER_BYTES || memcmp(bytes->data, "bplist00", 8) != 0 ||
        !stays_small(bytes))
        return false;
    plist_t list = NULL;
    plist_from_bin(bytes->data, (uint32_t)bytes->size, &list);
    if (!list)
        return false;
    char *xml = NULL;
    uint32_t size = 0;
    plist_to_xml(list, &xml, &size);
    plist_free(list);
    if (!xml)
        return false;
    fleck_source_decode(text, xml, size);
    free(xml);
    return true;
}
