# The report: what was run, what the figures cover, the findings, and the choice of tables.

# Leaves the findings' order in order[].
function report(order) {
    read_all()
    find_all(order)
    if (Format == "csv")
        return csv_table(order)
    if (Format == "json") {
        totals_json()
        findings_table(order)
    } else {
        totals_text()
        findings_text(order)
    }
    tables()
    if (Format == "json")
        end_object()
}

function totals_text(    start) {
    if (Run["command"] != "")
        section(shorten(printable(Run["command"]), WIDTH - 1))
    else
        section("Output" (Run["id"] == "" ? "" : " of run " shorten(printable(Run["id"]), 60)))
    if ((start = Run["start"]) ~ /^[-0-9]+T[0-9:]+(\.[0-9]+)?Z$/)
        start = substr(start, 1, 10) " " substr(start, 12, 8) " UTC"
    if (Run["command"] != "" && (start != "" || Run["id"] != ""))
        paragraph("  ", (start == "" ? "Run " : "Started " shorten(printable(start), 40) \
                  (Run["id"] == "" ? "" : ", as run ")) shorten(printable(Run["id"] ""), 60) ".")
    headline()
    if (!is_unrecorded())
        paragraph("  ", coverage_text())
}

function coverage_text(    text) {
    text = Main == "traces" ? "The traces cover " ranks_covered("traces") "." wider_text() : \
           "The summary covers " ranks_covered("summary") \
           (Ranks ? ", and the traces " grouped(Ranks) : ", and there are no traces") "."
    if (has_output() && Job["basis"] != "wall" && SourceRanks[Main] > 1)
        text = text (Job["basis"] == "mean" ? " The time is the ranks' mean." : \
                     " It does not say when each rank wrote, so the time is " \
                     (Job["basis"] == "slowest" ? "the slowest rank's." : "that of the traced ranks."))
    if (Main == "summary" && Summary["overlapped"] && traces_rule_out_overlap())
        text = text " Some small calls have no place in time, so the output time leaves them out, and the " \
               "times by phase or name are scaled to it."
    else if (Main == "traces" ? Overlapped : Summary["overlapped"])
        text = text " Threads overlapped, so a time by phase or name is its share of all threads' time, " \
               "applied to the wall-clock time."
    if (Summary["children"])
        text = text " " children_text()
    if (Restarts)
        text = text " The job was restarted " counted(Restarts, "time") "."
    if ("paused" in Flaw)
        text = text " Tracing was paused for a while on " ranks_text(Flaw["paused"]) "."
    if ("stopped" in Flaw)
        text = text stopped_text() (Main == "summary" ? " The totals are the summary's, and are whole." : "")
    if ("discarded" in Flaw)
        text = text " Only the latest events were kept of " ranks_text(Flaw["discarded"]) "."
    if ("summary" in Companion && (Ranges["rank"] || Ranges["iteration"]))
        text = text " The summary cannot be filtered by rank or iteration, and is left out."
    return text
}

function traces_rule_out_overlap() {
    return UnderRun && !Overlapped && Ranks >= SourceRanks["summary"] && !Summary["children"] && !("stopped" in Flaw)
}

function children_text() {
    return "The " (Main == "summary" ? "figures include " : "traces leave out ") \
           children_count() "."
}

function ranks_covered(source) {
    return Run["ranks"] ? grouped(SourceRanks[source]) " of " counted(Run["ranks"], "rank") : \
           counted(SourceRanks[source], "rank") "; the job's size is not recorded"
}

function wider_text(    row) {
    if (SourceRanks["summary"] <= Ranks || !output_ms("summary"))
        return Ranks < Run["ranks"] ? " The figures leave out what the others wrote." : ""
    row = row_key("summary", RUN, "output")
    return " The summary has " counted(RowBytes[row], "byte") " from " \
           counted(SourceRanks["summary"], "rank") (Run["state"] == "running" ? ", as of when it was written." : ".")
}

