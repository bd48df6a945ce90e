// Gives the sorter its entries before any record is written, so that each can go straight to its
// place.

static size_t rank_kernel(const fleck_piece *pieces, int count, const fleck_frustum *frustum,
                          fleck_entry *entries, uint32_t *ties)
{
    size_t ranked = 0;
    drawing drawn;
    fleck_sort_keys keys;
    for (const fleck_piece *piece = pieces; piece < pieces + count; piece++) {
        const fleck_source *source = piece->source;
        fleck_particle_block block = open_block(source->uniforms, source->state, source->store);
        const bool as_stored =
            !source->partial && !block.emitter->local; // nor is it between fixed steps
        if (!as_stored)
            open_drawing(&drawn, &block, true);
        const int end = piece->first + piece->count;
        for (int first = piece->first; first < end; first += FLECK_BLOCK) {
            if (!as_stored && drawn.lag > 0)
                select_drawn(&drawn, &block, first, end);
            else
                select_particles(&block, first, end);
            if (!as_stored)
                transform_to_world(&drawn, &block);

            const size_t index = piece->offset + (size_t)(first - piece->first);
            fleck_entry *own = entries + ranked;
            rank_quads((key_target){.entries = own, .ties = ties + index}, (uint32_t)index, &block,
                       source, frustum);
            const int visible = source->partial
                                    ? find_visible(&keys, &block, source, frustum, drawn.now)
                                    : block.count;
            for (int word = 0, kept = 0; kept < visible && visible < block.count; word++)
                for (uint64_t bits = keys.visible[word]; bits; bits &= bits - 1)
                    own[kept++] = own[64 * word + fleck_lowest_bit(bits)];
            ranked += (size_t)visible;
        }
    }
    return ranked;
}
