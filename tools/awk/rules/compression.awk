# The finding compression: filters take the time.
#
# They run in whichever call evicts a chunk, so it is the library's own time that counts, less what
# copying and the calls themselves take. ADIOS2's operators show only in the bytes.

function find_compression(    filtered, plain, stored, item, own, ms, top) {
    if (!has_layers() || !sees_file_system() || Patterns)
        return
    # Chunks that are compressed again and again are the fault, and the filter is not.
    if (has_finding("extra-io") && Vain["chunk", "ms"])
        return
    filtered = filtered_bytes()
    if (main_api() == "adios2" && stored_bytes() < 0.8 * Job["bytes"] && Run["state"] != "running")
        filtered = Job["bytes"]
    stored = stored_bytes() - (plain = Job["bytes"] - filtered)
    for (item = ITERATION; item <= Items && filtered; item++) {
        own = layer_sum(item, filtering_layers(), "ms")
        ms += stake_layers(item, filtering_layers(), max(1 - ratio(unfiltered_ms(item), own), 0))
    }
    # No filter is as slow as a megabyte a second.
    if (!costs_the_run(ms = within_job(ms + 0)) || ms > filtered / 1000)
        return drop_stakes()
    add_finding("compression", "", top = slowest_name(), "flush", "", ms,
        "Filters" (pattern_fact("filter") == "" ? "" : " (" shorten(printable(pattern_fact("filter")), 40) ")") " took " duration(ms) \
        (top == RUN ? "" : ", and " item_text(top) " took longest") ". " \
        (stored <= 0 ? "" : "They made " size_text(stored) " of " size_text(filtered) ", a ratio of " fixed(filtered / stored, 1) ". ") \
        "If that is not worth it, choose a lower level or a quicker filter, or none: see " \
        for_api(main_api(), "H5Pset_deflate and H5Pset_filter", "nc_def_var_deflate and nc_def_var_zstandard", "", "AddOperation", "", "the library's filters") ".")
}

function unfiltered_ms(item,    row) {
    row = row_key("summary", item, "flush")
    return has_row(row) ? (row_bytes(row) / 1e6 + 0.02 * row_calls(row)) / RowRanks[row] : 0
}

function filtered_bytes(    i, bytes) {
    for (i = 1; i <= Files["count"]; i++)
        bytes += file_fact(i, "filter") == "" ? 0 : file_figure(i, "output", "bytes")
    return bytes + 0
}

function filtering_layers() {
    return "^(hdf5|netcdf|adios2) (write|sync|close|wait)"
}
