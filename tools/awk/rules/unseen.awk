# The finding unseen: the job moved data in ways that no watched call shows.

function find_unseen(    text) {
    if ((text = unwatched_text() mapped_text()) != "")
        add_finding("unseen", "", RUN, "", "", 0, substr(text, 2) " The time and bytes here leave that out.")
}

# The kernel counts whole pages, and again each time that a call changes one that has gone to the disk.
# It also counts a write that is still under way, which a job that has not ended may have,
# and the 8 MB of scratch files with which Open MPI starts.
function unwatched_text(    kernel, seen, slack, op, i) {
    if (!("kernel_bytes" in Summary) || Run["state"] == "running")
        return ""
    kernel = Summary["kernel_bytes"]
    seen = (sees_file_system() ? system_total("write", "bytes") : Summary["bytes"]) + sum_files("output", "bytes", 1)
    slack = sum_files("output", "calls", 1) + (sees_file_system() ? 0 : sum_files("output", "calls", 0))
    for (i = split("open define write sync meta", op, " "); i > 0; i--)
        slack += system_total(op[i], "calls")
    slack *= 8192
    if (kernel < 1.5 * seen + slack || kernel < seen + slack + 16e6)
        return ""
    return " The kernel counted " size_text(kernel) " written by the job, and the watched calls account for " \
           (seen ? size_text(seen) : "none") " of it. The rest went through mapped files, direct system " \
           "calls, io_uring, a statically linked program, or an API that --apis left out."
}

function mapped_text(    bytes, i, patterns) {
    bytes = sum_files("mapped", "bytes", 0)
    if (bytes < 1e6 || bytes < 0.05 * (Summary["bytes"] + Summary["read_bytes"]))
        return ""
    for (i = 1; i <= Files["count"]; i++)
        patterns += !file_fact(i, "apart") && file_figure(i, "mapped", "bytes") > 0
    return " The job mapped " size_text(bytes) " of " pattern_text(top_file("mapped", "bytes")) \
           and_others(patterns - 1) " into memory, where reading and writing cannot be measured."
}
