// The exported copies of the functions that the core's public headers define inline.
#define FLECK_EXPORT_INLINES

#include "platform.h"

#include "fleck/fleck.h"
