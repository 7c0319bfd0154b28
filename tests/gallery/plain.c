/* Causes of slow output in POSIX and MPI-IO. */
#include <fcntl.h>
#include <mpi.h>
#include <signal.h>
#include <sys/mman.h>

#include "scene.h"

enum { PIECE = 1 << 20, MOST_RANKS = 4, DUMPS = 3 };

static char data[MOST_RANKS * PIECE];
static int rank, ranks;

static const char *path_of(int dump, int part)
{
    static char path[64];
    (void)snprintf(path, sizeof path, "step%d.rank%d.dat", dump, part);
    return path;
}

static int create(const char *path)
{
    int fd = open(path, O_RDWR | O_CREAT | O_TRUNC, 0644);
    REQUIRE(fd >= 0);
    return fd;
}

static void put(int fd, size_t bytes)
{
    REQUIRE(write(fd, data, bytes) == (ssize_t)bytes);
}

static void save(const char *path, size_t bytes)
{
    int fd = create(path);
    put(fd, bytes);
    REQUIRE(close(fd) == 0);
}

static void meet(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
}

static void healthy(bool fixed)
{
    (void)fixed;
    for (int dump = 0; dump < DUMPS; dump++, meet()) {
        pause_ms(50);
        save(path_of(dump, rank), PIECE);
    }
}

static void one_writer(bool fixed)
{
    for (int dump = 0; dump < DUMPS; dump++, meet())
        if (fixed || rank == 0)
            save(path_of(dump, rank), (size_t)(fixed ? 1 : ranks) * PIECE);
}

static void turns(bool fixed)
{
    for (int dump = 0; dump < DUMPS; dump++)
        for (int turn = 0; turn < (fixed ? 1 : ranks); turn++, meet())
            if (fixed || turn == rank)
                save(path_of(dump, rank), PIECE);
}

static void imbalance(bool fixed)
{
    for (int dump = 0; dump < DUMPS; dump++, meet())
        save(path_of(dump, rank), fixed ? 2 * PIECE : rank ? PIECE / 2 : 7 * PIECE / 2);
}

/* Writes 2 MB in so many pieces, with something after each. */
static void in_pieces(int pieces, void (*after)(int fd))
{
    int fd = create("state.dat");
    for (int i = 0; i < pieces; i++) {
        put(fd, (size_t)(2000000 / pieces));
        if (after)
            after(fd);
    }
    REQUIRE(close(fd) == 0);
}

static void small_writes(bool fixed)
{
    in_pieces(fixed ? 1 : 1000, NULL);
}

static void sync_file(int fd)
{
    REQUIRE(fsync(fd) == 0);
}

static void syncs(bool fixed)
{
    in_pieces(100, fixed ? NULL : sync_file);
}

static void lock_file(int fd)
{
    REQUIRE(lockf(fd, F_LOCK, 0) == 0 && lockf(fd, F_ULOCK, 0) == 0);
}

static void locks(bool fixed)
{
    in_pieces(30, fixed ? NULL : lock_file);
}

static void reopening(bool fixed)
{
    int fd = create("state.dat");
    for (int i = 0; i < 600; i++) {
        if (!fixed)
            REQUIRE(close(fd) == 0 && (fd = open("state.dat", O_WRONLY | O_APPEND)) >= 0);
        if (i % 30 == 0)
            put(fd, 100000);
    }
    REQUIRE(close(fd) == 0);
}

static void slow_dump(bool fixed)
{
    for (int dump = 0; dump < 5; dump++, pause_ms(50)) {
        int fd = create(path_of(dump, 0));
        put(fd, PIECE / 2);
        for (int i = 0; i < 2 && dump == 3 && !fixed; i++) {
            /* As if another job had taken the disk. */
            setenv("SLOW_CALL_US", "300000", 1);
            put(fd, 1);
            setenv("SLOW_CALL_US", "1000", 1);
        }
        REQUIRE(close(fd) == 0);
    }
}

static void failure(bool fixed)
{
    save("first.dat", PIECE);
    pause_ms(100);
    int fd = open(fixed ? "second.dat" : "absent/second.dat", O_WRONLY | O_CREAT | O_TRUNC, 0644);
    REQUIRE((fd >= 0) == fixed);
}

