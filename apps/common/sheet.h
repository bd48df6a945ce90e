// A bake's frames as one PNG, by rows from the top left, with an atlas in TexturePacker's hash
// format beside it.
#ifndef COMMON_SHEET_H
#define COMMON_SHEET_H

#include "bake.h"
#include "bitmap.h"

bool sheet_check_size(const bake_job *job, fleck_error *error);
// The atlas may replace only one that Fleck wrote.
bool sheet_check_atlas(const bake_job *job, fleck_error *error);

bool sheet_create(const bake_job *job, bitmap *sheet, fleck_error *error);
void sheet_place(const bake_job *job, bitmap *sheet, int index, const bitmap *frame);
// Writes both files, or neither.
bool sheet_save(const bake_job *job, const bitmap *sheet, fleck_error *error);

#endif
