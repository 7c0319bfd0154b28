# One run, boiled down to the measures that diff.awk compares.
#
# Measures are per dump or per call, so that runs of different lengths compare. A whole dump's is
# wall-clock time, and the others are means over ranks. Dumps that failed or are unfinished never count.
# Reading is per run, since a restart does not grow with its length.

# Prints what the report would say of the run. Its dumps may not all be whole, and it then has to be
# read again, with the option "whole", for the measures.
function measures() {
    read_all()
    if (!Option["whole"])
        print_overview()
    if (Option["whole"] || all_are_whole())
        print_measures()
}

function print_overview(    order) {
    find_all(order)
    if (Job["failed"])
        warn(Option["title"] " has " counted(Job["failed"], "failed dump") "; only its whole dumps count")
    else if (has_finding("incomplete"))
        warn(Option["title"] " is incomplete; only its whole dumps count")
    print "overview", decimal(Job["run_ms"], 6), decimal(Job["ms"], 6), decimal(Job["bytes"]),
          Findings ? Finding[order[1], "id"] : "-", Job["whole run"] ? 1 : 0
}

function print_measures(    source, item) {
    print "run", SourceRanks[Main], decimal(Job["dumps"], 3), decimal(ratio(whole_bytes(), Job["dumps"])),
          decimal(Job["read_bytes"]), decimal(read_rate(Job["read_bytes"], Job["read_ms"]) + 0, 4), is_reading_notable()
    measure(RUN, "output", whole_ms(), Job["dumps"], "dump")
    if ((source = source_of_whole_dumps()) != "")
        measure_phases(source)
    measure_reading()
    source = region_source()
    for (item = 1; item <= Items; item++)
        if (ItemKind[item] ~ TIMERS || ItemKind[item] == "note")
            measure_timer(item, row_key(ItemKind[item] == "note" ? "traces" : source, item, "total"))
    measure_streams()
}

# The whole dumps of each pattern of files.
function measure_streams(    i, dump, item, list, n, ms, count) {
    for (i = 1; i <= JobDump["count"]; i++) {
        if (dump_file(dump = JobDump[i]) == "")
            continue
        if (!((item = item_id("file", dump_file(dump))) in count))
            list[++n] = item
        count[item] += whole_count(dump)
        ms[item] += DumpMs[dump] * whole_count(dump) / dump_count(dump)
    }
    for (i = 1; i <= n; i++)
        measure(list[i], "output", ms[list[i]], count[list[i]], "dump")
}

function all_are_whole() {
    return !Job["failed"] && !Job["unfinished"]
}

function whole_ms() {
    return all_are_whole() ? Job["ms"] : sum_over_whole(DumpMs)
}

function whole_bytes() {
    return Job["unfinished"] ? sum_over_whole(DumpBytes) : Job["bytes"]
}

function sum_over_whole(figure_of,    i, sum) {
    for (i = 1; i <= JobDump["count"]; i++)
        sum += figure_of[JobDump[i]] * whole_count(JobDump[i]) / dump_count(JobDump[i])
    return sum + 0
}

# For this view the traces' rows leave out the iterations that are not whole. They cannot leave out
# such rounds, nor can the summary's; then there is no source.
function source_of_whole_dumps(    i) {
    if (all_are_whole() || !Job["dumps"])
        return Job["dumps"] ? Main : ""
    for (i = 1; i <= Traced["count"]; i++)
        if (Traced[i] in RoundRanks && !is_whole(Traced[i]))
            return ""
    return Ranks && Ranks >= SourceRanks[Main] && (Main == "traces" || !("stopped" in Flaw)) ? "traces" : ""
}

function measure_phases(source,    dumps, phase, item) {
    # Where one rank writes for all, the others have no dumps.
    dumps = max(Job["dumps"], ratio(row_calls(row_key(source, RUN, "output")), SourceRanks[source]))
    for (phase = OPEN; phase <= CLOSE; phase++)
        measure(RUN, PhaseName[phase], phase_ms(source, PhaseName[phase]), dumps, "dump")
    for (item = 1; item <= Items; item++)
        if (is_written(item))
            for (phase = SETUP; phase <= OTHER; phase++)
                measure(item, PhaseName[phase], mean_ms(source, item, PhaseName[phase]),
                        min(dumps_with(source, item), dumps), "dump")
}

function measure_reading(    item) {
    measure(RUN, "read", Job["read_ms"], Job["read_ms"] || Job["read_bytes"], "run")
    for (item = 1; item <= Items; item++)
        if (is_written(item))
            measure(item, "read", mean_ms(Main, item, "read"), has_row(row_key(Main, item, "read")), "run")
}

# An item that is not in every dump is measured per dump that has it. A watched dataset may be set up
# once, and then written in each.
function dumps_with(source, item,    row) {
    row = row_key(source, item, item in ItemApi ? "flush" : "setup")
    return has_row(row) ? row_calls(row) / RowRanks[row] : 0
}

function measure_timer(item, row) {
    if (has_row(row))
        measure(item, "total", row_mean(row), RowCalls[row] / RowRanks[row], "call")
}

function measure(item, phase, ms, count, per,    name) {
    name = ItemName[item]
    gsub(/\\/, "&&", name)
    if (count > 0)
        print "measure", ItemKind[item], phase, per, decimal(ms / count, 9), decimal(count, 3),
              "=" printable(name)
}
