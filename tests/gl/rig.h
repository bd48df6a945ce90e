// The rig of ../pixels on OpenGL. Each test has a new context.
#ifndef RIG_H
#define RIG_H

#define RIG_RENEWS true

#include "context.h"
#include "pixels/rig.h"

#include <GLES3/gl3.h>

bool is_desktop(const rig *r);
bool has_extension(const char *name);

// Loads a function that GLES3/gl3.h lacks into a pointer of the same name.
#define LOAD_GL(result, name, parameters)                              \
    result(*name) parameters; /* NOLINT(bugprone-macro-parentheses) */ \
    load_function(&(name), #name)
void load_function(void *pointer, const char *name);

#endif
