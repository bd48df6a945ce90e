// The C library's strtod brings 128-bit arithmetic with it. The browser's rounds as exactly.
#include <emscripten/emscripten.h>
#include <stdlib.h>
#include <string.h>

double parse_number(const char *text, size_t length);
EM_JS(double, parse_number, (const char *text, size_t length),
      { return +UTF8ToString(text, length); })

// It is given only decimal numbers that json_scan.c or text.c has checked.
double strtod(const char *restrict text, char **restrict end)
{
    const size_t length = strspn(text, "+-.0123456789eE");
    if (end)
        *end = (char *)text + length;
    return parse_number(text, length);
}
