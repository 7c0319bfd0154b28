# The finding small-writes: many writes, each too small for its fixed cost.

function is_small(row) {
    return row_bytes(row) && row_bytes(row) < 65536 * row_calls(row)
}

# What is not the copying of the bytes, at a gigabyte a second or so.
function fixed_share(row) {
    return max(1 - ratio(row_bytes(row) / 1e6, RowMs[row]), 0)
}

function find_small_writes(    item, row, calls, writes, bytes, ms, top, most) {
    for (item = 1; item <= Items; item++) {
        if (!is_written(item) || ItemKind[item] == "file" || !has_row(row = row_key(Widest, item, "flush")))
            continue
        calls = RowCalls[row] - row_calls(row_key(Widest, item, "empty"))
        # ADIOS2 gathers its puts into large writes, so each costs little.
        if (!is_small(row) || max(RowMaxBytes[row] * RowRanks[row] / RowCalls[row], RowBytes[row] / max(calls, 1)) >= \
                              (item_api(item) == "adios2" ? 4096 : 65536))
            continue
        writes += calls
        bytes += RowBytes[row]
        ms += stake(item, "flush", fixed_share(row)) * RowRanks[row] / SourceRanks[Widest]
        if (calls > most) {
            most = calls
            top = item
        }
    }
    calls = ratio(writes + 0, SourceRanks[Widest]) / (dumps_per_rank(Widest) + (Job["dumps"] && Job["unfinished"]))
    if (calls < 64 || !is_worth_saving(ms))
        return drop_stakes()
    add_finding("small-writes", "", top, "flush", "", ms,
        "Each rank made " grouped(calls) " writes per dump of only " size_text(bytes / writes) \
        " on average, most often for " item_text(top) ". Every write has a fixed cost: " \
        for_api(item_api(top), "gather the pieces, and give H5Dwrite a megabyte or more", "put whole slabs with nc_put_vara",
                "post them with ncmpi_iput_vara, and wait once", "put fewer and larger blocks", "",
                (ItemKind[top] == "species" ? "use larger slices, or " : "") "gather the pieces into writes of a megabyte or more") ".")
}

# Logs and the usual buffer of 4 kB make small writes everywhere, so these count only where they cost.
function find_small_file_writes(    item, row, ms, own, longest, most, top) {
    for (item = 1; item <= Items; item++) {
        if (ItemKind[item] != "file" || !has_row(row = row_key(Widest, item, "flush")) ||
            row_calls(row) < 64 * RowRanks[row] || !is_small(row))
            continue
        most = max(most + 0, ms[RowMaxRank[row]] += own = stake(item, "flush", fixed_share(row)))
        if (own > longest) {
            longest = own
            top = item
        }
    }
    if (!costs_the_run(most + 0))
        return drop_stakes()
    row = row_key(Widest, top, "flush")
    add_finding("small-writes", RowRanks[row] == 1 && SourceRanks[Widest] > 1 ? RowMaxRank[row] : "", top, "flush", "", most,
        "The " item_text(top) " got " counted(row_calls(row), "write") " of only " \
        size_text(int(row_bytes(row) / row_calls(row) + 0.5)) " on average" \
        (RowRanks[row] == 1 && SourceRanks[Widest] > 1 ? ", all from rank " RowMaxRank[row] : "") \
        ". Every write has a fixed cost: " small_write_advice(top, row) ".")
}

function small_write_advice(item, row) {
    if (!is_independent(item))
        return "gather the pieces, or describe them by a file view and call MPI_File_write_all once"
    if (row_calls(row) < 8 * files_named(ItemName[item]))
        return "write fewer and larger files"
    if (row_bytes(row) < 1024 * row_calls(row))
        return "buffer the file, and flush it less often" (item_api(item) == "stdio" ? " with fflush" : ", as std::endl does on each line")
    return "give the file a buffer of a megabyte or more" (item_api(item) == "stdio" ? ", with setvbuf" : "")
}
