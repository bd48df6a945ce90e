// The fleck command: picks a subcommand and runs it.
#include "command.h"

#include "common/process.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define X(name) &name##_command,
static const command *const commands[] = {COMMANDS(X)};
#undef X

static void print_overview(FILE *stream)
{
    fputs("Fleck, a particle-effects engine.\n\nusage: fleck COMMAND [FILE...] [OPTIONS]\n\n",
          stream);
    for (int i = 0; i < FLECK_COUNT_OF(commands); i++)
        fprintf(stream, "  %-10s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\n`fleck COMMAND --help` lists a command's options.\n\n"
          "example:\n  fleck new mine --from campfire && fleck play mine.fleck.json\n",
          stream);
}

static bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static void print_help(const command *chosen)
{
    printf("usage: fleck %s %s\n\n%s\n", chosen->name, chosen->usage, chosen->summary);
    if (chosen->details)
        printf("%s\n", chosen->details);
    options_print_help(&chosen->options);
    printf("\nexample:\n  %s\n", chosen->example);
}

static int check_file_count(const command *chosen, word_list files)
{
    if (files.count < chosen->min_files)
        return fail_usage("%s needs a file's name", chosen->name);
    if (files.count > chosen->max_files)
        return fail_usage("\"%s\" is one word too many", files.words[chosen->max_files]);
    return EXIT_DONE;
}

static int run_command(const command *chosen, int count, char **words)
{
    for (int i = 0; i < count && strcmp(words[i], "--") != 0; i++) {
        if (asks_for_help(words[i])) {
            print_help(chosen);
            return EXIT_DONE;
        }
    }

    parsed_options parsed;
    int status = options_parse(&chosen->options, chosen->name, count, words, &parsed);
    if (status == EXIT_DONE)
        status = check_file_count(chosen, parsed.files);
    if (status == EXIT_DONE)
        status = chosen->run(parsed.files, parsed.values);
    options_release(&chosen->options, &parsed);

    if (status == EXIT_USAGE)
        fprintf(stderr, "usage: fleck %s %s\n`fleck %s --help` says more.\n", chosen->name,
                chosen->usage, chosen->name);
    return status;
}

static int dispatch(int count, char **words)
{
    if (count < 1) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(words[0], "--version") == 0) {
        printf("fleck %s\n", fleck_version());
        return EXIT_DONE;
    }

    bool help = asks_for_help(words[0]) || strcmp(words[0], "help") == 0;
    if (help && count == 1) {
        print_overview(stdout);
        return EXIT_DONE;
    }

    const char *name = help ? words[1] : words[0];
    for (int i = 0; i < FLECK_COUNT_OF(commands); i++) {
        if (strcmp(name, commands[i]->name) != 0)
            continue;
        if (!help)
            return run_command(commands[i], count - 1, words + 1);
        print_help(commands[i]);
        return EXIT_DONE;
    }
    return fail_usage("unknown command \"%s\"; `fleck --help` lists them", name);
}

int main(int argc, char **argv)
{
    process_start();

    // A double click on the program, or a file dropped on it, is for the editor.
    const bool clicked = (argc == 1 || (argc == 2 && fleck_file_stamp(argv[1]).exists)) &&
                         process_leave_own_console();
    const int status =
        clicked ? run_command(&edit_command, argc - 1, argv + 1) : dispatch(argc - 1, argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "fleck: cannot write the result: %s\n", strerror(errno));
        return EXIT_BAD_INPUT;
    }
    return status;
}
