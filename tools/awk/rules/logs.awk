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

# The time of the logs that took this rank longest.
function log_ms(source, rank,    logs, item, ms) {
    list_logs(source, logs)
    for (item = 1; item <= Items; item++)
        if (item in logs && RowMaxRank[logs[item]] == rank)
            ms += RowMax[logs[item]] + (Handling[item, "open"] + Handling[item, "sync"] + Handling[item, "close"])
    return ms + 0
}

# True if POSIX and stdio have files, and nothing else was written.
function has_only_independent(source,    item, found) {
    for (item = 1; item <= Items; item++) {
        if (!is_written(item) || !(item_ms(source, item) || row_calls(row_key(source, item, "flush"))))
            continue
        if (!is_independent(item))
            return 0
        found = 1
    }
    return found + 0
}
