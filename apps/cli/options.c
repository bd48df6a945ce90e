// Reads a command line by a command's tables, and prints its help from them.
#include "command.h"

#include "common/picture.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int fail_usage(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fputs("fleck: ", stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
    return EXIT_USAGE;
}

int fail_with(const fleck_error *error)
{
    if (error->status == FLECK_ERROR_ARGUMENT)
        return fail_usage("%s", error->message);
    fprintf(stderr, "%s\n", error->message);
    return EXIT_BAD_INPUT;
}

// The options of all of a command's tables, by one index; NULL past the last.
static const option *option_at(const command *chosen, int index)
{
    for (int table = 0; table < FLECK_COUNT_OF(chosen->options); table++)
        for (const option *flag = chosen->options[table]; flag && flag->name; flag++)
            if (index-- == 0)
                return flag;
    return NULL;
}

void print_help(const command *chosen)
{
    enum { COLUMN = 24 };
    printf("usage: fleck %s %s\n\n%s\n", chosen->name, chosen->usage, chosen->summary);
    if (chosen->details)
        printf("%s\n", chosen->details);
    for (int i = 0; option_at(chosen, i); i++) {
        const option *flag = option_at(chosen, i);
        printf("%s", i ? "" : "\n");
        int width = printf("  %s %s", flag->name, flag->value ? flag->value : "");
        if (width > COLUMN - 2)
            width = printf("\n") - 1;
        printf("%*s%s\n", COLUMN - width, "", flag->help);
    }
    printf("\nexample:\n  %s\n", chosen->example);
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

static bool parse_pair(const char *text, char separator, long most, int pair[2])
{
    char *end;
    long first = strtol(text, &end, 10);
    long second = *end == separator ? strtol(end + 1, &end, 10) : 0;
    pair[0] = (int)first;
    pair[1] = (int)second;
    return !*end && first >= 1 && first <= most && second >= 1 && second <= most;
}

static bool parse_choice(const char *choices, const char *text, int *index)
{
    for (*index = 0; *choices; ++*index) {
        size_t length = strcspn(choices, "|");
        if (strlen(text) == length && strncmp(choices, text, length) == 0)
            return true;
        choices += length + (choices[length] == '|');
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
        good = parse_pair(text, 'x', PICTURE_MAX_SIDE, value);
        rule = ", each from 1 to 16384";
    } else if (flag->kind == OPTION_SHARE) {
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

// Reads "--name", "--name VALUE" or "--name=VALUE", and returns how many words that was; 0 if
// wrong.
static int parse_option(const command *chosen, int count, char **words, arguments *given)
{
    size_t length = strcspn(words[0], "=");
    const char *attached = words[0][length] ? words[0] + length + 1 : NULL;
    const option *flag;
    for (int i = 0; (flag = option_at(chosen, i)); i++)
        if (strlen(flag->name) == length && strncmp(flag->name, words[0], length) == 0)
            break;
    if (!flag) {
        fail_usage("%s has no option %.*s", chosen->name, (int)length, words[0]);
        return 0;
    }
    void *value = (char *)given + flag->offset;
    if (flag->kind == OPTION_FLAG) {
        if (attached)
            fail_usage("%s takes no value", flag->name);
        *(bool *)value = true;
        return !attached;
    }
    if (attached)
        return parse_value(flag, attached, value);
    if (count >= 2)
        return 2 * parse_value(flag, words[1], value);
    fail_usage("%s needs a value: %s", flag->name, flag->value);
    return 0;
}

bool parse_arguments(const command *chosen, int count, char **words, arguments *given)
{
    given->time = given->start = given->fps = given->seed = given->fov = given->ortho = NAN;
    given->bloom = given->exposure = given->cycle = NAN;
    given->move = given->eye = given->target = fleck_xyz(NAN, NAN, NAN);
    bool only_files = false;
    for (int i = 0, used; i < count; i += used) {
        used = 1;
        if (only_files || words[i][0] != '-' || !words[i][1])
            given->files.words[given->files.count++] = words[i];
        else if (strcmp(words[i], "--") == 0)
            only_files = true;
        else
            used = parse_option(chosen, count - i, words + i, given);
        if (!used)
            return false;
    }
    if (given->files.count < chosen->min_files)
        fail_usage("%s needs a file's name", chosen->name);
    else if (given->files.count > chosen->max_files)
        fail_usage("\"%s\" is one word too many", given->files.words[chosen->max_files]);
    else
        return true;
    return false;
}
