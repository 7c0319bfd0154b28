/* The ranks of a communicator as the core's peers. Only PMPI_ names are called, so that no tool
 * counts this communication as the program's. */
#include <errno.h>
#include <sched.h>

#include <iotimes_mpi.h>

#include "core/settings.h"
#include "mpi/adopt.h"
#include "summary/peers.h"
#include "trace/module.h"

enum { TAG = 1 };

static MPI_Comm given;
static MPI_Comm own = MPI_COMM_NULL;

static bool has_ended(void)
{
    int finalized = 0;
    PMPI_Finalized(&finalized);
    return finalized;
}

static bool is_usable(void)
{
    int initialized = 0;
    PMPI_Initialized(&initialized);
    return initialized && !has_ended();
}

/* Waiting ranks give way, so that those which share a core with them can answer. */
static bool complete(int error, MPI_Request *request, MPI_Status *status)
{
    for (int done = 0; error == MPI_SUCCESS && !done;) {
        error = PMPI_Test(request, &done, status);
        if (!done)
            sched_yield();
    }
    return error == MPI_SUCCESS;
}

#ifdef MPICH_VERSION
/* MPICH and its descendants can still communicate in the callback on MPI_COMM_WORLD. */
enum { TALKS_TO_THE_END = true };
#else
enum { TALKS_TO_THE_END = false };
#endif

/* Whether MPI_COMM_SELF may have an attribute, whose callback would come after a newer one's. */
static bool may_have_callbacks(void)
{
#ifdef OPEN_MPI
    enum { KEYS = 1024 }; /* its keys are the lowest free numbers */
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    PMPI_Comm_get_errhandler(MPI_COMM_SELF, &handler);
    PMPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    bool found = false;
    for (int key = 0, has = 0; key < KEYS && !found; key++) {
        void *value = NULL;
        found = PMPI_Comm_get_attr(MPI_COMM_SELF, key, &value, &has) == MPI_SUCCESS && has;
    }
    PMPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
    PMPI_Errhandler_free(&handler);
    return found;
#else
    return true;
#endif
}

static bool connect_peers(struct iot_peers *peers)
{
    if (PMPI_Comm_dup(given, &own) != MPI_SUCCESS)
        return false;
    int mute = peers->ends_mute;
    if (!TALKS_TO_THE_END)
        PMPI_Allreduce(MPI_IN_PLACE, &mute, 1, MPI_INT, MPI_LOR, own);
    peers->ends_mute = mute;
    return true;
}

static bool send_to(struct iot_peers *peers, int to, const void *data, size_t size)
{
    (void)peers;
    MPI_Request request = MPI_REQUEST_NULL;
    return own != MPI_COMM_NULL &&
           complete(PMPI_Isend(data, (int)size, MPI_BYTE, to, TAG, own, &request), &request,
                    MPI_STATUS_IGNORE);
}

static bool receive_from(struct iot_peers *peers, int from, void *data, size_t size)
{
    (void)peers;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Status status;
    int count = 0;
    return own != MPI_COMM_NULL &&
           complete(PMPI_Irecv(data, (int)size, MPI_BYTE, from, TAG, own, &request), &request,
                    &status) &&
           PMPI_Get_count(&status, MPI_BYTE, &count) == MPI_SUCCESS && count > 0;
}

static bool lead_node(struct iot_peers *peers, int *node, int *nodes)
{
    MPI_Comm local = MPI_COMM_NULL;
    int local_rank = 0;
    if (PMPI_Comm_split_type(own, MPI_COMM_TYPE_SHARED, peers->rank, MPI_INFO_NULL, &local) ==
        MPI_SUCCESS) {
        PMPI_Comm_rank(local, &local_rank);
        PMPI_Comm_free(&local);
    }
    int leads = local_rank == 0;
    PMPI_Scan(&leads, node, 1, MPI_INT, MPI_SUM, own);
    PMPI_Allreduce(&leads, nodes, 1, MPI_INT, MPI_SUM, own);
    --*node;
    return leads;
}

static void disconnect(struct iot_peers *peers)
{
    (void)peers;
    if (own != MPI_COMM_NULL)
        PMPI_Comm_free(&own);
}

static int on_delete(MPI_Comm comm, int key, void *value, void *extra)
{
    (void)key;
    (void)extra;
    const struct iot_peers *peers = value;
    if (comm == MPI_COMM_SELF && peers->ends_mute)
        iotimes_module_withdraw();
    else
        iotimes_finalize();
    return MPI_SUCCESS;
}

