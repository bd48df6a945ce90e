#include "options.h"

#include "common/bake.h"
#include "common/bitmap.h"
#include "messages.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The options of all of a set's tables, by one index, with offsets into the subcommand's struct.
// False past the last.
static bool option_at(const option_set *set, int index, option *found)
{
    for (int i = 0; i < MAX_OPTION_GROUPS; i++) {
        const option_group *group = &set->groups[i];
        for (const option *flag = group->table; flag && flag->name; flag++, index--) {
            if (index > 0)
                continue;

            *found = *flag;
            found->offset += group->offset;
            FLECK_ASSERT(found->offset < set->size);
            return true;
        }
    }
    return false;
}

void options_print_help(const option_set *set)
{
    enum { HELP_COLUMN = 24 };
    option flag;
    for (int i = 0; option_at(set, i, &flag); i++) {
        if (i == 0)
            putchar('\n');

        int width = printf("  %s %s", flag.name, flag.value ? flag.value : "");
        if (width > HELP_COLUMN - 2) {
            putchar('\n');
            width = 0;
        }
        printf("%*s%s\n", HELP_COLUMN - width, "", flag.help);
    }
}

static bool parse_number(const option *flag, const char *text, void *value)
{
    double number, min = flag->min, max = flag->kind == OPTION_SEED ? UINT32_MAX : flag->max;
    bool whole = flag->kind != OPTION_NUMBER;
    if (!parse_numbers(text, &number, 1) || number < min || number > max ||
        (whole && number != floor(number))) {
        fail_usage("%s takes a %snumber from %.10g to %.10g, not \"%s\"", flag->name,
                   whole ? "whole " : "", min, max, text);
        return false;
    }
    if (flag->kind == OPTION_INTEGER)
        *(int *)value = (int)number;
    else
        *(double *)value = number;
    return true;
}

static bool parse_pair(const char *text, char separator, long max, int pair[2])
{
    char *end;
    long first = strtol(text, &end, 10);
    long second = *end == separator ? strtol(end + 1, &end, 10) : 0;
    pair[0] = (int)first;
    pair[1] = (int)second;
    return !*end && first >= 1 && first <= max && second >= 1 && second <= max;
}

static bool parse_choice(const char *choices, const char *text, int *index)
{
    for (int i = 0; *choices; i++) {
        size_t length = strcspn(choices, "|");
        if (strlen(text) == length && strncmp(choices, text, length) == 0) {
            *index = i;
            return true;
        }
        choices += length;
        choices += strspn(choices, "|");
    }
    return false;
}

static bool parse_value(const option *flag, const char *text, void *value)
{
    double parts[3] = {0, 0, 0};
    const char *rule = "";
    bool good = *text != 0;
    if (flag->kind == OPTION_TEXT) {
        *(const char **)value = text;
    } else if (flag->kind == OPTION_LIST) {
        word_list *list = value;
        list->words[list->count++] = text;
    } else if (flag->kind == OPTION_CHOICE) {
        good = parse_choice(flag->value, text, value);
    } else if (flag->kind == OPTION_VECTOR) {
        good = parse_numbers(text, parts, 3) >= 2;
        *(fleck_vec3 *)value = fleck_xyz((float)parts[0], (float)parts[1], (float)parts[2]);
    } else if (flag->kind == OPTION_SIZE) {
        good = parse_pair(text, 'x', BITMAP_MAX_SIDE, value);
        rule = ", each from 1 to 16384";
    } else if (flag->kind == OPTION_SHARD) {
        int *pair = value;
        good = parse_pair(text, '/', BAKE_MAX_FRAMES, pair) && pair[0] <= pair[1];
        rule = ", with I from 1 to N";
    } else {
        return parse_number(flag, text, value);
    }
    if (!good)
        fail_usage("%s takes %s%s, not \"%s\"", flag->name, flag->value, rule, text);
    return good;
}

// By the word's first `length` characters.
static bool find_option(const option_set *set, const char *word, size_t length, option *found)
{
    for (int i = 0; option_at(set, i, found); i++)
        if (strlen(found->name) == length && strncmp(found->name, word, length) == 0)
            return true;
    return false;
}

// Reads "--name", "--name VALUE" or "--name=VALUE", and returns how many words that was; 0 if
// wrong.
static int parse_option(const option_set *set, const char *command_name, int count, char **words,
                        void *values)
{
    const size_t length = strcspn(words[0], "=");
    const char *attached = words[0][length] ? words[0] + length + 1 : NULL;
    option flag;
    if (!find_option(set, words[0], length, &flag)) {
        fail_usage("%s has no option %.*s", command_name, (int)length, words[0]);
        return 0;
    }

    void *value = (char *)values + flag.offset;
    if (flag.kind == OPTION_FLAG && attached) {
        fail_usage("%s takes no value", flag.name);
        return 0;
    }
    if (flag.kind == OPTION_FLAG) {
        *(bool *)value = true;
        return 1;
    }

    if (attached)
        return parse_value(&flag, attached, value) ? 1 : 0;
    if (count >= 2)
        return parse_value(&flag, words[1], value) ? 2 : 0;
    fail_usage("%s needs a value: %s", flag.name, flag.value);
    return 0;
}

static bool make_room(word_list *list, int count)
{
    list->words = calloc((size_t)count + 1, sizeof *list->words);
    return list->words != NULL;
}

// Marks every option as not given, and gives each list room for all the words.
static bool start_values(const option_set *set, int count, void *values)
{
    option flag;
    for (int i = 0; option_at(set, i, &flag); i++) {
        void *value = (char *)values + flag.offset;
        if (flag.kind == OPTION_NUMBER || flag.kind == OPTION_SEED)
            *(double *)value = NAN;
        else if (flag.kind == OPTION_VECTOR)
            *(fleck_vec3 *)value = fleck_xyz(NAN, NAN, NAN);
        else if (flag.kind == OPTION_LIST && !make_room(value, count))
            return false;
    }
    return true;
}

int options_parse(const option_set *set, const char *command_name, int count, char **words,
                  parsed_options *parsed)
{
    *parsed = (parsed_options){.values = calloc(1, FLECK_MAX(set->size, 1))};
    if (!parsed->values || !make_room(&parsed->files, count) ||
        !start_values(set, count, parsed->values))
        return fail_memory();

    bool only_files = false;
    for (int i = 0; i < count;) {
        int used = 1;
        if (only_files || words[i][0] != '-' || !words[i][1])
            parsed->files.words[parsed->files.count++] = words[i];
        else if (strcmp(words[i], "--") == 0)
            only_files = true;
        else
            used = parse_option(set, command_name, count - i, words + i, parsed->values);
        if (!used)
            return EXIT_USAGE;
        i += used;
    }
    return EXIT_DONE;
}

void options_release(const option_set *set, parsed_options *parsed)
{
    option flag;
    for (int i = 0; parsed->values && option_at(set, i, &flag); i++) {
        void *value = (char *)parsed->values + flag.offset;
        if (flag.kind == OPTION_LIST)
            free(((word_list *)value)->words);
    }
    free(parsed->values);
    free(parsed->files.words);
}
