// Rewrites an OBJ file with one plain statement a line. assimp skips a vertex that is indented,
// follows a byte-order mark, has a number like .5 or has seven numbers, and so shifts every index.
#include "formats.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { POSITION, UV, NORMAL, ATTRIBUTE_COUNT };

static const char *const attribute_keywords[] = {"v", "vt", "vn"};

typedef struct obj_reader {
    const char *name;
    fleck_error *error;
    const char *text, *cursor;
    long seen[ATTRIBUTE_COUNT];  // so far, for negative indices
    long total[ATTRIBUTE_COUNT]; // in the file
    fleck_text *output;
} obj_reader;

typedef struct token {
    const char *start;
    size_t length;
} token;

static bool refuse(const obj_reader *reader, token word, const char *cause)
{
    char place[32];
    fleck_text_place(reader->text, (size_t)(word.start - reader->text), place);
    return fleck_fail(reader->error, FLECK_ERROR_INVALID, reader->name, place, "%s: %.*s", cause,
                      (int)FLECK_MIN(word.length, 40), word.start);
}

// Whether a backslash joins the next line to this one.
static bool continues_line(const char *at)
{
    return *at == '\\' && at[1 + strspn(at + 1, " \t")] == '\n';
}

// The next word of the statement. False at its end, or at a comment.
static bool next_token(obj_reader *reader, token *word)
{
    const char *at = reader->cursor + strspn(reader->cursor, " \t");
    while (continues_line(at)) {
        at = strchr(at, '\n') + 1;
        at += strspn(at, " \t");
    }

    // Windows prints a number that is not finite as 1.#QNAN, which is no comment.
    const char *end = at;
    while (*end && !strchr(" \t\n", *end) && !continues_line(end) &&
           (*end != '#' || (end > at && end[-1] == '.')))
        end++;

    *word = (token){at, (size_t)(end - at)};
    reader->cursor = end;
    return end > at;
}

static bool is_word(token word, const char *keyword)
{
    char text[16];
    snprintf(text, sizeof text, "%.*s", (int)FLECK_MIN(word.length, sizeof text - 1), word.start);
    return fleck_same_word(text, keyword);
}

static bool is_nan(token word)
{
    const size_t sign = strspn(word.start, "+-");
    return is_word((token){word.start + sign, FLECK_MIN(word.length - sign, 3)}, "nan") ||
           memchr(word.start, '#', word.length);
}

// The digits stay as they are written, so that assimp rounds them as it always has.
static bool copy_number(obj_reader *reader, int attribute, token word)
{
    // Exporters give a degenerate face such a normal or uv.
    if (attribute != POSITION && is_nan(word)) {
        fleck_text_add(reader->output, " 0");
        return true;
    }

    double value = 0;
    const char *end = fleck_number_read(word.start, true, &value);
    const char *word_end = word.start + word.length;
    if (!end || (end != word_end && (*end != ',' || end + 1 != word_end)) || !isfinite(value))
        return refuse(reader, word, "expected a number");

    const char *digits = word.start + strspn(word.start, "+-");
    fleck_text_add(reader->output, *word.start == '-' ? " -" : " ");
    if (*digits == '.' || *digits == ',')
        fleck_text_add(reader->output, "0");
    fleck_text_append(reader->output, digits, (size_t)(end - digits));
    return true;
}

static bool copy_attribute(obj_reader *reader, int attribute, token keyword)
{
    enum { WITH_COLOR = 6 };
    token numbers[WITH_COLOR];
    int count = 0;
    while (count < WITH_COLOR && next_token(reader, &numbers[count]))
        count++;
    if (count < (attribute == UV ? 1 : 3))
        return refuse(reader, keyword, "this statement has too few numbers");

    // A position's fourth number is a weight, which only curves use.
    if (attribute != POSITION || count < WITH_COLOR)
        count = FLECK_MIN(count, 3);

    fleck_text_add(reader->output, attribute_keywords[attribute]);
    for (int i = 0; i < count; i++)
        if (!copy_number(reader, attribute, numbers[i]))
            return false;

    // assimp would hand the colours of some vertices to others that have none.
    if (attribute == POSITION && count < WITH_COLOR)
        fleck_text_add(reader->output, " 1 1 1");
    fleck_text_add(reader->output, count == 1 ? " 0\n" : "\n");
    return true;
}

