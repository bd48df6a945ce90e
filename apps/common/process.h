// What differs between operating systems about a running program. Files are in file/system.h.
#ifndef COMMON_PROCESS_H
#define COMMON_PROCESS_H

#include "file/internal.h"

#ifdef __cplusplus
extern "C" {
#endif

// The first call of main. Afterwards the streams take UTF-8, and leave line ends as they are.
void process_start(void);
// If a file manager started the program, closes the console that came with it and returns true.
bool process_leave_own_console(void);

long process_id(void);
bool process_shows_errors_on_terminal(void);

// NULL if it is not known.
const char *process_home_folder(void);
// Where this system has Fleck keep a user's settings and backups. It need not exist.
bool process_state_folder(fleck_path folder, fleck_error *error);

// Gives the handler `to` to each signal that asks the program to end and has the handler `from`.
void process_swap_handlers(void (*from)(int), void (*to)(int));

// A lock lasts until it is released, or until the process ends in any way. This makes a new, empty
// file whose name begins with `path`, completes `path`, and locks it. It is negative on failure.
int process_lock_new_file(fleck_path path);
// Removes the file too.
void process_unlock(int lock, const char *path);
bool process_is_locked(const char *path);

#ifdef __cplusplus
}
#endif
#endif
