#include "keeper.h"

#include "common/picture.h"
#include "files.h"
#include "fleck/file.h"
#include "tree.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define WORK_SUFFIX ".json"

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return text ? fleck_hash_bytes(hash, text, strlen(text)) : hash;
}

static void remove_work(const char *lock_file)
{
    path_text work;
    path_format(work, "%s" WORK_SUFFIX, lock_file);
    unlink(work);
}

static bool claim_file(keeper *keep, fleck_error *error)
{
    path_text folder;
    if (*keep->recovery)
        return true;
    if (!state_folder("recovery", folder, error))
        return false;
    path_format(keep->recovery, "%s/work-XXXXXX", folder);
    keep->lock = mkstemp(keep->recovery);
    if (keep->lock < 0) {
        *keep->recovery = '\0';
        return fleck_fail(error, FLECK_ERROR_FILE, folder, NULL, "cannot write: %s",
                          strerror(errno));
    }
    flock(keep->lock, LOCK_EX);
    return true;
}

static bool write_recovery(keeper *keep, const document *doc, fleck_error *error)
{
    if (!claim_file(keep, error))
        return false;
    fleck_description *scratch = fleck_description_create("", NULL, error);
    fleck_node *root =
        fleck_node_set_copy(fleck_description_root(scratch), "", fleck_description_root(doc->work));
    fleck_node_set_text(root, "file", doc->path);
    path_text work;
    path_format(work, "%s" WORK_SUFFIX, keep->recovery);
    const bool written =
        scratch && fleck_description_intact(scratch, error) && fleck_node_save(root, work, error);
    fleck_description_destroy(scratch);
    keep->holds_work = keep->holds_work || written;
    return written;
}

bool backup_folder(const document *doc, path_text folder, fleck_error *error)
{
    const char *name = *doc->path ? path_file_name(doc->path) : "untitled";
    path_text within;
    path_format(within, "backups/%.*s-%08" PRIx32, FLECK_MIN(effect_stem_length(name), 100), name,
                (uint32_t)hash_text(0, doc->path));
    return state_folder(within, folder, error);
}

static bool write_backup(const document *doc, fleck_error *error)
{
    path_text folder, newer, older;
    if (!backup_folder(doc, folder, error))
        return false;
    // Written before any is dropped, so that a full disk costs no backup.
    path_format(newer, "%s/0" EFFECT_SUFFIX, folder);
    if (!fleck_node_save(document_root(doc), newer, error))
        return false;
    for (int number = BACKUP_COUNT; number > 0; number--) {
        path_format(newer, "%s/%d" EFFECT_SUFFIX, folder, number - 1);
        path_format(older, "%s/%d" EFFECT_SUFFIX, folder, number);
        rename(newer, older);
    }
    return true;
}

bool keeper_tick(keeper *keep, const document *doc, double now, fleck_error *error)
{
    const uint64_t hash = hash_text(hash_text(0, doc->path), doc->text);
    if (!document_modified(doc) && keep->holds_work) {
        remove_work(keep->recovery);
        keep->holds_work = false;
    }
    if (document_modified(doc) && (!keep->holds_work || hash != keep->recovered) &&
        now >= keep->recovery_time) {
        keep->recovery_time = now + RECOVERY_SECONDS;
        if (!write_recovery(keep, doc, error))
            return false;
        keep->recovered = hash;
    }
    if (keep->backup_time == 0)
        keep->backup_time = now + BACKUP_SECONDS;
    if (now < keep->backup_time || hash == keep->backed_up || doc->history.count < 2)
        return true;
    keep->backup_time = now + BACKUP_SECONDS;
    if (!write_backup(doc, error))
        return false;
    keep->backed_up = hash;
    return true;
}

void keeper_close(keeper *keep)
{
    if (*keep->recovery) {
        remove_work(keep->recovery);
        unlink(keep->recovery);
        close(keep->lock);
    }
    *keep = (keeper){0};
}

static void lock_of(const char *work, path_text lock_file)
{
    path_format(lock_file, "%.*s", (int)(strlen(work) - strlen(WORK_SUFFIX)), work);
}