// Reads "v", "v/vt", "v//vn" or "v/vt/vn" as indices from 1, with 0 for one that is left out.
static bool read_corner(const obj_reader *reader, token word, long indices[ATTRIBUTE_COUNT])
{
    const char *at = word.start;
    const char *const end = word.start + word.length;
    for (int i = 0; i < ATTRIBUTE_COUNT; i++) {
        char *after = (char *)at;
        indices[i] = at < end ? strtol(at, &after, 10) : 0;
        at = after < end && *after == '/' ? after + 1 : after;

        // Some exporters give indices for an attribute that they do not write.
        if (i != POSITION && (!indices[i] || !reader->total[i])) {
            indices[i] = 0;
            continue;
        }
        if (indices[i] < 0)
            indices[i] += reader->seen[i] + 1;
        if (indices[i] < 1 || indices[i] > reader->total[i])
            return refuse(reader, word, "the file has no vertex, uv or normal of this number");
    }
    return at == end || refuse(reader, word, "expected a corner such as 1, 1/2 or 1/2/3");
}

// A face, a line or points. It keeps the attributes that all its corners have.
static bool copy_element(obj_reader *reader, const char *keyword)
{
    const char *const first = reader->cursor;
    bool has[ATTRIBUTE_COUNT] = {true, true, true};
    long indices[ATTRIBUTE_COUNT] = {0};
    for (token word; next_token(reader, &word);) {
        if (!read_corner(reader, word, indices))
            return false;
        for (int i = 0; i < ATTRIBUTE_COUNT; i++)
            has[i] = has[i] && indices[i];
    }

    reader->cursor = first;
    fleck_text_add(reader->output, keyword);
    for (token word; next_token(reader, &word) && read_corner(reader, word, indices);) {
        char corner[80];
        if (has[UV] && has[NORMAL])
            snprintf(corner, sizeof corner, " %ld/%ld/%ld", indices[0], indices[1], indices[2]);
        else if (has[NORMAL])
            snprintf(corner, sizeof corner, " %ld//%ld", indices[POSITION], indices[NORMAL]);
        else if (has[UV])
            snprintf(corner, sizeof corner, " %ld/%ld", indices[POSITION], indices[UV]);
        else
            snprintf(corner, sizeof corner, " %ld", indices[POSITION]);
        fleck_text_add(reader->output, corner);
    }
    fleck_text_add(reader->output, "\n");
    return true;
}

static void copy_name(obj_reader *reader, const char *keyword)
{
    size_t length = strcspn(reader->cursor, "\n");
    while (length && strchr("\\ \t", reader->cursor[length - 1]))
        length--;

    fleck_text_add(reader->output, keyword);
    fleck_text_append(reader->output, reader->cursor, length);
    fleck_text_add(reader->output, "\n");
}

// The first pass copies and counts the vertices, and the second copies what uses them. All else is
// dropped, `mtllib` too, which assimp would look for in the working folder.
static bool copy_statement(obj_reader *reader, token keyword, bool first_pass)
{
    static const char *const elements[] = {"f", "l", "p"};
    static const char *const names[] = {"o", "g", "usemtl"};
    for (int i = 0; i < ATTRIBUTE_COUNT; i++) {
        if (is_word(keyword, attribute_keywords[i])) {
            reader->seen[i]++;
            return !first_pass || copy_attribute(reader, i, keyword);
        }
    }
    if (first_pass)
        return true;

    for (int i = 0; i < FLECK_COUNT_OF(elements); i++)
        if (is_word(keyword, elements[i]))
            return copy_element(reader, elements[i]);
    for (int i = 0; i < FLECK_COUNT_OF(names); i++)
        if (is_word(keyword, names[i]))
            copy_name(reader, names[i]);
    if (is_word(keyword, "surf"))
        return refuse(reader, keyword, "free-form surfaces are not read; export polygons");
    return true;
}

static bool copy_statements(obj_reader *reader, bool first_pass)
{
    memcpy(reader->total, reader->seen, sizeof reader->total);
    memset(reader->seen, 0, sizeof reader->seen);
    for (reader->cursor = reader->text; *reader->cursor;) {
        token keyword;
        if (next_token(reader, &keyword) && !copy_statement(reader, keyword, first_pass))
            return false;

        reader->cursor += strcspn(reader->cursor, "\n");
        reader->cursor += strspn(reader->cursor, "\n");
    }
    return true;
}

bool fleck_normalize_obj(const fleck_mesh_source *source, const char *name, fleck_text *obj,
                         fleck_error *error)
{
    fleck_text text = {0};
    fleck_text_decode(&text, source->bytes, source->size);
    while (text.size && !text.data[text.size - 1])
        text.size--; // zeros that pad the end

    obj_reader reader = {.name = name, .error = error, .text = text.data, .output = obj};
    bool copied;
    if (text.failed)
        copied = fleck_fail_memory(error, name);
    else if (strlen(text.data) != text.size)
        copied =
            fleck_fail(error, FLECK_ERROR_INVALID, name, NULL, "not an OBJ mesh: it is not text");
    else
        copied = copy_statements(&reader, true) && copy_statements(&reader, false);
    fleck_text_free(&text);

    if (copied && !reader.total[POSITION])
        return fleck_fail(error, FLECK_ERROR_INVALID, name, NULL, "the OBJ file has no vertices");
    return copied;
}
