# The job's figures, from the source that knows them best.
#
# Globals
#   Main     the source of the totals and the tables: "traces" or "summary"
#   Widest   the source that covers most ranks, which findings use
#   Job      the output's "ms" and "most_ms" (its upper bound), "bytes", "read_ms", "read_bytes",
#            "background_ms", "program_ms"; the whole "dumps", the "unfinished" and "failed" ones, the
#            time of those in "lost_ms", and "failed_calls"; "run_ms", or 0 if that is not known.
#            "basis" is "wall" for wall-clock time, "slowest" for the slowest rank's of an old summary,
#            or "mean" for the ranks' mean. "whole run" is true if run_ms is from start to end;
#            "stored_bytes" reached the file system, or "" if that is not known
#   JobDump  i -> the i-th dump, in the order of time; there are "count", of the "source"

function add_up_job(failed_bytes,    summary_ranks, current) {
    summary_ranks = SourceRanks["summary"]
    # A job that died after a mid-run summary has traces that go further than it.
    current = Run["state"] != "running" && !Restarts
    # Node files are a moment behind the traces, and count if they have more than those.
    if (Nodes["job"] != "" && (summary_ranks > Ranks || Summary["children"] || "stopped" in Flaw ||
                               Summary["bytes"] > RowBytes["traces", RUN, "output"] - failed_bytes))
        current = 1
    Widest = summary_ranks >= max(Ranks + 0, 1) && (current || summary_ranks > Ranks) ? "summary" : "traces"
    if (Patterns && Ranks && !output_ms("summary") && output_ms("traces"))
        Widest = "traces"
    Main = "traces"
    if (Widest == "summary" && (!Ranks || (!Wall["ms"] && !Traced["count"] && output_ms("summary")) ||
                                (current && "stopped" in Flaw) ||
                                (current && !Patterns && (Summary["has_job"] || summary_ranks > Ranks))))
        Main = "summary"
    if (Main == "summary" && Summary["has_job"])
        list_summary_dumps()
    else
        list_dumps(Traced, "traces")
    if (Main == "traces")
        job_of_traces(failed_bytes)
    else if (Summary["has_job"] && !Patterns)
        job_of_summary()
    else
        job_of_rows()
    find_run_time()
    Job["stored_bytes"] = current && summary_ranks == SourceRanks[Main] && sees_file_system() ? stored_bytes() : ""
}

function list_dumps(list, source,    i, dump, failed) {
    JobDump["source"] = source
    Job["dumps"] = Job["failed"] = Job["unfinished"] = Job["lost_ms"] = 0
    for (i = 1; i <= list["count"]; i++) {
        Job["dumps"] += whole_count(dump = JobDump[i] = list[i])
        if (!(dump in DumpFact) || is_whole(dump))
            continue
        Job["failed"] += failed = dump_fact(dump, "failed")
        Job["unfinished"] += dump_count(dump) - whole_count(dump) - failed
        Job["lost_ms"] += DumpMs[dump] * (1 - whole_count(dump) / dump_count(dump))
    }
    JobDump["count"] = i - 1
}

function list_summary_dumps(    i, k, dump, traced, same) {
    list_dumps(Summary, "summary")
    for (i = 1; i <= Traced["count"]; i++)
        same[DumpIteration[traced = Traced[i]], ++same[DumpIteration[Traced[i]]]] = Traced[i]
    for (i = 1; i <= Summary["count"]; i++) {
        dump = Summary[i]
        for (k = dump_count(dump) == 1 ? same[DumpIteration[dump]] : 0; k > 0; k--) {
            traced = same[DumpIteration[dump], k]
            # A trace's timestamps may be rounded down to the millisecond.
            if (DumpStart[traced] >= DumpStart[dump] - 2 && DumpEnd[traced] <= DumpEnd[dump] + 2 &&
                (!((traced, "file") in DumpFact) || index(DumpFact[traced, "pattern"], dump_file(dump) "\n")) &&
                (is_whole(traced) || !("stopped" in Flaw)))
                copy_traced_detail(dump, traced)
        }
    }
}

function copy_figures(from, names,    name, i) {
    for (i = split(names, name, " "); i > 0; i--)
        Job[name[i]] = from[name[i]] + 0
}

