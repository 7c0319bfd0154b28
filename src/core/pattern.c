/* Adding patterns up. */
#include "core/pattern.h"

#include <string.h>

/* False if the list has the value already. */
static bool insert(uint32_t *list, size_t size, uint32_t value)
{
    size_t at = 0;
    while (at < size && list[at] && list[at] < value)
        at++;
    if (at < size && list[at] == value)
        return false;
    if (at < size) {
        memmove(list + at + 1, list + at, (size - at - 1) * sizeof *list);
        list[at] = value;
    }
    return true;
}

bool iot_pattern_sample(struct iot_pattern *pattern, uint32_t hash)
{
    return insert(pattern->sample, IOT_FILE_SAMPLE, hash);
}

/* The line with that key, or the end. */
static char *find_fact(char *facts, const char *key, size_t length)
{
    while (*facts && (strncmp(facts, key, length) != 0 || facts[length] != '='))
        facts = strchrnul(facts, '\n') + (strchr(facts, '\n') != NULL);
    return facts;
}

void iot_pattern_describe(struct iot_pattern *pattern, const char *key, const char *value)
{
    char *line = find_fact(pattern->facts, key, strlen(key));
    const char *rest = strchr(line, '\n');
    if (rest)
        memmove(line, rest + 1, strlen(rest + 1) + 1);
    size_t used = strlen(pattern->facts);
    size_t length = strcspn(value, "\n");
    if (used + strlen(key) + length + sizeof "=\n" <= sizeof pattern->facts)
        stpcpy(mempcpy(stpcpy(stpcpy(pattern->facts + used, key), "="), value, length), "\n");
}

static void add_facts(struct iot_pattern *sum, const char *line)
{
    for (const char *end = NULL; (end = strchr(line, '\n')); line = end + 1) {
        char *place = find_fact(sum->facts, line, strcspn(line, "=\n"));
        size_t length = (size_t)(end + 1 - line);
        if (!*place && place + length < sum->facts + sizeof sum->facts)
            *(char *)mempcpy(place, line, length) = '\0';
    }
}

/* The least hashes of the union are a random sample of it, and so tell how much both have. */
static void add_files(struct iot_pattern *sum, const struct iot_pattern *more)
{
    uint32_t common[IOT_FILE_SAMPLE];
    size_t count = 0;
    const struct iot_pattern before = *sum;
    for (size_t i = 0; i < IOT_FILE_SAMPLE && more->sample[i]; i++) {
        iot_pattern_sample(sum, more->sample[i]);
        for (size_t j = 0; j < IOT_FILE_SAMPLE; j++)
            if (before.sample[j] == more->sample[i] && count < IOT_FILE_SAMPLE)
                common[count++] = more->sample[i];
    }
    uint64_t both = sum->files + more->files;
    uint64_t most = iot_max(sum->files, more->files);
    if (most <= IOT_FILE_SAMPLE) {
        sum->files = iot_excess(both, count);
        return;
    }
    while (count && common[count - 1] > sum->sample[IOT_FILE_SAMPLE - 1])
        count--;
    sum->files = iot_max(most, both * IOT_FILE_SAMPLE / (IOT_FILE_SAMPLE + count));
}

static void add_traffic(struct iot_traffic *sum, const struct iot_traffic *more, bool same_rank)
{
    bool slower = !sum->calls || more->slowest > sum->slowest ||
                  (more->slowest == sum->slowest && more->slowest_rank < sum->slowest_rank);
    if (!more->calls)
        return;
    sum->calls += more->calls;
    sum->bytes += more->bytes;
    sum->time += more->time;
    if (slower || same_rank) {
        sum->slowest = same_rank ? sum->time : more->slowest;
        sum->slowest_rank = more->slowest_rank;
    }
}

void iot_pattern_add(struct iot_pattern *sum, const struct iot_pattern *more, bool same_rank)
{
    sum->flags |= more->flags;
    sum->ranks = same_rank ? iot_max(sum->ranks, more->ranks) : sum->ranks + more->ranks;
    sum->aggregators += more->aggregators;
    for (size_t i = 0; i < IOT_AGGREGATORS_LISTED && more->aggregator_list[i]; i++)
        sum->aggregators -=
            !insert(sum->aggregator_list, IOT_AGGREGATORS_LISTED, more->aggregator_list[i]);
    for (size_t i = 0; i < IOT_TRAFFICS; i++)
        add_traffic(&sum->traffic[i], &more->traffic[i], same_rank);
    add_files(sum, more);
    add_facts(sum, more->facts);
}
