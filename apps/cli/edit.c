// fleck edit: the editor.
#include "command.h"

#include "file/internal.h"

#include <math.h>

typedef struct edit_options {
    const char *screenshot, *map;
    int size[2], scale;
    double time;
    bool gpu;
} edit_options;

#ifdef FLECK_HAS_EDITOR
#include "editor/editor.h"

static int run(word_list files, const void *values)
{
    const edit_options *options = values;
    if (options->screenshot && !fleck_path_ends_with(options->screenshot, ".png"))
        return fail_usage("--screenshot needs a name that ends in .png");
    const editor_options chosen = {.file = files.count ? files.words[0] : NULL,
                                   .screenshot = options->screenshot,
                                   .map = options->map,
                                   .all_on_gpu = options->gpu,
                                   .width = options->size[0],
                                   .height = options->size[1],
                                   .scale = options->scale / 100.0,
                                   .time = isnan(options->time) ? -1 : options->time};
    fleck_error error;
    return editor_run(&chosen, &error) ? EXIT_DONE : fail_with(&error);
}
#else
static int run(word_list files, const void *values)
{
    (void)files;
    (void)values;
    return fail_usage("this fleck was built without the editor; configure with -DFLECK_EDITOR=ON");
}
#endif

static const option option_table[] = {
    {"--size", "WxH", "of the window", STORE(SIZE, edit_options, size)},
    {"--scale", "PERCENT", "of the interface (by the display)", STORE(INTEGER, edit_options, scale),
     .min = 50, .max = 400},
    {"--time", "S", "start paused at this moment", STORE(NUMBER, edit_options, time), .max = 1e6},
    {"--gpu", NULL, "as if every emitter asked for the GPU", STORE(FLAG, edit_options, gpu)},
    {"--screenshot", "OUT.png", "save a picture of the window, and end",
     STORE(TEXT, edit_options, screenshot)},
    {"--map", "FILE", "keep the position of each control there, for scripts",
     STORE(TEXT, edit_options, map)},
    {0}};

const command edit_command = {
    .name = "edit",
    .usage = "[FILE] [OPTIONS]",
    .summary = "Opens the editor. With no file it offers the gallery.",
    .details = "A file that is not there yet starts as an empty effect. F1 lists the shortcuts.",
    .example = "fleck edit torch.fleck.json",
    .max_files = 1,
    .options = {sizeof(edit_options), {{option_table, 0}}},
    .run = run,
};
