# The finding not-collective: HDF5 was asked to write collectively, and did not.

# One finding per reason, named after the item that it cost most.
function find_not_collective(source,    i, key, reason, first, n, ms, calls, top, names, item,
                             ranks) {
    for (i = 1; i <= Reason[source]; i++) {
        reason = Reason[key = source SUBSEP i, "text"]
        if (!(reason in names))
            first[++n] = reason
        if (!names[reason]++ || Reason[key, "ms"] > Reason[top[reason], "ms"])
            top[reason] = key
        # What these writes lost by a late rank or by data sieving is that finding's.
        ranks = max(SourceRanks[source], 1)
        item = item_named(folded_item(Reason[key, "item"]))
        ms[reason] += max(Reason[key, "ms"] / ranks - taken(item), 0)
        calls[reason] += Reason[key, "calls"]
    }
    for (i = 1; i <= n; i++) {
        reason = first[i]
        item = item_named(folded_item(Reason[top[reason], "item"]))
        stake_up_to(item, "flush", ms[reason])
        add_finding("not-collective", "", item, "flush", "", ms[reason],
            "HDF5 was asked to write " item_text(item) and_others(names[reason] - 1) \
            " collectively, and wrote independently: " shorten(printable(reason), 200) ". " \
            "That hit " counted(calls[reason], "write") ", which took " cost_text(ms[reason], source) \
            ". " (reason ~ /conver/ ? "Give the dataset the type that the data has in memory, or " \
                  "convert the data before the write." : \
                  "Remove that cause, so that MPI-IO can merge the ranks' requests."))
    }
}

# The summary's rows of kind not-collective give a name only.
function item_named(item,    kind, i) {
    split("field species dataset", kind, " ")
    for (i = 1; i <= 3 && !is_written(item); i++)
        if ((kind[i], ItemName[item]) in ItemId)
            return ItemId[kind[i], ItemName[item]]
    return is_written(item) || item == ITERATION ? item : item_id("dataset", ItemName[item])
}
