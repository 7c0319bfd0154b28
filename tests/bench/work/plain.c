/* POSIX and stdio. */
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "work.h"

static int fd;
static FILE *stream;

static void open_file(void)
{
    fd = open("data", O_CREAT | O_RDWR, 0666);
    need(fd >= 0 && ftruncate(fd, (off_t)CALLS * SIZE) == 0);
    need((stream = fopen("data", "r+")) != NULL);
}

static void close_file(void)
{
    need(close(fd) == 0 && fclose(stream) == 0);
}

static void call_pwrite(size_t index)
{
    need(pwrite(fd, values, SIZE, (off_t)(index * SIZE)) == SIZE);
}

static void call_pread(size_t index)
{
    need(pread(fd, values, SIZE, (off_t)(index * SIZE)) == SIZE);
}

static void call_fwrite(size_t index)
{
    need((index || fseek(stream, 0, SEEK_SET) == 0) && fwrite(values, 1, SIZE, stream) == SIZE);
}

static void call_fread(size_t index)
{
    need((index || fseek(stream, 0, SEEK_SET) == 0) && fread(values, 1, SIZE, stream) == SIZE);
}

static void call_open(size_t index)
{
    (void)index;
    need(close(open("data", O_WRONLY)) == 0);
}

const struct work works[] = {
    {"pwrite", open_file, call_pwrite, close_file}, {"pread", open_file, call_pread, close_file},
    {"fwrite", open_file, call_fwrite, close_file}, {"fread", open_file, call_fread, close_file},
    {"open", open_file, call_open, close_file},     {NULL, NULL, NULL, NULL}};
