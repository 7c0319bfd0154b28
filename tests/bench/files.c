/* What `iotimes run` adds to small calls on a plain file. It runs under that command, and in turn
 * calls the wrapper and the library's own function. */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include <mpi.h>

#include "measure.h"

enum { REPEATS = 1001, CALLS = 256, OPENS = 20, SIZE = 64 };

struct functions {
    __typeof__(pwrite) *pwrite;
    __typeof__(pread) *pread;
    __typeof__(fwrite) *fwrite;
    __typeof__(open) *open;
    __typeof__(close) *close;
};

static struct functions wrapped = {pwrite, pread, fwrite, open, close};
static struct functions bare;
static char data[SIZE];
static int fd;
static FILE *streams[2];
static MPI_File file;

static double time_pwrite(const struct functions *use)
{
    double start = now_ns();
    for (int i = 0; i < CALLS; i++)
        (void)!use->pwrite(fd, data, SIZE, (off_t)i * SIZE);
    return (now_ns() - start) / CALLS;
}

static double time_pread(const struct functions *use)
{
    double start = now_ns();
    for (int i = 0; i < CALLS; i++)
        (void)!use->pread(fd, data, SIZE, (off_t)i * SIZE);
    return (now_ns() - start) / CALLS;
}

/* With the flushes that its buffer needs. */
static double time_fwrite(const struct functions *use)
{
    FILE *stream = streams[use == &bare];
    double start = now_ns();
    for (int i = 0; i < CALLS; i++)
        (void)use->fwrite(data, 1, SIZE, stream);
    double ns = (now_ns() - start) / CALLS;
    rewind(stream);
    return ns;
}

static double time_open(const struct functions *use)
{
    double start = now_ns();
    for (int i = 0; i < OPENS; i++)
        use->close(use->open("posix.dat", O_WRONLY));
    return (now_ns() - start) / OPENS;
}

/* MPI's own pwrite goes through the wrapper, which the bare call must not pay for. */
static double time_write_at(__typeof__(MPI_File_write_at) *write_at, MPI_File to)
{
    double start = now_ns();
    for (int i = 0; i < CALLS; i++)
        write_at(to, (MPI_Offset)i * SIZE, data, SIZE, MPI_BYTE, MPI_STATUS_IGNORE);
    return (now_ns() - start) / CALLS;
}

static MPI_File unwatched;
static __typeof__(MPI_File_write_at) *bare_write_at;

#define ADDED(name)                                                                                \
    static double added_to_##name(void)                                                            \
    {                                                                                              \
        return time_##name(&wrapped) - time_##name(&bare);                                         \
    }
ADDED(pwrite)
ADDED(pread)
ADDED(fwrite)
ADDED(open)

static double added_to_write_at(void)
{
    return time_write_at(MPI_File_write_at, file) - time_write_at(bare_write_at, unwatched);
}

static bool find_bare(void)
{
    void *library = dlopen("libc.so.6", RTLD_LAZY | RTLD_NOLOAD);
    *(void **)&bare.pwrite = dlsym(library, "pwrite");
    *(void **)&bare.pread = dlsym(library, "pread");
    *(void **)&bare.fwrite = dlsym(library, "fwrite");
    *(void **)&bare.open = dlsym(library, "open");
    *(void **)&bare.close = dlsym(library, "close");
    Dl_info mpi;
    if (dladdr(dlsym(RTLD_DEFAULT, "PMPI_Comm_rank"), &mpi))
        *(void **)&bare_write_at = dlsym(dlopen(mpi.dli_fname, RTLD_LAZY), "MPI_File_write_at");
    return library && bare_write_at;
}

/* What a thread opens while it is hushed is left out. */
static bool open_files(void)
{
    void (*hush)(int) = NULL;
    *(void **)&hush = dlsym(RTLD_DEFAULT, "iotimes_io_hush");
    if (!hush)
        return false;
    int mode = MPI_MODE_CREATE | MPI_MODE_WRONLY;
    fd = open("posix.dat", O_CREAT | O_RDWR, 0666);
    streams[0] = fopen("stdio.dat", "w");
    MPI_File_open(MPI_COMM_SELF, "mpi.dat", mode, MPI_INFO_NULL, &file);
    hush(1);
    streams[1] = fopen("bare-stdio.dat", "w");
    PMPI_File_open(MPI_COMM_SELF, "bare-mpi.dat", mode, MPI_INFO_NULL, &unwatched);
    hush(-1);
    return fd >= 0 && streams[0] && streams[1];
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    if (!find_bare() || !open_files())
        return 1;
    bool met = report_at_most("added to a 64-byte pwrite", in_clocks(added_to_pwrite, REPEATS), 2,
                              "clock");
    report_figure("added to a 64-byte pread", in_clocks(added_to_pread, REPEATS), "clock");
    met &= report_at_most("added to a buffered 64-byte fwrite", in_clocks(added_to_fwrite, REPEATS),
                          0.7, "clock");
    met &= report_at_most("added to a 64-byte MPI_File_write_at, with its pwrite",
                          in_clocks(added_to_write_at, REPEATS), 4, "clock");
    report_figure("added to an open and a close", in_clocks(added_to_open, REPEATS), "clock");
    FILE *counts = fopen("expected", "w");
    met &= counts && fprintf(counts, "%d\n", REPEATS * CALLS * SIZE) > 0 && fclose(counts) == 0;
    MPI_File_close(&file);
    PMPI_File_close(&unwatched);
    MPI_Finalize();
    return !met;
}
