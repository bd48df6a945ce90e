// The benchmark of compute shaders: a table for each API, on the device that the command would use.
#include "gpu_bench.h"

#include "common/headless.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char USAGE[] =
    "usage: fleck_bench_gpu [--rounds N] [--particles N]\n"
    "  --rounds N     how often each trial runs, in turn with the others (3)\n"
    "  --particles N  of the largest trials (10000000, which a software device leaves out)\n";

enum { MOST_ROUNDS = 31 };

typedef enum row {
    HOST_SMALL,
    HOST_GROWTH,
    BYTES,
    SORTED_BYTES,
    COST,
    COST_GROWTH,
    OVER_FLOOR,
    FOUNTAIN,
    NOISE,
    SORTED,
    ROWS
} row;

static const struct {
    const char *title, *unit, *goal;
} rows[ROWS] = {
    [HOST_SMALL] = {"the CPU's time in a frame, apart from the driver, at 10,000", "µs", ""},
    [HOST_GROWTH] = {"that at 1,000,000, over that at 10,000", "×", "1.5"},
    [BYTES] = {"GPU memory for a particle of the fountain, with its record", "bytes", "96"},
    [SORTED_BYTES] = {"the same, sorted", "bytes", "128"},
    [COST] = {"a particle's step and record, at 1,000,000", "ns", ""},
    [COST_GROWTH] = {"that, over the same at 100,000", "×", "1.5"},
    [OVER_FLOOR] = {"the largest fountain, over a shader that only moves its bytes", "×",
                    "2 on a GPU"},
    [FOUNTAIN] = {"a frame of the largest fountain", "ms", "1 on an H100"},
    [NOISE] = {"the same, with noise", "ms", "2 on an H100"},
    [SORTED] = {"the same, sorted", "ms", "4 on an H100"}};

typedef struct settings {
    int rounds;
    double largest; // 0 if it was not given
} settings;

// Rows that could not be measured come out as 0, infinite or NaN.
static void measure_round(frame_renderer *renderer, double largest, double table[ROWS][MOST_ROUNDS],
                          int round)
{
    const gpu_figures small = measure_scene(renderer, "fountain", 1e4),
                      medium = measure_scene(renderer, "fountain", 1e5),
                      large = measure_scene(renderer, "fountain", 1e6),
                      sorted = measure_scene(renderer, "sorted", 1e6);
    table[HOST_SMALL][round] = small.host * 1e6;
    table[HOST_GROWTH][round] = large.host / small.host;
    table[BYTES][round] = large.bytes / large.particles;
    table[SORTED_BYTES][round] = sorted.bytes / sorted.particles;
    table[COST][round] = large.frame / large.particles * 1e9;
    table[COST_GROWTH][round] = large.frame / large.particles / (medium.frame / medium.particles);
    if (largest == 0)
        return;

    const double fountain = measure_scene(renderer, "fountain", largest).frame;
    table[OVER_FLOOR][round] = fountain / measure_floor(renderer, largest);
    table[FOUNTAIN][round] = fountain * 1e3;
    table[NOISE][round] = measure_scene(renderer, "turbulence", largest).frame * 1e3;
    table[SORTED][round] = measure_scene(renderer, "sorted", largest).frame * 1e3;
}

static bool print_row(row which, double *values, int count)
{
    bool measured = true;
    for (int i = 0; i < count; i++)
        measured = measured && isfinite(values[i]) && values[i] > 0;

    printf("| %s | ", rows[which].title);
    if (measured) {
        const double median = median_in(values, count);
        printf("%.3g (%.3g–%.3g) %s", median, values[0], values[count - 1], rows[which].unit);
    } else {
        printf("not measured");
    }
    printf(" | %s |\n", rows[which].goal);
    return measured;
}

static bool is_software(const char *device)
{
    return strstr(device, "llvmpipe") || strstr(device, "softpipe") ||
           strstr(device, "SwiftShader");
}

// False if a row that it tried could not be measured.
static bool run_table(frame_renderer *renderer, const char *api, const settings *chosen)
{
    int draw_calls;
    const char *device = frame_renderer_measure(renderer, &draw_calls);
    const double largest = chosen->largest > 0 || is_software(device) ? chosen->largest : 1e7;
    double table[ROWS][MOST_ROUNDS] = {0};
    for (int round = 0; round < chosen->rounds; round++) {
        fprintf(stderr, "%s: round %d of %d\n", api, round + 1, chosen->rounds);
        measure_round(renderer, largest, table, round);
    }

    bool complete = true;
    printf("\n| %s on %s | measured | at most |\n|---|---|---|\n", api, device);
    for (row which = 0; which < ROWS; which++)
        complete &=
            print_row(which, table[which], chosen->rounds) || (which >= OVER_FLOOR && largest == 0);
    if (largest > 0)
        printf("\nThe largest have %.0f particles.\n", largest);
    else
        puts("\nThe last four rows need a real GPU.");
    return complete;
}

static bool read_settings(int count, char **words, settings *chosen)
{
    *chosen = (settings){.rounds = 3};
    for (int i = 1; i < count; i += 2) {
        double number;
        if (i + 1 == count || !parse_numbers(words[i + 1], &number, 1) || number < 1)
            return false;
        if (!strcmp(words[i], "--rounds") && number <= MOST_ROUNDS)
            chosen->rounds = (int)number;
        else if (!strcmp(words[i], "--particles") && number <= FLECK_MAX_PARTICLES)
            chosen->largest = number;
        else
            return false;
    }
    return true;
}

int main(int count, char **words)
{
    settings chosen;
    if (!read_settings(count, words, &chosen)) {
        fputs(USAGE, stderr);
        return 2;
    }

    int opened = 0, complete = 0;
    for (renderer_kind kind = RENDERER_GL; kind <= RENDERER_VULKAN; kind++) {
        fleck_error error;
        headless context = {0};
        frame_renderer renderer = {0};
        if (kind == RENDERER_GL ? headless_open(&context, false, &error) &&
                                      frame_renderer_open(&renderer, headless_loader, &error)
                                : frame_renderer_open_offscreen(&renderer, kind, &error)) {
            opened++;
            complete += run_table(&renderer, kind == RENDERER_GL ? "OpenGL" : "Vulkan", &chosen);
        } else {
            fprintf(stderr, "%s\n", error.message);
        }
        frame_renderer_close(&renderer);
        headless_close(&context);
    }
    return !opened || complete < opened;
}
