/* Reading /proc. */
#include "core/proc.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/text.h"

enum field { STATE = 3, PARENT = 4, TERMINAL = 7, THREADS = 20, BORN = 22 };

/* By system calls, which are no cancellation points. */
static void read_line(char line[IOT_PROC_LINE], const char *path)
{
    long fd = syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
    long length = fd < 0 ? 0 : syscall(SYS_read, fd, line, IOT_PROC_LINE - 1);
    line[length > 0 ? length : 0] = '\0';
    if (fd >= 0)
        syscall(SYS_close, fd);
}

void iot_proc_line(char line[IOT_PROC_LINE], int pid, int thread, const char *file)
{
    char path[80];
    (void)snprintf(path, sizeof path, "/proc/%d/task/%d/%s", pid, thread, file);
    read_line(line, path);
}

/* The text from a field on, numbered as in proc(5). The second is a name, which may hold spaces. */
static const char *field(const char *line, int number)
{
    const char *at = strrchr(line, ')');
    for (int passed = 2; at && passed < number; passed++)
        at = strchr(at + 1, ' ');
    return at ? at + 1 : "";
}

struct iot_proc iot_proc_read(int pid, int thread)
{
    char line[IOT_PROC_LINE];
    iot_proc_line(line, pid, thread ? thread : pid, "stat");
    return (struct iot_proc){*field(line, STATE), (int)strtol(field(line, PARENT), NULL, 10),
                             strtol(field(line, TERMINAL), NULL, 10) != 0,
                             (int)strtol(field(line, THREADS), NULL, 10),
                             strtoull(field(line, BORN), NULL, 10)};
}

/* The signal needs no descriptor, and also finds a process that /proc hides. A main thread that has
 * ended stays as a zombie while others run. */
bool iot_proc_is_alive(int pid, int thread, uint64_t born)
{
    if (pid <= 0 || (syscall(SYS_tgkill, pid, thread ? thread : pid, 0) != 0 && errno == ESRCH))
        return false;
    struct iot_proc proc = iot_proc_read(pid, 0);
    return !proc.state || ((!born || proc.born == born) && (proc.state != 'Z' || proc.threads > 1));
}

static uint64_t add_link(uint64_t hash, const char *path)
{
    char target[64];
    ssize_t length = readlink(path, target, sizeof target);
    return iot_hash_add(hash, target, length > 0 ? (size_t)length : 0);
}

uint64_t iot_proc_boot(void)
{
    char line[IOT_PROC_LINE] = "";
    read_line(line, "/proc/sys/kernel/random/boot_id");
    return add_link(iot_hash_add(0, line, strlen(line)), "/proc/self/ns/time");
}

uint64_t iot_proc_domain(void)
{
    return add_link(add_link(iot_proc_boot(), "/proc/self/ns/pid"), "/proc/self/ns/ipc");
}
