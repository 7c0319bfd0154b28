/* A node cannot know how many others there are, nor whether one is still to come. So the summary is
 * written whenever all that have come have ended, and their files go only when it has every rank.
 */
#include "run/closing.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "core/usage.h"
#include "core/warn.h"
#include "core/worker.h"
#include "node/adding.h"
#include "node/alignment.h"
#include "node/choice.h"
#include "node/listing.h"
#include "node/node_file.h"
#include "run/allowance.h"
#include "run/manifest.h"
#include "summary/summary_csv.h"

#define LOCK ".closing"

enum { PATIENCE_MS = 60000 };

struct survey {
    uint64_t flags; /* that any rank has */
    uint64_t ending;
    bool complete;
};

static struct survey survey(const struct iot_tally *tally)
{
    const struct iot_rank *ranks = iot_tally_ranks(tally);
    size_t count = iot_tally_count(tally);
    uint64_t size = iot_tally_size(tally);
    struct survey all = {.complete = count && count == size};
    for (size_t i = 0; i < count; i++) {
        all.flags |= ranks[i].flags;
        all.ending = iot_max(all.ending, ranks[i].ending);
        all.complete &= (ranks[i].flags & (IOT_RANK_OVER | IOT_RANK_INNER)) != 0;
    }
    all.complete &= (all.flags & (IOT_RANK_OVER | IOT_RANK_OUTLIVED)) == IOT_RANK_OVER;
    /* Only the node files say where the ranks were. */
    all.complete &= all.ending < IOT_INTERRUPTED;
    return all;
}

/* Where the folder is local to each node, the tree may have brought more than the files do. */
static bool is_outdone(const char *folder, const struct iot_tally *tally)
{
    struct iot_text csv = {0};
    iot_file_load(&csv, folder, "summary.csv");
    bool outdone = iot_summary_csv_extent(&csv).ranks > iot_tally_count(tally);
    iot_text_free(&csv);
    return outdone;
}

