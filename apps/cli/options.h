// Reads a command line by a subcommand's tables of options.
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "core/base/support.h"

typedef struct word_list {
    const char **words;
    int count;
} word_list;

// A double or a vector that was not given is NaN; anything else is 0 or NULL.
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
    OPTION_SHARD,   // int[2], as I/N
} option_kind;

// A table of them fills one struct, and ends with {0}.
typedef struct option {
    const char *name, *value, *help;
    option_kind kind;
    size_t offset;
    double min, max;
} option;

// {"--time", "S", "...", STORE(NUMBER, sim_options, time), .max = 1e9}
#define STORE(option_kind, type, member) \
    .kind = OPTION_##option_kind, .offset = offsetof(type, member)

// A table, and where its struct lies in the subcommand's.
typedef struct option_group {
    const option *table;
    size_t offset;
} option_group;

enum { MAX_OPTION_GROUPS = 3 };

typedef struct option_set {
    size_t size; // of the subcommand's struct
    option_group groups[MAX_OPTION_GROUPS];
} option_set;

typedef struct parsed_options {
    word_list files; // the words that are not options
    void *values;    // the subcommand's struct
} parsed_options;

// Returns an exit status, and prints what is wrong. Release the result in any case.
int options_parse(const option_set *set, const char *command_name, int count, char **words,
                  parsed_options *parsed);
void options_release(const option_set *set, parsed_options *parsed);

void options_print_help(const option_set *set);

#endif
