// The editor's model, which is C, for the panels.
#ifndef EDITOR_MODEL_H
#define EDITOR_MODEL_H

#include "editor.h"
#include "file/internal.h"

extern "C" {
#include "common/bake.h"
#include "common/bitmap.h"
#include "common/process.h"
#include "common/window.h"
#include "model/autosave.h"
#include "model/commands.h"
#include "model/curve.h"
#include "model/files.h"
#include "model/gizmo.h"
#include "model/preview.h"
#include "model/settings.h"
#include "model/tree.h"
#include "model/values.h"
#include "pictures.h"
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
