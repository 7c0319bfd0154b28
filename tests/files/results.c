/* Calls whose every result is printed, and calls from where libc is only half there. */
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "scenario.h"

enum { UNTOUCHED = 4242, CLOSED = 999, PIECE = 100 };

/* Prints a call's result and errno. */
#define SHOW(call) (errno = UNTOUCHED, show(#call, (long)(call)))

/* The background thread holds a descriptor for a moment when it opens a file, so a number is not
 * shown. */
#define SHOW_OPEN(call) (errno = UNTOUCHED, show_open(#call, call))

static int show_open(const char *call, int fd)
{
    printf("%s %s, errno %d\n", call, fd < 0 ? "fails" : "opens", errno);
    return fd;
}

static long show(const char *call, long result)
{
    printf("%s = %ld, errno %d\n", call, result, errno);
    return result;
}

static void posix_results(void)
{
    struct stat status = {0};
    struct flock lock = {.l_type = F_WRLCK, .l_len = 7};
    static char long_path[5000];
    memset(long_path, 'x', sizeof long_path - 1);

    int fd = SHOW_OPEN(open("posix.dat", O_RDWR | O_CREAT | O_TRUNC, 0640));
    SHOW(fstat(fd, &status) + (long)status.st_mode);
    SHOW(write(fd, block, BLOCK));
    SHOW(write(fd, block, 0));
    SHOW(lseek(fd, 0, SEEK_CUR));
    SHOW(pread(fd, block, BLOCK, PIECE));
    SHOW(read(fd, block, 1));
    SHOW(pwrite(fd, block, 1, -1));
    SHOW(ftruncate(fd, -1));
    SHOW(posix_fallocate(fd, -1, 1));
    SHOW(fcntl(fd, F_SETLK, &lock));
    SHOW(fcntl(fd, F_GETLK, &lock) + lock.l_type);
    SHOW(fcntl(fd, F_GETFL));
    SHOW(fcntl(fd, F_GETFD));
    SHOW(close((int)SHOW(fcntl(fd, F_DUPFD, 77))));
    SHOW(dup2(fd, fd) == fd);
    SHOW(dup3(fd, fd, 0));
    SHOW(dup2(CLOSED, fd));
    SHOW(sendfile(fd, CLOSED, NULL, 1));
    SHOW(write(fd, block, 1));
    SHOW(flock(fd, LOCK_EX));
    int reading = SHOW_OPEN(open("posix.dat", O_RDONLY));
    SHOW(flock(reading, LOCK_EX | LOCK_NB));
    SHOW(write(reading, block, 1));
    SHOW(mmap(NULL, 1, PROT_WRITE, MAP_SHARED, reading, 0) == MAP_FAILED);
    SHOW(close(reading));
    SHOW(fsync(fd));
    SHOW(close(fd));
    SHOW(close(fd));

    SHOW(write(-1, block, 1));
    SHOW(read(1 << 30, block, 1));
    SHOW(fsync(CLOSED));
    SHOW(open("absent", O_RDONLY));
    SHOW(open("", O_RDONLY));
    SHOW(open(long_path, O_RDONLY));
    SHOW(open(".", O_WRONLY));
    SHOW(openat(CLOSED, "absent", O_RDONLY));
    SHOW(stat("posix.dat", &status) + status.st_size);
    SHOW(stat("absent", &status));
    SHOW(mkdir(".", 0755));
    SHOW(rename("absent", "other"));
    SHOW(unlink("absent"));
    fd = SHOW_OPEN(open(".", O_TMPFILE | O_WRONLY, 0604));
    SHOW(fstat(fd, &status) + (long)status.st_mode);
    SHOW(close(fd));
}