/* MPI_Finalize first deletes the attributes of MPI_COMM_SELF, newest first, and libraries close
 * their files there. The run has to end after all of those, which the callback on MPI_COMM_WORLD
 * does. An MPI that cannot communicate by then ends it on MPI_COMM_SELF, if no rank has an older
 * attribute. */
static void hook_finalize(struct iot_peers *peers)
{
    int key = MPI_KEYVAL_INVALID;
    peers->ends_mute = !TALKS_TO_THE_END && may_have_callbacks();
    if (PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_delete, &key, NULL) != MPI_SUCCESS)
        return;
    if (!TALKS_TO_THE_END)
        PMPI_Comm_set_attr(MPI_COMM_SELF, key, peers);
    PMPI_Comm_set_attr(MPI_COMM_WORLD, key, peers);
    PMPI_Comm_free_keyval(&key);
}

/* The world rank of the communicator's rank 0, or -1 when it has every rank. It is found locally.
 */
static int find_member(MPI_Comm comm, int size)
{
    int world_size = 0;
    PMPI_Comm_size(MPI_COMM_WORLD, &world_size);
    if (size == world_size)
        return -1;
    MPI_Group group = MPI_GROUP_NULL;
    MPI_Group world = MPI_GROUP_NULL;
    int first = 0;
    int member = -1;
    PMPI_Comm_group(comm, &group);
    PMPI_Comm_group(MPI_COMM_WORLD, &world);
    PMPI_Group_translate_ranks(group, 1, &first, world, &member);
    PMPI_Group_free(&group);
    PMPI_Group_free(&world);
    return member;
}

static void describe_mpi(void)
{
    char version[MPI_MAX_LIBRARY_VERSION_STRING] = "";
    int length = 0;
    PMPI_Get_library_version(version, &length);
    iotimes_module_describe_mpi(version);
}

static int start(MPI_Comm comm)
{
    static struct iot_peers peers = {.has_ended = has_ended,
                                     .connect = connect_peers,
                                     .send = send_to,
                                     .receive = receive_from,
                                     .lead_node = lead_node,
                                     .disconnect = disconnect};
    int inter = 0;
    if (!is_usable() || comm == MPI_COMM_NULL ||
        PMPI_Comm_test_inter(comm, &inter) != MPI_SUCCESS || inter) {
        static bool warned;
        if (!warned)
            iotimes_module_warn(is_usable() ? "iotimes_mpi_init is ignored: it needs an "
                                              "intracommunicator that this rank is in"
                                            : "iotimes_mpi_init is ignored: it must come between "
                                              "MPI_Init and MPI_Finalize");
        warned = true;
        return -1;
    }
    if (peers.size > 0)
        return 0;
    given = comm;
    PMPI_Comm_rank(comm, &peers.rank);
    PMPI_Comm_size(comm, &peers.size);
    peers.member = find_member(comm, peers.size);
    if (peers.rank == 0)
        describe_mpi();
    hook_finalize(&peers);
    return iotimes_module_start(&peers);
}

/* Ranks that are to be compared may be different programs, and must not wait for one that goes its
 * own way. */
void iotimes_module_mpi_adopt(bool own_run, bool until_exit)
{
    static struct iot_peers silent = {.member = -1, .has_ended = has_ended};
    if (silent.size || !is_usable())
        return;
    PMPI_Comm_rank(MPI_COMM_WORLD, &silent.rank);
    PMPI_Comm_size(MPI_COMM_WORLD, &silent.size);
    const struct iot_settings *settings = iotimes_module_settings();
    MPI_Comm parent = MPI_COMM_NULL;
    PMPI_Comm_get_parent(&parent);
    if (settings->collective && settings->ranks.rule == IOT_RANKS_SLOWEST &&
        parent == MPI_COMM_NULL) {
        int any = own_run;
        PMPI_Allreduce(MPI_IN_PLACE, &any, 1, MPI_INT, MPI_LOR, MPI_COMM_WORLD);
        if (!any)
            start(MPI_COMM_WORLD);
    } else if (!own_run) {
        if (silent.rank == 0)
            describe_mpi();
        if (!until_exit)
            hook_finalize(&silent);
        iotimes_module_start(&silent);
    }
}

int iotimes_mpi_init(MPI_Comm comm)
{
    int saved = errno;
    int result = start(comm);
    errno = saved;
    return result;
}

int iotimes_mpi_summary(void)
{
    return iotimes_module_summary();
}
