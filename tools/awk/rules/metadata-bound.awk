# The finding metadata-bound: files and their structure take longer than the data.

# The quickest rank's time counts, since the others' includes waiting for each other.
function find_metadata_bound(    source, item, ms, total, top) {
    source = Widest
    for (item = ITERATION; item <= Items; item++)
        if (has_phases(item))
            ms[SETUP] += least_ms(source, item, "setup")
    ms[OPEN] = least_ms(source, ITERATION, "open")
    ms[CLOSE] = least_ms(source, ITERATION, "close")
    # Syncing a plain file is writing its data.
    ms[CLOSE] = max(ms[CLOSE] - plain_ms("sync"), 0)
    total = ms[OPEN] + ms[SETUP] + ms[CLOSE] - max(taken("metadata") - waits_in_metadata(source), 0)
    if (has_layers() && sees_file_system() && !has_dumps_of_the_api())
        total = min(total, 2 * work_on_metadata())
    if (total < 10000 || total < 0.4 * output_ms(source))
        if (total < 400 || total < 0.6 * output_ms(source) ||
            total < 200 * dumps_per_rank(source))
            return
    top = ms[OPEN] >= max(ms[SETUP], ms[CLOSE]) ? OPEN : ms[SETUP] >= ms[CLOSE] ? SETUP : CLOSE
    stake_up_to(ITERATION, PhaseName[top], total)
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
        plain = plain_ms(PhaseName[phase])
    return plain > ms / 2 || (!others && (UnderRun || Operation["count"]))
}

function plain_advice(phase) {
    return phase == OPEN ? "Write fewer and larger files, keep them open, and avoid crowded folders." : \
           phase == SETUP ? "That is truncating, allocating, locking, renaming and removing: see --by api." : \
           "A close or a sync may wait for the data to be stored: see --by api, and write fewer files."
}

function library_advice(phase,    api) {
    api = main_api()
    # Their metadata is stored at the close.
    if (phase == SETUP || (phase == CLOSE && calls_per_rank(" define$") >= 200 * dumps_per_rank(Widest)))
        return for_api(api, "Use fewer datasets and attributes" (SourceRanks[Widest] > 1 ? ", and H5Pset_coll_metadata_write." : "."),
                       "Use fewer variables and attributes, and call nc_enddef once.",
                       "Use fewer variables and attributes, and call ncmpi_enddef once.",
                       "Use fewer variables and attributes.", "Set the file's view and size less often.",
                       "Use fewer datasets and attributes, and collective metadata I/O.")
    return phase == OPEN ? "Put several dumps in one file, and avoid crowded folders." : \
           "Close also writes what the I/O library buffered: see --by api, or put several dumps in one file."
}

# What the library and the file system did, on the rank that did most. The rest was spent in MPI.
function work_on_metadata(    item, i, layer, ms) {
    for (item = ITERATION; item <= Items; item++)
        for (i = 1; i <= layer_count(item); i++)
            if ((layer = Layer[item, i]) !~ /^mpi/ && (item == ITERATION || layer !~ / (write|read)$/))
                ms += RowMax["summary", item, layer]
            else if (layer ~ /^posix (write|read)/)
                ms += max(RowMax["summary", item, layer] * share_beyond_data(item) - taken(item SUBSEP layer), 0)
    return ms + 0
}

# A full cache stores metadata under whichever name is being made.
function share_beyond_data(item,    bytes) {
    return (bytes = layer_sum(item, "^posix (write|read)", "bytes")) ? max(1 - wanted_bytes(item) / bytes, 0) : 0
}

# The time of that operation on plain files.
function plain_ms(op,    item, ms) {
    for (item = 1; item <= Items; item++)
        ms += is_independent(item) ? layer_sum(item, " " op "$", "ms") : 0
    return ms + 0
}

# What the quickest rank's times have left out already.
function waits_in_metadata(source,    item, phase, i, ms) {
    for (item = ITERATION; item <= Items; item++)
        for (i = split("open setup close", phase, " "); i > 0 && has_phases(item); i--)
            ms += mean_ms(source, item, phase[i]) - least_ms(source, item, phase[i])
    return ms + 0
}

function least_ms(source, item, phase,    row) {
    row = row_key(source, item, phase)
    return has_row(row) ? RowMin[row] * RowRanks[row] / SourceRanks[source] : 0
}
