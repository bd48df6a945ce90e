#include "text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fleck_text_append(fleck_text *text, const void *bytes, size_t size)
{
    if (text->failed)
        return;

    text->storage.used = text->size;
    text->failed = !fleck_buffer_reserve(&text->storage, NULL, text->size + size + 1, true) ||
                   !fleck_buffer_append(&text->storage, NULL, bytes, size);
    if (text->failed)
        return;

    text->data = text->storage.data;
    text->size = text->storage.used;
    text->data[text->size] = 0;
}

void fleck_text_add(fleck_text *text, const char *words)
{
    fleck_text_append(text, words, strlen(words));
}

void fleck_text_add_code_point(fleck_text *text, uint32_t code)
{
    static const unsigned char leads[] = {0, 0xC0, 0xE0, 0xF0};
    if (code > 0x10FFFF || (code >= 0xD800 && code < 0xE000))
        code = 0xFFFD;
    int extra = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    unsigned char bytes[4];
    for (int i = extra; i > 0; i--, code >>= 6)
        bytes[i] = (unsigned char)(0x80 | (code & 0x3F));
    bytes[0] = (unsigned char)(leads[extra] | code);
    fleck_text_append(text, bytes, (size_t)extra + 1);
}

void fleck_text_free(fleck_text *text)
{
    fleck_buffer_release(&text->storage, NULL);
    *text = (fleck_text){0};
}

// `high` is the index of the more significant byte of each unit.
static void append_utf16(fleck_text *text, const unsigned char *bytes, size_t size, int high)
{
    for (size_t i = 0; i + 1 < size; i += 2) {
        uint32_t code = (uint32_t)bytes[i + high] << 8 | bytes[i + 1 - high];
        if (code >> 10 == 0x36 && i + 3 < size && bytes[i + 2 + high] >> 2 == 0x37) {
            i += 2;
            uint32_t low = (bytes[i + high] & 3U) << 8 | bytes[i + 1 - high];
            code = 0x10000 + ((code & 0x3FF) << 10 | low);
        }
        fleck_text_add_code_point(text, code);
    }
}

void fleck_text_decode(fleck_text *text, const void *bytes, size_t size)
{
    const unsigned char *at = bytes;
    size_t start = text->size;
    fleck_text_add(text, "");
    if (size >= 4 && (!memcmp(at, "\xFF\xFE", 2) || (at[0] && !at[1] && !at[3])))
        append_utf16(text, at, size, 1);
    else if (size >= 4 && (!memcmp(at, "\xFE\xFF", 2) || (!at[0] && at[1] && !at[2])))
        append_utf16(text, at, size, 0);
    else
        fleck_text_append(text, at, size);
    if (text->failed)
        return;

    char *to = text->data + start;
    const char *from = to;
    const char *end = text->data + text->size;
    while (!strncmp(from, "\xEF\xBB\xBF", 3))
        from += 3;
    if (end > from && end[-1] == 0x1A) // the end-of-file mark of old DOS tools
        end--;
    for (; from < end; from++) {
        if (*from != '\r')
            *to++ = *from;
        else if (from[1] != '\n' && (from[1] != '\r' || from[2] != '\n'))
            *to++ = '\n';
    }
    *to = 0;
    text->size = (size_t)(to - text->data);
}

bool fleck_base64_decode(fleck_text *bytes, const char *text)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint32_t bits = 0;
    int count = 0;
    for (; *text; text++) {
        const char *digit = strchr(digits, *text);
        if (!digit && !strchr(" \t\n=", *text))
            return false;
        if (!digit)
            continue;
        bits = bits << 6 | (uint32_t)(digit - digits);
        count += 6;
        if (count >= 8) {
            count -= 8;
            fleck_text_append(bytes, &(uint8_t){(uint8_t)(bits >> count)}, 1);
        }
    }
    return !bytes->failed;
}

int fleck_utf8_length(const char *text)
{
    static const uint32_t lowest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *at = (const unsigned char *)text;
    if (at[0] < 0xC0 || at[0] >= 0xF8)
        return at[0] < 0x80;
    int length = 2 + (at[0] >= 0xE0) + (at[0] >= 0xF0);
    uint32_t code = at[0] & (0x7FU >> length);
    for (int i = 1; i < length; i++) {
        if (at[i] >> 6 != 2)
            return 0;
        code = code << 6 | (at[i] & 0x3FU);
    }
    return code >= lowest[length] && code <= 0x10FFFF && code >> 11 != 0x1B ? length : 0;
}

void fleck_text_place(const char *text, size_t offset, char place[32])
{
    int line = 1;
    int column = 1;
    for (size_t i = 0; i < offset; i++) {
        if (text[i] == '\n') {
            line++;
            column = 1;
        } else if ((text[i] & 0xC0) != 0x80) { // not a later byte of a character
            column++;
        }
    }
    snprintf(place, 32, "%d:%d", line, column);
}

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static const char *skip_sign(const char *text)
{
    return *text == '-' || *text == '+' ? text + 1 : text;
}

// strtod's decimal point is the locale's, so it is given digits and an exponent alone.
const char *fleck_number_read(const char *text, bool comma, double *value)
{
    char plain[80] = {*text == '-' ? '-' : '+', '0'};
    int length = 2;
    long exponent = 0;
    bool fraction = false;
    bool any = false;

    for (text = skip_sign(text);; text++) {
        if (!fraction && (*text == '.' || (comma && *text == ',' && is_digit(text[1])))) {
            fraction = true;
            continue;
        }
        if (!is_digit(*text))
            break;
        any = true;
        if (fraction)
            exponent--;
        if (length == 56)
            exponent++;
        else if (length > 2 || *text != '0')
            plain[length++] = *text;
    }
    if (!any)
        return NULL;

    if ((*text == 'e' || *text == 'E') && is_digit(*skip_sign(text + 1))) {
        char *end;
        long written = strtol(text + 1, &end, 10);
        exponent += FLECK_CLAMP(written, -100000000L, 100000000L);
        text = end;
    }
    snprintf(plain + length, sizeof plain - (size_t)length, "e%ld", exponent);
    *value = strtod(plain, NULL);
    return text;
}

static void write_digits(double value, int digits, char text[32])
{
    char local[48];
    snprintf(local, sizeof local, "%.*g", digits, value);
    // Whatever is not a digit, a sign or the exponent's letter is the locale's decimal point.
    int length = 0;
    for (const char *at = local; *at && length < 31; at++) {
        if (is_digit(*at) || strchr("+-e", *at))
            text[length++] = *at;
        else if (!length || text[length - 1] != '.')
            text[length++] = '.';
    }
    text[length] = 0;
}

double fleck_number_round(double value, int digits)
{
    char text[32];
    write_digits(value, digits, text);
    if (isfinite(value))
        fleck_number_read(text, false, &value);
    return value;
}

void fleck_number_write(double value, char text[32])
{
    // A number that needs fewer than 15 digits comes out so, because %g drops trailing zeros.
    int digits = 15;
    while (digits < 17 && fleck_number_round(value, digits) != value)
        digits++;
    write_digits(value, digits, text);
}

double fleck_number_from_float(float value)
{
    for (int digits = 6; digits <= 9; digits++) {
        double rounded = fleck_number_round(value, digits);
        if ((float)rounded == value)
            return rounded;
    }
    return value;
}
