/* The main function and the helpers of this folder's programs. */
#include "scenario.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

char block[BLOCK];

_Noreturn void give_up(const char *condition, int line)
{
    fprintf(stderr, "line %d: not %s (errno %d)\n", line, condition, errno);
    _exit(1);
}

int create(const char *path)
{
    int fd = open(path, O_RDWR | O_CREAT | O_TRUNC, 0644);
    REQUIRE(fd >= 0);
    return fd;
}

int append_to(const char *path)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_APPEND, 0644);
    REQUIRE(fd >= 0);
    return fd;
}

void put(int fd, size_t bytes)
{
    REQUIRE(write(fd, block, bytes) == (ssize_t)bytes);
}

void save(const char *path, size_t bytes)
{
    int fd = create(path);
    put(fd, bytes);
    REQUIRE(close(fd) == 0);
}

void write_afterwards(void)
{
    save("after.1.dat", BLOCK);
    save("after.2.dat", BLOCK);
}

const char *input_as(const char *path)
{
    REQUIRE(link("input", path) == 0);
    return path;
}

void pause_ms(long ms)
{
    struct timespec left = {ms / 1000, ms % 1000 * 1000000};
    while (nanosleep(&left, &left) != 0)
        continue;
}

void reap(int child)
{
    int status = -1;
    REQUIRE(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        const struct scenario *scenario = scenarios;
        while (scenario->name && strcmp(scenario->name, argv[i]) != 0)
            scenario++;
        REQUIRE(scenario->name);
        scenario->run();
    }
    return 0;
}
