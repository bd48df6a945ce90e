// What the importers share. Each reads its file into a tree of nodes, reads settings from that tree
// and builds a description.
//
// A failure is kept in the importer, and every call goes on harmlessly after one, so converting
// needs no checks.
#ifndef FLECK_IMPORTER_H
#define FLECK_IMPORTER_H

#include "file/disk.h"
#include "fleck/import.h"

#define FLECK_PI 3.14159265358979323846
#define FLECK_DEGREES (180 / FLECK_PI)
#define FLECK_FRAME_SECONDS (1.0 / 60) // where an engine's behaviour depends on its frame rate

#define FLECK_LEFT_OUT "is left out: Fleck has nothing like it"

typedef struct fleck_importer {
    const char *path;
    fleck_effect_definition definition;
    fleck_description *result;
    fleck_description *source; // the foreign files' trees
    const char *scope;         // the name of the current emitter, which begins a warning's place
    struct lh_table *names;    // the index
    struct lh_table *read, *skipped; // sets of the source's nodes; see unread.h
    int nodes, points;               // how many have been read, and written to shapes
    size_t pixel_bytes;
    fleck_error error;
} fleck_importer;

// `text` has been through fleck_text_decode.
typedef struct fleck_format {
    const char *name;
    bool (*recognises)(const char *text);
    void (*read)(fleck_importer *importer, const fleck_text *text);
} fleck_format;

extern const fleck_format fleck_pex_format, fleck_plist_format, fleck_gdx_format, fleck_pixi_format,
    fleck_godot_format, fleck_unity_format;

// The whole import of a file that `format` recognises. NULL on failure.
fleck_description *fleck_convert(const fleck_format *format, const fleck_text *text,
                                 const char *path, const fleck_effect_definition *definition,
                                 fleck_error *error);

// Appends what gzip or zlib data stands for. False if it is neither, or is too large.
bool fleck_inflate(fleck_text *inflated, const fleck_text *bytes);

bool fleck_importer_open(fleck_importer *importer, const char *path,
                         const fleck_effect_definition *definition);
void fleck_importer_close(fleck_importer *importer); // all but the result

// The first failure is the one that is kept. `file` may be NULL for the importer's own, and `line`
// 0 for none.
void fleck_import_fail(fleck_importer *importer, const char *file, int line, const char *format,
                       ...) FLECK_PRINTF(4);
void fleck_import_fail_memory(fleck_importer *importer);
bool fleck_import_failed(const fleck_importer *importer);

// Turns a fault in a file that the foreign one only refers to into a warning of `setting`. `before`
// is the error as it was before that file was read. Returns whether there was a fault.
bool fleck_import_error_to_warning(fleck_importer *importer, const fleck_error *before,
                                   const char *setting);

// Counts a copy of `node` against the limit on values. False once half of that limit is used, which
// leaves room for what must still be read.
bool fleck_source_reserve_copy(fleck_importer *importer, const fleck_node *node);

// Once for each setting of each emitter.
void fleck_import_warn(fleck_importer *importer, const char *setting, const char *format, ...)
    FLECK_PRINTF(3);

// A table of nodes by name, for what foreign files refer to by id.
void fleck_index_set(fleck_importer *importer, const char *kind, const char *name,
                     const fleck_node *node);
fleck_node *fleck_index_get(const fleck_importer *importer, const char *kind, const char *name);

// fleck_node_add within a limit on the number of nodes. With no parent it starts a new tree.
fleck_node *fleck_source_add(fleck_importer *importer, fleck_node *parent, const char *key);

// Reads a file that the foreign one refers to, as UTF-8.
bool fleck_source_read(const char *path, fleck_text *text);
void fleck_source_decode(fleck_text *text, const void *bytes, size_t size);

// Whether `word` stands in `text`, or `text` starts with it, in any letter case.
const char *fleck_find_word(const char *text, const char *word);
bool fleck_starts_with(const char *text, const char *word);

// Reads a whole text as a number, however it is spelled: "1,5", " 2 ", "true".
bool fleck_parse_number_leniently(const char *text, double *value);

// The text at `path`, or "". It does not count as reading a setting.
const char *fleck_text_at(const fleck_node *node, const char *path);

// These find a setting and note that it has been read. A number may be a text or a boolean; a
// setting that is there and is no number fails the import.
fleck_node *fleck_setting(fleck_importer *importer, const fleck_node *node, const char *path);
double fleck_setting_number(fleck_importer *importer, const fleck_node *node, const char *path,
                            double otherwise);
int fleck_setting_integer(fleck_importer *importer, const fleck_node *node, const char *path,
                          int otherwise);
bool fleck_setting_flag(fleck_importer *importer, const fleck_node *node, const char *path,
                        bool otherwise);
const char *fleck_setting_text(fleck_importer *importer, const fleck_node *node, const char *path,
                               const char *otherwise);

// Warns if a setting that Fleck cannot honour has another value than its default.
void fleck_warn_unless_default(fleck_importer *importer, const fleck_node *node, const char *path,
                               double usual);

// Brings each value of the result into its field's range, and warns of those that it changes.
void fleck_clamp_to_fields(fleck_importer *importer);

// Appends an emitter under a name like `name` that no other has, and makes it the scope.
fleck_node *fleck_add_emitter(fleck_importer *importer, const char *name);
fleck_node *fleck_add_module(fleck_node *emitter, const char *type);

// Whether an emitter has births of its own.
bool fleck_emitter_emits(const fleck_node *emitter);

// Notes that `setting` hides the emitter of the scope. At the end such emitters are switched off,
// unless nothing would be left to see.
void fleck_mark_hidden(fleck_importer *importer, const char *setting);
void fleck_switch_off_hidden(fleck_importer *importer);

#endif
