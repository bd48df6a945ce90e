// A subcommand is a file that defines a `command` and a struct for its options, and its name in the
// list below.
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "messages.h"
#include "options.h"

// clang-format off
#define COMMANDS(X) \
    X(play) X(edit) X(new) X(check) X(sim) X(render) X(bake) X(profile) X(import) X(pack) \
    X(schema) X(reference)
// clang-format on

typedef struct command {
    const char *name, *usage, *summary;
    const char *details; // or NULL
    const char *example;
    int min_files, max_files;
    option_set options;
    // `values` is the struct that `options` fills. Returns an exit status.
    int (*run)(word_list files, const void *values);
} command;

#define X(name) extern const command name##_command;
COMMANDS(X)
#undef X

#endif
