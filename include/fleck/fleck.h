// Fleck, a particle-effects engine. This header is the whole core, which needs only libc.
//
//     description ─compile─► effect ─play─► instance ─step─► particles ─draw─► draw list
//
// Space is right-handed with +Y up, unless the world says otherwise. Time is in seconds and angles
// are in degrees.
#ifndef FLECK_H
#define FLECK_H

#include "fleck/bank.h"
#include "fleck/base.h"
#include "fleck/description.h"
#include "fleck/detail.h"
#include "fleck/draw.h"
#include "fleck/effect.h"
#include "fleck/fields.h"
#include "fleck/geometry.h"
#include "fleck/instance.h"
#include "fleck/pool.h"
#include "fleck/world.h"

#endif
