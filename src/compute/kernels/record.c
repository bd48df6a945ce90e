// The kernels, compiled for the set that records them.
#include "record.h"

#include "compute/recorder/program.h"

#include <string.h>

// clang-format off
#include "wide.inl"
#include "scopes.inl"

#include "core/kernels/all.inl"

#include "particle.inl"
#include "ranks.inl"
#include "world.inl"
#include "depth.inl"
#include "flock.inl"
#include "events.inl"
#include "step.inl"
#include "births.inl"
#include "children.inl"
#include "removal.inl"
#include "upkeep.inl"
#include "trails.inl"
#include "draw.inl"
// clang-format on
