/* An unedited MPI-IO program of two ranks. Its first argument names what it does. */
#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include <mpi.h>

enum { COUNT = 5000, BYTES = COUNT * sizeof(int), OUTPUT = MPI_MODE_CREATE | MPI_MODE_WRONLY };

static int rank;
static int data[COUNT];
static char **names; /* the further arguments */

#define CHECK(condition) check(condition, #condition)
#define TRY(call) check((call) == MPI_SUCCESS, #call)

static void check(bool holds, const char *text)
{
    if (!holds) {
        (void)fprintf(stderr, "failed: %s\n", text);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

static MPI_File open_all(const char *path, int mode)
{
    MPI_File file = MPI_FILE_NULL;
    TRY(MPI_File_open(MPI_COMM_WORLD, path, mode, MPI_INFO_NULL, &file));
    return file;
}

#define DATA data, COUNT, MPI_INT
#define AT (rank ? BYTES : 0)
#define IGNORE MPI_STATUS_IGNORE
#define FORM(name, ...)                                                                            \
    if (strcmp(form, name) == 0)                                                                   \
    TRY(__VA_ARGS__)
#define FORMS(verb, c)                                                                             \
    FORM("plain" #c, MPI_File_##verb##c(file, DATA, IGNORE));                                      \
    FORM("at" #c, MPI_File_##verb##_at##c(file, AT, DATA, IGNORE));                                \
    FORM("shared" #c, MPI_File_##verb##_shared##c(file, DATA, IGNORE));                            \
    FORM("all" #c, MPI_File_##verb##_all##c(file, DATA, IGNORE));                                  \
    FORM("at_all" #c, MPI_File_##verb##_at_all##c(file, AT, DATA, IGNORE));                        \
    FORM("ordered" #c, MPI_File_##verb##_ordered##c(file, DATA, IGNORE));                          \
    FORM("i" #c, MPI_File_i##verb##c(file, DATA, request));                                        \
    FORM("i_at" #c, MPI_File_i##verb##_at##c(file, AT, DATA, request));                            \
    FORM("i_shared" #c, MPI_File_i##verb##_shared##c(file, DATA, request));                        \
    FORM("i_all" #c, MPI_File_i##verb##_all##c(file, DATA, request));                              \
    FORM("i_at_all" #c, MPI_File_i##verb##_at_all##c(file, AT, DATA, request));                    \
    FORM("split_all" #c, MPI_File_##verb##_all_begin##c(file, DATA) ||                             \
                             MPI_File_##verb##_all_end(file, data, IGNORE));                       \
    FORM("split_at_all" #c, MPI_File_##verb##_at_all_begin##c(file, AT, DATA) ||                   \
                                MPI_File_##verb##_at_all_end(file, data, IGNORE));                 \
    FORM("split_ordered" #c, MPI_File_##verb##_ordered_begin##c(file, DATA) ||                     \
                                 MPI_File_##verb##_ordered_end(file, data, IGNORE))
#if MPI_VERSION >= 4
#define LARGE_FORMS(verb) FORMS(verb, _c)
#else
#define LARGE_FORMS(verb)
#endif

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows no request of a file */
static void write_by(const char *form, MPI_File file, MPI_Request *request)
{
    FORMS(write, );
    LARGE_FORMS(write);
}

static void read_by(const char *form, MPI_File file, MPI_Request *request)
{
    FORMS(read, );
    LARGE_FORMS(read);
}

static void transfer(const char *form, int mode, void (*by)(const char *, MPI_File, MPI_Request *))
{
    char path[64];
    (void)snprintf(path, sizeof path, "%s.bin", form);
    MPI_File file = open_all(path, mode);
    MPI_Request request = MPI_REQUEST_NULL;
    TRY(MPI_File_seek(file, AT, MPI_SEEK_SET));
    by(form, file, &request);
    TRY(MPI_Wait(&request, IGNORE));
    TRY(MPI_File_close(&file));
    MPI_Barrier(MPI_COMM_WORLD);
}

/* Writes and reads a file in each named form. */
static void forms(void)
{
    for (char **form = names; *form; form++) {
        data[COUNT - 1] = 7;
        transfer(*form, OUTPUT, write_by);
        data[COUNT - 1] = 0;
        transfer(*form, MPI_MODE_RDONLY, read_by);
        CHECK(data[COUNT - 1] == 7);
    }
}

/* Has 1,002 bytes. */
static MPI_File open_short(const char *path)
{
    MPI_File file = open_all(path, MPI_MODE_CREATE | MPI_MODE_RDWR);
    TRY(MPI_File_set_size(file, 1002));
    MPI_Barrier(MPI_COMM_WORLD);
    return file;
}

static void short_reads(void)
{
    MPI_File file = open_short("short.bin");
    MPI_Status status;
    int count = 0;
    TRY(MPI_File_read_at(file, 0, DATA, IGNORE));
    TRY(MPI_File_read_at(file, 1000, DATA, &status));
    TRY(MPI_Get_count(&status, MPI_BYTE, &count));
    CHECK(count == 2);
    TRY(MPI_File_close(&file));
}

/* Ends two requests behind a null one, in the way with that number. MPICH's MPI_Testall breaks when
 * it finds one of two finished, so it gets them in turn. */
static void end_requests(int way, MPI_Request *requests, MPI_Status *statuses)
{
    int places[3];
    int done = 0;
    MPI_Status *status = statuses == MPI_STATUSES_IGNORE ? IGNORE : statuses;
    while (requests[1] != MPI_REQUEST_NULL || requests[2] != MPI_REQUEST_NULL) {
        MPI_Request *one = &requests[requests[1] != MPI_REQUEST_NULL ? 1 : 2];
        TRY(way == 0   ? MPI_Wait(one, status)
            : way == 1 ? MPI_Waitall(3, requests, statuses)
            : way == 2 ? MPI_Waitany(3, requests, places, status)
            : way == 3 ? MPI_Waitsome(3, requests, &done, places, statuses)
            : way == 4 ? MPI_Test(one, &done, status)
            : way == 5 ? MPI_Testall((int)(one - requests) + 1, requests, &done, statuses)
            : way == 6 ? MPI_Testany(3, requests, places, &done, status)
                       : MPI_Testsome(3, requests, &done, places, statuses));
    }
}

/* Reads 16 times from each of two files: 100 bytes, and so many from the second's start. */
static void endings(void)
{
    MPI_File files[] = {open_short("one.bin"), open_short("other.bin")};
    int size = (int)strtol(names[0], NULL, 10);
    for (int way = 0; way < 16; way++) {
        MPI_Request requests[3] = {MPI_REQUEST_NULL};
        MPI_Status statuses[3];
        TRY(MPI_File_iread_at(files[0], 0, data, 100, MPI_BYTE, &requests[1]));
        TRY(MPI_File_iread_at(files[1], 0, data + 100, size, MPI_BYTE, &requests[2]));
        end_requests(way / 2, requests, way % 2 ? statuses : MPI_STATUSES_IGNORE);
    }
    TRY(MPI_File_close(&files[0]));
    TRY(MPI_File_close(&files[1]));
}

/* Rank 0 waits 0.3 s for the other to join a write, and then as long for a message. */
static void waits(void)
{
    MPI_File file = open_all("late.bin", OUTPUT);
    MPI_Request requests[2];
    if (rank) {
        TRY(PMPI_Recv(NULL, 0, MPI_BYTE, 0, 0, MPI_COMM_WORLD, IGNORE));
        usleep(300000);
    }
    TRY(MPI_File_iwrite_at_all(file, AT, DATA, &requests[0]));
    if (!rank)
        TRY(PMPI_Send(NULL, 0, MPI_BYTE, 1, 0, MPI_COMM_WORLD));
    TRY(MPI_Wait(&requests[0], IGNORE));
    TRY(MPI_File_close(&file));

    file = open_all("mixed.bin", OUTPUT);
    MPI_Status statuses[2];
    TRY(MPI_File_iwrite_at(file, AT, DATA, &requests[0]));
    usleep(rank ? 300000 : 0);
    TRY(MPI_Ibarrier(MPI_COMM_WORLD, &requests[1]));
    TRY(MPI_Waitall(2, requests, statuses));
    TRY(MPI_File_close(&file));
}

/* Rank 0 tests without a break until the other has joined. */
static void polls(void)
{
    MPI_File file = open_all("polled.bin", OUTPUT);
    MPI_Request request;
    usleep(rank ? 300000 : 0);
    TRY(MPI_File_iwrite_at_all(file, AT, DATA, &request));
    for (int done = 0; !done;)
        TRY(MPI_Test(&request, &done, IGNORE));
    TRY(MPI_File_close(&file));
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

/* Three dumps, in which the ranks' numbers alternate. The arguments are how many ranks are to
 * aggregate, and perhaps a prefix for the paths. */
static void dumps(void)
{
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, "cb_nodes", names[0]);
    MPI_Info_set(info, "cb_buffer_size", "1048576");
    MPI_Info_set(info, "romio_cb_read", "nonsense");
    MPI_Info_set(info, "striping_factor", "4");
    MPI_Datatype alternate;
    MPI_Datatype pair;
    MPI_Type_vector(COUNT, 1, 2, MPI_INT, &alternate);
    MPI_Type_contiguous(2, MPI_INT, &pair);
    MPI_Type_commit(&alternate);
    MPI_Type_commit(&pair);
    for (int step = 0; step < 3; step++) {
        char path[64];
        MPI_File file;
        (void)snprintf(path, sizeof path, "%sdump.%d.bin", names[1] ? names[1] : "", 10 * step);
        TRY(MPI_File_open(MPI_COMM_WORLD, path, OUTPUT, info, &file));
        MPI_Info later;
        MPI_Info_create(&later);
        MPI_Info_set(later, "romio_ds_write", "disable");
        TRY(MPI_File_set_view(file, rank * (MPI_Offset)sizeof(int), MPI_INT, alternate, "native",
                              later));
        MPI_Info_free(&later);
        TRY(MPI_File_write_all(file, data, COUNT / 2, pair, IGNORE));
        TRY(MPI_File_sync(file));
        TRY(MPI_File_close(&file));
    }
    MPI_Type_free(&pair);
    MPI_Type_free(&alternate);
    MPI_Info_free(&info);
    if (rank == 0)
        TRY(MPI_File_delete("dump.0.bin", MPI_INFO_NULL));
}

/* Each rank writes every other number of a part of its own. */
static void gaps(void)
{
    MPI_File file = open_all("gaps.bin", OUTPUT);
    MPI_Datatype alternate;
    MPI_Type_vector(COUNT, 1, 2, MPI_INT, &alternate);
    MPI_Type_commit(&alternate);
    TRY(MPI_File_set_view(file, rank ? 2 * BYTES : 0, MPI_INT, alternate, "native", MPI_INFO_NULL));
    TRY(MPI_File_write_all(file, DATA, IGNORE));
    TRY(MPI_File_close(&file));
    MPI_Type_free(&alternate);
}

static void mistakes(void)
{
    MPI_File file = MPI_FILE_NULL;
    CHECK(MPI_File_write(file, DATA, IGNORE) != MPI_SUCCESS);
    file = open_all("mistakes.bin", OUTPUT);
    CHECK(MPI_File_write_at(file, AT, data, 1, MPI_DATATYPE_NULL, IGNORE) != MPI_SUCCESS);
    CHECK(MPI_File_write_at(file, AT, data, 1, (MPI_Datatype)0, IGNORE) != MPI_SUCCESS);
    CHECK(MPI_File_write_at(file, AT, data, -1, MPI_INT, IGNORE) != MPI_SUCCESS);
    CHECK(MPI_File_read_at(file, AT, DATA, IGNORE) != MPI_SUCCESS);
    TRY(MPI_File_write_at(file, AT, data, 0, MPI_INT, IGNORE));
    errno = EDOM;
    TRY(MPI_File_write_at(file, AT, DATA, IGNORE));
    CHECK(errno == EDOM);
    TRY(MPI_File_close(&file));
}

/* One dump has no folder, and one no room. */
static void failures(void)
{
    MPI_File file = MPI_FILE_NULL;
    CHECK(MPI_File_open(MPI_COMM_WORLD, "absent/lost.bin", OUTPUT, MPI_INFO_NULL, &file) !=
          MPI_SUCCESS);
    file = open_all("full.bin", OUTPUT);
    struct rlimit limit;
    CHECK(signal(SIGXFSZ, SIG_IGN) != SIG_ERR && getrlimit(RLIMIT_FSIZE, &limit) == 0);
    CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 30, limit.rlim_max}) == 0);
    MPI_File_write_at(file, 1 << 30, DATA, IGNORE);
    CHECK(setrlimit(RLIMIT_FSIZE, &limit) == 0);
    TRY(MPI_File_close(&file));
}

static void uncounted(void)
{
    MPI_File file = open_all("quiet.bin", OUTPUT);
    MPI_Pcontrol(0);
    TRY(MPI_File_write_at_all(file, AT, DATA, IGNORE));
    MPI_Pcontrol(1);
    TRY(MPI_File_close(&file));
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } modes[] = {{"forms", forms},        {"short", short_reads}, {"endings", endings},
                 {"waits", waits},        {"polls", polls},       {"dumps", dumps},
                 {"gaps", gaps},          {"mistakes", mistakes}, {"failures", failures},
                 {"uncounted", uncounted}};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    names = argv + 2;
    for (size_t i = 0; i < sizeof modes / sizeof *modes; i++)
        if (strcmp(argv[1], modes[i].name) == 0)
            modes[i].run();
    if (strcmp(argv[1], "version") == 0 && rank == 0)
        printf("%d\n", MPI_VERSION);
    MPI_Finalize();
    return 0;
}
