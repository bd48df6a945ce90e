// The profile as text.
#include "profiler.h"

#include <math.h>
#include <stdio.h>

static void print_time(const fleck_node *report, const char *title, const char *key)
{
    double time = number_at(report, key);
    printf("%-10s %10.4f ms a frame %9.2f ns a particle", title, time / 1e6,
           time / fmax(number_at(report, "particles"), 1));
}

static void print_stages(const fleck_node *report)
{
    printf("%.0f particles (peak %.0f, %.0f dropped), %.0f KiB, %s, threads: %.0f; medians of %.0f "
           "frames\n\n",
           number_at(report, "particles"), number_at(report, "peak_particles"),
           number_at(report, "dropped"), number_at(report, "bytes") / 1024, text_at(report, "simd"),
           number_at(report, "threads"), number_at(report, "frames"));
    print_time(report, "step", "step_ns");
    printf("   worst %.3f ms\n", number_at(report, "worst_step_ns") / 1e6);
    print_time(report, "draw list", "draw_ns");
    printf("   worst %.3f ms, batches: %.0f\n", number_at(report, "worst_draw_ns") / 1e6,
           number_at(report, "batches"));
    if (fleck_node_find(report, "gl_ns")) {
        print_time(report, "picture", "gl_ns");
        printf("   draw calls: %.0f, on %s\n", number_at(report, "draw_calls"),
               text_at(report, "device"));
    }
    printf("\n%-20s %10s %10s %10s %10s %10s %10s\n", "emitter", "particles", "peak", "birth ms",
           "update ms", "removal ms", "KiB");
    const fleck_node *emitters = fleck_node_find(report, "emitters");
    for (int i = 0; i < fleck_node_count(emitters); i++) {
        const fleck_node *node = fleck_node_child(emitters, i);
        printf("%-20s %10.0f %10.0f", text_at(node, "name"), number_at(node, "particles"),
               number_at(node, "peak_particles"));
        if (number_at(node, "on_gpu") != 0)
            printf(" %32s", "on the GPU");
        else
            printf(" %10.4f %10.4f %10.4f", number_at(node, "birth_ns") / 1e6,
                   number_at(node, "update_ns") / 1e6, number_at(node, "removal_ns") / 1e6);
        printf(" %10.0f\n", number_at(node, "bytes") / 1024);
    }
    if (number_at(report, "gpu_bytes") > 0)
        printf("\nThe times include the GPU's, where it takes %.0f KiB with its records.\n",
               number_at(report, "gpu_bytes") / 1024);
}

static void print_renders(const fleck_node *report)
{
    printf("\n%-20s %-18s %8s %10s %10s %10s\n", "emitter", "render", "of frame", "records",
           "draw calls", "overdraw");
    for (int i = 0; emitter_at(report, i); i++) {
        const fleck_node *renders = fleck_node_find(emitter_at(report, i), "renders");
        for (int j = 0; j < fleck_node_count(renders); j++) {
            const fleck_node *node = fleck_node_child(renders, j);
            printf("%-20s %-10s %-7s %7.0f%% %10.0f %+10.0f",
                   text_at(emitter_at(report, i), "name"), text_at(node, "part"),
                   text_at(node, "type"), 100 * number_at(node, "share"),
                   number_at(node, "records"), number_at(node, "batches"));
            if (fleck_node_find(node, "overdraw"))
                printf(" %10.2f", number_at(node, "overdraw"));
            putchar('\n');
        }
    }
}

static void print_causes(const fleck_node *report)
{
    const fleck_node *causes = fleck_node_find(report, "causes");
    puts(fleck_node_count(causes)
             ? "\nWhat makes it slow, and the part of the frame that goes with it (parts overlap):"
             : "\nNo one part stands out.");
    for (int i = 0; i < fleck_node_count(causes); i++) {
        const fleck_node *node = fleck_node_child(causes, i);
        if (fleck_node_find(node, "share"))
            printf("%5.0f%%  %s", 100 * number_at(node, "share"), text_at(node, "cause"));
        else
            printf("   GPU  %s", text_at(node, "cause"));
        if (fleck_node_find(node, "emitter"))
            printf(": \"%s\", %s", text_at(node, "emitter"), text_at(node, "part"));
        printf("\n        %s\n", text_at(node, "advice"));
    }
    if (number_at(report, "causes_complete") == 0)
        puts("Time or memory ran out before every part was tried. Try fewer --instances, or a "
             "lower --detail.");
}

static void print_detail(const fleck_node *report)
{
    if (number_at(report, "sleeps") == 0)
        printf("\nUnseen, it does not sleep: %s.\n", text_at(report, "why_awake"));
    else if (fleck_node_find(report, "wake_ns"))
        printf("\nUnseen, it sleeps. It wakes in %.3f ms.\n", number_at(report, "wake_ns") / 1e6);
    else
        puts("\nUnseen, it sleeps.");

    bool all_thin = true;
    for (int i = 0; emitter_at(report, i); i++) {
        const fleck_node *node = emitter_at(report, i);
        if (number_at(node, "thins") != 0)
            continue;
        printf("\"%s\" does not thin: %s.\n", text_at(node, "name"), text_at(node, "why_whole"));
        all_thin = false;
    }
    if (all_thin)
        puts("Every emitter thins, when it is small on the screen or the quality is lower.");
}

void print_profile(const fleck_node *report)
{
    print_stages(report);
    if (!fleck_node_find(report, "causes"))
        return;

    if (number_at(report, "gpu_bytes") > 0)
        puts("What follows was measured with every emitter on the CPU.");
    print_renders(report);
    print_causes(report);
    print_detail(report);
}
