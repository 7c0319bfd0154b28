/* Usage: spawn one|many COMMAND [KEY VALUE]
 * The last rank spawns COMMAND, which is this program, with that info. Each child says what it got.
 */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <mpi.h>

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "-";
}

static void describe(int argc, char **argv)
{
    /* MPICH turns buffering off, and the children's lines would mix. */
    static char buffer[BUFSIZ];
    (void)setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    printf("child %s", argv[0]);
    for (int i = 1; i < argc; i++)
        printf(" <%s>", argv[i]);
    printf("; %s by %s, level %s, in %s\n",
           dlsym(RTLD_DEFAULT, "iotimes_version") ? "traced" : "bare", variable("IOT_SPAWNED_BY"),
           variable("IOTIMES_LEVEL"), variable("IOTIMES_OUTPUT"));
}

static int spawn(char **argv, MPI_Comm *children)
{
    int rank = 0;
    int size = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Info info = MPI_INFO_NULL;
    if (argv[3]) {
        MPI_Info_create(&info);
        MPI_Info_set(info, argv[3], argv[4]);
    }
    char *commands[] = {argv[2], argv[2]};
    char *first[] = {"--level", "two words", NULL};
    char *second[] = {NULL};
    char **arguments[] = {first, second};
    MPI_Info infos[] = {info, info};
    int root = size - 1;
    /* Only the root's arguments count, so the others' lead nowhere. */
    char ***given = rank == root ? arguments : (char ***)1;
    int result = strcmp(argv[1], "one") == 0
                     ? MPI_Comm_spawn(argv[2], MPI_ARGV_NULL, 2, info, root, MPI_COMM_WORLD,
                                      children, MPI_ERRCODES_IGNORE)
                     : MPI_Comm_spawn_multiple(2, commands, given, (int[]){1, 1}, infos, root,
                                               MPI_COMM_WORLD, children, MPI_ERRCODES_IGNORE);
    if (argv[3])
        MPI_Info_free(&info);
    return result;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm other = MPI_COMM_NULL;
    MPI_Comm_get_parent(&other);
    if (other != MPI_COMM_NULL) {
        describe(argc, argv);
    } else if (argc < 3 || spawn(argv, &other) != MPI_SUCCESS) {
        puts("refused");
        return 3;
    }
    (void)fflush(stdout);
    MPI_Comm_disconnect(&other);
    return MPI_Finalize();
}