static bool is_abandoned(const char *work)
{
    path_text lock_file;
    lock_of(work, lock_file);
    const int lock = open(lock_file, O_RDONLY | O_CLOEXEC);
    if (lock < 0)
        return true;
    const bool abandoned = flock(lock, LOCK_SH | LOCK_NB) == 0;
    close(lock);
    return abandoned;
}

bool orphan_find(const char *effect, orphan *found)
{
    path_text folder;
    file_list names = {0};
    int best = -1; // 1 if it is of `effect`
    if (state_folder("recovery", folder, NULL))
        folder_list(folder, WORK_SUFFIX, &names, NULL);
    for (int i = 0; i < names.count; i++) {
        orphan lost;
        path_format(lost.file, "%s/%s", folder, names.paths[i]);
        lost.seconds = fleck_file_stamp(lost.file).seconds;
        fleck_description *work =
            is_abandoned(lost.file) ? fleck_description_load(lost.file, NULL, NULL) : NULL;
        const fleck_node *root = fleck_description_root(work);
        path_format(lost.effect, "%s", node_text_at(root, "file", ""));
        const int rank = !strcmp(lost.effect, effect);
        if (fleck_node_kind_of(fleck_node_find(root, "effect.emitters")) == FLECK_NODE_LIST &&
            (rank > best || (rank == best && lost.seconds > found->seconds))) {
            *found = lost;
            best = rank;
        }
        fleck_description_destroy(work);
    }
    file_list_release(&names);
    return best >= 0;
}

document *orphan_recover(const orphan *lost, keeper *keep, fleck_error *error)
{
    fleck_description *work = fleck_description_load(lost->file, NULL, error);
    if (!work)
        return NULL;
    document *doc = *lost->effect ? document_open(lost->effect, false, NULL) : NULL;
    if (!doc && (doc = document_create(3)))
        path_format(doc->path, "%s", lost->effect);
    if (doc) {
        fleck_node *root = fleck_description_root(work);
        fleck_node_remove(fleck_node_find(root, "file"));
        fleck_node_set_copy(fleck_description_root(doc->work), "", root);
        document_sync(doc, false);
        if (write_recovery(keep, doc, NULL))
            orphan_discard(lost);
    } else {
        fleck_fail_memory(error, lost->file);
    }
    fleck_description_destroy(work);
    return doc;
}

void orphan_discard(const orphan *lost)
{
    path_text lock_file;
    lock_of(lost->file, lock_file);
    unlink(lost->file);
    unlink(lock_file);
}

fleck_description *settings_load(void)
{
    path_text folder, path = "";
    if (state_folder(".", folder, NULL))
        path_format(path, "%s/settings.json", folder);
    fleck_description *settings = fleck_description_load(path, NULL, NULL);
    return settings ? settings : fleck_description_create(path, NULL, NULL);
}

// Settings are a convenience: failing to store them is not worth stopping the artist for.
static void store_and_destroy(fleck_description *settings)
{
    if (settings)
        fleck_node_save(fleck_description_root(settings), fleck_description_name(settings), NULL);
    fleck_description_destroy(settings);
}

void settings_store(const char *key, double value)
{
    fleck_description *settings = settings_load();
    fleck_node_set_number(fleck_description_root(settings), key, value);
    store_and_destroy(settings);
}

void settings_add_recent(const char *path)
{
    fleck_description *settings = settings_load();
    fleck_node *recent = items_as_list(fleck_description_root(settings), "recent");
    for (int i = fleck_node_count(recent) - 1; i >= 0; i--)
        if (!strcmp(fleck_node_text(fleck_node_child(recent, i), path), path))
            fleck_node_remove(fleck_node_child(recent, i));
    fleck_node_reorder(fleck_node_set_text(recent, "[+]", path), 0);
    while (fleck_node_count(recent) > RECENT_COUNT)
        fleck_node_remove(fleck_node_child(recent, RECENT_COUNT));
    store_and_destroy(settings);
}
