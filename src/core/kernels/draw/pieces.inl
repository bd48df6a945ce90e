// Draws a job's pieces. Small ones wait for others of their material.

enum { OPEN_GROUPS = 32 };

static void draw_piece(fleck_piece *piece, const fleck_frustum *frustum, fleck_output *output)
{
    const fleck_source *source = piece->source;
    if (source->render->type == FLECK_RIBBON)
        draw_ribbons(source, frustum, output);
    else if (source->render->type == FLECK_TRAIL)
        draw_trails(piece, frustum, output);
    else
        draw_quads(source, frustum, piece->first, piece->count, output, NULL);
}

static void draw_kernel(fleck_piece *pieces, int count, const fleck_frustum *frustum,
                        fleck_output output)
{
    piece_group groups[OPEN_GROUPS];
    for (int i = 0; i < OPEN_GROUPS; i++)
        groups[i].count = groups[i].particles = 0;

    for (fleck_piece *piece = pieces, *end = pieces + count; piece < end; piece++) {
        const fleck_source *source = piece->source;
        if (output.counting && source->count_is_known)
            continue;
        if (output.appending)
            piece->offset = output.count;
        if (end - piece > 4 && !piece[4].source->like_last)
            source_prefetch(piece[4].source);

        if (source->joinable) {
            piece_group *group = &groups[source->material % OPEN_GROUPS];
            if (group->count && !fits_group(group, piece))
                draw_group(group, end, frustum, output);
            group->pieces[group->count++] = piece;
            group->particles += piece->count;
            output.count = piece->offset + piece->records;
            continue;
        }
        if (!output.cached && end - piece > 1 && piece[1].source != source)
            prefetch_particles(piece[1].source->store, piece[1].first,
                               piece[1].first + piece[1].count,
                               piece[1].source->render->plan.reads_velocity);
        output.count = piece->offset;
        draw_piece(piece, frustum, &output);
        piece->records = output.count - piece->offset;
    }

    for (int i = 0; i < OPEN_GROUPS; i++)
        if (groups[i].count)
            draw_group(&groups[i], pieces + count, frustum, output);
}