function job_of_traces(failed_bytes) {
    Job["basis"] = "wall"
    copy_figures(Wall, "ms most_ms read_ms background_ms program_ms")
    Job["bytes"] = RowBytes["traces", RUN, "output"] - failed_bytes
    Job["read_bytes"] = read_bytes("traces")
    Job["failed_calls"] = Failure["calls"] + 0
}

function job_of_summary() {
    Job["basis"] = "wall"
    copy_figures(Summary, "ms most_ms bytes read_ms read_bytes background_ms program_ms dumps failed " \
                          "failed_calls")
}

# An old summary, or some of a summary's names, tell how long each rank took but not when.
function job_of_rows(    row, item) {
    row = row_key("summary", RUN, "output")
    Job["basis"] = Patterns ? "mean" : RowMax[row] >= Wall["ms"] ? "slowest" : "traced"
    Job["ms"] = Job["most_ms"] = max(RowMax[row], Wall["ms"])
    Job["bytes"] = RowBytes[row]
    Job["read_bytes"] = read_bytes("summary")
    Job["read_ms"] = phase_ms("summary", "read") + 0
    Job["background_ms"] = Job["program_ms"] = Job["failed_calls"] = 0
    if (!Summary["has_job"])
        Job["dumps"] = max(max(int(ratio(RowCalls[row] + 0, RowRanks[row]) + 0.5) - Job["failed"], 0),
                           Job["dumps"])
}

function read_bytes(source,    item, bytes) {
    for (item = ITERATION; item <= Items; item++)
        if (has_row(row_key(source, item, "read")) && has_phases(item))
            bytes += RowBytes[source, item, "read"]
    return bytes + 0
}

# A share of the run needs the output of all the ranks, up to the run's end.
function find_run_time(    row, ms) {
    row = row_key("summary", RUN, "total")
    Job["whole run"] = has_row(row) && Run["state"] != "running" && !Restarts || Main == "summary" && has_row(row)
    if (Job["whole run"])
        Job["run_ms"] = max(Summary["has_job"] ? Summary["run_ms"] + 0 : RowMax[row], Job["ms"])
    else
        Job["run_ms"] = Filtered || Restarts || (ms = first_to_last()) < Job["ms"] + 1e-4 ? 0 : ms
}

# A dump that is shorter than the timestamps' unit has no span.
function first_to_last(    first, last, i) {
    if (!Traced["count"])
        return Wall["last"] - Wall["first"]
    first = Wall["ms"] ? min(Wall["first"], DumpStart[Traced[1]]) : DumpStart[Traced[1]]
    last = Wall["ms"] ? Wall["last"] : first
    for (i = 1; i <= Traced["count"]; i++)
        if (DumpEnd[Traced[i]] > last)
            last = DumpEnd[Traced[i]]
    return last - first
}

function has_output() {
    return JobDump["count"] || Job["ms"] || Job["dumps"] || Job["bytes"] || Job["failed"]
}

# Every program reads its settings, which is not worth a word.
function is_reading_notable() {
    return Job["read_bytes"] >= (has_output() ? max(65536, min(Job["bytes"] / 100, 1e6)) : 1) ||
           Job["read_ms"] >= max(50, 0.05 * max(Job["run_ms"], Job["ms"]))
}

# A program that is there to read may still write a log.
function mainly_reads() {
    return is_reading_notable() && !JobDump["count"] && Job["read_bytes"] >= Job["bytes"]
}

# The wall-clock time of one name is not recorded. It is taken as the name's share of the job's, so
# that ranks which took turns do not count as having written together.
function wall_share(row, ms, all_ms, wall_ms,    least) {
    least = has_row(row) ? max(RowMax[row], ms * SourceRanks[Main] / RowRanks[row]) : ms
    return min(max(ms * ratio(wall_ms, all_ms), least), wall_ms)
}

function item_rate(item,    row) {
    row = row_key(Main, item, "flush")
    return rate(row_bytes(row), wall_share(row, item_ms(Main, item), output_ms(Main), Job["ms"]))
}

# No memory gives a rank 200 GB/s. Then the time is elsewhere: that of a copy inside the kernel is output.
function read_rate(bytes, ms) {
    return bytes < 2e8 * ms * max(SourceRanks[Main], 1) ? rate(bytes, ms) : ""
}

# `all_ms` is a rank's mean time in reading.
function item_read_rate(item, all_ms,    row) {
    row = row_key(Main, item, "read")
    return read_rate(row_bytes(row), wall_share(row, mean_ms(Main, item, "read"), all_ms, Job["read_ms"]))
}
