// A bit for each particle: that it is dead, is visible, or has an event.

typedef struct {
    uint64_t word; // while it fills
    int count;     // of the bits that are set
} mark_writer;

// `marks` is the word of the particle at which `i` is 0, and `left` is how many particles there are
// from this vector on.
static FLECK_INLINE void add_marks(mark_writer *writer, uint64_t *marks, int i, int left,
                                   wide_mask marked)
{
    uint64_t bits = mask_bits(marked);
    if (left < WIDE_LANES)
        bits &= ((uint64_t)1 << left) - 1;
    writer->word |= bits << (i & 63);

    if ((i & 63) == 64 - WIDE_LANES || left <= WIDE_LANES) {
        marks[i >> 6] = writer->word;
        writer->count += bit_count(writer->word);
        writer->word = 0;
    }
}

// Takes the lowest bit out, and returns its index; -1 if there is none.
static int next_candidate(uint64_t bits[FLECK_BLOCK / 64])
{
    for (int word = 0; word < FLECK_BLOCK / 64; word++) {
        if (bits[word]) {
            int index = 64 * word + fleck_lowest_bit(bits[word]);
            bits[word] &= bits[word] - 1;
            return index;
        }
    }
    return -1;
}
