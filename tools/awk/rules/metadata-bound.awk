# The finding metadata-bound: files and their structure take longer than the data.

# The quickest rank's time counts, since the others' includes waiting for each other.
function find_metadata_bound(source,    item, ms, total, top) {
    for (item = ITERATION; item <= Items; item++)
        if (has_phases(item))
            ms[SETUP] += least_ms(source, item, "setup")
    ms[OPEN] = least_ms(source, ITERATION, "open")
    ms[CLOSE] = least_ms(source, ITERATION, "close")
    # Syncing a plain file is writing its data.
    ms[CLOSE] = max(ms[CLOSE] - handling_ms("sync"), 0)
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
        (is_mostly_plain(source, top, ms[top]) ? plain_advice(top) : library_advice(top)))
}

function is_mostly_plain(source, phase, ms,    item, plain, others) {
    for (item = 1; item <= Items; item++)
        if (ItemKind[item] == "file")
            plain += phase == SETUP ? least_ms(source, item, "setup") : 0
        else if (is_written(item))
            others += item_ms(source, item)
    if (phase != SETUP)
        plain = handling_ms(PhaseName[phase])
    return plain > ms / 2 || (!others && (UnderRun || Operation["count"]))
}

function plain_advice(phase) {
    return phase == OPEN ? "Write fewer and larger files, keep them open, and avoid crowded folders." : \
           phase == SETUP ? "That is truncating, allocating, locking, renaming and removing: see --by api." : \
           "A close or a sync may wait for the data to be stored: see --by api, and write fewer files."
}

function library_advice(phase) {
    return phase == OPEN ? "Put several iterations in one file, and avoid crowded folders." : \
           phase == SETUP ? "Use fewer datasets and attributes, and collective metadata I/O." : \
           "Close also writes what the I/O library buffered: check its buffers and the striping, " \
           "or put several iterations in one file."
}

function least_ms(source, item, phase,    row) {
    row = row_key(source, item, phase)
    return has_row(row) ? RowMin[row] * RowRanks[row] / SourceRanks[source] : 0
}
