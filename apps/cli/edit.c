// fleck edit: the editor.
#include "command.h"

#include "common/picture.h"

#include <math.h>

#ifdef FLECK_HAS_EDITOR
#include "editor/editor.h"

static int run(const arguments *given)
{
    if (given->output && !path_ends_with(given->output, ".png"))
        return fail_usage("--screenshot needs a name that ends in .png");
    const editor_options options = {.file = given->files.count ? given->files.words[0] : NULL,
                                    .screenshot = given->output,
                                    .map = given->map,
                                    .width = given->size[0],
                                    .height = given->size[1],
                                    .scale = given->scale / 100.0,
                                    .time = isnan(given->time) ? -1 : given->time};
    fleck_error error;
    return editor_run(&options, &error) ? EXIT_DONE : fail_with(&error);
}
#else
static int run(const arguments *given)
{
    (void)given;
    return fail_usage("this fleck was built without the editor; configure with -DFLECK_EDITOR=ON");
}
#endif

static const option options[] = {
    {"--size", "WxH", "of the window", STORE(SIZE, size)},
    {"--scale", "PERCENT", "of the interface (by the display)", STORE(INTEGER, scale), .min = 50,
     .max = 400},
    {"--time", "S", "start paused at this moment", STORE(NUMBER, time), .max = 1e6},
    {"--screenshot", "OUT.png", "save a picture of the window, and end", STORE(TEXT, output)},
    {"--map", "FILE", "keep the place of each control there, for scripts", STORE(TEXT, map)},
    {0}};

const command edit_command = {
    .name = "edit",
    .usage = "[FILE] [OPTIONS]",
    .summary = "Opens the editor. With no file it offers the gallery.",
    .details = "A file that is not there yet starts as an empty effect. F1 lists the shortcuts.",
    .example = "fleck edit torch.fleck.json",
    .max_files = 1,
    .options = {options},
    .run = run,
};
