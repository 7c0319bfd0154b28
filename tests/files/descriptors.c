/* Descriptors that pass between processes, that are used again for something else, or that are no
 * files at all. */
#include <fcntl.h>
#include <spawn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "scenario.h"

#define SELF "/proc/self/exe"

enum { HANDED = 50, PIECE = 1000, UNSEEN_BLOCKS = 1000 };

static void write_handed(void)
{
    put(HANDED, BLOCK);
}

static int start_handed(const char *path)
{
    int fd = create(path);
    REQUIRE(dup2(fd, HANDED) == HANDED && close(fd) == 0);
    write_handed();
    return HANDED;
}

static void forks(void)
{
    int fd = start_handed("forked.dat");
    pid_t child = fork();
    if (child == 0) {
        write_handed();
        REQUIRE(close(fd) == 0);
        save("child.dat", BLOCK);
        _exit(0);
    }
    reap(child);
    write_handed();
    REQUIRE(close(fd) == 0);
}

static void spawns(void)
{
    posix_spawn_file_actions_t actions;
    pid_t child = 0;
    int fd = start_handed("parent.dat");
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, fd, "spawned.dat", O_WRONLY | O_CREAT, 0644);
    REQUIRE(posix_spawn(&child, SELF, &actions, NULL, (char *[]){"child", "write-handed", NULL},
                        environ) == 0);
    posix_spawn_file_actions_destroy(&actions);
    reap(child);
    write_handed();
    REQUIRE(close(fd) == 0);
}

static void execs(void)
{
    start_handed("inherited.dat");
    REQUIRE(execl(SELF, "next", "write-handed", NULL) == 0);
}

static void pass_through(int in, int out)
{
    for (int i = 0; i < BLOCK / PIECE; i++) {
        put(in, PIECE);
        REQUIRE(read(out, block, PIECE) == PIECE);
    }
}

static void use_pipe(void)
{
    int ends[2];
    REQUIRE(pipe(ends) == 0);
    pass_through(ends[1], ends[0]);
    REQUIRE(close(ends[0]) == 0 && close(ends[1]) == 0);
}

static void use_sockets(void)
{
    int ends[2];
    REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    pass_through(ends[0], ends[1]);
    REQUIRE(close(ends[0]) == 0 && close(ends[1]) == 0);
}

static int written(const char *path)
{
    int fd = create(path);
    put(fd, BLOCK);
    return fd;
}

/* After each way to close a file, its number is given to something that is none. */
static void reuses(void)
{
    REQUIRE(close(written("close.dat")) == 0);
    use_sockets();
    REQUIRE(fclose(fdopen(written("fclose.dat"), "w")) == 0);
    use_pipe();
    REQUIRE(syscall(SYS_close, written("system_call.dat")) == 0);
    use_pipe();
    REQUIRE(syscall(SYS_close, written("system_call_again.dat")) == 0);
    use_sockets();
#if __GLIBC_PREREQ(2, 34)
    closefrom(written("closefrom.dat"));
    use_sockets();
    unsigned number = (unsigned)written("close_range.dat");
    REQUIRE(close_range(number, number, 0) == 0 || close((int)number) == 0);
    use_pipe();
#endif
    int ends[2];
    int fd = written("replaced.dat");
    REQUIRE(pipe(ends) == 0 && dup2(ends[1], fd) == fd);
    pass_through(fd, ends[0]);
}

/* The background thread opens most while the run starts, and a pipe takes the lowest numbers. */
static void sweep(void (*close_all)(void))
{
    save("first.dat", BLOCK);
    for (int i = 0; i < 300; i++) {
        int ends[2];
        close_all();
        REQUIRE(pipe(ends) == 0);
        for (int piece = 0; piece < 10; piece++) {
            put(ends[1], PIECE);
            REQUIRE(read(ends[0], block, PIECE) == PIECE);
        }
    }
}

static void close_each(void)
{
    for (int fd = STDERR_FILENO + 1; fd < 64; fd++)
        close(fd);
}

static void close_at_once(void)
{
#if __GLIBC_PREREQ(2, 34)
    closefrom(STDERR_FILENO + 1);
#else
    close_each();
#endif
}

static void sweeps_each(void)
{
    sweep(close_each);
}

static void sweeps_at_once(void)
{
    sweep(close_at_once);
}

static void read_often(const char *path)
{
    for (int i = 0; i < 100; i++) {
        int fd = open(path, O_RDONLY);
        FILE *file = fopen(path, "r");
        REQUIRE(fd >= 0 && read(fd, block, PIECE) > 0 && close(fd) == 0);
        REQUIRE(file && getc(file) != EOF && fclose(file) == 0);
    }
}

