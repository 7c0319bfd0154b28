# The finding small-writes: many writes, each too small for its fixed cost.

function find_small_writes(source,    item, row, calls, writes, bytes, ms, top, most, small) {
    small = 65536
    for (item = 1; item <= Items; item++) {
        if (!is_written(item) || !has_row(row = row_key(source, item, "flush")))
            continue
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
