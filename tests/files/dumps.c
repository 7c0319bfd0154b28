/* The shapes in which simulations write plain files. */
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "scenario.h"

enum { DUMPS = 4, COMPUTING_MS = 100, FORMATTING_MS = 60, HELD_UP_MS = 20 };

static const char *path_of(const char *format, int number)
{
    static char path[64];
    snprintf(path, sizeof path, format, number);
    return path;
}

static FILE *stream(const char *path, const char *mode)
{
    FILE *file = fopen(path, mode);
    REQUIRE(file);
    return file;
}

static long now_ms(void)
{
    struct timespec time;
    REQUIRE(clock_gettime(CLOCK_MONOTONIC, &time) == 0);
    return time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

/* Prints a block's worth of lines, which is meant to take no time. */
static void print_atoms(FILE *file)
{
    long start = now_ms();
    for (int i = 0; i < BLOCK / 20; i++)
        REQUIRE(fprintf(file, "%9d %9.3f\n", i, i / 8.0) == 20);
    if (now_ms() - start >= HELD_UP_MS)
        syscall(SYS_mkdirat, AT_FDCWD, "held-up", 0755);
}

static void numbered(void)
{
    for (int step = 0; step < DUMPS; step++)
        save(path_of("out.%d.dat", 5 * step), BLOCK);
}

static void small(void)
{
    for (int step = 0; step < DUMPS; step++)
        save(path_of("out.%d.dat", step), 500);
}

static void overwritten(void)
{
    for (int step = 0; step < DUMPS; step++) {
        save("state.new", BLOCK);
        REQUIRE(rename("state.new", "state.dat") == 0);
    }
}

static void trajectory(void)
{
    FILE *file = stream("trajectory.dat", "w");
    for (int step = 0; step < DUMPS; step++) {
        pause_ms(COMPUTING_MS);
        print_atoms(file);
        REQUIRE(fflush(file) == 0);
    }
    REQUIRE(fclose(file) == 0);
}

static void appended(void)
{
    for (int step = 0; step < DUMPS; step++) {
        pause_ms(COMPUTING_MS);
        FILE *file = stream("trajectory.dat", "a");
        print_atoms(file);
        REQUIRE(fclose(file) == 0);
    }
}

/* Formatting takes longer than the steps between the dumps. */
static void slow_text(void)
{
    for (int step = 0; step < DUMPS; step++) {
        FILE *file = stream(path_of("dump.%d.txt", step), "w");
        for (int piece = 0; piece < 3; piece++) {
            pause_ms(piece ? FORMATTING_MS : 0);
            print_atoms(file);
        }
        REQUIRE(fclose(file) == 0);
        pause_ms(10);
    }
}

/* Each frame's header lies in the buffer while the rest is formatted. */
static void format_frames(FILE *file)
{
    REQUIRE(file);
    for (int step = 0; step < DUMPS; step++) {
        pause_ms(2L * COMPUTING_MS);
        REQUIRE(fputs("frame\n", file) >= 0);
        pause_ms(FORMATTING_MS);
        REQUIRE(fwrite(block, BLOCK - 6, 1, file) == 1 && fflush(file) == 0);
    }
    REQUIRE(fclose(file) == 0);
}

static void formatted_frames(void)
{
    format_frames(fopen("trajectory.dat", "w"));
}

/* Unlike fopen(), this open can be slowed by a preloaded library. */
static void opened_frames(void)
{
    format_frames(fdopen(open("trajectory.dat", O_WRONLY | O_CREAT | O_TRUNC, 0644), "w"));
}

static void records(void)
{
    FILE *file = stream("energy.dat", "w");
    for (int step = 0; step < 100; step++) {
        pause_ms(3);
        REQUIRE(fwrite(block, 200, 1, file) == 1 && fflush(file) == 0);
    }
    REQUIRE(fclose(file) == 0);
}

static void spellings(void)
{
    char path[PATH_MAX];
    REQUIRE(getcwd(path, sizeof path - sizeof "/rho_log.dat"));
    save("rho_log.dat", BLOCK);
    save("./rho_log.dat", BLOCK);
    stpcpy(strchr(path, '\0'), "/rho_log.dat");
    save(path, BLOCK);
    save("rho_log.dat", BLOCK);
}

/* As Python's tempfile names them. */
static void renamed(void)
{
    static const char *const names[DUMPS] = {"tmpa_1bcdef", "tmpzz0q9x_k", "tmp8hhhw2pl",
                                             "tmpqwertyui"};
    for (int step = 0; step < DUMPS; step++) {
        save(names[step], BLOCK);
        REQUIRE(rename(names[step], path_of("state.%d.dat", step)) == 0);
    }
}

static void logs(void)
{
    FILE *log = stream("run.log", "w");
    for (int step = 0; step < DUMPS; step++) {
        pause_ms(COMPUTING_MS);
        REQUIRE(fprintf(log, "step %4d\n", step) == 10 && fflush(log) == 0);
        int energies = open("energies.txt", O_WRONLY | O_CREAT | O_APPEND, 0644);
        put(energies, 20);
        REQUIRE(close(energies) == 0);
    }
    REQUIRE(fclose(log) == 0);
}

static void logged_dumps(void)
{
    FILE *log = stream("run.log", "w");
    for (int step = 0; step < 2 * DUMPS; step++) {
        REQUIRE(fprintf(log, "step %4d\n", step) == 10 && fflush(log) == 0);
        if (step % 2)
            save(path_of("out.%d.dat", step), BLOCK);
        pause_ms(COMPUTING_MS / 2);
    }
    REQUIRE(fclose(log) == 0);
}

/* A folder for each dump, with a file for each field. */
static void folders(void)
{
    for (int step = 0; step < DUMPS; step++) {
        REQUIRE(mkdir(path_of("t%d", step), 0755) == 0);
        save(path_of("t%d/pressure", step), BLOCK);
        save(path_of("t%d/velocity", step), BLOCK);
        pause_ms(2L * COMPUTING_MS);
    }
}

static void restart(void)
{
    int fd = open(input_as("restart.dat"), O_RDONLY);
    while (read(fd, block, BLOCK) > 0)
        continue;
    REQUIRE(close(fd) == 0);
    numbered();
}

static void missing_folder(void)
{
    numbered();
    pause_ms(COMPUTING_MS);
    REQUIRE(!fopen("absent/state.1.dat", "w"));
}

static void searches(void)
{
    REQUIRE(open("settings.ini", O_RDONLY) < 0 && !fopen("defaults.ini", "r"));
    save("out.dat", BLOCK);
    REQUIRE(open("out.dat", O_WRONLY | O_CREAT | O_EXCL, 0644) < 0);
}

const struct scenario scenarios[] = {
    {"numbered", numbered},
    {"small", small},
    {"overwritten", overwritten},
    {"trajectory", trajectory},
    {"appended", appended},
    {"slow-text", slow_text},
    {"formatted-frames", formatted_frames},
    {"opened-frames", opened_frames},
    {"records", records},
    {"spellings", spellings},
    {"renamed", renamed},
    {"logs", logs},
    {"logged-dumps", logged_dumps},
    {"folders", folders},
    {"restart", restart},
    {"missing-folder", missing_folder},
    {"searches", searches},
    {0},
};
