// What the tables, plans and kernels of shapes share.
#ifndef FLECK_SHAPES_COMMON_H
#define FLECK_SHAPES_COMMON_H

enum { FROM_VOLUME, FROM_SURFACE, FROM_EDGE };

// Positions that are picked by weight: by a triangle's area, say.
typedef struct {
    float *starts; // the fraction of all weight that comes before each; 2 past the last
    int count, room;
} weighted_list;

#endif
