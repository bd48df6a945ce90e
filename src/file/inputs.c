#include "inputs.h"

#include "system.h"

#include <string.h>

#ifdef _MSC_VER
static __declspec(thread) fleck_inputs *tracking;
#else
static _Thread_local fleck_inputs *tracking;
#endif

// The path of the entry after that of `path`, or with NULL of the first. NULL after the last.
static const char *next_path(const fleck_inputs *inputs, const char *path)
{
    const fleck_text *entries = &inputs->entries;
    size_t offset = path ? (size_t)(path - entries->data) + strlen(path) + 1 : 0;
    offset += sizeof(fleck_stamp);
    return offset < entries->size ? entries->data + offset : NULL;
}

void fleck_inputs_release(fleck_inputs *inputs)
{
    fleck_text_free(&inputs->entries);
}

void fleck_inputs_add(fleck_inputs *inputs, const char *path)
{
    for (const char *known = next_path(inputs, NULL); known; known = next_path(inputs, known))
        if (!strcmp(known, path))
            return;

    const fleck_stamp stamp = fleck_file_stamp(path);
    fleck_text_append(&inputs->entries, &stamp, sizeof stamp);
    fleck_text_append(&inputs->entries, path, strlen(path) + 1);
}

void fleck_inputs_add_all(fleck_inputs *inputs, const fleck_inputs *more)
{
    for (const char *path = next_path(more, NULL); path; path = next_path(more, path))
        fleck_inputs_add(inputs, path);
    if (more->entries.failed)
        inputs->entries.failed = true;
}

fleck_inputs *fleck_inputs_track(fleck_inputs *inputs)
{
    fleck_inputs *previous = tracking;
    tracking = inputs;
    return previous;
}

void fleck_inputs_note(const char *path)
{
    if (tracking)
        fleck_inputs_add(tracking, path);
}

bool fleck_inputs_changed(const fleck_inputs *inputs)
{
    for (const char *path = next_path(inputs, NULL); path; path = next_path(inputs, path)) {
        const fleck_stamp now = fleck_file_stamp(path);
        if (memcmp(&now, path - sizeof now, sizeof now) != 0)
            return true;
    }
    return inputs->entries.failed;
}

bool fleck_inputs_check(const fleck_inputs *inputs, const char *output, fleck_error *error)
{
    const fleck_stamp target = fleck_file_stamp(output);
    if (!inputs || !target.exists)
        return true;
    if (inputs->entries.failed)
        return fleck_fail_memory(error, output);

    // Each is looked up anew: an editor that saves by renaming gives its file another identity.
    for (const char *path = next_path(inputs, NULL); path; path = next_path(inputs, path)) {
        const fleck_stamp input = fleck_file_stamp(path);
        if (input.exists && input.device == target.device && input.inode == target.inode)
            return fleck_fail(error, FLECK_ERROR_FILE, output, NULL,
                              "writing it would replace the input %.300s; choose another name",
                              path);
    }
    return true;
}
