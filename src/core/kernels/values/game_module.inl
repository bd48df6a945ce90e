// Runs a game's own module on a block.

static void game_field(const fleck_game_block *game, int index, int part, float *values)
{
    const fleck_game_value *value = (const fleck_game_value *)game->entry->data + index;
    fleck_field_kind kind = game->entry->game->table.fields[index].kind;
    fleck_lanes lanes[4];
    if (kind == FLECK_FIELD_COLOR)
        evaluate_color(lanes, &value->color, game->source);
    else if (kind == FLECK_FIELD_VECTOR || kind == FLECK_FIELD_SIZE)
        evaluate(&lanes[part], &value->vector.part[FLECK_MIN(part, 2)], game->source);
    else if (kind == FLECK_FIELD_SCALAR)
        evaluate(&lanes[part], &value->scalar, game->source);
    else if (kind == FLECK_FIELD_NUMBER || kind == FLECK_FIELD_NUMBERS)
        lanes_fill(&lanes[part],
                   kind == FLECK_FIELD_NUMBER ? (float)value->number : value->numbers[part]);
    else
        lanes_fill(&lanes[part], (float)(kind == FLECK_FIELD_BOOL ? value->flag : value->integer));
    lanes_store(values, &lanes[part], game->source->count);
}

// Where a game's module finds a column that it writes: in the store, or when drawing in the look.
static float *game_column(const fleck_particle_block *block, fleck_lanes *drawn, int kind,
                          bool writes)
{
    if (!writes)
        return NULL;
    return drawn ? lanes_spread(drawn, block->count) : block_column(block, kind);
}

static void run_game_module(const fleck_module_entry *entry, fleck_particle_block *block)
{
    static const float no_steps[FLECK_BLOCK] = {0};
    const unsigned writes = entry->game->writes;
    fleck_block_look *look = entry->phase == FLECK_PHASE_GAME_LOOK ? block->look : NULL;
    fleck_game_block whole = {.source = block, .entry = entry, .field = game_field};
    fleck_block *game = &whole.block;
    *game = (fleck_block){.count = block->count,
                          .lifetime = block->lifetime,
                          .age = block->age,
                          .step = block->step && !look ? block->step : no_steps,
                          .key = block->key,
                          .instance_user = block->uniforms->user};
    for (int axis = 0; axis < 3; axis++) {
        game->position[axis] = block->position[axis];
        game->velocity[axis] = block->velocity[axis];
        game->size[axis] = game_column(block, look ? &look->size[axis] : NULL, FLECK_SIZE + axis,
                                       writes & FLECK_WRITES_SIZE);
    }
    for (int channel = 0; channel < 4; channel++)
        game->color[channel] = game_column(block, look ? &look->color[channel] : NULL,
                                           FLECK_COLOR + channel, writes & FLECK_WRITES_COLOR);
    game->rotation = game_column(block, look ? &look->rotation : NULL, FLECK_ROTATION,
                                 writes & FLECK_WRITES_ROTATION);
    game->frame =
        game_column(block, look ? &look->frame : NULL, FLECK_FRAME, writes & FLECK_WRITES_FRAME);
    entry->game->run(game, entry->game->user);
}
