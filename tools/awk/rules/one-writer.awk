# The finding one-writer: one rank writes for all, while the others wait for it.
#
# Bytes alone do not show that, since the others may have gone on computing. Their time in MPI does.

function find_one_writer(    ranks, bytes, writer, mpi, own, waited, ms) {
    ranks = SourceRanks["summary"]
    if (Main != "summary" || Patterns || ranks < 2 || !Job["bytes"] || !(("mpi", "total") in ItemId) ||
        !has_row(mpi = row_key("summary", ItemId["mpi", "total"], "total")))
        return
    if ((writer = busiest_writer(bytes)) == "" || bytes[writer] < 0.95 * Job["bytes"] ||
        RowMinRank[mpi] != writer)
        return
    own = RowMin[mpi]
    ms = Job["ms"] - log_ms("summary", writer)
    waited = min((RowMs[mpi] - own) / (ranks - 1) - own, ms)
    if (!costs_the_run(ms) || waited < ms / 2)
        return
    add_finding("one-writer", writer, RUN, "flush", "", waited,
        "Rank " writer " wrote " (bytes[writer] < Job["bytes"] ? "nearly " : "") "everything, " \
        size_text(bytes[writer]) " in " duration(ms) ", and the other " \
        (ranks > 2 ? counted(ranks - 1, "rank") : "rank") " waited about " duration(waited) " in MPI. " \
        "Let all ranks write their own parts, with parallel HDF5 or MPI-IO, or let the writer work " \
        "while the others go on.")
}

# Fills bytes[rank] with what each wrote of the names of which it wrote most, logs aside.
function busiest_writer(bytes,    item, row, rank, writer, logs) {
    list_logs("summary", logs)
    for (item = 1; item <= Items; item++) {
        if (!is_written(item) || item in logs || !has_row(row = row_key("summary", item, "flush")))
            continue
        bytes[rank = RowMaxBytesRank[row]] += RowMaxBytes[row]
        if (writer == "" || bytes[rank] > bytes[writer])
            writer = rank
    }
    return writer
}
