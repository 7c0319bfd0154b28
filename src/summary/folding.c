/* Sorts a summary's datasets into families, renames them, and adds up those that then agree. */
#include "summary/folding.h"

#include "core/sort.h"
#include "trace/naming.h"

struct member {
    const struct iot_entry *entry;
    struct iot_numbers numbers;
};

static int by_family(const void *left, const void *right)
{
    const struct member *one = left;
    const struct member *other = right;
    int order = iot_compare(one->numbers.family, other->numbers.family);
    return order ? order : iot_entry_order(one->entry, other->entry);
}

static int by_name(const void *left, const void *right)
{
    const struct iot_entry *const *one = left;
    const struct iot_entry *const *other = right;
    int order = iot_entry_order(*one, *other);
    return order ? order : iot_compare((uintptr_t)*one, (uintptr_t)*other);
}

static bool is_other_name(const struct iot_entry *one, const struct iot_entry *other)
{
    return one->length != other->length || memcmp(one + 1, other + 1, one->length) != 0;
}

/* Puts the entries of the family that `members` begins with, and returns how many those are. */
static size_t rename_family(struct iot_text *out, const struct member *members, size_t count,
                            size_t names, bool *changed)
{
    unsigned varying = 0;
    unsigned folded = 0;
    unsigned kept = 0;
    size_t distinct = 0;
    size_t size = 0;
    for (; size < count && members[size].numbers.family == members->numbers.family; size++) {
        varying |= iot_numbers_changed(members->numbers.values, members[size].numbers.values);
        folded |= members[size].numbers.folded;
        kept |= members[size].entry->kept;
        distinct += !size || is_other_name(members[size - 1].entry, members[size].entry);
    }
    unsigned mask = folded | iot_numbers_to_fold((uint8_t)varying, (uint8_t)kept, distinct, names);
    for (size_t i = 0; i < size; i++) {
        struct iot_entry entry = *members[i].entry;
        struct iot_name name = iot_entry_name(members[i].entry);
        char text[IOT_NAME_LENGTH];
        name.length = (uint32_t)iot_numbers_fold(text, name.text, name.length, (uint8_t)mask);
        name.text = text;
        /* A rank that had several of these names would count as several ranks. */
        unsigned newly = mask & ~(unsigned)members[i].numbers.folded;
        entry.mixed |= (newly & entry.kept) != 0;
        *changed |= newly != 0;
        iot_summary_put(out, entry, &name);
    }
    return size;
}

void iot_summary_sort(struct iot_text *out, const struct iot_text *entries, bool one_rank)
{
    struct iot_text index = {.failed = entries->failed};
    size_t offset = 0;
    for (const struct iot_entry *entry = NULL; (entry = iot_summary_next(entries, &offset));)
        iot_text_add(&index, &entry, sizeof(const struct iot_entry *));
    const struct iot_entry **list = (const struct iot_entry **)index.data;
    size_t count = index.length / sizeof(const struct iot_entry *);
    if (count)
        iot_sort(list, count, sizeof(const struct iot_entry *), by_name);
    for (size_t i = 0, next = 0; i < count; i = next) {
        struct iot_entry sum = *list[i];
        for (next = i + 1; next < count && iot_entry_order(list[i], list[next]) == 0; next++)
            (one_rank ? iot_entry_add_same_rank : iot_entry_combine)(&sum, list[next]);
        sum.mixed &= !one_rank;
        struct iot_name name = iot_entry_name(list[i]);
        iot_summary_put(out, sum, &name);
    }
    out->failed |= index.failed;
    iot_text_free(&index);
}

/* Without memory, the names stay as they are. */
static void fold(struct iot_text *summary, bool one_rank)
{
    struct iot_text list = {0};
    size_t names = 0;
    size_t start = 0;
    size_t end = 0;
    size_t offset = 0;
    const struct iot_entry *previous = NULL;
    for (const struct iot_entry *entry = NULL; (entry = iot_summary_next(summary, &offset));) {
        if (entry->kind != IOT_KIND_DATASET || entry->catch_all || entry->length > IOT_NAME_LENGTH)
            continue;
        struct member member = {entry, iot_numbers_of((const char *)(entry + 1), entry->length)};
        iot_text_add(&list, &member, sizeof member);
        names += !previous || is_other_name(previous, entry);
        start = previous ? start : (size_t)((const char *)entry - summary->data);
        end = offset;
        previous = entry;
    }
    struct member *members = (struct member *)list.data;
    size_t count = list.failed ? 0 : list.length / sizeof *members;
    if (count)
        iot_sort(members, count, sizeof *members, by_family);

    struct iot_text renamed = {0};
    struct iot_text result = {0};
    bool changed = false;
    for (size_t i = 0; i < count;)
        i += rename_family(&renamed, members + i, count - i, names, &changed);
    if (changed) {
        iot_text_add(&result, summary->data, start);
        iot_summary_sort(&result, &renamed, one_rank);
        iot_text_add(&result, summary->data + end, summary->length - end);
    }
    if (changed && !result.failed) {
        iot_text_free(summary);
        *summary = result;
    } else {
        iot_text_free(&result);
    }
    iot_text_free(&renamed);
    iot_text_free(&list);
}

void iot_folding_of_rank(struct iot_text *summary)
{
    if (!summary->failed)
        fold(summary, true);
}

void iot_folding_merge(struct iot_text *out, const struct iot_text *lower,
                       const struct iot_text *higher, const void *data)
{
    iot_summary_merge(out, lower, higher, data);
    if (!out->failed)
        fold(out, false);
}

void iot_summary_forget_names(struct iot_text *summary)
{
    struct iot_text renamed = {.failed = summary->failed};
    size_t offset = 0;
    for (const struct iot_entry *entry = NULL; (entry = iot_summary_next(summary, &offset));) {
        struct iot_name name = iot_entry_name(entry);
        bool own = iot_kinds[entry->kind].flags & IOT_KIND_OWN_NAMES;
        iot_summary_put(&renamed, *entry, own ? &name : iot_name_of_kind(entry->kind));
    }
    iot_text_free(summary);
    iot_summary_sort(summary, &renamed, true);
    iot_text_free(&renamed);
}
