// A clip is what is copied, or kept as a preset: emitters, a module or a value, with the
// parameters, attributes and sub-emitters that it needs. One of emitters is an effect file.
#ifndef EDITOR_CLIP_H
#define EDITOR_CLIP_H

#include "document.h"

typedef enum clip_kind { CLIP_NONE, CLIP_EMITTERS, CLIP_MODULE, CLIP_VALUE } clip_kind;

// Each gives a description whose root is the clip, or NULL.
fleck_description *clip_parse(const char *text);
fleck_description *clip_emitters(const document *doc, const bool chosen[FLECK_MAX_EMITTERS]);
fleck_description *clip_module(const document *doc, int emitter, int module);
// Of any field, such as a curve, a texture or all of `start`. `value` is NULL if it is left out,
// and `emitter` is -1 if it belongs to none.
fleck_description *clip_value(const document *doc, int emitter, const fleck_field *field,
                              const fleck_node *value);

clip_kind clip_kind_of(const fleck_node *clip);
// Whether it is a value of a kind that the field takes.
bool clip_fits(const fleck_node *clip, const fleck_field *field);

// Both return the index of the first that was added, or -1. The rest follow it.
int paste_emitters(document *doc, const fleck_node *clip, fleck_error *error);
int paste_module(document *doc, int emitter, const fleck_node *clip, fleck_error *error);
// To `path` under `owner`. It is refused, with no change, if the effect would not compile.
bool paste_value(document *doc, int emitter, fleck_node *owner, const char *path,
                 const fleck_field *field, const fleck_node *clip, fleck_error *error);

// Copies the emitters with their sub-emitters, and puts them after the last of those chosen.
int emitters_duplicate(document *doc, const bool chosen[FLECK_MAX_EMITTERS], fleck_error *error);

#endif
