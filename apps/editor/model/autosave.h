// Recovery files and backups, which are written between saves to the state folder.
#ifndef EDITOR_AUTOSAVE_H
#define EDITOR_AUTOSAVE_H

#include "document.h"

enum { RECOVERY_SECONDS = 1, BACKUP_SECONDS = 300, BACKUP_COUNT = 10 };

typedef struct autosave {
    fleck_path recovery; // this editor's recovery file, without its suffix; empty until needed
    int lock;            // held while the editor lives, which tells its file from a crashed one's
    bool holds_work;
    uint64_t recovered, backed_up; // hashes of what was last written
    double recovery_time, backup_time;
} autosave;

// Call often, with a clock in seconds. False if a file could not be written; it tries again later.
bool autosave_tick(autosave *saver, const document *doc, double now, fleck_error *error);
// At an orderly end: the recovery file goes.
void autosave_close(autosave *saver);

// The folder of a document's backups; 1.fleck.json is the newest.
bool backup_folder(const document *doc, fleck_path folder, fleck_error *error);

// Work that an editor left when it died.
typedef struct recovery_file {
    fleck_path file, effect; // `effect` is empty if it had never been saved
    int64_t seconds;         // of the calendar, when it was written
} recovery_file;

// Finds the newest, and prefers one of `effect`.
bool recovery_find(const char *effect, recovery_file *found);
// Opens the effect's file with the lost work as one edit on top. The file goes once `saver` has
// it.
document *recovery_open(const recovery_file *recovery, autosave *saver, fleck_error *error);
void recovery_discard(const recovery_file *recovery);

#endif
