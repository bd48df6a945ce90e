#include "comments.h"

#include "file/internal.h"

#include <string.h>

static void add_words(fleck_text *kept, const char *words, size_t size)
{
    for (; size && strchr(" \t\n", *words); size--)
        words++;
    while (size && strchr(" \t\n", words[size - 1]))
        size--;
    if (size && kept->size)
        fleck_text_add(kept, " ");
    // The reader lets a comment be in any encoding, but not a text: take such bytes as Latin-1.
    for (const char *end = words + size; words < end;) {
        const int length = fleck_utf8_length(words);
        if (length)
            fleck_text_append(kept, words, (size_t)length);
        else
            fleck_text_add_code_point(kept, (unsigned char)*words);
        words += FLECK_MAX(length, 1);
    }
}

// Appends the words to the owner's `comment`, and frees them.
static void give_words(fleck_node *owner, fleck_text *kept)
{
    const fleck_node *old = fleck_node_find(owner, "comment");
    fleck_text joined = {0};
    if (fleck_node_text(old, NULL))
        fleck_text_add(&joined, fleck_node_text(old, ""));
    else if (fleck_node_kind_of(old) != FLECK_NODE_NULL)
        fleck_json_write(&joined, old);
    add_words(&joined, kept->data, kept->size);
    if (kept->size && !joined.failed)
        fleck_node_set_text(owner, "comment", joined.data);
    fleck_text_free(&joined);
    fleck_text_free(kept);
}

// Passes the characters in `gaps`, and keeps the comments among them.
static const char *pass_gap(const char *at, const char *gaps, fleck_text *kept)
{
    for (at += strspn(at, gaps); *at == '/' && at[1]; at += strspn(at, gaps)) {
        const char *close = at[1] == '*' ? strstr(at + 2, "*/") : NULL,
                   *end = close ? close : at + 2 + strcspn(at + 2, "\n");
        add_words(kept, at + 2, (size_t)(end - at - 2));
        at = close ? close + 2 : end;
    }
    return at;
}

static const char *pass_plain_value(const char *at)
{
    const char quote = *at;
    if (quote != '"' && quote != '\'')
        return at + strcspn(at, " \t\n,:]}/");
    for (at++; *at && *at != quote; at++)
        at += *at == '\\' && at[1];
    return at + (*at != '\0');
}

// Walks a value's text beside its node, whose children are in the order of the file. It comes to an
// end on any text, as the file may have changed since it was read.
static const char *pass_value(const char *at, fleck_node *node, fleck_text *kept)
{
    if (*at != '{' && *at != '[')
        return pass_plain_value(at);
    const char *key = fleck_node_key(node);
    const bool keyed = *at++ == '{',
               owners = !keyed && key &&
                        (fleck_same_word(key, "emitters") || fleck_same_word(key, "modules"));
    for (int i = 0; *at && i < fleck_node_count(node); i++) {
        fleck_node *child = fleck_node_child(node, i);
        const bool owns = owners && fleck_node_kind_of(child) == FLECK_NODE_OBJECT;
        fleck_text own = {0}, *its = owns ? &own : kept;
        at = pass_gap(at, " \t\n,", its);
        if (keyed)
            at = pass_gap(pass_plain_value(at), " \t\n:", its);
        at = pass_gap(pass_value(at, child, its), " \t,", its);
        if (own.data)
            give_words(child, &own);
    }
    at = pass_gap(at, " \t\n,", kept);
    return at + (*at != '\0');
}

void adopt_comments(fleck_node *root, const char *path)
{
    fleck_text bytes, text = {0}, kept = {0};
    if (!fleck_read_asset_file(path, &bytes, NULL))
        return;
    fleck_text_decode(&text, bytes.data, bytes.size);
    if (!text.failed && text.data)
        pass_gap(pass_value(pass_gap(text.data, " \t\n", &kept), root, &kept), " \t\n", &kept);
    if (kept.data)
        give_words(root, &kept);
    fleck_text_free(&text);
    fleck_text_free(&bytes);
}
