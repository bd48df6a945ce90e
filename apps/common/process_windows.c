// The program's manifest makes UTF-8 its code page, so arguments, the environment and the narrow
// calls here all use that.
#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <share.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <windows.h>

#ifdef __MINGW32__
// The shell leaves "*.json" to the program. MSVC links setargv.obj for that.
int _dowildcard = 1; // NOLINT(bugprone-reserved-identifier)
#endif

static UINT console_code_page;

static void restore_console(void)
{
    SetConsoleOutputCP(console_code_page);
}

void process_start(void)
{
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);

    console_code_page = GetConsoleOutputCP();
    if (SetConsoleOutputCP(CP_UTF8))
        atexit(restore_console);
}

bool process_leave_own_console(void)
{
    DWORD users[2];
    const bool redirected = !_isatty(_fileno(stdout));
    return !redirected && GetConsoleProcessList(users, 2) == 1 && FreeConsole();
}

long process_id(void)
{
    return (long)GetCurrentProcessId();
}

bool process_shows_errors_on_terminal(void)
{
    return _isatty(_fileno(stderr));
}

const char *process_home_folder(void)
{
    return getenv("USERPROFILE");
}

bool process_state_folder(fleck_path folder, fleck_error *error)
{
    const char *data = getenv("LOCALAPPDATA");
    fleck_path named;
    if (!data || !fleck_path_format(named, "%s/Fleck", data))
        return fleck_fail(error, FLECK_ERROR_FILE, NULL, NULL, "LOCALAPPDATA names no folder");

    fleck_path_absolute(named, folder);
    return true;
}

void process_swap_handlers(void (*from)(int), void (*to)(int))
{
    static const int signals[] = {SIGINT, SIGTERM, SIGBREAK};
    for (int i = 0; i < FLECK_COUNT_OF(signals); i++) {
        void (*const handler)(int) = signal(signals[i], to);
        if (handler != from)
            signal(signals[i], handler);
    }
}

// The lock is that nobody else may open the file.
int process_lock_new_file(fleck_path path)
{
    for (int attempt = 0;; attempt++) {
        fleck_path name;
        fleck_path_format(name, "%s%ld-%d", path, process_id(), attempt);
        const int lock = _sopen(name, _O_CREAT | _O_EXCL | _O_WRONLY | _O_NOINHERIT, _SH_DENYRW,
                                _S_IREAD | _S_IWRITE);
        if (lock >= 0)
            fleck_path_format(path, "%s", name);
        if (lock >= 0 || errno != EEXIST)
            return lock;
    }
}

void process_unlock(int lock, const char *path)
{
    _close(lock);
    fleck_system_remove(path);
}

bool process_is_locked(const char *path)
{
    const int file = _open(path, _O_RDONLY);
    if (file >= 0)
        _close(file);
    return file < 0 && errno == EACCES;
}
