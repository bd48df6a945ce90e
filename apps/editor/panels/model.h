// The editor's model, which is C, for the panels.
#ifndef EDITOR_MODEL_H
#define EDITOR_MODEL_H

#include "editor.h"
#include "file/internal.h"

#include <memory>

extern "C" {
#include "common/bake.h"
#include "common/bitmap.h"
#include "common/gpu.h"
#include "common/process.h"
#include "common/window.h"
#include "fonts.h"
#include "model/arithmetic.h"
#include "model/autosave.h"
#include "model/bake_settings.h"
#include "model/clip.h"
#include "model/commands.h"
#include "model/cost.h"
#include "model/curve.h"
#include "model/expressions.h"
#include "model/files.h"
#include "model/gizmo.h"
#include "model/hue.h"
#include "model/names.h"
#include "model/presets.h"
#include "model/preview.h"
#include "model/search.h"
#include "model/selection.h"
#include "model/settings.h"
#include "model/tree.h"
#include "model/values.h"
#include "pictures.h"
#include "scenery.h"
}

// A description that is kept for its tree: a clip, or the presets.
using Tree = std::shared_ptr<fleck_description>;

inline Tree own_tree(fleck_description *description)
{
    return {description, fleck_description_destroy};
}

inline fleck_node *root_of(const Tree &tree)
{
    return fleck_description_root(tree.get());
}

// document_protected_files, released at the end of its scope.
class ProtectedFiles
{
  public:
    explicit ProtectedFiles(const document *doc) : files(document_protected_files(doc))
    {
    }
    ProtectedFiles(const ProtectedFiles &) = delete;
    ProtectedFiles &operator=(const ProtectedFiles &) = delete;
    ~ProtectedFiles()
    {
        fleck_inputs_release(&files);
    }

    const fleck_inputs *get() const
    {
        return &files;
    }

  private:
    fleck_inputs files;
};

#endif
