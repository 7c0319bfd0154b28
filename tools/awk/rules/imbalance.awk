# The finding imbalance: one rank writes much more than the others.

function find_imbalance(    source, item, found, logs) {
    source = Widest
    if (has_finding("one-writer"))
        return
    # In a job that is cut off early, ranks also differ by how far they had got when last seen.
    if (source == "summary" && Nodes["job"] != "" && Nodes["job"] != "ended" &&
        (Job["dumps"] < 3 || Summary["run_ms"] < 4 * Nodes["period_ms"]))
        return
    if (Job["unfinished"] && Job["dumps"] < 2)
        return
    list_logs(source, logs)
    for (item = 1; item <= Items; item++)
        if (is_written(item) && !(item in logs))
            found += check_balance(source, item, row_key(source, item, "flush"))
    if (!found)
        check_balance(source, RUN, row_key(source, RUN, "output"))
}

function check_balance(source, item, row,    most, others, ms, prepare) {
    if (!has_row(row) || RowRanks[row] < 2)
        return 0
    most = RowMaxBytes[row]
    others = (RowBytes[row] - most) / (RowRanks[row] - 1)
    if (item == RUN)
        most -= plain_excess(source, RowMaxBytesRank[row])
    if (most < 1.75 * others || most - others < 65536 ||
        most - others < 0.05 * RowBytes[source, RUN, "output"] / SourceRanks[source])
        return 0
    prepare = row_key(source, item, "prepare")
    ms = item == RUN ? phase_ms(source, "prepare") + phase_ms(source, "flush") : \
         max(RowMax[row], row_mean(prepare) + row_mean(row))
    ms *= 1 - RowBytes[row] / RowRanks[row] / (most = RowMaxBytes[row])
    if (is_independent(item) && !costs_the_run(ms))
        return 0
    stake_up_to(item, "flush", ms)
    add_finding("imbalance", RowMaxBytesRank[row], item, "flush", "", ms,
        "Rank " RowMaxBytesRank[row] " wrote " size_text(most) \
        (item == RUN ? "" : " of " item_text(item)) ", " \
        (others ? fixed(most / others, 1) " times the other ranks' mean of " size_text(others) : \
         "and the other ranks nothing") ". Even shares would save up to " cost_text(ms, source) \
        ". Rebalance the domain before dumps, or spread the data over ranks before it is written.")
    return 1
}

# What the rank may have written to plain files beyond the others. Those have been judged one by one.
function plain_excess(source, rank,    item, row, bytes) {
    for (item = 1; item <= Items; item++)
        if (is_independent(item) && (row = row_key(source, item, "flush")) in RowMaxBytes &&
            RowMaxBytesRank[row] == rank)
            bytes += RowMaxBytes[row] - ratio(row_bytes(row) - RowMaxBytes[row], SourceRanks[source] - 1)
    return bytes + 0
}

function is_heavy(row) {
    return RowMaxBytes[row] > 0 && RowMaxBytes[row] * (RowRanks[row] - 1) >= 1.75 * (RowBytes[row] - RowMaxBytes[row])
}