static bool write_summary(const struct iot_keeper *keeper, struct iot_tally *tally)
{
    const char *folder = keeper->folder.data;
    struct iot_text summary = {0};
    struct iot_text csv = {0};
    iot_tally_summary(&summary, tally);
    struct iot_run_end end = {.totals = {iot_tally_csv(&csv, &summary, &tally->job),
                                         iot_tally_ranks(tally)->steps, iot_tally_count(tally)},
                              .state = survey(tally).ending == IOT_FINISHED ? "finished" : "exited",
                              .time = tally->job.facts.end,
                              .size = iot_tally_size(tally)};
    iot_text_free(&summary);
    bool written = iot_file_replace(folder, "summary.csv", &csv);
    iot_text_free(&csv);
    iot_tally_ranks_csv(&csv, tally);
    if (csv.data || csv.failed)
        written &= iot_file_replace(folder, "ranks.csv", &csv);
    iot_text_free(&csv);
    return written && iot_manifest_amend(folder, keeper->identity, &end);
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static void note_leftover(const char *name, void *data)
{
    if (iot_is_node_file(name) || starts_with(name, IOT_ALIGNMENT_PREFIX) ||
        starts_with(name, IOT_CHOICE_PREFIX) || strcmp(name, IOT_ALLOWANCE_MARK) == 0)
        iot_text_add(data, name, strlen(name) + 1);
}

static void tidy_up(struct iot_keeper *keeper)
{
    const char *token = keeper->identity->name.token;
    struct iot_text names = {0};
    if (token[0])
        iot_text_printf(&names, ".%s%c", token, '\0');
    iot_keeper_remove(keeper);
    iot_folder_each(keeper->folder.data, note_leftover, &names);
    for (size_t at = 0; at < names.length; at += strlen(names.data + at) + 1)
        iot_file_remove(keeper->folder.data, names.data + at);
    iot_text_free(&names);
}

/* False if the summary could not be written. */
static bool conclude(struct iot_keeper *keeper, struct iot_tally *tally)
{
    struct survey all = survey(tally);
    if (iot_tally_failed(tally)) {
        iot_warn_memory("there is no summary.csv, and `iotimes report` reads the node files");
        return false;
    }
    if (!iot_tally_count(tally) || is_outdone(keeper->folder.data, tally))
        return true;
    if (!write_summary(keeper, tally))
        return false;
    if (all.complete && !(all.flags & IOT_RANK_RECORDED) && keeper->identity->under_run)
        iot_warn("nothing was traced: neither %s nor a child was seen to write or read data, or "
                 "to use MPI",
                 program_invocation_short_name);
    if (all.complete)
        tidy_up(keeper);
    return true;
}

static bool have_all_ended(struct iot_text *names, const char *folder)
{
    iot_text_free(names);
    return !iot_node_files(names, folder) && !names->failed && names->length;
}

/* A number that changes whenever a node ends. */
static uint64_t mark_of(const struct iot_text *names, const char *folder)
{
    uint64_t mark = 1;
    for (size_t at = 0; at < names->length; at += strlen(names->data + at) + 1) {
        char path[3 * PATH_MAX];
        struct stat status = {0};
        (void)snprintf(path, sizeof path, "%s/.%s", folder, names->data + at);
        (void)lstat(path, &status);
        mark = iot_hash_add(mark + status.st_ino, &status.st_mtim, sizeof status.st_mtim);
        iot_worker_progress();
    }
    return mark;
}

static void conclude_from_files(struct iot_keeper *keeper, const struct iot_text *names)
{
    struct iot_pile pile = {0};
    bool whole = true;
    for (size_t at = 0; whole && at < names->length; at += strlen(names->data + at) + 1) {
        struct iot_node_file file;
        int error = iot_node_file_read(&file, keeper->folder.data, names->data + at);
        if (error && error != EPERM)
            iot_file_trouble("read", names->data + at, error);
        whole = error ? error == EPERM : file.hidden;
        iot_pile_add(&pile, &file.tally);
        iot_worker_progress();
    }
    struct iot_tally all = iot_pile_sum(&pile);
    if (whole)
        conclude(keeper, &all);
    iot_tally_free(&all);
}

/* A node that finds the lock taken goes. So its holder looks again afterwards. */
static void conclude_if_last(struct iot_keeper *keeper)
{
    const char *folder = keeper->folder.data;
    struct iot_text names = {0};
    struct iot_text lock = {0};
    iot_text_printf(&lock, "%s/" LOCK, folder);
    for (uint64_t done = 0; have_all_ended(&names, folder) &&
                            (!done || mark_of(&names, folder) != done) &&
                            mkdir(iot_text_string(&lock), 0777) == 0;) {
        done = mark_of(&names, folder);
        conclude_from_files(keeper, &names);
        iot_file_remove(folder, LOCK);
    }
    iot_text_free(&lock);
    iot_text_free(&names);
}

static bool is_only_node(const struct iot_keeper *keeper)
{
    char own[IOT_NODE_NAME_SIZE];
    iot_node_file_name(own, keeper->identity->host, keeper->board->node);
    struct iot_text names = {0};
    iot_node_files(&names, keeper->folder.data);
    bool only =
        !names.failed &&
        (!names.length || (names.length == strlen(own) && strcmp(names.data, own + 1) == 0));
    iot_text_free(&names);
    return only;
}

/* Children that could not be watched, such as static programs, are in their ancestor's count. */
static void add_unwatched(struct iot_job_facts *facts, const struct iot_identity *identity)
{
    struct iot_usage usage = iot_usage_read(true);
    if (!usage.known || !identity->head)
        return;
    facts->metered = 1;
    facts->kernel_bytes =
        iot_max(facts->kernel_bytes, iot_excess(usage.written + usage.own, facts->own_bytes));
}

/* A node on which a rank has died keeps its file in sight, as those of a killed job do. */
static void close_node(struct iot_keeper *keeper)
{
    struct iot_tally tally = iot_adding_all(keeper->board, keeper->clock_offset);
    add_unwatched(&tally.job.facts, keeper->identity);
    struct survey all = survey(&tally);
    bool over = iot_tally_is_over(&tally);
    if (iot_tally_failed(&tally)) {
        iot_warn_memory("the summary leaves out this node");
    } else if (over && all.complete && is_only_node(keeper)) {
        conclude(keeper, &tally);
    } else if (iot_tally_count(&tally) && iot_keeper_write(keeper, &tally) && over) {
        conclude_if_last(keeper);
    }
    iot_tally_free(&tally);
}

static bool is_summed(struct iot_board *board)
{
    bool summed = iot_board_lock(board);
    if (!summed)
        return false;
    IOT_EACH_SEAT (seat, board)
        summed &= seat->use == IOT_SEAT_FREE || seat->summed;
    iot_board_unlock(board);
    return summed;
}

void iot_closing_run(struct iot_keeper *keeper)
{
    struct iot_board *board = keeper->board;
    bool summed = is_summed(board);
    if (summed && !board->suffix)
        return;
    if (!summed && keeper->quiet) {
        keeper->quiet = keeper->failed = false;
    }
    if (!iot_keeper_folder(keeper, PATIENCE_MS) || !iot_board_take_disk(board, PATIENCE_MS))
        return;
    uint64_t changes = board->changes;
    if (summed)
        iot_keeper_remove(keeper);
    else if (!board->closed || board->written != changes)
        close_node(keeper);
    board->closed = true;
    board->written = changes;
    iot_board_drop_disk(board);
}
