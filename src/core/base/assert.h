// Assertions: promises between parts of Fleck, never checks of input. They are compiled in where
// FLECK_ASSERTIONS is defined, as it is in the sanitizer builds.
#ifndef FLECK_ASSERT_H
#define FLECK_ASSERT_H

#include "fleck/base.h"

#ifdef __cplusplus
#define FLECK_NORETURN extern "C" [[noreturn]]
#else
#define FLECK_NORETURN _Noreturn
#endif

// Prints the broken promise and aborts.
FLECK_NORETURN FLECK_API void fleck_assertion_failed(const char *condition, const char *file,
                                                     int line);

#ifdef FLECK_ASSERTIONS
#define FLECK_ASSERT(condition) \
    ((condition) ? (void)0 : fleck_assertion_failed(#condition, __FILE__, __LINE__))
#else
#define FLECK_ASSERT(condition) ((void)(0 && (condition))) // compiled, and never run
#endif

#endif
