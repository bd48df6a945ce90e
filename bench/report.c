// The benchmark's tables, in Markdown, and its chart.
#include "bench.h"

#include "fleck/file.h"

#include <math.h>
#include <string.h>

// One trial's figure over another's, taken round by round. `with_avx2` says which of the two has
// an AVX2 twin: 1, 2 or both.
typedef struct comparison {
    const char *title, *above, *below;
    figure what;
    int with_avx2;
} comparison;

static const comparison COMPARISONS[] = {
    {"fountain, 10,000: step, times faster than LÖVE", "love 10k", "fountain 10k", STEP, 2},
    {"fountain, 100,000: times faster than Godot", "godot 100k", "fountain 100k", FRAME, 2},
    {"variation, 100,000: times faster than Godot", "godot 100k", "variation 100k", FRAME, 2},
    {"long curves, 100,000: times faster than Godot", "godot 100k", "long curves 100k", FRAME, 2},
    {"turbulence, 100,000: times faster than Godot", "godot 100k", "turbulence 100k", FRAME, 2},
    {"sorted, 100,000: times faster than Godot", "godot 100k", "sorted 100k", FRAME, 2},
    {"swarm, 5,000 × 40: times faster than Godot", "godot 100k", "swarm", FRAME, 2},
    {"fountain, 1,000,000: times the memory floor", "fountain 1M", "floor 1M", FRAME, 1},
    {"fountain, 1,000,000: times faster than scalar", "fountain 1M scalar", "fountain 1M", FRAME,
     2},
    {"fountain: cost at 10,000,000 over 1,000,000", "fountain 10M", "fountain 1M", FRAME, 3},
    {"sorted: cost at 10,000,000 over 1,000,000", "sorted 10M", "sorted 1M", FRAME, 3},
    {"turbulence, 1,000,000: parallel efficiency", "turbulence 1M processes",
     "turbulence 1M threads", FRAME, 0},
    {"sorted, 1,000,000: parallel efficiency", "sorted 1M processes", "sorted 1M threads", FRAME,
     0},
    {"flock: step's cost at 50,000 over 5,000", "flock 50k", "flock 5k", STEP, 0},
};

// NULL if it was not run.
static const trial *find_trial(const trial *trials, int count, const char *name, bool avx2)
{
    char whole[64];
    snprintf(whole, sizeof whole, "%s%s", name, avx2 ? " avx2" : "");
    for (int i = 0; i < count; i++)
        if (!strcmp(trials[i].name, whole) && trials[i].round_count)
            return &trials[i];
    return NULL;
}

// The median, and in brackets the least and the most.
static void print_cell(const double *values, int count, bool spread)
{
    double least = INFINITY, most = 0;
    for (int i = 0; i < count; i++) {
        least = fmin(least, values[i]);
        most = fmax(most, values[i]);
    }
    if (most == 0)
        printf(" |");
    else if (spread)
        printf(" %.3g (%.3g–%.3g) |", median_of(values, count), least, most);
    else
        printf(most < 100 ? " %.3g |" : " %.0f |", median_of(values, count));
}

static void print_comparison(const trial *trials, int count, const comparison *row, int columns)
{
    if (!find_trial(trials, count, row->above, false) ||
        !find_trial(trials, count, row->below, false))
        return;
    printf("| %s |", row->title);
    for (int avx2 = 0; avx2 < columns; avx2++) {
        const trial *above = find_trial(trials, count, row->above, avx2 && (row->with_avx2 & 1));
        const trial *below = find_trial(trials, count, row->below, avx2 && (row->with_avx2 & 2));
        double ratios[MOST_ROUNDS];
        int rounds = above && below && (!avx2 || row->with_avx2) ? above->round_count : 0;
        for (int i = 0; i < rounds; i++)
            ratios[i] = above->rounds[row->what][i] / below->rounds[row->what][i];
        print_cell(ratios, rounds, true);
    }
    printf("\n");
}

void print_report(const trial *trials, int count)
{
    const bool both = best_simd() == FLECK_SIMD_AVX512;
    printf("| ratio | %s |%s\n|---|---|%s\n", fleck_simd_name(best_simd()), both ? " avx2 |" : "",
           both ? "---|" : "");
    for (int i = 0; i < FLECK_COUNT_OF(COMPARISONS); i++)
        print_comparison(trials, count, &COMPARISONS[i], both ? 2 : 1);
    printf("\n| trial | step, ns | frame, ns | worst frame ÷ median | particles | bytes a slot | "
           "bytes a particle | play, ns | rollback ÷ copy |\n"
           "|---|---|---|---|---|---|---|---|---|\n");
    for (const trial *each = trials; each < trials + count; each++) {
        if (!each->round_count)
            continue;
        printf("| %s |", each->name);
        // One call of fleck_play is too short to time.
        for (figure what = STEP; what < FIGURES; what++)
            print_cell(each->rounds[what], what == PLAY && !each->instances ? 0 : each->round_count,
                       what <= FRAME);
        printf("\n");
    }
}

bool write_chart(const trial *trials, int count, const char *path)
{
    static const char *const bars[][2] = {{"godot 100k", "Godot 3, fountain"},
                                          {"fountain 100k", "Fleck, fountain"},
                                          {"turbulence 100k", "Fleck, with curl noise"},
                                          {"sorted 100k", "Fleck, sorted by depth"},
                                          {"swarm", "Fleck, 5,000 small instances"}};
    char text[4096];
    int length = snprintf(text, sizeof text,
                          "<svg xmlns='http://www.w3.org/2000/svg' width='760' height='230' "
                          "font-family='sans-serif' font-size='14'>\n"
                          "<rect width='760' height='230' rx='8' fill='#14161c'/>\n"
                          "<text x='20' y='30' fill='#e8eaf0'>Nanoseconds for each particle in a "
                          "frame, on one thread (shorter is faster)</text>\n");
    double longest = 0;
    for (int i = 0; i < FLECK_COUNT_OF(bars); i++) {
        const trial *shown = find_trial(trials, count, bars[i][0], false);
        if (!shown) {
            fprintf(stderr, "the chart needs the trial \"%s\": run all of them, with --compare\n",
                    bars[i][0]);
            return false;
        }
        const double time = median_of(shown->rounds[FRAME], shown->round_count);
        longest = i ? longest : time;
        const int y = 52 + 34 * i, width = (int)fmax(460 * time / longest, 1);
        length += snprintf(text + length, sizeof text - (size_t)length,
                           "<text x='225' y='%d' text-anchor='end' fill='#aab0c0'>%s</text><rect "
                           "x='235' y='%d' width='%d' height='22' rx='2' fill='%s'/>"
                           "<text x='%d' y='%d' fill='#e8eaf0'>%.3g</text>\n",
                           y + 16, bars[i][1], y, width, i ? "#ff9a3c" : "#5b6480", 243 + width,
                           y + 16, time);
    }
    length += snprintf(text + length, sizeof text - (size_t)length, "</svg>\n");
    fleck_error error;
    if (fleck_file_write(path, text, (size_t)length, &error))
        return true;
    fprintf(stderr, "%s\n", error.message);
    return false;
}
