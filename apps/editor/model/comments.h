// A saved file is plain JSON, so the // and /* */ comments of one that is opened become `comment`
// members.
#ifndef EDITOR_COMMENTS_H
#define EDITOR_COMMENTS_H

#include "fleck/description.h"

// `root` has just been read from the file, and not yet been changed. A comment goes to the emitter
// or module that it stands in, above or at the end of, and otherwise to the root.
void adopt_comments(fleck_node *root, const char *path);

#endif
