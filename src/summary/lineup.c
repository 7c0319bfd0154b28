/* Walking two lists of rounds in step. docs/time.md states the rule. */
#include "summary/lineup.h"

#include "core/sort.h"

/* The rounds of one source that have no place yet. */
struct line {
    struct iot_dump *next;
    size_t left;
};

static int by_source_and_start(const void *left, const void *right)
{
    const struct iot_dump *one = left;
    const struct iot_dump *other = right;
    int order = iot_compare(one->flags & IOT_DUMP_NAMED, other->flags & IOT_DUMP_NAMED);
    if (!order)
        order = iot_compare(one->source, other->source);
    if (!order)
        order = iot_compare(one->start, other->start);
    return order ? order : iot_compare(one->number, other->number);
}

static uint64_t distance(const struct iot_dump *one, const struct iot_dump *other)
{
    return iot_max(one->end, other->end) - iot_min(one->end, other->end);
}

/* Whether the other's ranks left out the line's next round. */
static bool was_skipped(struct line line, struct line other)
{
    return line.left > other.left &&
           (!other.next->counter || line.next[1].counter == line.next->counter) &&
           distance(line.next + 1, other.next) < distance(line.next, other.next);
}

/* Whether the line's next round comes first, and is none of the other's. Files that count
 * otherwise belong together only if they are written at the same time. */
static bool goes_alone(struct line line, struct line other)
{
    if (!line.left || !other.left)
        return line.left;
    const struct iot_dump *own = line.next;
    if (!own->counter || !other.next->counter || own->counter == other.next->counter)
        return was_skipped(line, other);
    return other.next->start >= own->end + IOT_PAUSE_NS ||
           (line.left > 1 && own[1].counter == other.next->counter && line.left > other.left);
}

static struct iot_dump *take(struct line *line, uint32_t place)
{
    line->left--;
    line->next->stream = place;
    return line->next++;
}

/* A rank that had nothing to write for a dump may have been in its next round by then. */
static void pair(struct iot_dump *one, struct iot_dump *other, uint64_t skipped_end)
{
    one->number = other->number = iot_max(one->number, other->number);
    one->counter = other->counter = one->counter ? one->counter : other->counter;
    struct iot_dump *earlier = one->start < other->start ? one : other;
    if (earlier->start < skipped_end)
        earlier->start = iot_min(iot_max(one->start, other->start), earlier->end);
}

void iot_line_up(struct iot_dump *list, size_t count)
{
    iot_sort(list, count, sizeof *list, by_source_and_start);
    size_t rounds = 0;
    size_t sources = 0;
    size_t second = 0;
    for (; rounds < count && !(list[rounds].flags & IOT_DUMP_NAMED); rounds++) {
        list[rounds].stream = (uint32_t)list[rounds].number;
        if (!rounds || list[rounds].source != list[rounds - 1].source) {
            sources++;
            second = rounds;
        }
    }
    struct line one = {list, second};
    struct line other = {list + second, rounds - second};
    uint64_t skipped_end = 0;
    for (uint32_t place = 0; sources <= 2 && one.left + other.left; place++) {
        if (goes_alone(one, other))
            skipped_end = take(&one, place)->end;
        else if (goes_alone(other, one))
            skipped_end = take(&other, place)->end;
        else
            pair(take(&one, place), take(&other, place), skipped_end);
    }
}
