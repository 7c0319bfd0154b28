# The finding frequent-sync: files are flushed or synced far more often than there are dumps.

function find_frequent_sync(    api, syncs, each, item, ms) {
    if (!has_layers())
        return
    syncs = calls_per_rank("^(hdf5|netcdf|mpi-io|posix) sync")
    each = syncs / max(Job["dumps"], 1)
    # A flush after every few bytes makes a dump of each.
    if (syncs < 16 || (each < 4 && (Job["bytes"] / SourceRanks["summary"] / syncs > 1e6 ||
                                    syncs < min(50, 4 * calls_per_rank("^(posix|stdio) close")))))
        return
    for (item = ITERATION; item <= Items; item++)
        ms += stake_layers(item, "^(hdf5|netcdf|mpi-io|posix) sync", 1 - 1 / max(each, 10))
    # What HDF5 writes in a flush is not told from what it writes in a close.
    if (main_api() == "hdf5")
        ms += stake_layers(ITERATION, " (write|wait)$", 0.9 * syncs / (syncs + calls_per_rank("^posix close")))
    if (!costs_the_run(ms = within_job(ms)) && !(each >= 4 && is_worth_saving(ms)))
        return drop_stakes()
    api = main_api()
    add_finding("frequent-sync", "", ITERATION, "close", "", ms,
        "A rank flushed or synced its files " counted(syncs, "time") ", once for every " \
        size_text(int(Job["bytes"] / SourceRanks["summary"] / syncs)) ". Each time it waits for the storage. Call " \
        for_api(api, "H5Fflush", "nc_sync", "ncmpi_sync", "Flush", "MPI_File_sync", "fsync") \
        (each < 4 ? " less often" : " once for a dump at most") ", or leave it to the close.")
}
