# What the timeline's page tells of the whole job, beyond the report's JSON.

function page_job(findings,    text, n, i) {
    member("started", data_value(Run["start"] "", "text"))
    member("summary_start", data_value(Summary["start"] ? Summary["start"] : "", "ms"))
    member("whole_run", Job["whole run"] ? "true" : "false")
    member("dumps_source", json_string(JobDump["source"]))
    member("reads", is_reading_notable() ? "true" : "false")
    member("coverage", json_string(coverage_text()))
    member("filters", data_value(filters_text(), "text"))
    member("has_holes", Patterns || "stopped" in Flaw || "dropped" in Flaw || "discarded" in Flaw || "paused" in Flaw ? \
           "true" : "false")
    member("untraced", data_value(untraced_text(), "text"))
    begin_table("headline", "")
    column("text", "", "text")
    n = headline_texts(text)
    for (i = 1; i <= n; i++)
        if (text[i] != "")
            cell(text[i])
    end_table()
    page_dumps()
    page_layers()
    page_leads(findings)
}

function filters_text(    text, i) {
    text = (Ranges["rank"] ? " --rank " Option["rank"] : "") (Ranges["iteration"] ? " --iteration " Option["iteration"] : "")
    for (i = 1; i <= Patterns; i++)
        text = text " --name " Pattern[i]
    return substr(text, 2)
}

# What the lanes lack, although their ranks are traced.
function untraced_text() {
    return substr(("stopped" in Flaw ? stopped_text() : "") \
                  (Summary["children"] ? " The traces leave out " children_count() "." : ""), 2)
}

function page_dumps(    i, dump, stream, streams, first, n, late) {
    list_late_ranks(late)
    begin_table("dumps", "")
    column("iteration", "", "text")
    column("state", "", "text")
    column("stream", "", "count")
    column("count", "", "count")
    column("start", "", "ms")
    column("end", "", "ms")
    column("ms", "", "ms")
    column("bytes", "", "bytes")
    column("late_rank", "", "digits")
    column("wait_ms", "", "ms")
    for (i = 1; i <= JobDump["count"]; i++) {
        stream = stream_of(dump = JobDump[i])
        # A dump that stopped short may lack some of its stream's names.
        if (!(stream in streams) && !is_whole(dump) && ("latest", dump_pattern(dump)) in streams)
            stream = streams["latest", dump_pattern(dump)]
        if (!(stream in streams))
            first[streams[stream] = ++n] = dump
        streams["latest", dump_pattern(dump)] = stream
        cell(DumpIteration[dump] "")
        cell(dump_fact(dump, "failed") ? "failed" : is_whole(dump) ? "whole" : "unfinished")
        cell(streams[stream] - 1)
        cell(dump_count(dump))
        cell(DumpStart[dump])
        cell(DumpEnd[dump])
        cell(DumpMs[dump] + 0)
        cell(DumpBytes[dump] + 0)
        late_cells(dump, late)
    }
    end_table()
    begin_table("streams", "")
    column("pattern", "", "text")
    column("longest", "", "text")
    for (i = 1; i <= n; i++) {
        cell(dump_pattern(dump = first[i]))
        cell(dump in DumpItem && DumpItem[dump] > ITERATION ? item_text(folded_item(DumpItem[dump])) : "")
    }
    end_table()
}

function dump_pattern(dump) {
    return (dump, "file") in DumpFact ? DumpFact[dump, "file"] "" : \
           (dump, "pattern") in DumpFact ? substr(DumpFact[dump, "pattern"], 2) : ""
}

# Fills late[iteration] with the rank of its longest wait, and late["rank", rank] too, as far as a
# finding names that rank.
function list_late_ranks(late,    i, k, iteration, most) {
    for (k = 1; k <= Findings; k++)
        for (i = 1; i <= Waited["count"] && Finding[k, "id"] == "late-rank"; i++) {
            if (!is_listed(Waited[i, "rank"], Finding[k, "ranks"]))
                continue
            late["rank", Waited[i, "rank"]] = 1
            if ((iteration = Waited[i, "iteration"]) != "" && Waited[i, "ms"] > most[iteration]) {
                most[iteration] = Waited[i, "ms"]
                late[iteration] = Waited[i, "rank"]
            }
        }
}

function is_listed(rank, list,    range, bound, i) {
    for (i = split(list, range, ","); i > 0; i--)
        if (split(range[i] "-" range[i], bound, "-") && rank + 0 >= bound[1] + 0 && rank + 0 <= bound[2] + 0)
            return 1
    return 0
}

# Dumps of several streams may have one number, and a wait in its phases cannot outlast a dump.
function late_cells(dump, late,    iteration, rank, ms) {
    iteration = DumpIteration[dump] ""
    if (mpi_wait(dump) && ("rank", DumpFact[dump, "late"]) in late) {
        rank = DumpFact[dump, "late"]
        ms = mpi_wait(dump)
    } else if (iteration in late && Waited[iteration, "all"] && Waited[iteration, "all"] <= DumpMs[dump] + 2) {
        rank = late[iteration]
        ms = Waited[iteration, "all"]
    }
    cell(rank "")
    cell(ms == "" ? "" : ms)
}

# A trace has only the outermost calls, so an interval gets the layers of its name.
function page_layers(    item, i, row) {
    begin_table("layers", "")
    column("item", "", "count")
    column("layer", "", "text")
    column("calls", "", "count")
    column("bytes", "", "bytes")
    column("ms", "", "ms")
    for (item = ITERATION; item <= Items && Ranks; item++)
        for (i = 1; item in Layer && i <= Layer[item]; i++) {
            cell(item)
            cell(Layer[item, i])
            cell(row_calls(row = row_key("summary", item, Layer[item, i])))
            cell(row_bytes(row))
            cell(mean_ms("summary", item, Layer[item, i]))
        }
    end_table()
}

# For each of the report's findings, what the page needs to find its place among the intervals.
function page_leads(findings,    i, f) {
    begin_table("leads", "")
    column("item", "", "count")
    column("iteration", "", "text")
    column("latest", "", "digits")
    column("wait_item", "", "count")
    column("wait_phase", "", "text")
    column("loss_item", "", "count")
    column("loss_phase", "", "text")
    for (i = 1; i <= Findings; i++) {
        cell(Finding[f = findings[i], "item"] > ITERATION ? Finding[f, "item"] : "")
        cell(Finding[f, "iteration"] "")
        cell(Finding[f, "latest"] "")
        cell(Finding[f, "wait item"] > RUN ? Finding[f, "wait item"] : "")
        cell(Finding[f, "wait phase"] "")
        cell(Finding[f, "loss item"] "")
        cell(Finding[f, "loss phase"] "")
    }
    end_table()
}
