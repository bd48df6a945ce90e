// Multiplies the size.
typedef struct {
    fleck_vector scale;
    fleck_size_term term;
} size_module;

#ifdef FLECK_DEFINING
FLECK_FIELDS(size) = {
    FLECK_FIELD(SIZE, size_module, scale, .initial = {1, 1, 1},
                .help = "Multiplies the start size, or each of its axes."),
};

static bool size_plan(void *data, fleck_emitter *emitter, fleck_reader *reader)
{
    size_module *size = data, *previous = reader->previous;
    size->term.factor = &size->scale;
    if (previous)
        previous->term.next = &size->term;
    else
        emitter->plan.size_terms = &size->term;
    return true;
}

FLECK_MODULE(size, "Grows and shrinks particles.", .phase = FLECK_PHASE_SIZE, .plan = size_plan);
#else
FLECK_KERNEL(size)(const size_module *size, fleck_particle_block *block)
{
    fleck_block_look *look = block->look;
    if (!size->scale.same)
        unsquare(look, block->count);
    for (int axis = 0; axis < (look->square ? 1 : 3); axis++)
        multiply_by(&look->size[axis], &size->scale.part[axis], block);
}
#endif
