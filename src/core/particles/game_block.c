// What a game's module may ask of its block.
#include "block.h"

#include <string.h>

void fleck_block_field(const fleck_block *game, int field, int part, float *values)
{
    const fleck_game_block *whole = (const fleck_game_block *)game;
    if (field >= 0 && field < whole->entry->game->table.field_count && part >= 0 && part < 4)
        whole->field(whole, field, part, values);
    else
        memset(values, 0, (size_t)game->count * sizeof *values);
}

float *fleck_block_attribute(const fleck_block *game, const char *name)
{
    const fleck_particle_block *block = ((const fleck_game_block *)game)->source;
    for (int i = 0; i < block->emitter->attribute_count; i++)
        if (!strcmp(block->emitter->attribute_names[i], name))
            return store_extra(block->store, block->emitter, i) + block->first;
    return NULL;
}
