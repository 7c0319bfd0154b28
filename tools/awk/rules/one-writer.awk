# The finding one-writer: one rank, or one aggregator, writes for all while the others wait for it.
#
# Bytes alone do not show that, since the others may have gone on computing. Their time in MPI does.

function find_one_writer(    mpi) {
    if (Main != "summary" || Patterns || SourceRanks["summary"] < 2 || !Job["bytes"] || !has_row(mpi = mpi_row()))
        return
    if (!find_gathering_writer(mpi, SourceRanks["summary"]))
        find_one_aggregator(SourceRanks["summary"])
}

function find_gathering_writer(mpi, ranks,    bytes, logs, writer, item, ms, waited) {
    list_logs("summary", logs)
    if ((writer = busiest_writer(bytes, logs)) == "" || bytes[writer] < 0.95 * Job["bytes"] || RowMinRank[mpi] != writer)
        return 0
    ms = Job["ms"] - log_ms(logs, writer)
    waited = min((RowMs[mpi] - RowMin[mpi]) / (ranks - 1) - RowMin[mpi], ms)
    if (!costs_the_run(ms) || waited < ms / 2)
        return 0
    for (item = ITERATION; item <= Items; item++)
        if (has_phases(item) && !(item in logs))
            stake_output(item, 1 - 1 / ranks)
    add_finding("one-writer", writer, RUN, "flush", "", waited * (1 - 1 / ranks),
        "Rank " writer " wrote " (bytes[writer] < Job["bytes"] ? "nearly " : "") "everything, " \
        size_text(bytes[writer]) " in " duration(ms) ", and the other " \
        (ranks > 2 ? counted(ranks - 1, "rank") : "rank") " waited about " duration(waited) " in MPI. " \
        "Let each rank write its own part, " \
        for_api(main_api(), "with H5Pset_fapl_mpio", "with nc_create_par", "with ncmpi_put_vara_all", "into one stream that all open",
                "with MPI_File_write_at_all", "into a file of its own or with MPI-IO") ", or let the writer work while the others go on.")
    return 1
}

# Fills bytes[rank] with what each wrote of the names of which it wrote most, logs aside.
function busiest_writer(bytes, logs,    item, row, rank, writer) {
    for (item = 1; item <= Items; item++) {
        if (!is_written(item) || item in logs || !has_row(row = row_key("summary", item, "flush")))
            continue
        bytes[rank = RowMaxBytesRank[row]] += RowMaxBytes[row]
        if (writer == "" || bytes[rank] > bytes[writer])
            writer = rank
    }
    return writer
}

# Fills ms[rank] with what each is known to have spent in storing a library's data, and returns the most.
function storing_ms(ms,    item, row, most) {
    for (item = ITERATION; item <= Items; item++)
        if (has_row(row = row_key("summary", item, "posix write")) && !is_independent(item))
            most = max(most, ms[RowMaxRank[row]] += RowMax[row])
    return most + 0
}

# ADIOS2's ranks wait for their aggregator in shared memory, as a step ends.
function waiting_ms() {
    return api_ms("mpi") + api_ms("mpi-io") + ApiTotal["adios2", "sync", "ms"] + ApiTotal["adios2", "close", "ms"]
}

# One for each node is what libraries choose, and right for a few ranks. So the floor is high.
function find_one_aggregator(ranks,    item, row, bytes, own, writer, ms) {
    for (item = ITERATION; item <= Items; item++)
        if (has_row(row = row_key("summary", item, "posix write")) && !is_independent(item)) {
            bytes[RowMaxBytesRank[row]] += RowMaxBytes[row]
            writer = writer == "" || bytes[RowMaxBytesRank[row]] > bytes[writer] ? RowMaxBytesRank[row] : writer
        }
    storing_ms(own)
    if (ranks < 3 || writer == "" || bytes[writer] < 0.95 * stored_bytes() || own[writer] < 0.6 * Job["ms"] ||
        RowMaxBytes["summary", RUN, "output"] > 0.9 * Job["bytes"] || waiting_ms() < own[writer] * (ranks - 1) / 2)
        return
    for (item = ITERATION; item <= Items; item++)
        ms += is_independent(item) ? 0 : stake_layers(item, "^posix write", 1 - 1 / ranks)
    if (ms < 400 || ms < 0.25 * Job["run_ms"])
        return drop_stakes()
    add_finding("one-writer", writer, RUN, "flush", "", within_job(ms),
        "Rank " writer " was the only aggregator: it stored " size_text(bytes[writer]) " in " duration(own[writer] + 0) \
        ", while the other " counted(ranks - 1, "rank") " waited. If the file system takes several writers at once, " \
        (main_api() == "adios2" ? "raise the engine's parameter NumAggregators." : \
         "raise the MPI-IO hint cb_nodes, and within one node set cb_config_list=*:* too."))
}
