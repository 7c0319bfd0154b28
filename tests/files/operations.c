/* Does every operation once, through one API, to each file that FILES lists between spaces. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "scenario.h"

enum { SMALL = 100 };

static void for_each_file(void (*use)(const char *path))
{
    static char list[1000];
    const char *files = getenv("FILES");
    REQUIRE(files && snprintf(list, sizeof list, "%s", files) < (int)sizeof list);
    char *rest = list;
    for (const char *path = NULL; (path = strsep(&rest, " "));)
        use(path);
}

static void use_descriptor(const char *path)
{
    int fd = create(path);
    REQUIRE(flock(fd, LOCK_EX) == 0 && ftruncate(fd, SMALL) == 0);
    put(fd, BLOCK);
    REQUIRE(fsync(fd) == 0 && pread(fd, block, BLOCK, 0) == BLOCK && close(fd) == 0);
    REQUIRE(rename(path, "mount/renamed") == 0 && rename("mount/renamed", path) == 0);
    REQUIRE(unlink(path) == 0);
}

/* The first write passes the buffer by, the second stays in it until the flush. */
static void use_stream(const char *path)
{
    FILE *file = fopen(path, "w+");
    REQUIRE(file && fwrite(block, 1, BLOCK, file) == BLOCK);
    REQUIRE(fprintf(file, "%*d", SMALL, 1) == SMALL && fflush(file) == 0);
    REQUIRE(fseek(file, 0, SEEK_SET) == 0 && getc(file) != EOF && fclose(file) == 0);
}

/* Nothing reaches the kernel before the close. */
static void use_buffer(const char *path)
{
    static char buffer[2 * BLOCK];
    FILE *file = fopen(path, "w");
    REQUIRE(file && setvbuf(file, buffer, _IOFBF, sizeof buffer) == 0);
    REQUIRE(fwrite(block, 1, BLOCK, file) == BLOCK);
    printf("%d\n", fclose(file));
}

static void use_whatever_happens(const char *path)
{
    int fd = create(path);
    printf("%zd ", write(fd, block, BLOCK));
    printf("%d\n", close(fd));
}

static void posix(void)
{
    for_each_file(use_descriptor);
}

static void stdio(void)
{
    for_each_file(use_stream);
}

static void buffered(void)
{
    for_each_file(use_buffer);
}

static void regardless(void)
{
    for_each_file(use_whatever_happens);
}

static void folders(void)
{
    REQUIRE(stat("mount/slow-stat", &(struct stat){0}) != 0);
    REQUIRE(mkdir("mount/slow-mkdir", 0755) == 0);
}

const struct scenario scenarios[] = {
    {"posix", posix},           {"stdio", stdio},     {"buffered", buffered},
    {"regardless", regardless}, {"folders", folders}, {0},
};
