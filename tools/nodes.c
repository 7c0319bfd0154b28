/* Adds up a run's node files for the awk tool, by the library's own rules.
 *
 *   nodes OUT FOLDER [NAME...]
 *
 * It reads those files of the folder, or all. Into OUT it writes places.txt, which read/places.awk
 * describes, and summary.csv and ranks.csv unless the folder's own go as far. */
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/mount.h"
#include "core/proc.h"
#include "core/warn.h"
#include "node/node_file.h"
#include "summary/summary_csv.h"

/* The job's is the highest of its nodes'. A script that is GONE was not seen to end, as one in Go
 * would not be either. */
enum life { ENDED, GONE, DEAD, UNKNOWN, ALIVE };

/* Two readings of one moment may differ by so much. */
#define TOLERANCE_NS (10 * IOT_NS_PER_MS)

struct nodes {
    const char *folder;
    bool has_locks;
    uint64_t domain;
    struct iot_pile pile;
    size_t count;
    size_t unread;
    enum life life;
    bool interrupted;
    uint64_t written;
    uint64_t period;
};

/* Process ids tell on the node itself, and the keeper's lock elsewhere. A script that has no
 * program running has no keeper either. */
static enum life judge(struct nodes *nodes, struct iot_node_file *file)
{
    bool here = file->facts.domain == nodes->domain;
    bool sees_locks = nodes->has_locks && !file->is_copy;
    enum life life = file->locked ? ALIVE : ENDED;
    struct iot_rank *ranks = iot_tally_ranks(&file->tally);
    for (struct iot_rank *rank = ranks; rank < ranks + iot_tally_count(&file->tally); rank++) {
        bool busy = rank->flags & IOT_RANK_BUSY;
        enum life own = ENDED;
        if (rank->flags & IOT_RANK_OVER)
            rank->pid = 0; /* a child that has outlived it */
        if (rank->pid && here)
            own = iot_proc_is_alive((int)rank->pid, 0, rank->born) ? ALIVE : busy ? DEAD : GONE;
        else if (rank->pid)
            own = file->locked ? ALIVE : sees_locks && busy ? DEAD : UNKNOWN;
        /* Its keeper is about to say whether it has ended in order. */
        if (own == DEAD && file->locked)
            own = ALIVE;
        if (own <= DEAD)
            rank->pid = 0;
        nodes->interrupted |= rank->ending == IOT_INTERRUPTED;
        if (own == DEAD)
            rank->ending = IOT_DIED;
        life =
            (enum life)iot_max(life, iot_max(own, rank->ending >= IOT_INTERRUPTED ? DEAD : ENDED));
    }
    return life;
}

static const char *reason(int error)
{
    return error == EBADMSG  ? "it is damaged or cut short"
           : error == EPROTO ? "its format is not known to this iotimes; use a newer release"
           : error == EPERM  ? "it is no plain file of the folder's owner"
           : error == EACCES ? "only the job's owner may read it"
                             : strerror(error);
}

static void add_node(struct nodes *nodes, const char *name)
{
    struct iot_node_file file;
    int error = iot_node_file_read(&file, nodes->folder, name);
    /* The job has just ended, and put its summary in their place. */
    if (error == ENOENT)
        return;
    if (error) {
        if (!nodes->unread++)
            iot_warn("%s/%s is left out: %s", nodes->folder, name, reason(error));
        return;
    }
    nodes->count++;
    nodes->life = (enum life)iot_max(nodes->life, judge(nodes, &file));
    nodes->written = iot_max(nodes->written, file.facts.written);
    nodes->period = iot_max(nodes->period, file.facts.period);
    iot_pile_add(&nodes->pile, &file.tally);
}

static void put_optional(struct iot_text *out, uint64_t successor)
{
    iot_text_put(out, "\t");
    if (successor)
        iot_text_number(out, successor - 1);
}

/* Those that merely exited when the job was killed were ended by a handler, wherever they were. */
static bool has_died(const struct nodes *nodes, const struct iot_rank *rank)
{
    bool brought_down = nodes->life == DEAD && rank->flags & IOT_RANK_UNFINALIZED;
    return rank->ending >= (nodes->interrupted || brought_down ? IOT_EXITED : IOT_INTERRUPTED);
}

