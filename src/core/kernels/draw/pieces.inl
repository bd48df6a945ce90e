// Draws a job's pieces. Small instances of one effect are copied into one block and drawn together,
// so that the cost of each phase's start, and of a last vector that is half empty, is paid once.

// Whether a piece can share the block of the one before it.
static bool joins_on(const fleck_piece *piece)
{
    return piece->source->joins_last && piece->source == piece[-1].source + 1;
}

// Draws the first piece and those after it that fit the block with it. Returns how many they were.
static FLECK_NOINLINE int draw_joined(const fleck_piece *pieces, int count,
                                      const fleck_frustum *frustum, fleck_output *output)
{
    enum { ROOM = FLECK_BLOCK + FLECK_MAX_LANES };
    _Alignas(64) float columns[FLECK_JOINED_COLUMNS][ROOM];
    fleck_source source = *pieces->source;
    fleck_store joined = {.data = columns[0],
                          .columns = source.store->columns,
                          .stride = ROOM,
                          .width = source.store->width};
    int taken = 0;
    for (; taken < count && joined.count + pieces[taken].count <= FLECK_BLOCK &&
           (!taken || joins_on(&pieces[taken]));
         taken++) {
        const fleck_source *part = pieces[taken].source;
        const size_t stride = (size_t)part->stride;
        const int width = joined.width;
        FOR_LANES(i, part->count) {
            const float *from = part->data + i;
            float *to = columns[0] + joined.count + i;
            FLECK_UNROLL
            for (int column = 0; column < 3; column++)
                wide_store(to + column * ROOM, wide_load(from + column * stride));
            // Each instance has its own clock, so here all count from the present.
            wide_store(to + FLECK_BORN * ROOM,
                       wide_sub(wide_load(from + FLECK_BORN * stride), wide_splat(part->now)));
            for (int column = FLECK_LIFETIME; column < width; column++)
                bits_store((uint32_t *)to + column * ROOM,
                           bits_load((const uint32_t *)from + column * stride));
        }
        joined.count += part->count;
    }
    // The next block's particles are fetched while this one is drawn.
    fleck_prefetch_queue prefetches;
    prefetches.count = prefetches.done = 0;
    for (int next = taken; next < count && next < 2 * taken + 1; next++) {
        const fleck_source *part = pieces[next].source;
        if (part->stride > FLECK_SMALL_STORE)
            break;
        add_prefetches(&prefetches, part->data, 3 * part->stride / 16);
        add_prefetches(&prefetches, part->data + FLECK_BORN * part->stride,
                       (joined.width - FLECK_BORN) * part->stride / 16);
    }
    source_prefetch(pieces[FLECK_MIN(taken, count - 1)].source);
    // The last loop's part must be a whole one.
    for (int i = 1; i < FLECK_PREFETCHES_PER_LOOP; i++)
        add_prefetches(&prefetches, pieces->source, 1);
    source.store = &joined;
    source.now = 0;
    draw_quads(&source, frustum, 0, joined.count, output, &prefetches);
    return taken;
}

static void draw_kernel(fleck_piece *pieces, int count, const fleck_frustum *frustum,
                        fleck_output output)
{
    for (int i = 0; i < count; i++) {
        fleck_piece *piece = &pieces[i];
        const fleck_source *source = piece->source;
        if (output.counting && source->count_is_known)
            continue;
        const size_t start = output.count = output.appending ? output.count : piece->offset;
        if (!output.sorter && i + 1 < count && joins_on(piece + 1)) {
            i += draw_joined(piece, count - i, frustum, &output) - 1;
            continue;
        }
        if (i + 2 < count)
            source_prefetch(piece[2].source);
        if (i + 1 < count && piece[1].source != source)
            prefetch_particles(piece[1].source->store, piece[1].first,
                               piece[1].first + piece[1].count,
                               piece[1].source->render->plan.reads_velocity);
        if (source->render->type == FLECK_RIBBON)
            draw_ribbons(source, frustum, &output);
        else if (source->render->type == FLECK_TRAIL)
            draw_trails(piece, frustum, &output);
        else
            draw_quads(source, frustum, piece->first, piece->count, &output, NULL);
        piece->records = output.count - start;
    }
}
