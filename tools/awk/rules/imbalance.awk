# The finding imbalance: one rank writes much more than the others.

function find_imbalance(source,    item, found) {
    if (has_finding("one-writer"))
        return
    # In a job that is cut off early, ranks also differ by how far they had got when last seen.
    if (source == "summary" && Nodes["job"] != "" && Nodes["job"] != "ended" &&
        (Job["dumps"] < 3 || Summary["run_ms"] < 4 * Nodes["period_ms"]))
        return
    for (item = 1; item <= Items; item++)
        if (is_written(item))
            found += check_balance(source, item, row_key(source, item, "flush"))
    if (!found)
        check_balance(source, RUN, row_key(source, RUN, "output"))
}

function check_balance(source, item, row,    most, others, ms, prepare) {
    if (!has_row(row) || RowRanks[row] < 2)
        return 0
    most = RowMaxBytes[row]
    others = (RowBytes[row] - most) / (RowRanks[row] - 1)
    if (most < 1.75 * others || most - others < 65536 ||
        most - others < 0.05 * RowBytes[source, RUN, "output"] / SourceRanks[source])
        return 0
    prepare = row_key(source, item, "prepare")
    ms = item == RUN ? phase_ms(source, "prepare") + phase_ms(source, "flush") : \
         max(RowMax[row], row_mean(prepare) + row_mean(row))
    ms *= 1 - RowBytes[row] / RowRanks[row] / most
    add_finding("imbalance", RowMaxBytesRank[row], item, "flush", "", ms,
        "Rank " RowMaxBytesRank[row] " wrote " size_text(most) \
        (item == RUN ? "" : " of " item_text(item)) ", " \
        (others ? fixed(most / others, 1) " times the other ranks' mean of " size_text(others) : \
         "and the other ranks nothing") ". Even shares would save up to " cost_text(ms, source) \
        ". Rebalance the domain before dumps, or spread the data over ranks before it is written.")
    return 1
}
