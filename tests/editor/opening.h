// What the tests of the editor's model share.
#ifndef EDITOR_OPENING_H
#define EDITOR_OPENING_H

#include "file/scratch.h"

#include "editor/model/clip.h"
#include "editor/model/commands.h"
#include "editor/model/files.h"
#include "editor/model/tree.h"

#include <stdlib.h>
#include <string.h>

// A test in an empty folder, which holds the editor's state too.
#define EDITOR_CASE(name) cmocka_unit_test_setup_teardown(name, enter_with_state, scratch_leave)

static inline int enter_with_state(void **state)
{
    const int failed = scratch_enter(state);
    fleck_path folder;
    fleck_path_absolute("state", folder);
    return failed || setenv("XDG_STATE_HOME", folder, 1);
}

// Writes the effect as write_text does, and opens it.
static inline document *open_text(const char *path, const char *text)
{
    write_text(path, text);
    fleck_error error;
    document *doc = document_open(path, false, &error);
    if (!doc)
        fail_msg("%s", error.message);
    return doc;
}

static inline void set_number(document *doc, const char *path, double value)
{
    fleck_node_set_number(document_root(doc), path, value);
    document_sync(doc, false);
}

static inline double number_at(const document *doc, const char *path)
{
    return node_number_at(document_root(doc), path, NAN);
}

// The node must print as `expected` does, in which single quotes stand for double ones.
static inline void assert_tree(const fleck_node *node, const char *expected)
{
    write_text("expected.txt", expected);
    const char *text = read_text("expected.txt");
    fleck_description *scratch = fleck_description_create("", NULL, NULL);
    fleck_node *parsed = fleck_node_at(fleck_description_root(scratch), "value");
    assert_true(fleck_node_parse(parsed, text, strlen(text), NULL, NULL));
    char *wanted = node_print(parsed), *found = node_print(node);
    assert_non_null(node);
    assert_string_equal(found, wanted);
    free(wanted);
    free(found);
    fleck_description_destroy(scratch);
}

static inline void assert_at(const document *doc, const char *path, const char *expected)
{
    assert_tree(fleck_node_find(document_root(doc), path), expected);
}

static inline void assert_sound(document *doc)
{
    document_sync(doc, false);
    assert_string_equal(doc->error.message, "");
}

// As the clipboard carries it. The clip that is passed in is destroyed.
static inline fleck_description *through_text(fleck_description *clip)
{
    char *text = node_print(fleck_description_root(clip));
    fleck_description *parsed = clip_parse(text);
    free(text);
    fleck_description_destroy(clip);
    return parsed;
}

#endif
