/* Asking the kernel, which takes no file. */
#include "core/usage.h"

#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BLOCK_SIZE = 512 };

static bool known;
static uint64_t self_before, children_before; /* the counts outlast an exec */
static _Atomic uint64_t own;

static uint64_t written_by(int who)
{
    struct rusage usage = {0};
    (void)getrusage(who, &usage);
    return (uint64_t)usage.ru_oublock * BLOCK_SIZE;
}

void iot_usage_begin(void)
{
    known = true;
    self_before = written_by(RUSAGE_SELF);
    children_before = written_by(RUSAGE_CHILDREN);
}

void iot_usage_forget(void)
{
    self_before = children_before = 0;
    IOT_SET(own, 0);
}

void iot_usage_note_own(void)
{
    if (known)
        IOT_SET(own, written_by(RUSAGE_THREAD));
}

struct iot_usage iot_usage_read(bool family)
{
    if (!known)
        return (struct iot_usage){0};
    uint64_t ours = IOT_GET(own);
    uint64_t children = family ? iot_excess(written_by(RUSAGE_CHILDREN), children_before) : 0;
    return (struct iot_usage){
        true, iot_excess(written_by(RUSAGE_SELF), self_before + ours) + children, ours};
}

bool iot_usage_has_children(void)
{
    siginfo_t child = {0};
    return syscall(SYS_waitid, P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT, NULL) == 0;
}

bool iot_usage_had_children(void)
{
    struct rusage usage = {0};
    return getrusage(RUSAGE_CHILDREN, &usage) == 0 && usage.ru_minflt > 0;
}
