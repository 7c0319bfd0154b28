/* Keeps what run.json says of the run, and writes it. */
#include "run/manifest.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "config.h"
#include "core/clock.h"
#include "core/facts.h"
#include "core/gate.h"
#include "core/mount.h"
#include "core/settings.h"
#include "core/sort.h"
#include "core/spawn.h"
#include "core/worker.h"
#include "gpu/gpu.h"
#include "node/file.h"
#include "node/listing.h"
#include "run/ranks.h"
#include "run/secrets.h"
#include "trace/module.h"

/* All under the lock. */
static struct {
    struct iot_text output; /* where the simulation writes */
    bool output_changed;
    enum iot_rank_rule rule;
    int cap;
    struct iot_text traced;
    struct iot_run_totals totals; /* there are none while it has no ranks */
    bool has_overhead;
    uint64_t calls;
    uint64_t caller_time;
    char *const *command;
    const char *state;
    uint64_t end;
} manifest = {.state = "running"};

static void unlock_changed(void)
{
    iot_facts.staleness = IOT_STALE;
    iot_unlock();
}

int iotimes_module_describe(const char *key, const char *value)
{
    iot_facts_set(IOT_FACTS_SYSTEM, key, value);
    return 0;
}

void iotimes_module_describe_mpi(const char *version)
{
    char line[256];
    (void)snprintf(line, sizeof line, "%.*s", (int)strcspn(version, ",\n"), version);
    for (char *tab = line; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    iotimes_module_describe("mpi", line);
}

int iotimes_module_describe_output(const char *path)
{
    int saved = errno;
    struct iot_text absolute = {0};
    iot_absolute_path(&absolute, path);
    iot_mode_start();
    /* By now the program has its GPU, which run.json should name even if the job is killed. */
    iot_gpu_collect(false);
    iot_lock();
    manifest.output_changed |=
        strcmp(iot_text_string(&absolute), iot_text_string(&manifest.output)) != 0;
    iot_text_free(&manifest.output);
    manifest.output = absolute;
    iot_unlock();
    errno = saved;
    return 0;
}

static int compare_ranks(const void *left, const void *right)
{
    const int *one = left;
    const int *other = right;
    return (*one > *other) - (*one < *other);
}

void iot_manifest_set_ranks(enum iot_rank_rule rule, int cap, struct iot_text *traced)
{
    if (traced->length)
        iot_sort(traced->data, traced->length / sizeof(int), sizeof(int), compare_ranks);
    iot_lock();
    iot_text_free(&manifest.traced);
    manifest.rule = rule;
    manifest.cap = cap;
    manifest.traced = *traced;
    unlock_changed();
    *traced = (struct iot_text){0};
}

void iot_manifest_set_command(char *const *command)
{
    manifest.command = command;
}

void iot_manifest_set_totals(struct iot_run_totals totals)
{
    iot_lock();
    manifest.totals = totals;
    unlock_changed();
}

void iot_manifest_set_overhead(uint64_t calls, uint64_t time)
{
    iot_lock();
    manifest.has_overhead = true;
    manifest.calls = calls;
    manifest.caller_time = time;
    unlock_changed();
}

void iot_manifest_set_end(const char *state, uint64_t end)
{
    iot_lock();
    manifest.state = state;
    manifest.end = end;
    unlock_changed();
}

static void put_key(struct iot_text *out, const char *key)
{
    iot_text_printf(out, ",\n  \"%s\": ", key);
}

static void put_string(struct iot_text *out, const char *key, const char *value)
{
    put_key(out, key);
    iot_text_json(out, value);
}

static void put_number(struct iot_text *out, const char *key, int number, bool known)
{
    put_key(out, key);
    known ? iot_text_printf(out, "%d", number) : iot_text_put(out, "null");
}

static void put_date(struct iot_text *out, const char *key, uint64_t ns, bool known)
{
    char date[32];
    *iot_spell_date(date, ns, 3) = '\0';
    put_key(out, key);
    known ? iot_text_json(out, date) : iot_text_put(out, "null");
}

static void put_pairs(struct iot_text *out, const char *key, const struct iot_fact *pairs)
{
    put_key(out, key);
    iot_text_put(out, "{");
    for (const struct iot_fact *pair = pairs; pair; pair = pair->next) {
        iot_text_put(out, pair == pairs ? "\n    " : ",\n    ");
        iot_text_json(out, pair->key);
        iot_text_put(out, ": ");
        iot_text_json(out, pair->value);
    }
    iot_text_put(out, pairs ? "\n  }" : "}");
}

static void put_apis(struct iot_text *out, const struct iot_identity *identity)
{
    struct iot_text list = {0};
    unsigned apis = (unsigned)iot_settings.apis & ~(1U << IOT_API_MPI);
    for (size_t api = 0; api < IOT_APIS; api++)
        if (apis >> api & 1)
            iot_text_printf(&list, "%s%s", list.length ? "," : "", iot_api_labels[api]);
    if (identity->under_run && (apis | 1U << IOT_API_MPI) != (1U << IOT_APIS) - 1)
        put_string(out, "apis", iot_text_string(&list));
    iot_text_free(&list);
}

/* What does not change during the run. */
static void put_constants(struct iot_text *out, const char *folder,
                          const struct iot_identity *identity)
{
    iot_text_put(out, "{\n  \"format\": 1");
    put_string(out, "run", strrchr(folder, '/') + 1);
    put_string(out, "version", IOTIMES_VERSION_STRING);
    put_string(out, "configure", IOT_CONFIGURE_ARGS);

    struct iot_text text = {0};
    for (char *const *word = manifest.command; word && *word; word++)
        iot_text_add(&text, *word, strlen(*word) + 1);
    if (!manifest.command)
        iot_text_load(&text, "/proc/self/cmdline");
    put_key(out, "command");
    iot_text_put(out, "[");
    const char *before = "";
    for (size_t at = 0; at < text.length; at += strlen(text.data + at) + 1) {
        struct iot_text word = {0};
        iot_secrets_mask(&word, text.data + at, before);
        before = text.data + at;
        iot_text_put(out, at ? ", " : "");
        iot_text_json(out, iot_text_string(&word));
        iot_text_free(&word);
    }
    iot_text_put(out, "]");
    iot_text_free(&text);

    put_apis(out, identity);
    put_string(out, "host", identity->host);
    put_number(out, "ranks", identity->size, identity->size > 0);
    put_string(out, "clock", iot_clock_name());
    iot_mount_type(&text, folder);
    put_string(out, "file_system", iot_text_string(&text));
    iot_text_free(&text);
    put_date(out, "start", iot_clock_origin().ns - iot_clock_head_start(), true);
}

static void put_totals(struct iot_text *out, const struct iot_run_totals *figures)
{
    put_key(out, "totals");
    iot_text_put(out, "{\"run_s\": ");
    iot_text_seconds(out, figures->job.run_time);
    iot_text_put(out, ", \"output_s\": ");
    iot_text_seconds(out, figures->job.output_time);
    iot_text_printf(out,
                    ", \"dumps\": %" PRIu64 ", \"bytes\": %" PRIu64 ", \"steps\": %" PRIu64
                    ", \"ranks\": %" PRIu64 ", \"read_s\": ",
                    figures->job.dumps, figures->job.bytes, figures->steps, figures->ranks);
    iot_text_seconds(out, figures->job.read_time);
    iot_text_printf(out,
                    ", \"read_bytes\": %" PRIu64 ", \"background_s\": ", figures->job.read_bytes);
    iot_text_seconds(out, figures->job.background_time);
    iot_text_put(out, ", \"program_s\": ");
    iot_text_seconds(out, figures->job.program_time);
    iot_text_printf(out, ", \"failed_dumps\": %" PRIu64 "}", figures->job.failed_dumps);
}

static void put_overhead(struct iot_text *out, uint64_t dropped)
{
    put_key(out, "overhead");
    iot_text_printf(out, "{\"calls\": %" PRIu64 ", \"caller_s\": ", manifest.calls);
    iot_text_seconds(out, manifest.caller_time);
    iot_text_put(out, ", \"background_s\": ");
    iot_text_seconds(out, iot_worker_cpu_time());
    iot_text_printf(out, ", \"dropped\": %" PRIu64 "}", dropped);
}

static void put_traced(struct iot_text *out, const struct iot_text *ranks)
{
    put_key(out, "traced_ranks");
    iot_text_put(out, "[");
    for (size_t i = 0; i < ranks->length / sizeof(int); i++)
        iot_text_printf(out, "%s%d", i ? ", " : "", ((const int *)ranks->data)[i]);
    iot_text_put(out, "]");
}

/* Needs the lock. */
static void put_variables(struct iot_text *out, uint64_t dropped)
{
    put_date(out, "end", manifest.end, strcmp(manifest.state, "running") != 0);
    put_string(out, "state", manifest.state);
    put_number(out, "max_files", manifest.cap, manifest.cap < INT_MAX);
    put_string(out, "rank_choice", iot_ranks_rule_name(manifest.rule));
    put_traced(out, &manifest.traced);
    put_pairs(out, "system", iot_facts.lists[IOT_FACTS_SYSTEM]);
    put_pairs(out, "metadata", iot_facts.lists[IOT_FACTS_METADATA]);
    if (manifest.totals.ranks)
        put_totals(out, &manifest.totals);
    if (manifest.has_overhead)
        put_overhead(out, dropped);
    iot_text_put(out, "\n}\n");
}

static void describe_output(void)
{
    struct iot_text path = {0};
    iot_lock();
    iot_text_put(&path, iot_text_string(&manifest.output));
    manifest.output_changed = false;
    iot_unlock();
    struct iot_text type = {0};
    iot_gate_begin_work();
    iot_mount_type(&type, iot_text_string(&path));
    iot_gate_end_work();
    iotimes_module_describe("output_file_system", iot_text_string(&type));
    iot_text_free(&type);
    iot_text_free(&path);
}

/* The simulation's file system may hang while ours works, and then the trace matters most. So a
 * thread of its own asks, and only the last pass waits for the answer, briefly. */
static void start_describing_output(bool last)
{
    static struct iot_helper asker = {.body = describe_output};
    static bool asking;
    if (asking && !atomic_load(&asker.running)) {
        iot_spawn_join(&asker);
        asking = false;
    }
    iot_lock();
    bool changed = manifest.output_changed;
    iot_unlock();
    if (changed && !asking) {
        asking = iot_spawn(&asker) == 0;
        if (!asking)
            describe_output();
    }
    if (asking && last)
        iot_spawn_join(&asker);
}

/* Puts a member, which put_key() began, in the place of the one with its key, or else at the end.
 * Those that are replaced have one line, and only the object's own members are indented so. */
static void replace_member(struct iot_text *json, struct iot_text *member)
{
    const char *text = iot_text_string(json);
    const char *key = iot_text_string(member);
    const char *from = !*key ? NULL : memmem(text, json->length, key, strcspn(key, ":"));
    const char *to = from ? strchr(from + strlen(",\n"), '\n') : strstr(text, "\n}\n");
    struct iot_text result = {.failed = json->failed || member->failed || !to};
    if (!result.failed) {
        to -= from && to[-1] == ',';
        iot_text_add(&result, text, (size_t)((from ? from : to) - text));
        iot_text_add(&result, member->data, member->length);
        iot_text_put(&result, to);
    }
    iot_text_free(member);
    iot_text_free(json);
    *json = result;
}

/* The run is of the command that `iotimes run` was given, and not of the program that this starts.
 */
static void keep_command(struct iot_text *constants, const char *folder)
{
    static const char *const keys[] = {"command", "start"};
    struct iot_text json = {0};
    iot_file_load(&json, folder, "run.json");
    iot_text_put(constants, "\n");
    for (size_t i = 0; i < IOT_COUNT(keys); i++) {
        struct iot_text member = {0};
        put_key(&member, keys[i]);
        const char *from = strstr(iot_text_string(&json), iot_text_string(&member));
        const char *to = from ? strstr(from + 1, ",\n") : NULL;
        if (to) {
            iot_text_add(&member, from + member.length, (size_t)(to - from) - member.length);
            replace_member(constants, &member);
        }
        iot_text_free(&member);
    }
    constants->length -= !constants->failed;
    iot_text_free(&json);
}

void iot_manifest_write(const char *folder, const struct iot_identity *identity, uint64_t dropped,
                        bool last)
{
    static struct iot_text constants;
    static uint64_t written_at;
    static uint64_t written_dropped;
    if (!constants.data) {
        put_constants(&constants, folder, identity);
        if (identity->under_run && !manifest.command)
            keep_command(&constants, folder);
    }
    start_describing_output(last);

    uint64_t now = iot_clock_monotonic();
    struct iot_text json = {.failed = constants.failed};
    iot_lock();
    bool due =
        iot_facts.staleness >= (now - written_at < IOT_NS_PER_S ? IOT_STALE : IOT_VALUE_REPLACED) ||
        (last && dropped != written_dropped);
    if (due) {
        iot_text_add(&json, constants.data, constants.length);
        put_variables(&json, dropped);
        iot_facts.staleness = IOT_CURRENT;
    }
    iot_unlock();
    if (due) {
        iot_file_replace(folder, "run.json", &json);
        written_at = now;
        written_dropped = dropped;
    }
    iot_text_free(&json);
}

static void note_trace(const char *name, void *ranks)
{
    if (strncmp(name, "trace.", strlen("trace.")) != 0)
        return;
    name += strlen("trace.");
    int rank = iot_parse_digits(&name);
    if (rank >= 0 && strcmp(name, ".txt") == 0)
        iot_text_add(ranks, &rank, sizeof rank);
}

bool iot_manifest_amend(const char *folder, const struct iot_identity *identity,
                        const struct iot_run_end *end)
{
    struct iot_text json = {0};
    if (!iot_file_load(&json, folder, "run.json") || !strstr(iot_text_string(&json), "\n}\n")) {
        iot_text_free(&json);
        put_constants(&json, folder, identity);
        iot_lock();
        put_variables(&json, 0);
        iot_unlock();
    }
    struct iot_text traced = {0};
    iot_folder_each(folder, note_trace, &traced);
    iot_sort(traced.data, traced.length / sizeof(int), sizeof(int), compare_ranks);

    struct iot_text members[5] = {0};
    put_number(&members[0], "ranks", (int)end->size, end->size > 0);
    put_date(&members[1], "end", end->time, true);
    put_string(&members[2], "state", end->state);
    put_traced(&members[3], &traced);
    put_totals(&members[4], &end->totals);
    for (size_t i = 0; i < IOT_COUNT(members); i++)
        replace_member(&json, &members[i]);
    bool written = iot_file_replace(folder, "run.json", &json);
    iot_text_free(&traced);
    iot_text_free(&json);
    return written;
}
