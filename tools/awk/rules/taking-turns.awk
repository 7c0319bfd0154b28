# The finding taking-turns: ranks write one after another, and each waits for its turn.
#
# Ranks that only compute for different times write apart too. But they do not wait in MPI meanwhile.

function find_taking_turns(    row, mpi, logs, ms, item, writers) {
    if (Main != "summary" || Patterns || !Summary["has_job"] || !has_row(row = row_key("summary", RUN, "output")) ||
        !has_row(mpi = mpi_row()) || has_finding("one-writer"))
        return
    ms = Job["ms"] - RowMax[row]
    if (Job["ms"] < 0.8 * RowMs[row] || ms < 0.4 * Job["ms"] || row_mean(mpi) < ms / 4 || !costs_the_run(ms) ||
        !are_dumps_unbroken())
        return
    list_logs("summary", logs)
    for (item = ITERATION; item <= Items; item++)
        if (has_phases(item) && !(item in logs) && has_row(row_key("summary", item, "flush")))
            writers += RowRanks["summary", item, "flush"]
    if (writers < 2)
        return
    for (item = ITERATION; item <= Items; item++)
        if (has_phases(item) && !(item in logs))
            stake_output(item, ms / Job["ms"])
    add_finding("taking-turns", "", RUN, "flush", "", ms,
        "The ranks wrote one after another: none took over " duration(RowMax[row]) ", but together they took " \
        duration(Job["ms"]) ", and waited in MPI meanwhile. Let them write at once, " \
        for_api(main_api(), "with H5Pset_fapl_mpio", "with nc_create_par", "in collective mode", "into one stream that all open",
                "with MPI_File_write_at_all", "each at its own offset or into a file of its own") ".")
}

# One turn follows the other at once.
function are_dumps_unbroken(    i, span) {
    for (i = 1; i <= Summary["count"]; i++)
        span += DumpEnd[Summary[i]] - DumpStart[Summary[i]]
    return span < 2 * (Job["ms"] + Job["program_ms"])
}
