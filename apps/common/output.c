#include "output.h"

#include "interrupts.h"

fleck_write_batch output_begin(const fleck_inputs *inputs)
{
    interrupts_defer();
    return (fleck_write_batch){.inputs = inputs};
}

bool output_finish(fleck_write_batch *batch, bool commit, fleck_error *error)
{
    if (commit && interrupts_pending())
        commit = fleck_fail(error, FLECK_OK, "fleck", NULL, "interrupted");

    const bool committed = fleck_batch_finish(batch, commit, error);
    interrupts_resume();
    return committed;
}

bool output_write(const fleck_inputs *inputs, const char *path, const void *bytes, size_t size,
                  fleck_error *error)
{
    fleck_write_batch batch = output_begin(inputs);
    const bool added = fleck_batch_add(&batch, path, bytes, size, error);
    return output_finish(&batch, added, error);
}

bool output_write_json(const fleck_inputs *inputs, const char *path, const fleck_node *node,
                       fleck_error *error)
{
    fleck_write_batch batch = output_begin(inputs);
    const bool added = fleck_batch_add_json(&batch, path, node, error);
    return output_finish(&batch, added, error);
}

bool output_export(const fleck_inputs *inputs, const char *path,
                   const fleck_description *description, fleck_error *error)
{
    fleck_write_batch batch = output_begin(inputs);
    const bool added = fleck_batch_add_export(&batch, description, path, error);
    return output_finish(&batch, added, error);
}