static void stdio_results(void)
{
    SHOW(!fopen("absent", "r"));
    SHOW(!fopen("stdio.dat", "?"));
    FILE *file = NULL;
    SHOW(!(file = fopen("stdio.dat", "w")));
    REQUIRE(file);
    SHOW(fileno(file) > STDERR_FILENO);
    SHOW(fprintf(file, "%m %d %g %s %Lg %d %d %d %g\n", 1, 2.5, "3", 4.5L, 5, 6, 7, 8.5));
    SHOW(fwrite(block, 0, 5, file));
    SHOW(fwrite(block, 10, BLOCK / 10, file));
    SHOW(ftell(file));
    SHOW(fseek(file, -1, SEEK_SET));
    SHOW(getc(file));
    SHOW(ferror(file));
    SHOW(fclose(file));

    file = fopen("stdio.dat", "r");
    REQUIRE(file);
    SHOW(fread(block, BLOCK / 3, 3, file));
    SHOW(fread(block, BLOCK / 3, 3, file));
    SHOW(feof(file));
    SHOW(fputs("text", file));
    SHOW(fclose(file));

    file = fopen("/dev/full", "w");
    REQUIRE(file);
    SHOW(fputs("text", file));
    SHOW(fflush(file));
    SHOW(fputs("text", file));
    SHOW(fclose(file));
}

/* The first round comes before the process has recorded anything. */
static void results(void)
{
    for (int round = 0; round < 2; round++) {
        posix_results();
        stdio_results();
        pause_ms(50);
    }
}

/* The kernel answers these with EFAULT. */
static void bad_pointers(void)
{
    int fd = create("posix.dat");
    void *forbidden = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    SHOW(write(fd, forbidden, 1));
    SHOW(writev(fd, forbidden, 1));
    SHOW(preadv(fd, forbidden, 1, 0));
    SHOW(fcntl(fd, F_SETLK, forbidden));
    SHOW(open(forbidden, O_RDONLY));
    SHOW(open(forbidden, O_WRONLY | O_CREAT, 0600));
    SHOW(stat(forbidden, &(struct stat){0}));
    SHOW(unlink(forbidden));
    SHOW(rename(forbidden, "other"));
}

static uint32_t open_descriptors(void)
{
    uint32_t set = 0;
    for (int fd = 0; fd < 32; fd++)
        set |= (uint32_t)(fcntl(fd, F_GETFD) >= 0) << fd;
    return set;
}

/* Prints the low descriptors that stay open once the trace has begun. */
static void numbers(void)
{
    uint32_t lasting = UINT32_MAX;
    save("first.dat", BLOCK);
    pause_ms(200);
    for (int i = 0; i < 100; i++, pause_ms(3))
        lasting &= open_descriptors();
    printf("%x\n", lasting);
}

/* The child rearranges its descriptors in its parent's memory, as Python's does. */
static void vforks(void)
{
    int own = create("parent.dat");
    int other = create("other.dat");
    put(own, BLOCK);
    /* NOLINTBEGIN(clang-analyzer-*fork) */
    pid_t child = vfork();
    if (child == 0) {
        dup2(other, own);
        close(other);
        /* A lower number is free if the background thread had it for a moment. */
        int fd = 0;
        while (fd >= 0 && fd < other)
            fd = open("opened_by_child.dat", O_WRONLY | O_CREAT, 0644);
        if (fd == other)
            execlp("true", "true", NULL);
        _exit(1);
    }
    /* NOLINTEND(clang-analyzer-*fork) */
    reap(child);
    put(own, BLOCK);
    put(other, BLOCK);
    REQUIRE(close(own) == 0 && close(other) == 0);
}

static int early_fd = -1;
static FILE *early_file;

static void before_constructors(int argc, char **argv, char **environment)
{
    (void)environment;
    if (argc < 2 || strcmp(argv[1], "early") != 0)
        return;
    save("earliest.dat", BLOCK);
    early_fd = create("early.dat");
    early_file = fopen("early_stream.dat", "w");
    REQUIRE(early_file && fputs("text", early_file) >= 0 && access("input", R_OK) == 0);
}
__attribute__((section(".preinit_array"), used)) static __typeof__(before_constructors) *preinit =
    before_constructors;

static void early(void)
{
    put(early_fd, BLOCK);
    REQUIRE(fwrite(block, 1, BLOCK, early_file) == BLOCK && fclose(early_file) == 0);
}

__attribute__((destructor)) static void late(void)
{
    if (early_fd >= 0)
        save("late.dat", BLOCK);
}

const struct scenario scenarios[] = {
    {"results", results}, {"bad-pointers", bad_pointers},
    {"numbers", numbers}, {"vforks", vforks},
    {"early", early},     {0},
};
