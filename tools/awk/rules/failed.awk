# The finding failed: dumps, or calls that should have written, did not succeed.

function find_failed(    dumps, calls, i, first, text, error) {
    # A filter by name takes the totals from the traces, which may lack the rank that failed.
    dumps = max(Job["failed"], Widest == "summary" ? Summary["failed"] + 0 : 0)
    calls = Job["failed_calls"]
    if (!dumps && !calls)
        return
    for (i = JobDump["count"]; i > 0; i--)
        if (dump_fact(JobDump[i], "failed"))
            first = DumpIteration[JobDump[i]]
    if (dumps)
        text = counted(dumps, "dump") " failed" \
               (first == "" ? "" : (dumps > 1 ? ", first" : ":") " iteration " first) ". " \
               (dumps > 1 ? "Their" : "Its") " time counts as output, and the bytes do not. "
    if (calls)
        text = text counted(calls, "call") " to write, flush or close failed" \
               (Failure["item"] > ITERATION ? ", among them a write of " item_text(Failure["item"]) : "") ". "
    if (Failure["why"] != "")
        text = text "Rank " Failure["rank"] " gave the reason: " shorten(printable(Failure["why"]), 300) ". "
    if ((error = pattern_fact("errno")) != "" && Failure["why"] == "")
        text = text "The system's error was " error_text(error) ". "
    add_finding("failed", Failure["rank"] "", RUN, "", first "", dumps ? Job["lost_ms"] : 0,
                text "Check the job's log" (error == "" ? ", and the space, quota and permissions where it writes." : "."))
}

# These numbers are the same on x86, Arm, POWER and RISC-V.
function error_text(error,    known, at) {
    known = ";1 EPERM: not permitted;2 ENOENT: the folder does not exist;5 EIO: the storage has failed;" \
            "13 EACCES: no permission;20 ENOTDIR: a file stands in a folder's place;23 ENFILE: the node has too many open files;" \
            "24 EMFILE: too many open files, see ulimit -n;27 EFBIG: the file is too large, see ulimit -f;" \
            "28 ENOSPC: no space is left;30 EROFS: the file system is read-only;107 ENOTCONN: the file system is not connected;" \
            "110 ETIMEDOUT: the file system does not answer;116 ESTALE: the file has gone from its server;122 EDQUOT: the quota is used up;"
    if (!(at = index(known, ";" error " ")))
        return "number " error
    known = substr(known, at + length(error) + 2)
    return substr(known, 1, index(known, ";") - 1)
}
