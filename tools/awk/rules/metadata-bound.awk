# The finding metadata-bound: files and their structure take longer than the data.

# The quickest rank's time counts, since the others' includes waiting for each other.
function find_metadata_bound(source,    item, ms, total, top) {
    for (item = ITERATION; item <= Items; item++)
        if (has_phases(item))
            ms[SETUP] += least_ms(source, item, "setup")
    ms[OPEN] = least_ms(source, ITERATION, "open")
    ms[CLOSE] = least_ms(source, ITERATION, "close")
    total = ms[OPEN] + ms[SETUP] + ms[CLOSE] - Late["metadata"]
    if (total < 10000 || total < 0.4 * output_ms(source))
        if (total < 400 || total < 0.6 * output_ms(source) ||
            total < 200 * dumps_per_rank(source))
            return
    top = ms[OPEN] >= max(ms[SETUP], ms[CLOSE]) ? OPEN : ms[SETUP] >= ms[CLOSE] ? SETUP : CLOSE
    add_finding("metadata-bound", "", ITERATION, PhaseName[top], "", total,
        "Even on the quickest rank, handling files and their structure took " \
        cost_text(total, source) ": open " duration(ms[OPEN]) ", setup " duration(ms[SETUP]) \
        ", close " duration(ms[CLOSE]) ". " \
        (top == OPEN ? "Put several iterations in one file, and avoid crowded folders." : \
         top == SETUP ? "Use fewer datasets and attributes, and collective metadata I/O." : \
         "Close also writes what the I/O library buffered: check its buffers and the striping, " \
         "or put several iterations in one file."))
}

function least_ms(source, item, phase,    row) {
    row = row_key(source, item, phase)
    return has_row(row) ? RowMin[row] * RowRanks[row] / SourceRanks[source] : 0
}
