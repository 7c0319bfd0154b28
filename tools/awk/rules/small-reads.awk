# The finding small-reads: input comes in many pieces, each too small for its fixed cost.

function find_small_reads(    item, row, calls, bytes, ms, own, most, top, api) {
    for (item = 1; item <= Items; item++) {
        if (!is_written(item) || !has_row(row = row_key(Widest, item, "read")) || !is_small(row))
            continue
        ms += own = stake(item, "read", fixed_share(row))
        calls += row_calls(row) / RowRanks[row]
        bytes += row_bytes(row) / RowRanks[row]
        if (own > most) {
            most = own
            top = item
        }
    }
    if (calls < 200 || !costs_the_run(ms = within_job(ms)))
        return drop_stakes()
    api = item_api(top)
    add_finding("small-reads", "", top, "read", "", ms,
        "A rank made " counted(calls, "read") " of only " size_text(int(bytes / calls + 0.5)) " on average, mostly of " \
        item_text(top) ". Every read has a fixed cost: " \
        for_api(api, "select all that a rank needs in one H5Dread", "get whole slabs with nc_get_vara", "post them with ncmpi_iget_vara, and wait once",
                "select whole blocks, and use deferred Gets", "describe the pieces by a file view, and call MPI_File_read_all once",
                "read a megabyte or more at a time" (api == "stdio" ? ", or enlarge the buffer with setvbuf" : "")) ".")
}
