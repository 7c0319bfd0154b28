# The finding small-writes: many writes, each too small for its fixed cost.

function find_small_writes(source,    item, row, calls, writes, bytes, ms, top, most, small) {
    for (item = 1; item <= Items; item++) {
        if (!is_written(item) || ItemKind[item] == "file" || !has_row(row = row_key(source, item, "flush")))
            continue
        # ADIOS2 gathers its puts into large writes, so each costs little.
        small = item in ItemApi && ItemApi[item] == "adios2" ? 4096 : 65536
        calls = RowCalls[row] - RowCalls[source, item, "empty"]
        if (calls <= 0 || !RowBytes[row] ||
            max(RowMaxBytes[row] * RowRanks[row], RowBytes[row]) / max(RowCalls[row], 1) >= small ||
            RowBytes[row] / calls >= small)
            continue
        writes += calls
        bytes += RowBytes[row]
        ms += mean_ms(source, item, "flush")
        if (calls > most) {
            most = calls
            top = item
        }
    }
    calls = ratio(writes, SourceRanks[source]) / dumps_per_rank(source)
    if (calls < 64 || ms < 2 || ms < 0.10 * output_ms(source))
        return
    add_finding("small-writes", "", top, "flush", "", ms,
        "Each rank made " grouped(calls) " writes per dump of only " size_text(bytes / writes) \
        " on average, most often for " item_text(top) ". They took " cost_text(ms, source) \
        ". Every write has a fixed cost: use larger slices, or gather the pieces into writes of a " \
        "megabyte or more.")
}

# Logs and the usual buffer of 4 kB make small writes everywhere, so these count only where they cost.
function find_small_file_writes(source,    item, row, ms, most, top, files) {
    for (item = 1; item <= Items; item++) {
        if (ItemKind[item] != "file" || !has_row(row = row_key(source, item, "flush")) ||
            row_calls(row) < 64 * RowRanks[row] || row_bytes(row) >= 65536 * row_calls(row))
            continue
        files++
        ms[RowMaxRank[row]] += row_mean(row)
        most = max(most + 0, ms[RowMaxRank[row]])
        if (!top || row_mean(row) > row_mean(row_key(source, top, "flush")))
            top = item
    }
    if (!costs_the_run(most + 0))
        return
    row = row_key(source, top, "flush")
    add_finding("small-writes", "", top, "flush", "", most,
        "The " item_text(top) " got " counted(row_calls(row), "write") " of only " \
        size_text(int(row_bytes(row) / row_calls(row) + 0.5)) " on average. Small writes took " duration(most) \
        (files > 1 ? ", " duration(row_mean(row)) " of it there" : "") ". Every write has a fixed cost: " \
        small_write_advice(top, row) ".")
}

function small_write_advice(item, row) {
    if (!is_independent(item))
        return "gather the pieces, or describe them by a file view and write collectively"
    if (row_calls(row) < 8 * files_named(ItemName[item]))
        return "write fewer and larger files"
    if (row_bytes(row) < 1024 * row_calls(row))
        return "buffer the file, and flush it less often"
    return "give the file a buffer of a megabyte or more" \
           (item in ItemApi && ItemApi[item] == "stdio" ? ", with setvbuf" : "")
}
