// json-c keeps the last of two equal keys, cuts a key at a zero, clips large integers, takes NaN
// and "1e" for numbers, misses the end of a comment at "**/", and has no limit on its memory.
#include "json_scan.h"

#include "fleck/effect.h"

#include <json-c/json.h>
#include <math.h>
#include <string.h>

// json-c takes up to 800 bytes for an object and some 100 for any other value.
enum { MAX_VALUES = 2000000, MAX_OBJECTS = 250000 };

typedef struct scanner {
    fleck_text *text;
    char *at;
    bool repeats;
    int depth, values, objects;
    json_object *keys[FLECK_MAX_NESTING + 1]; // a set for each open object
    char *last_string;                        // a key, if a colon follows
    size_t last_string_size;
    fleck_json_fault fault;
} scanner;

static void note_fault(scanner *scan, const char *at, const char *cause, size_t quoted)
{
    scan->fault = (fleck_json_fault){cause, (size_t)(at - scan->text->data), quoted};
}

static void blank_comment(scanner *scan)
{
    const char *end = scan->at + strcspn(scan->at, "\n");
    if (scan->at[1] == '*') {
        end = strstr(scan->at + 2, "*/");
        if (!end) {
            note_fault(scan, scan->at, "this comment is never closed", 0);
            return;
        }
        end += 2;
    }
    memset(scan->at, ' ', (size_t)(end - scan->at));
    scan->at += end - scan->at;
}

static void scan_string(scanner *scan)
{
    char *const start = scan->at++;
    while (*scan->at != *start && !scan->fault.cause) {
        if (*scan->at == '\\' && !strncmp(scan->at, "\\u0000", 6))
            note_fault(scan, scan->at, "a text may not hold a zero", 6);
        else if (*scan->at == '\\' && scan->at[1] && strchr("\\\"'", scan->at[1]))
            scan->at += 2;
        else if (!*scan->at || *scan->at == '\n')
            note_fault(scan, start, "this text has no closing quote", 0);
        else if (!fleck_utf8_length(scan->at))
            note_fault(scan, scan->at, "this is not UTF-8; save the file as UTF-8", 0);
        else
            scan->at += fleck_utf8_length(scan->at);
    }
    if (scan->fault.cause)
        return;

    scan->at++;
    scan->last_string = start;
    scan->last_string_size = (size_t)(scan->at - start);
}

static void add_key(scanner *scan)
{
    json_object **keys = &scan->keys[scan->depth];
    if (!*keys)
        *keys = json_object_new_object();

    // The closing quote stands aside, so that the key is a C string.
    char *const key = scan->last_string + 1;
    key[scan->last_string_size - 2] = '\0';
    if (json_object_object_get_ex(*keys, key, NULL))
        note_fault(scan, scan->last_string, "this key stands twice in one object",
                   scan->last_string_size);
    else if (!*keys || json_object_object_add(*keys, key, NULL) != 0)
        scan->text->failed = true;
    key[scan->last_string_size - 2] = *scan->last_string;
}

// Anything that is neither a string nor punctuation. One that is no number is json-c's to judge.
static void scan_word(scanner *scan)
{
    const char *const word = scan->at;
    const size_t size = 1 + strcspn(word + 1, " \t\n,:[]{}\"/");
    scan->at += size;

    double value = 0;
    const char *number_end = fleck_number_read(word, false, &value);
    char letters[16] = "";
    const size_t sign = *word == '-';
    memcpy(letters, word + sign, FLECK_MIN(size - sign, sizeof letters - 1));
    if (!isfinite(value) || fleck_same_word(letters, "nan") || fleck_same_word(letters, "infinity"))
        note_fault(scan, word, "the number is not finite", size);
    else if (number_end && (number_end != scan->at || *letters == '.' || *letters == '+'))
        note_fault(scan, word, "this is not a number such as 0.5 or -2e3", size);
    else if (fabs(value) >= 9e18 && strspn(word, "-0123456789") == size)
        note_fault(scan, word, "write so large a number with an exponent", size);
}

static void scan_punctuation(scanner *scan)
{
    const char *const at = scan->at++;
    if (*at == '}' || *at == ']') {
        json_object_put(scan->keys[scan->depth]);
        scan->keys[scan->depth] = NULL;
        scan->depth = FLECK_MAX(scan->depth - 1, 0);
    } else if (*at == ':' && scan->last_string && !scan->repeats) {
        add_key(scan);
    } else if ((*at == '{' || *at == '[') && scan->depth == FLECK_MAX_NESTING) {
        note_fault(scan, at, "the nesting is deeper than 64 levels", 0);
    } else if (*at == '{' && scan->objects == MAX_OBJECTS) {
        note_fault(scan, at, "the file has more than 250,000 objects", 0);
    } else if (*at == '{' || *at == '[') {
        scan->depth++;
        if (*at == '{')
            scan->objects++;
    }
    scan->last_string = NULL;
}

static void scan_token(scanner *scan)
{
    const char first = *scan->at;
    if (first == '/' && (scan->at[1] == '/' || scan->at[1] == '*')) {
        blank_comment(scan);
        return;
    }

    if (!strchr(",:]}", first))
        scan->values++;
    if (scan->values > MAX_VALUES)
        note_fault(scan, scan->at, "the file has more than 2,000,000 keys and values", 0);
    else if (first == '"' || first == '\'')
        scan_string(scan);
    else if (strchr(",:[]{}", first))
        scan_punctuation(scan);
    else
        scan_word(scan);
}

fleck_json_fault fleck_json_scan(fleck_text *text, bool repeats)
{
    scanner scan = {.text = text, .at = text->data, .repeats = repeats};
    while (!scan.fault.cause && !text->failed) {
        scan.at += strspn(scan.at, " \t\n");
        if (scan.at == text->data + text->size)
            break;
        if (*scan.at)
            scan_token(&scan);
        else
            note_fault(&scan, scan.at, "this is not JSON: it holds a zero byte", 0);
    }

    for (int i = 0; i <= scan.depth; i++)
        json_object_put(scan.keys[i]);
    return scan.fault;
}
