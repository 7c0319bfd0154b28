# The finding file-system: locks, NFS, or one stripe under many writers.

function find_file_system(    top, writers) {
    if (!has_layers() || Patterns || !(top = top_file("output", "ms")))
        return
    writers = is_shared_pattern(top) ? (file_fact(top, "aggregator_count") ? Files[top, "aggregator_count"] : Files[top, "ranks"]) : 1
    find_locks(file_fact(top, "file_system") ~ /^nfs/)
    if (writers >= 2 && file_fact(top, "stripe_count") == 1)
        blame_system(top, 1 - 1 / min(writers, 8), pattern_text(top) " lies on one stripe, and so on one server, under " \
                     counted(writers, "writer") ". Make its folder with lfs setstripe -c " min(writers, 32) \
                     ("mpi-io" in ApiTotal ? ", or set the MPI-IO hint striping_factor." : "."))
    else if (Files[top, "ranks"] >= 2 && file_fact(top, "file_system") ~ /^nfs/)
        blame_system(top, 0.5, grouped(Files[top, "ranks"]) " ranks write " pattern_text(top) " on NFS, which has one server and " \
                     "sends each file's data when it is closed or unlocked. Write to a parallel file system, or a node's own disk.")
}

function is_shared_pattern(i) {
    return file_fact(i, "files") < Files[i, "ranks"] * max(Job["dumps"], 1) / 2 + 1 && file_fact(i, "files") <= max(Job["dumps"], 1) ||
           file_figure(i, "collective", "calls")
}

function find_locks(on_nfs,    item, ms, most, top, own) {
    for (item = ITERATION; item <= Items; item++) {
        ms += own = stake_layers(item, "^posix lock", 1)
        if (own > most) {
            most = own
            top = item
        }
    }
    if (!costs_the_run(ms = within_job(ms + 0)))
        return drop_stakes()
    add_finding("file-system", "", top, "", "", ms,
        "A rank spent " duration(ms) " in " counted(calls_per_rank("^posix lock"), "call") " that lock files. " \
        (layer_sum(top, "^mpi-io ", "calls") ? \
         (on_nfs ? "MPI-IO locks around every write on NFS: write to a parallel file system." : \
          "MPI-IO locks for data sieving and in atomic mode: write collectively, or set the hint romio_ds_write=disable.") : \
         layer_sum(top, "^hdf5 ", "calls") ? "If no other process opens the file meanwhile, set HDF5_USE_FILE_LOCKING=FALSE." : \
         "Give each rank a file or a range of its own, and take no lock."))
}

# That share of the system's time, as far as it is the pattern's.
function blame_system(i, share, text,    item, ms) {
    for (item = ITERATION; item <= Items; item++)
        if (ItemKind[item] != "file" || ItemName[item] == Files[i, "pattern"])
            ms += stake_layers(item, "^(posix|stdio) (write|sync|close)", share)
    if (!costs_the_run(ms = min(ms + 0, share * file_figure(i, "output", "max_ms"))))
        return drop_stakes()
    add_finding("file-system", "", RUN, "flush", "", ms, text)
}
