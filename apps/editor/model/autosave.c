#include "autosave.h"

#include "common/output.h"
#include "common/process.h"
#include "files.h"
#include "tree.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORK_SUFFIX ".json"

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return text ? fleck_hash_bytes(hash, text, strlen(text)) : hash;
}

static void remove_work(const char *lock_file)
{
    fleck_path work;
    fleck_path_format(work, "%s" WORK_SUFFIX, lock_file);
    fleck_system_remove(work);
}

static bool claim_file(autosave *saver, fleck_error *error)
{
    fleck_path folder;
    if (*saver->recovery)
        return true;
    if (!state_folder("recovery", folder, error))
        return false;
    fleck_path_format(saver->recovery, "%s/work-", folder);
    saver->lock = process_lock_new_file(saver->recovery);
    if (saver->lock < 0) {
        *saver->recovery = '\0';
        return fleck_fail(error, FLECK_ERROR_FILE, folder, NULL, "cannot write: %s",
                          strerror(errno));
    }
    return true;
}

static bool write_recovery(autosave *saver, const document *doc, fleck_error *error)
{
    if (!claim_file(saver, error))
        return false;
    fleck_description *scratch = fleck_description_create("", NULL, error);
    fleck_node *root =
        fleck_node_set_copy(fleck_description_root(scratch), "", fleck_description_root(doc->work));
    fleck_node_set_text(root, "file", doc->path);
    fleck_path work;
    fleck_path_format(work, "%s" WORK_SUFFIX, saver->recovery);
    const bool written = scratch && fleck_description_intact(scratch, error) &&
                         output_write_json(NULL, work, root, error);
    fleck_description_destroy(scratch);
    saver->holds_work = saver->holds_work || written;
    return written;
}

bool backup_folder(const document *doc, fleck_path folder, fleck_error *error)
{
    const char *name = *doc->path ? fleck_path_file_name(doc->path) : "untitled";
    fleck_path within;
    fleck_path_format(within, "backups/%.*s-%08" PRIx32, FLECK_MIN(effect_stem_length(name), 100),
                      name, (uint32_t)hash_text(0, doc->path));
    return state_folder(within, folder, error);
}

static bool write_backup(const document *doc, fleck_error *error)
{
    fleck_path folder, newer, older;
    if (!backup_folder(doc, folder, error))
        return false;
    // Written before any is dropped, so that a full disk costs no backup.
    fleck_path_format(newer, "%s/0" EFFECT_SUFFIX, folder);
    if (!document_write_backup(doc, newer, error))
        return false;
    for (int number = BACKUP_COUNT; number > 0; number--) {
        fleck_path_format(newer, "%s/%d" EFFECT_SUFFIX, folder, number - 1);
        fleck_path_format(older, "%s/%d" EFFECT_SUFFIX, folder, number);
        fleck_system_rename(newer, older);
    }
    return true;
}

bool autosave_tick(autosave *saver, const document *doc, double now, fleck_error *error)
{
    const uint64_t hash = hash_text(hash_text(0, doc->path), doc->text);
    if (!document_modified(doc) && saver->holds_work) {
        remove_work(saver->recovery);
        saver->holds_work = false;
    }
    if (document_modified(doc) && (!saver->holds_work || hash != saver->recovered) &&
        now >= saver->recovery_time) {
        saver->recovery_time = now + RECOVERY_SECONDS;
        if (!write_recovery(saver, doc, error))
            return false;
        saver->recovered = hash;
    }

    if (saver->backup_time == 0)
        saver->backup_time = now + BACKUP_SECONDS;
    if (now < saver->backup_time || hash == saver->backed_up || doc->history.count < 2)
        return true;
    saver->backup_time = now + BACKUP_SECONDS;
    if (!write_backup(doc, error))
        return false;
    saver->backed_up = hash;
    return true;
}

void autosave_close(autosave *saver)
{
    if (*saver->recovery) {
        remove_work(saver->recovery);
        process_unlock(saver->lock, saver->recovery);
    }
    *saver = (autosave){0};
}

static void lock_of(const char *work, fleck_path lock_file)
{
    fleck_path_format(lock_file, "%.*s", (int)(strlen(work) - strlen(WORK_SUFFIX)), work);
}

static bool is_abandoned(const char *work)
{
    fleck_path lock_file;
    lock_of(work, lock_file);
    return !process_is_locked(lock_file);
}

bool recovery_find(const char *effect, recovery_file *found)
{
    fleck_path folder;
    string_list names = {0};
    int best = -1; // 1 if it is of `effect`
    if (state_folder("recovery", folder, NULL))
        folder_list(folder, WORK_SUFFIX, &names, NULL);
    for (int i = 0; i < names.count; i++) {
        recovery_file recovery;
        fleck_path_format(recovery.file, "%s/%s", folder, names.items[i]);
        recovery.seconds = fleck_file_stamp(recovery.file).seconds;
        fleck_description *work =
            is_abandoned(recovery.file) ? fleck_description_load(recovery.file, NULL, NULL) : NULL;
        const fleck_node *root = fleck_description_root(work);
        fleck_path_format(recovery.effect, "%s", node_text_at(root, "file", ""));
        const int rank = !strcmp(recovery.effect, effect);
        if (fleck_node_kind_of(fleck_node_find(root, "effect.emitters")) == FLECK_NODE_LIST &&
            (rank > best || (rank == best && recovery.seconds > found->seconds))) {
            *found = recovery;
            best = rank;
        }
        fleck_description_destroy(work);
    }
    string_list_release(&names);
    return best >= 0;
}

document *recovery_open(const recovery_file *recovery, autosave *saver, fleck_error *error)
{
    fleck_description *work = fleck_description_load(recovery->file, NULL, error);
    if (!work)
        return NULL;
    document *doc = *recovery->effect ? document_open(recovery->effect, false, NULL) : NULL;
    if (!doc) {
        doc = document_create(3);
        if (doc)
            fleck_path_format(doc->path, "%s", recovery->effect);
    }

    if (doc) {
        fleck_node *root = fleck_description_root(work);
        fleck_node_remove(fleck_node_find(root, "file"));
        fleck_node_set_copy(fleck_description_root(doc->work), "", root);
        document_sync(doc, false);
        if (write_recovery(saver, doc, NULL))
            recovery_discard(recovery);
    } else {
        fleck_fail_memory(error, recovery->file);
    }
    fleck_description_destroy(work);
    return doc;
}

void recovery_discard(const recovery_file *recovery)
{
    fleck_path lock_file;
    lock_of(recovery->file, lock_file);
    fleck_system_remove(recovery->file);
    fleck_system_remove(lock_file);
}
