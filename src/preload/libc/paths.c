/* Telling files apart by their names. docs/files.md states the rules. */
#include "preload/libc/paths.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char *scripts[2];

/* Each list is words with a space after each. */
static bool any(const char *list, const char *text,
                bool (*test)(const char *text, const char *word, size_t length))
{
    for (const char *space = NULL; (space = strchr(list, ' ')); list = space + 1)
        if (test(text, list, (size_t)(space - list)))
            return true;
    return false;
}

static bool starts(const char *text, const char *word, size_t length)
{
    return strncmp(text, word, length) == 0;
}

static bool equals(const char *text, const char *word, size_t length)
{
    return starts(text, word, length) && !text[length];
}

static bool holds(const char *text, const char *word, size_t length)
{
    return memmem(text, strlen(text), word, length);
}

static const char *extension(const char *path)
{
    const char *name = basename(path);
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name + strlen(name);
}

static bool is_shell(const char *name)
{
    return any("sh bash dash ksh zsh csh tcsh fish ", name, equals);
}

void iot_path_note_script(const char *argument)
{
    scripts[0] = (const char *)getauxval(AT_EXECFN);
    scripts[1] = is_shell(program_invocation_short_name) ? argument : NULL;
}

bool iot_path_is_interpreter(void)
{
    const char *name = program_invocation_short_name;
    return is_shell(name) || any("python pypy perl ruby julia tclsh ", name, starts) ||
           any("make gmake cmake ctest R srun ", name, equals);
}

/* Open MPI's session folders are named for it, and end with the user's id. */
static bool is_session(const char *path)
{
    for (const char *at = strchr(path, '/'); at; at = strchr(at + 1, '/')) {
        if (!any("ompi. prte. prterun. prted. pmix. ", at + 1, starts))
            continue;
        const char *end = strchrnul(at + 1, '/');
        const char *first = strchr(at, '.');
        const char *last = memrchr(at, '.', (size_t)(end - at));
        char *after = NULL;
        if (last > first && strtoul(last + 1, &after, 10) == getuid() && after == end)
            return true;
    }
    return false;
}

/* With a wrong first argument this call does nothing, but only after it has read its second. */
bool iot_path_is_readable(const char *path)
{
    int saved = errno;
    uintptr_t word = (uintptr_t)path & ~(sizeof(uint64_t) - 1);
    bool readable = word && syscall(SYS_rt_sigprocmask, -1L, word, NULL, sizeof(uint64_t)) != 0 &&
                    errno != EFAULT;
    errno = saved;
    return readable;
}

bool iot_path_is_memory(const char *path)
{
    return any("/dev/shm/ /memfd: ", path, starts);
}

bool iot_path_is_left_out(const char *path)
{
    if (!*path)
        return true;
    if (*path != '/')
        return false;
    if (iot_path_is_memory(path))
        return any("memfd: mpich_ vader_segment. sm_segment. osc_ open_mpi. ucx_ psm Intel_MPI_ "
                   "nccl- __KMP_ sem. pym- ",
                   basename(path), starts) ||
               is_session(path);
    return (any("/proc/ /sys/ /dev/ ", path, starts) &&
            !any("/dev/std /dev/fd/ /proc/self/fd/ ", path, starts)) ||
           is_session(path) || strstr(path, "/hydra_hwloc_xmlfile_");
}

static bool is_code(const char *path)
{
    for (size_t i = 0; i < IOT_COUNT(scripts); i++)
        if (scripts[i] && strcmp(path, scripts[i]) == 0)
            return true;
    return any("py pyc so sh pl pm rb jl ji lua tcl jar class ", extension(path), equals) ||
           strstr(path, ".so.") ||
           any("/etc/ /lib/ /lib64/ /bin/ /usr/lib/ /usr/lib64/ /usr/bin/ /usr/share/ ", path,
               starts) ||
           any("/lib/python /site-packages /dist-packages ", path, holds);
}

static bool is_letter(char character)
{
    return (character | 32) >= 'a' && (character | 32) <= 'z';
}

/* Its name starts with the word, or has it as an extension. */
static bool is_log(const char *path)
{
    const char *name = basename(path);
    for (const char *at = name; (at = strstr(at, "log")); at++)
        if (at == name      ? at[3] == '.' || !at[3] || starts(at, "logfile", strlen("logfile"))
            : at[-1] == '.' ? !is_letter(at[3])
                            : !is_letter(at[-1]) && any(".txt .out ", at + 3, equals))
            return true;
    return false;
}

enum iot_role iot_path_role(const char *path, enum iot_access access)
{
    if (strstr(path, "__pycache__") || (access == IOT_TO_READ && is_code(path)))
        return IOT_CODE;
    return is_log(path) ? IOT_LOG_FILE : IOT_DATA;
}

/* Batch systems end the name with a number, as in job.o1234. */
bool iot_path_is_console(const char *path)
{
    const char *end = extension(path);
    return is_log(path) || !is_letter(*end) || (strchr("oe", *end) && !is_letter(end[1])) ||
           any("out err txt stdout stderr output ", end, equals);
}

bool iot_path_of(char path[IOT_SHORT_PATH], int fd)
{
    char link[32] = "/proc/self/fd/";
    char *end = link + strlen(link);
    for (int rest = fd; rest >= 10; rest /= 10)
        end++;
    do
        *end-- = (char)('0' + fd % 10);
    while ((fd /= 10) > 0);
    ssize_t length = readlink(link, path, IOT_SHORT_PATH - 1);
    path[length > 0 ? length : 0] = '\0';
    return length > 0;
}

const char *iot_path_shorten(const char *path)
{
    char here[IOT_SHORT_PATH];
    long size = syscall(SYS_getcwd, here, sizeof here);
    if (size <= (long)sizeof "/" || !starts(path, here, (size_t)size - 1))
        return path;
    return path[size - 1] == '/' ? path + size : path[size - 1] ? path : ".";
}

/* Python's tempfile makes up eight characters, and opens the file itself. */
static char *random_part(char *path)
{
    char *name = basename(path);
    bool fits =
        starts(name, "tmp", 3) && strspn(name + 3, "abcdefghijklmnopqrstuvwxyz0123456789_") == 8;
    return fits ? name + 3 : NULL;
}

const char *iot_path_name(const char *path, char buffer[IOT_SHORT_PATH])
{
    path = *path == '/' ? iot_path_shorten(path) : path;
    while (starts(path, "./", 2) && path[2] && path[2] != '/')
        path += 2;
    if (!random_part((char *)path) || strlen(path) >= IOT_SHORT_PATH)
        return path;
    stpcpy(buffer, path);
    memset(random_part(buffer), 'X', 8);
    return buffer;
}
