# The finding failed: dumps, or calls that should have written, did not succeed.

function find_failed(    dumps, calls, i, first, text) {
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
    add_finding("failed", Failure["rank"] "", RUN, "", first "", dumps ? Job["lost_ms"] : 0,
                text "Check the job's log, and the space, quota and permissions where it writes.")
}