static void use_stream(FILE *file, int (*end)(FILE *))
{
    REQUIRE(file && fwrite(block, 1, BLOCK, file) == BLOCK && end(file) == 0);
}

static void use_terminal(void)
{
    int master = posix_openpt(O_RDWR | O_NOCTTY);
    if (master < 0)
        return;
    REQUIRE(grantpt(master) == 0 && unlockpt(master) == 0);
    put(open(ptsname(master), O_WRONLY | O_NOCTTY), PIECE);
}

static void no_files(void)
{
    use_pipe();
    use_sockets();
    use_terminal();
    REQUIRE(mkfifo("fifo", 0644) == 0);
    int fifo = open("fifo", O_RDWR);
    pass_through(fifo, fifo);
    int event = eventfd(0, 0);
    REQUIRE(write(event, &(uint64_t){1}, 8) == 8 && read(event, block, 8) == 8);
    put(memfd_create("memory", 0), BLOCK);
    save("/dev/null", BLOCK);
    read_often("/dev/zero");
    read_often("/proc/self/status");
    if (access("/sys/devices/system/cpu/online", R_OK) == 0)
        read_often("/sys/devices/system/cpu/online");

    REQUIRE(symlink("/dev/null", "null.dat") == 0 && symlink("/proc/self/maps", "maps.dat") == 0);
    save("null.dat", BLOCK);
    read_often("maps.dat");

    static char memory[2 * BLOCK];
    char *grown = NULL;
    use_stream(fopen("/dev/null", "w"), fclose);
    use_stream(fmemopen(memory, sizeof memory, "w"), fclose);
    use_stream(open_memstream(&grown, &(size_t){0}), fclose);
    use_stream(popen("cat >/dev/null", "w"), pclose);
    free(grown);
}

static void one_file(void)
{
    save("real.dat", BLOCK);
}

static void lookalikes(void)
{
    REQUIRE(mkdir("proc", 0755) == 0 && mkdir("dev", 0755) == 0 && mkdir("sys", 0755) == 0);
    save("proc/status", BLOCK);
    save("dev/null", BLOCK);
    save("sys/summary.csv", BLOCK);
}

static void maps(void)
{
    int fd = create("mapped.dat");
    REQUIRE(ftruncate(fd, BLOCK) == 0);
    char *memory = mmap(NULL, BLOCK, PROT_WRITE, MAP_SHARED, fd, 0);
    REQUIRE(memory != MAP_FAILED);
    memory[0] = memory[BLOCK - 1] = 1;
    REQUIRE(munmap(memory, BLOCK) == 0 && close(fd) == 0);

    fd = open(input_as("viewed.dat"), O_RDONLY);
    REQUIRE(mmap64(NULL, BLOCK, PROT_READ, MAP_PRIVATE, fd, 0) != MAP_FAILED && close(fd) == 0);
}

static void system_calls(void)
{
    long fd = syscall(SYS_openat, AT_FDCWD, "raw.dat", O_WRONLY | O_CREAT, 0644);
    for (int i = 0; i < UNSEEN_BLOCKS; i++)
        REQUIRE(syscall(SYS_write, fd, block, BLOCK) == BLOCK);
    REQUIRE(syscall(SYS_close, fd) == 0);
}

static void as_much_seen(void)
{
    int fd = create("seen.dat");
    for (int i = 0; i < UNSEEN_BLOCKS; i++)
        put(fd, BLOCK);
    REQUIRE(close(fd) == 0);
}

static void both_apis(void)
{
    save("posix.dat", BLOCK);
    use_stream(fopen("stdio.dat", "w"), fclose);
}

/* Twice as many children as a node has seats, 64 at a time, with a thousand patterns. */
static void crowd(void)
{
    enum { CHILDREN = 8192, AT_ONCE = 64 };
    for (int i = 0; i < CHILDREN + AT_ONCE; i++) {
        int status = -1;
        REQUIRE(i < AT_ONCE || (wait(&status) > 0 && status == 0));
        if (i >= CHILDREN || fork() != 0)
            continue;
        char path[] = "xxx.dat";
        for (int place = 0, rest = i; place < 3; place++, rest /= 10)
            path[place] = (char)('a' + rest % 10);
        save(path, PIECE);
        _exit(0);
    }
}

const struct scenario scenarios[] = {
    {"crowd", crowd},
    {"write-handed", write_handed},
    {"forks", forks},
    {"spawns", spawns},
    {"execs", execs},
    {"reuses", reuses},
    {"sweeps-each", sweeps_each},
    {"sweeps-at-once", sweeps_at_once},
    {"no-files", no_files},
    {"one-file", one_file},
    {"lookalikes", lookalikes},
    {"maps", maps},
    {"system-calls", system_calls},
    {"as-much-seen", as_much_seen},
    {"both-apis", both_apis},
    {0},
};