/* The gallery makes input.dat, of MOST_RANKS pieces. */
static void load(size_t size, int count, off_t from)
{
    int fd = open("input.dat", O_RDONLY);
    for (int i = 0; i < count; i++)
        REQUIRE(pread(fd, data, size, from + i * (off_t)size) == (ssize_t)size);
    REQUIRE(close(fd) == 0);
    meet();
}

static void small_reads(bool fixed)
{
    load(fixed ? PIECE : 1024, fixed ? 1 : 1024, 0);
}

static void repeated_read(bool fixed)
{
    load(PIECE, fixed ? 1 : ranks, fixed ? (off_t)rank * PIECE : 0);
}

static MPI_File open_shared(int dump, MPI_Info hints)
{
    MPI_File file = MPI_FILE_NULL;
    REQUIRE(MPI_File_open(MPI_COMM_WORLD, path_of(dump, 0), MPI_MODE_CREATE | MPI_MODE_RDWR, hints,
                          &file) == MPI_SUCCESS);
    return file;
}

static void late(bool fixed)
{
    for (int dump = 0; dump < DUMPS; dump++) {
        pause_ms(rank == ranks - 1 && !fixed ? 450 : 50);
        MPI_File file = open_shared(dump, MPI_INFO_NULL);
        MPI_File_write_at(file, (MPI_Offset)rank * PIECE, data, PIECE, MPI_BYTE, MPI_STATUS_IGNORE);
        MPI_File_close(&file);
    }
}

static void aggregator(bool fixed)
{
    MPI_Info hints = MPI_INFO_NULL;
    MPI_Info_create(&hints);
    MPI_Info_set(hints, "romio_cb_write", "enable");
    MPI_Info_set(hints, "cb_config_list", "*:*");
    MPI_Info_set(hints, "cb_nodes", fixed ? "4" : "1");
    MPI_File file = open_shared(0, hints);
    MPI_File_write_at_all(file, (MPI_Offset)rank * (MPI_Offset)sizeof data, data, sizeof data,
                          MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    MPI_Info_free(&hints);
}

/* Each rank has every eighth block of its own part of the file. */
static void sieving(bool fixed)
{
    enum { BLOCK = 4096, STRIDE = 8 };
    MPI_Datatype blocks = MPI_DATATYPE_NULL;
    MPI_Type_vector(PIECE / BLOCK, BLOCK, fixed ? BLOCK : STRIDE * BLOCK, MPI_BYTE, &blocks);
    MPI_Type_commit(&blocks);
    MPI_File file = open_shared(0, MPI_INFO_NULL);
    MPI_File_set_view(file, (MPI_Offset)rank * STRIDE * PIECE, MPI_BYTE, blocks, "native",
                      MPI_INFO_NULL);
    MPI_File_write(file, data, PIECE, MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    MPI_Type_free(&blocks);
}

static void mapped(bool fixed)
{
    int fd = create("out.dat");
    if (fixed) {
        put(fd, sizeof data);
    } else {
        REQUIRE(ftruncate(fd, sizeof data) == 0);
        char *view = mmap(NULL, sizeof data, PROT_WRITE, MAP_SHARED, fd, 0);
        REQUIRE(view != MAP_FAILED && munmap(memset(view, 1, sizeof data), sizeof data) == 0);
    }
    REQUIRE(close(fd) == 0);
}

static void killed(bool fixed)
{
    healthy(true);
    pause_ms(500);
    REQUIRE(fixed || raise(SIGKILL) == 0);
}

int main(int argc, char **argv)
{
    static const struct scene scenes[] = {{"healthy", healthy},
                                          {"one-writer", one_writer},
                                          {"turns", turns},
                                          {"imbalance", imbalance},
                                          {"small-writes", small_writes},
                                          {"syncs", syncs},
                                          {"locks", locks},
                                          {"reopening", reopening},
                                          {"slow-dump", slow_dump},
                                          {"failure", failure},
                                          {"small-reads", small_reads},
                                          {"repeated-read", repeated_read},
                                          {"late", late},
                                          {"aggregator", aggregator},
                                          {"sieving", sieving},
                                          {"mapped", mapped},
                                          {"killed", killed},
                                          {0}};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    REQUIRE(ranks <= MOST_RANKS);
    play(scenes, argc, argv);
    return MPI_Finalize();
}