static void put_place(struct iot_text *out, const struct nodes *nodes, const struct iot_rank *rank)
{
    const struct iot_position *at = &rank->position;
    const char *state = rank->pid && rank->flags & IOT_RANK_BUSY ? "running"
                        : has_died(nodes, rank)                  ? "died"
                        : rank->pid                              ? "idle"
                                                                 : "ended";
    iot_text_printf(out, "%" PRIu64 "\t%s\t%s\t%s", rank->rank, state, at->phase, at->kind);
    put_optional(out, at->part);
    put_optional(out, at->iteration);
    iot_text_printf(out, "\t%" PRIu64 "\t%" PRIu64 "\t%s\t%" PRIu64 "\t", at->writes,
                    at->since / IOT_NS_PER_MS, at->mpi, at->mpi_since / IOT_NS_PER_MS);
    iot_text_escaped(out, at->name, strlen(at->name));
    iot_text_put(out, "\n");
}

static void put_places(struct iot_text *out, const struct nodes *nodes,
                       const struct iot_tally *tally, bool newer)
{
    static const char *const lives[] = {"ended", "gone", "dead", "unknown", "alive"};
    const struct iot_rank *ranks = iot_tally_ranks(tally);
    size_t deaths = 0;
    uint64_t first = 0;
    for (size_t i = iot_tally_count(tally); i-- > 0;) {
        deaths += has_died(nodes, &ranks[i]);
        first = has_died(nodes, &ranks[i]) ? ranks[i].rank : first;
    }
    iot_text_printf(out,
                    "# iotimes places job=%s newer=%d size=%" PRIu64 " deaths=%zu died=%" PRIu64
                    " written_ms=%" PRIu64 " period_ms=%" PRIu64 "\n",
                    lives[nodes->life], newer, iot_tally_size(tally), deaths, first,
                    nodes->written / IOT_NS_PER_MS, nodes->period / IOT_NS_PER_MS);
    for (size_t i = 0; i < iot_tally_count(tally); i++)
        put_place(out, nodes, &ranks[i]);
}

/* Frees the text. */
static void save(const char *folder, const char *name, struct iot_text *text)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    errno = ENOMEM;
    FILE *file = text->failed ? NULL : fopen(path, "we");
    if (!file || fwrite(text->data, 1, text->length, file) != text->length || fclose(file) != 0) {
        iot_warn("cannot write %s: %s; set TMPDIR", path, strerror(errno));
        exit(EXIT_FAILURE);
    }
    iot_text_free(text);
}

static bool is_newer(const struct iot_tally *tally, const char *folder)
{
    struct iot_text path = {0};
    struct iot_text csv = {0};
    iot_text_printf(&path, "%s/summary.csv", folder);
    iot_text_load(&csv, iot_text_string(&path));
    struct iot_extent extent = iot_summary_csv_extent(&csv);
    iot_text_free(&csv);
    iot_text_free(&path);
    return extent.ranks == iot_tally_count(tally) ? extent.end + TOLERANCE_NS < tally->job.facts.end
                                                  : extent.ranks < iot_tally_count(tally);
}

static void write_results(const char *out, const struct nodes *nodes, struct iot_tally *tally)
{
    struct iot_text text = {.failed = iot_tally_failed(tally)};
    bool newer = is_newer(tally, nodes->folder);
    put_places(&text, nodes, tally, newer);
    save(out, "places.txt", &text);
    if (!newer)
        return;
    struct iot_text summary = {0};
    iot_tally_summary(&summary, tally);
    iot_tally_csv(&text, &summary, &tally->job);
    iot_text_free(&summary);
    save(out, "summary.csv", &text);
    iot_tally_ranks_csv(&text, tally);
    if (text.data)
        save(out, "ranks.csv", &text);
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        iot_warn("this is a part of `iotimes report` and `iotimes status`");
        return 2;
    }
    static struct nodes nodes;
    nodes = (struct nodes){argv[2], iot_mount_has_locks(argv[2]), .domain = iot_proc_domain()};
    struct iot_text names = {0};
    for (int i = 3; i < argc; i++)
        iot_text_add(&names, argv[i], strlen(argv[i]) + 1);
    if (argc == 3)
        iot_node_files(&names, nodes.folder);
    for (size_t at = 0; at < names.length; at += strlen(names.data + at) + 1)
        add_node(&nodes, names.data + at);
    iot_text_free(&names);
    if (nodes.unread > 1)
        iot_warn("so are %zu more node files", nodes.unread - 1);

    struct iot_tally tally = iot_pile_sum(&nodes.pile);
    if (iot_tally_count(&tally) || iot_tally_failed(&tally))
        write_results(argv[1], &nodes, &tally);
    iot_tally_free(&tally);
    return 0;
}
