// Keeps the work safe between saves, and remembers the settings. Its files are in the state folder.
#ifndef EDITOR_KEEPER_H
#define EDITOR_KEEPER_H

#include "document.h"

enum { RECOVERY_SECONDS = 1, BACKUP_SECONDS = 300, BACKUP_COUNT = 10, RECENT_COUNT = 10 };

typedef struct keeper {
    path_text recovery; // this editor's recovery file, without its suffix; empty until needed
    int lock;           // held while the editor lives, which tells its file from a crashed one's
    bool holds_work;
    uint64_t recovered, backed_up; // hashes of what was last written
    double recovery_time, backup_time;
} keeper;

// Call often, with a clock in seconds. False if a file could not be written; it tries again later.
bool keeper_tick(keeper *keep, const document *doc, double now, fleck_error *error);
// At an orderly end: the recovery file goes.
void keeper_close(keeper *keep);

// The folder of a document's backups; 1.fleck.json is the newest.
bool backup_folder(const document *doc, path_text folder, fleck_error *error);

// Work that an editor left when it died.
typedef struct orphan {
    path_text file, effect; // `effect` is empty if it had never been saved
    int64_t seconds;        // of the calendar, when it was written
} orphan;

// Finds the newest, and prefers one of `effect`.
bool orphan_find(const char *effect, orphan *found);
// Opens the effect's file with the lost work as one edit on top. The orphan goes once `keep` has
// it.
document *orphan_recover(const orphan *lost, keeper *keep, fleck_error *error);
void orphan_discard(const orphan *lost);

// An object with "recent", a list of paths, and whatever else was stored. NULL if memory runs out.
fleck_description *settings_load(void);
void settings_store(const char *key, double value);
void settings_add_recent(const char *path);

#endif
