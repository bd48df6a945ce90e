// Text as people save it, and numbers in it, whatever the locale.
#ifndef FLECK_TEXT_H
#define FLECK_TEXT_H

#include "core/base/support.h"

// A fleck_buffer on the default heap whose bytes are always followed by a zero. Start from {0}.
// After a failed allocation `failed` is set and appending does nothing. `size` may be lowered.
typedef struct fleck_text {
    char *data;
    size_t size;
    bool failed;
    fleck_buffer storage;
} fleck_text;

FLECK_API void fleck_text_append(fleck_text *text, const void *bytes, size_t size);
FLECK_API void fleck_text_add(fleck_text *text, const char *words);
FLECK_API void fleck_text_add_code_point(fleck_text *text, uint32_t code);
FLECK_API void fleck_text_free(fleck_text *text);

// Appends a file's text as UTF-8 with "\n" line ends and no byte-order mark. UTF-16 is told by its
// mark or its zeros; other bytes pass as they are.
FLECK_API void fleck_text_decode(fleck_text *text, const void *bytes, size_t size);

// Appends the bytes that base64 stands for. False if it holds other characters than its own and
// blanks.
FLECK_API bool fleck_base64_decode(fleck_text *bytes, const char *text);

// The length of the well-formed UTF-8 character at `text`, or 0.
FLECK_API int fleck_utf8_length(const char *text);

// Writes "line:column", from 1 and counted in characters.
FLECK_API void fleck_text_place(const char *text, size_t offset, char place[32]);

// Reads a decimal number, with a comma for the point too if `comma`. Returns its end, or NULL if
// there is none. The value may be infinite.
FLECK_API const char *fleck_number_read(const char *text, bool comma, double *value);

// The shortest text that reads back as the same double.
FLECK_API void fleck_number_write(double value, char text[32]);

// The nearest number of so many significant digits.
FLECK_API double fleck_number_round(double value, int digits);

// The shortest decimal that is the same float: 0.1, not 0.10000000149011612.
FLECK_API double fleck_number_from_float(float value);

#endif
