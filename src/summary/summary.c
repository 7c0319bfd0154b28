/* Making and merging summaries. */
#include "summary/summary.h"

#include "core/meeting.h"

static size_t entry_size(size_t length)
{
    return sizeof(struct iot_entry) + iot_round_to_8(length + 1);
}

static bool has_cell(const struct iot_entry *entry)
{
    const struct iot_kind_facts *kind = &iot_kinds[entry->kind];
    return entry->cell < kind->cells ||
           (kind->flags & IOT_KIND_OUTPUT && entry->cell >= IOT_PHASES && entry->cell < IOT_CELLS);
}

const struct iot_entry *iot_summary_next(const struct iot_text *summary, size_t *offset)
{
    size_t left = summary->length - *offset;
    if (left < sizeof(struct iot_entry))
        return NULL;
    const struct iot_entry *entry = (const struct iot_entry *)(summary->data + *offset);
    if (left < entry_size(entry->length) || entry->kind >= IOT_KINDS || !has_cell(entry) ||
        entry->ranks == 0 || ((const char *)(entry + 1))[entry->length] != '\0')
        return NULL;
    *offset += entry_size(entry->length);
    return entry;
}

struct iot_name iot_entry_name(const struct iot_entry *entry)
{
    return (struct iot_name){.text = (const char *)(entry + 1),
                             .length = entry->length,
                             .id = entry->catch_all ? entry->kind : IOT_KINDS,
                             .kind = entry->kind};
}

static int name_order(const struct iot_entry *one, const struct iot_entry *other)
{
    struct iot_name first = iot_entry_name(one);
    struct iot_name second = iot_entry_name(other);
    return iot_name_order(&first, &second);
}

int iot_entry_order(const struct iot_entry *one, const struct iot_entry *other)
{
    int order = name_order(one, other);
    return order ? order : one->cell - other->cell;
}

void iot_summary_put(struct iot_text *out, struct iot_entry entry, const struct iot_name *name)
{
    static const char padding[8];
    entry.kind = (uint16_t)name->kind;
    entry.length = (uint16_t)name->length;
    entry.catch_all = iot_name_is_catch_all(name);
    iot_text_add(out, &entry, sizeof entry);
    iot_text_add(out, name->text, name->length);
    iot_text_add(out, padding, entry_size(name->length) - sizeof entry - name->length);
}

struct iot_entry iot_entry_of_rank(unsigned cell, struct iot_figures figures, int64_t rank)
{
    return (struct iot_entry){
        .cell = (uint16_t)cell,
        .ranks = 1,
        .calls = figures.calls,
        .amount = figures.amount,
        .time_sum = (double)figures.time,
        .extra_sum = (double)figures.extra,
        .min_time = {figures.time, rank},
        .max_time = {figures.time, rank},
        .min_amount = {figures.amount, rank},
        .max_amount = {figures.amount, rank},
        .max_extra = {figures.extra, rank},
        .min_time_extra = figures.extra,
        .min_time_amount = figures.amount,
    };
}

/* Takes `other` if it is more extreme, or as extreme and from a lower rank. */
static bool take(struct iot_extreme *kept, struct iot_extreme other, bool greater)
{
    bool better = other.value == kept->value ? other.rank < kept->rank
                                             : (other.value > kept->value) == greater;
    if (better)
        *kept = other;
    return better;
}

void iot_entry_combine(struct iot_entry *sum, const struct iot_entry *more)
{
    sum->mixed |= more->mixed;
    sum->kept |= more->kept;
    sum->ranks += more->ranks;
    sum->calls += more->calls;
    sum->amount += more->amount;
    sum->time_sum += more->time_sum;
    sum->extra_sum += more->extra_sum;
    if (take(&sum->min_time, more->min_time, false)) {
        sum->min_time_extra = more->min_time_extra;
        sum->min_time_amount = more->min_time_amount;
    }
    take(&sum->max_time, more->max_time, true);
    take(&sum->min_amount, more->min_amount, false);
    take(&sum->max_amount, more->max_amount, true);
    take(&sum->max_extra, more->max_extra, true);
}

void iot_entry_add_same_rank(struct iot_entry *sum, const struct iot_entry *more)
{
    struct iot_figures figures = {
        sum->calls + more->calls, sum->max_time.value + more->max_time.value,
        sum->max_extra.value + more->max_extra.value, sum->amount + more->amount};
    uint32_t kept = sum->kept | more->kept;
    *sum = iot_entry_of_rank(sum->cell, figures, sum->max_time.rank);
    sum->kept = kept;
}

