#include "comments.h"

#include "file/internal.h"

#include <string.h>

static void append_comment(fleck_text *comments, const char *words, size_t size)
{
    for (; size && strchr(" \t\n", *words); size--)
        words++;
    while (size && strchr(" \t\n", words[size - 1]))
        size--;
    if (size && comments->size)
        fleck_text_add(comments, " ");
    // The reader lets a comment be in any encoding, but not a text: take such bytes as Latin-1.
    for (const char *end = words + size; words < end;) {
        const int length = fleck_utf8_length(words);
        if (length)
            fleck_text_append(comments, words, (size_t)length);
        else
            fleck_text_add_code_point(comments, (unsigned char)*words);
        words += FLECK_MAX(length, 1);
    }
}

// Appends the words to the owner's `comment`, and frees them.
static void attach_comment(fleck_node *owner, fleck_text *comments)
{
    const fleck_node *old = fleck_node_find(owner, "comment");
    fleck_text joined = {0};
    if (fleck_node_text(old, NULL))
        fleck_text_add(&joined, fleck_node_text(old, ""));
    else if (fleck_node_kind_of(old) != FLECK_NODE_NULL)
        fleck_json_write(&joined, old);
    append_comment(&joined, comments->data, comments->size);
    if (comments->size && !joined.failed)
        fleck_node_set_text(owner, "comment", joined.data);
    fleck_text_free(&joined);
    fleck_text_free(comments);
}

// Skips the characters in `gaps`, and keeps the comments among them.
static const char *skip_gap(const char *at, const char *gaps, fleck_text *comments)
{
    for (at += strspn(at, gaps); *at == '/' && at[1]; at += strspn(at, gaps)) {
        const char *close = at[1] == '*' ? strstr(at + 2, "*/") : NULL,
                   *end = close ? close : at + 2 + strcspn(at + 2, "\n");
        append_comment(comments, at + 2, (size_t)(end - at - 2));
        at = close ? close + 2 : end;
    }
    return at;
}

static const char *skip_plain_value(const char *at)
{
    const char quote = *at;
    if (quote != '"' && quote != '\'')
        return at + strcspn(at, " \t\n,:]}/");

    for (at++; *at && *at != quote; at++)
        if (*at == '\\' && at[1])
            at++;
    return *at ? at + 1 : at;
}

// Walks a value's text beside its node, whose children are in the order of the file. It comes to an
// end on any text, as the file may have changed since it was read.
static const char *skip_value(const char *at, fleck_node *node, fleck_text *comments)
{
    if (*at != '{' && *at != '[')
        return skip_plain_value(at);
    const char *key = fleck_node_key(node);
    const bool keyed = *at++ == '{';
    const bool holds_owners =
        !keyed && key && (fleck_same_word(key, "emitters") || fleck_same_word(key, "modules"));
    for (int i = 0; *at && i < fleck_node_count(node); i++) {
        fleck_node *child = fleck_node_child(node, i);
        const bool owns = holds_owners && fleck_node_kind_of(child) == FLECK_NODE_OBJECT;
        fleck_text own = {0}, *target = owns ? &own : comments;
        at = skip_gap(at, " \t\n,", target);
        if (keyed)
            at = skip_gap(skip_plain_value(at), " \t\n:", target);
        at = skip_gap(skip_value(at, child, target), " \t,", target);
        if (own.data)
            attach_comment(child, &own);
    }
    at = skip_gap(at, " \t\n,", comments);
    return *at ? at + 1 : at;
}

void adopt_comments(fleck_node *root, const char *path)
{
    fleck_text bytes, text = {0}, comments = {0};
    if (!fleck_read_asset_file(path, &bytes, NULL))
        return;
    fleck_text_decode(&text, bytes.data, bytes.size);
    if (!text.failed && text.data)
        skip_gap(skip_value(skip_gap(text.data, " \t\n", &comments), root, &comments), " \t\n",
                 &comments);
    if (comments.data)
        attach_comment(root, &comments);
    fleck_text_free(&text);
    fleck_text_free(&bytes);
}
