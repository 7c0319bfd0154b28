# Logs and other plain files beside the dumps. They are a rank's own business, so the rules that compare
# ranks leave them out.

# The bytes of the source that are in no dump.
function loose_bytes(source,    i, bytes) {
    if (source == "summary")
        for (bytes = Summary["bytes"]; i < Summary["count"]; )
            bytes -= DumpBytes[Summary[++i]]
    else
        for (bytes = row_bytes(row_key(source, RUN, "output")); i < Traced["count"]; )
            bytes -= DumpBytes[Traced[++i]]
    return bytes + 0
}

# Fills logs[] with the files that are written line by line, or whose bytes may all be in no dump.
function list_logs(source, logs,    item, row, loose) {
    for (item = 1; item <= Items; item++) {
        if (!is_independent(item) || !has_row(row = row_key(source, item, "flush")))
            continue
        if (loose == "")
            loose = loose_bytes(source)
        if (row_bytes(row) <= loose || row_bytes(row) < 1024 * row_calls(row))
            logs[item] = row
    }
}

# The time of those logs that took this rank longest.
function log_ms(logs, rank,    item, ms) {
    for (item in logs)
        if (RowMaxRank[logs[item]] == rank)
            ms += RowMax[logs[item]] + layer_sum(item, " (open|sync|close)$", "ms")
    return ms + 0
}

# How much longer than the others the rank was in plain files of its own.
function own_files_ms(rank,    item, row, ms) {
    for (item = 1; item <= Items; item++)
        if (is_independent(item) && has_row(row = row_key(Widest, item, "flush")) && RowMaxRank[row] == rank)
            ms += RowMax[row] - ratio(RowMs[row] - RowMax[row], SourceRanks[Widest] - 1) + \
                  (RowRanks[row] == 1 ? layer_sum(item, " (open|sync|close)$", "ms") : 0)
    return ms + 0
}