/* A rank's share of several ranks' figures is no longer known, so nothing can be added to it. */
static void add_overlapping(struct iot_entry *sum, const struct iot_entry *more)
{
    bool single = sum->ranks == 1 && more->ranks == 1 && !sum->mixed && !more->mixed;
    if (single && sum->max_time.rank == more->max_time.rank) {
        iot_entry_add_same_rank(sum, more);
        return;
    }
    iot_entry_combine(sum, more);
    sum->mixed |= !single;
}

struct merger {
    struct iot_text *out;
    const struct iot_entry *previous;
    size_t names[2];                       /* the program's, and the library's own */
    struct iot_entry catch_all[IOT_CELLS]; /* of the previous entry's kind; empty without ranks */
};

static void put_catch_all(struct merger *merger)
{
    for (size_t cell = 0; merger->previous && cell < IOT_CELLS; cell++) {
        if (merger->catch_all[cell].ranks)
            iot_summary_put(merger->out, merger->catch_all[cell],
                            iot_name_of_kind(merger->previous->kind));
        merger->catch_all[cell].ranks = 0;
    }
}

/* `entry` has the name, and `figures` what to put under it. */
static void put_merged(struct merger *merger, const struct iot_entry *entry,
                       struct iot_entry figures)
{
    if (merger->previous && merger->previous->kind != entry->kind)
        put_catch_all(merger);
    size_t *names = &merger->names[(iot_kinds[entry->kind].flags & IOT_KIND_OWN_NAMES) != 0];
    if (!entry->catch_all && (!merger->previous || name_order(merger->previous, entry) != 0))
        ++*names;
    merger->previous = entry;

    if (!entry->catch_all && *names <= IOT_NAME_CAP) {
        struct iot_name name = iot_entry_name(entry);
        iot_summary_put(merger->out, figures, &name);
        return;
    }
    figures.mixed |= !entry->catch_all;
    struct iot_entry *catch_all = &merger->catch_all[entry->cell];
    if (catch_all->ranks)
        iot_entry_combine(catch_all, &figures);
    else
        *catch_all = figures;
}

void iot_summary_merge(struct iot_text *out, const struct iot_text *lower,
                       const struct iot_text *higher, const void *data)
{
    const bool *overlap = data;
    struct merger merger = {.out = out};
    size_t lower_offset = 0;
    size_t higher_offset = 0;
    const struct iot_entry *one = iot_summary_next(lower, &lower_offset);
    const struct iot_entry *other = iot_summary_next(higher, &higher_offset);
    while (one || other) {
        int order = !other ? -1 : !one ? 1 : iot_entry_order(one, other);
        const struct iot_entry *first = order <= 0 ? one : other;
        struct iot_entry figures = *first;
        if (order == 0)
            (overlap && *overlap ? add_overlapping : iot_entry_combine)(&figures, other);
        put_merged(&merger, first, figures);
        if (order <= 0)
            one = iot_summary_next(lower, &lower_offset);
        if (order >= 0)
            other = iot_summary_next(higher, &higher_offset);
    }
    put_catch_all(&merger);
}

uint64_t iot_summary_bytes(const struct iot_text *summary, enum iot_phase phase)
{
    uint64_t bytes = 0;
    size_t offset = 0;
    for (const struct iot_entry *entry = NULL; (entry = iot_summary_next(summary, &offset));)
        if (iot_kinds[entry->kind].flags & IOT_KIND_OUTPUT && entry->cell == phase)
            bytes += entry->amount;
    return bytes;
}

/* A rank delays the others by coming late, or by writing for longer. */
static double delay_in(const struct iot_entry *own, const struct iot_entry *all)
{
    double others = (double)iot_max(all->ranks, 2) - 1;
    double gain = (all->time_sum - own->time_sum) / others - own->time_sum;
    double lag = own->extra_sum - (all->extra_sum - own->extra_sum) / others;
    /* Ranks that wait in a flush have come early by as much. */
    if (own->cell == IOT_FLUSH && gain < 0)
        return -gain - iot_meeting_wait(-lag, -gain);
    return iot_meeting_wait(lag, gain);
}

uint64_t iot_summary_delay(const struct iot_text *own, const struct iot_text *all)
{
    double delay = 0;
    size_t own_offset = 0;
    size_t all_offset = 0;
    const struct iot_entry *shared = iot_summary_next(all, &all_offset);
    for (const struct iot_entry *entry = NULL; (entry = iot_summary_next(own, &own_offset));) {
        while (shared && iot_entry_order(shared, entry) < 0)
            shared = iot_summary_next(all, &all_offset);
        if (shared && !shared->mixed && iot_entry_order(shared, entry) == 0 &&
            iot_kinds[entry->kind].flags & IOT_KIND_OUTPUT && iot_cell_is_output(entry->cell))
            delay += delay_in(entry, shared);
    }
    return delay > 0 && delay < 1e19 ? (uint64_t)delay : 0;
}
