// What the subcommands share. A subcommand is a file that defines a `command`, its name in the list
// below, and a member of `arguments` for each flag that is new.
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "common/bake.h"
#include "core/base/support.h"

// clang-format off
#define COMMANDS(X) \
    X(play) X(edit) X(new) X(check) X(sim) X(render) X(bake) X(profile) X(import) X(pack) \
    X(schema) X(reference)
// clang-format on

enum { EXIT_DONE = 0, EXIT_BAD_INPUT = 1, EXIT_USAGE = 2 };

typedef struct word_list {
    const char **words;
    int count;
} word_list;

// A double or vector that was not given is NaN (see parse_arguments); anything else is 0 or NULL.
typedef struct arguments {
    word_list files, settings;
    const char *output, *from, *save, *resume, *background, *map;
    double time, start, fps, seed, fov, ortho, bloom, exposure, cycle;
    fleck_vec3 move, eye, target;
    int threads, simd, transparency, frames, columns, instances, supersample, quality, scale;
    int size[2], shard[2];
    bool hash, count, json, gl, loop, tone_map, overdraw, strict;
} arguments;

typedef enum option_kind {
    OPTION_FLAG,    // bool
    OPTION_TEXT,    // const char *
    OPTION_LIST,    // word_list; it may be given many times
    OPTION_NUMBER,  // double, from `min` to `max`
    OPTION_INTEGER, // int, from `min` to `max`
    OPTION_SEED,    // double: a whole number of 32 bits
    OPTION_CHOICE,  // int: the index of the word in `value`, which is "a|b|c"
    OPTION_VECTOR,  // fleck_vec3
    OPTION_SIZE,    // int[2], as WxH
    OPTION_SHARE,   // int[2], as I/N
} option_kind;

// A table of them ends with {0}.
typedef struct option {
    const char *name, *value, *help;
    option_kind kind;
    size_t offset;
    double min, max;
} option;

// {"--time", "S", "...", STORE(NUMBER, time), .max = 1e9}
#define STORE(type, member) .kind = OPTION_##type, .offset = offsetof(arguments, member)

typedef struct command {
    const char *name, *usage, *summary;
    const char *details; // or NULL
    const char *example;
    int min_files, max_files;
    const option *options[4];
    int (*run)(const arguments *given);
} command;

#define X(name) extern const command name##_command;
COMMANDS(X)
#undef X

// options.c

// False, with a message printed, for wrong usage. The word lists must have room for every word.
bool parse_arguments(const command *chosen, int count, char **words, arguments *given);
void print_help(const command *chosen);

// Each prints to standard error and returns the exit status.
int fail_usage(const char *format, ...) FLECK_PRINTF(1);
int fail_with(const fleck_error *error);

// effects.c

// A fleck_warn_function; `path` is the file's.
void print_warning(void *path, const char *place, const char *message);

extern const option simulating_options[];

// The files of a command line, loaded, and the plan that the flags make of them.
typedef struct cast {
    fleck_effect **effects;
    stage_plan plan;
} cast;

stage_plan plan_of(const arguments *given);
int check_simd(const arguments *given); // returns an exit status
// Returns an exit status. Release the cast in any case.
int cast_load(cast *loaded, const arguments *given);
void cast_release(cast *loaded);

// For a stage that will run to `time`. Each returns an exit status.
int check_steps(const stage_plan *plan, double time);
int open_stage_until(stage *scene, const stage_plan *plan, double time);
void warn_of_shedding(fleck_world_stats stats);

// drawing.c

extern const option drawing_options[];

// Lays the drawing flags over a job's defaults, and returns an exit status.
int apply_drawing_options(const arguments *given, bake_job *job);

// Runs `work` with a painter in a context that has no window, and returns an exit status.
int with_headless_painter(bool (*work)(painter *artist, void *user, fleck_error *error),
                          void *user);

// Writes the picture that was last painted.
bool save_painting(painter *artist, const fleck_camera *camera, const char *path,
                   fleck_error *error);

#endif
