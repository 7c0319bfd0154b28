# The finding repeated-read: the job reads the same data several times, as when every rank reads all of it.
#
# A library hands over more than a compressed file holds, so the file system's bytes have to agree.

function find_repeated_read(    i, held, bytes, top, most, times, item, ms, ranks) {
    for (i = has_layers() && !Patterns ? Files["count"] : 0; i > 0; i--) {
        held = file_fact(i, "largest_input") * file_fact(i, "files")
        bytes = min(file_figure(i, "read", "bytes"), system_total("read", "bytes"))
        if (held && !file_figure(i, "output", "bytes") && bytes >= 1.75 * held && bytes >= 1e6 && file_figure(i, "read", "ms") > most) {
            most = file_figure(top = i, "read", "ms")
            times = bytes / held
        }
    }
    if (!top)
        return
    ranks = Files[top, "ranks"]
    ms = most / ranks * (1 - 1 / times)
    if (!is_worth_saving(ms))
        return
    most = ms
    for (item = 1; item <= Items; item++)
        if (ItemKind[item] != "file" || ItemName[item] == Files[top, "pattern"])
            most -= stake_up_to(item, "read", min(most, row_mean(row_key(Widest, item, "read")) * (1 - 1 / times)))
    add_finding("repeated-read", "", ("file", Files[top, "pattern"]) in ItemId ? ItemId["file", Files[top, "pattern"]] : RUN, "read", "", ms,
        pattern_text(top) " was read " figure(fixed(times, 1) + 0) " times over: " \
        (ranks > 1 ? "each of " grouped(ranks) " ranks read " : "that is ") size_text(file_figure(top, "read", "bytes") / ranks) ". " \
        (ranks > 1 ? "Let each rank read only its own part, or let one read and call MPI_Bcast." : "Keep what has been read."))
}
