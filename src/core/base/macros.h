// Small macros that every part of Fleck uses.
#ifndef FLECK_MACROS_H
#define FLECK_MACROS_H

#if defined(__GNUC__) && !defined(_WIN32)
#define FLECK_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define FLECK_PRINTF(format_index)
#endif

#define FLECK_COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define FLECK_MIN(a, b) ((a) < (b) ? (a) : (b))
#define FLECK_MAX(a, b) ((a) > (b) ? (a) : (b))
#define FLECK_CLAMP(value, low, high) FLECK_MIN(FLECK_MAX(value, low), high) // NaN gives `low`

#endif
