// Copying, pasting and presets, which all go through clips.
#ifndef EDITOR_CLIPBOARD_H
#define EDITOR_CLIPBOARD_H

#include "rows.h"

#include <functional>

// With an empty target, these take the selected emitters.
void copy_target(Editor &editor, const Target &target);
void paste_at(Editor &editor, const Target &target);
void name_preset(Editor &editor, const Target &target);
// A value goes to the target. A module goes to the selected emitter, and emitters to the effect.
void paste_clip(Editor &editor, const Target &target, const fleck_node *clip);

Target target_of(const Editor &editor, const NodeRef &ref, const fleck_field &field);

// Items of a menu: copy, paste, and the presets that fit.
void clip_items(Editor &editor, const Target &target);
// The presets that `fits` picks, each with a button that removes it.
void preset_items(Editor &editor, const Target &target,
                  const std::function<bool(const fleck_node *preset)> &fits);
void load_presets(Editor &editor);
// A button that opens clip_items.
void presets_button(Editor &editor, const Target &target);
// The menu that a right click on a row asks for.
void context_menu(Editor &editor);

#endif