function totals_json() {
    member("run", data_value(Run["id"] "", "text"))
    member("source", json_string(Main))
    member("ranks", data_value(Run["ranks"] ? Run["ranks"] : "", "count"))
    member("traced_ranks", decimal(Ranks + 0))
    member("summary_ranks", decimal(SourceRanks["summary"]))
    member("dumps", decimal(Job["dumps"]))
    member("unfinished_dumps", decimal(Job["unfinished"]))
    member("restarts", decimal(Restarts + 0))
    member("dropped_events", decimal(Flaw["dropped", "events"] + 0))
    member("ms", decimal(Job["ms"], 6))
    member("bytes", decimal(Job["bytes"]))
    member("mb_per_s", data_value(rate(Job["bytes"], Job["ms"]), "rate"))
    member("run_ms", data_value(Job["run_ms"] ? Job["run_ms"] : "", "ms"))
    member("output_share", data_value(output_share(), "share"))
    member("read_ms", decimal(Job["read_ms"], 6))
    member("read_bytes", decimal(Job["read_bytes"]))
    member("background_ms", decimal(Job["background_ms"], 6))
    member("program_ms", decimal(Job["program_ms"], 6))
    member("failed_dumps", decimal(Job["failed"]))
    member("command", data_value(Run["command"] "", "text"))
    member("stored_bytes", data_value(Job["stored_bytes"], "bytes"))
    member("read_mb_per_s", data_value(read_rate(Job["read_bytes"], Job["read_ms"]), "rate"))
    member("verdict", data_value(Findings ? "" : verdict_text(), "text"))
}

function findings_text(order,    i, f) {
    section("Findings")
    if (!Findings)
        paragraph("  ", verdict_text())
    for (i = 1; i <= Findings && (i <= 8 || "finding" in By); i++) {
        f = order[i]
        print "  " i ". " styled("1;33", Finding[f, "id"]) (Finding[f, "ms"] ? ", " duration(Finding[f, "ms"]) : "")
        paragraph("     ", Finding[f, "text"])
    }
    if (i <= Findings)
        print "  and " (Findings - i + 1) " more: see --by finding"
}

function findings_table(order,    i, f) {
    begin_table("findings", "")
    column("id", "", "text")
    column("rank", "", "digits")
    column("name", "", "text")
    column("ms", "", "ms")
    column("phase", "", "text")
    column("iteration", "", "digits")
    column("text", "", "text")
    column("rank_list", "", "text")
    for (i = 1; i <= Findings; i++) {
        cell(Finding[f = order[i], "id"])
        cell(Finding[f, "rank"])
        cell(ItemName[Finding[f, "item"]])
        cell(Finding[f, "ms"])
        cell(Finding[f, "phase"])
        cell(Finding[f, "iteration"])
        cell(Finding[f, "text"])
        cell(Finding[f, "ranks"])
    }
    end_table()
}

# Text has the usual tables unless others are asked for. JSON has both.
function tables(    usual, output, files) {
    usual = Format == "json" || Option["by"] == ""
    output = Format == "json" || (usual && has_output() && !(mainly_reads() && Job["ms"] < Job["read_ms"] / 2))
    if (output || "phase" in By)
        phase_table()
    if (Format == "json" || "api" in By)
        api_table()
    if (output || (usual && sum_files("mapped", "bytes", 0)) || "file" in By)
        files = file_table()
    if (output || "name" in By)
        name_table(files && Format == "text" && usual)
    if (Format == "text" && ((usual && is_reading_notable()) || "name" in By))
        read_table()
    if (output || "spread" in By)
        spread_table()
    if ("iteration" in By)
        iteration_table()
    if ("rank" in By)
        rank_table()
    if ("part" in By)
        part_table()
    if (usual || "description" in By)
        description_table()
    if (usual || "region" in By)
        region_table()
    if (usual || "mpi" in By)
        mpi_table()
    if (Option["mpi"] != "summary")
        mpi_rank_table()
    if (usual || "gpu" in By)
        gpu_table()
}

function csv_table(order) {
    if ("finding" in By)
        findings_table(order)
    else if (Option["mpi"] != "summary")
        mpi_rank_table()
    else if (Option["by"] != "")
        tables()
    else if (has_output() || Job["read_ms"] || Job["read_bytes"])
        name_table(0)
    else
        description_table()
}
