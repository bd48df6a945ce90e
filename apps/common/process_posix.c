#include "process.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#ifdef __APPLE__
#define STATE_IN_HOME "Library/Application Support/Fleck"
#else
#define STATE_IN_HOME ".local/state/fleck"
#endif

void process_start(void)
{
    // Past a limit on file size, a write then fails and is cleaned up like any other.
    signal(SIGXFSZ, SIG_IGN);
}

bool process_leave_own_console(void)
{
    return false;
}

long process_id(void)
{
    return (long)getpid();
}

bool process_shows_errors_on_terminal(void)
{
    return isatty(STDERR_FILENO);
}

const char *process_home_folder(void)
{
    return getenv("HOME");
}

bool process_state_folder(fleck_path folder, fleck_error *error)
{
    const char *state = getenv("XDG_STATE_HOME"), *home = process_home_folder();
    if (state && *state == '/' && fleck_path_format(folder, "%s/fleck", state))
        return true;
    if (home && *home == '/' && fleck_path_format(folder, "%s/" STATE_IN_HOME, home))
        return true;
    return fleck_fail(error, FLECK_ERROR_FILE, NULL, NULL,
                      "neither XDG_STATE_HOME nor HOME names a folder");
}

void process_swap_handlers(void (*from)(int), void (*to)(int))
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    for (int i = 0; i < FLECK_COUNT_OF(signals); i++) {
        struct sigaction action;
        if (sigaction(signals[i], NULL, &action) != 0 || action.sa_handler != from)
            continue;

        action.sa_handler = to;
        action.sa_flags = SA_RESTART;
        sigaction(signals[i], &action, NULL);
    }
}

int process_lock_new_file(fleck_path path)
{
    fleck_path pattern;
    fleck_path_format(pattern, "%sXXXXXX", path);
    const int lock = mkstemp(pattern);
    if (lock >= 0) {
        flock(lock, LOCK_EX);
        fleck_path_format(path, "%s", pattern);
    }
    return lock;
}

void process_unlock(int lock, const char *path)
{
    unlink(path);
    close(lock);
}

bool process_is_locked(const char *path)
{
    const int lock = open(path, O_RDONLY | O_CLOEXEC);
    if (lock < 0)
        return false;

    const bool locked = flock(lock, LOCK_SH | LOCK_NB) != 0;
    close(lock);
    return locked;
}
