// A bake's frames as one PNG, by rows from the top left, with an atlas in TexturePacker's hash
// format beside it.
#ifndef COMMON_SHEET_H
#define COMMON_SHEET_H

#include "bake.h"
#include "picture.h"

// Refuses a sheet that is too large, or whose atlas would replace a file that is no atlas.
bool sheet_check(const bake_job *job, fleck_error *error);
bool sheet_create(const bake_job *job, picture *sheet, fleck_error *error);
void sheet_place(const bake_job *job, picture *sheet, int index, const picture *frame);
bool sheet_save(const bake_job *job, const picture *sheet, fleck_error *error);

#endif
