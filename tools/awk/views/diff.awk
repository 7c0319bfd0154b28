# Runs side by side. Each run is boiled down by measures.awk in a process of its own, and one more
# process compares those.
#
# Globals
#   Runs       how many runs there are; RunFact has the "label", "ranks", "dumps", "bytes",
#              "read_bytes" and "read_rate" of each; its "run_ms", output "ms", "share" and "rate", and
#              first "finding", as in its report; "whole run" if run_ms is from start to end; and
#              "reads" if any has read more than its settings
#   Measure    (item, phase, "id") -> measure; (measure, what) -> its "item", "phase" and "per"; there
#              are Measures
#   Value, Count   (run, measure) -> milliseconds per dump, run or call, and how many there were

# Returns the exit status.
function diff(    run, slower) {
    read_runs()
    for (run = 1; run <= Runs; run++)
        read_measures(run)
    compare_streams()
    if (Format == "text") {
        runs_table()
        scaling_table()
        diff_text("dump", "Output, by change (UNIT per dump)")
        paragraph("  ", mixture_text())
        diff_text("run", "Reading, by change (UNIT per run)")
        diff_text("call", "Regions, by change (UNIT per call)")
    } else {
        if (Format == "json")
            runs_table()
        changes_table()
    }
    slower = Option["threshold"] != "" && check_threshold()
    if (Format == "json") {
        member("slower", Option["threshold"] == "" ? "null" : slower ? "true" : "false")
        end_object()
    }
    return slower ? 3 : 0
}

function read_runs(    line) {
    for (Runs = 0; (Runs + 1) in Path; ) {
        split(Option["measures" (++Runs)], line, "\n")
        $0 = line[1]
        RunFact[Runs, "run_ms"] = number($2) ? number($2) : ""
        RunFact[Runs, "ms"] = number($3)
        RunFact[Runs, "share"] = number($2) ? number($3) / number($2) : ""
        RunFact[Runs, "rate"] = rate(number($4), number($3))
        RunFact[Runs, "finding"] = $5 == "-" ? "" : $5 ""
        RunFact[Runs, "whole run"] = number($6)
        $0 = line[2]
        RunFact[Runs, "label"] = Path[Runs]
        RunFact[Runs, "ranks"] = number($2)
        RunFact[Runs, "dumps"] = number($3)
        RunFact[Runs, "bytes"] = number($4)
        RunFact[Runs, "read_bytes"] = number($5)
        RunFact[Runs, "read_rate"] = number($6) ? number($6) : ""
        RunFact["reads"] += $7
    }
}

function read_measures(run,    line, n, i, id) {
    n = split(Option["measures" run], line, "\n")
    for (i = 3; i <= n; i++) {
        $0 = line[i]
        if ($4 == "run" && !RunFact["reads"])
            continue
        id = measure_id(item_id($2, unescape(substr($0, index($0, "=") + 1))), $3 "", $4 "")
        Value[run, id] = number($5)
        Count[run, id] = number($6)
        note_measure(run, id)
    }
    if (!id)
        fail(RunFact[run, "label"] ": there is no whole dump and no region to compare, nor any reading")
}

function measure_id(item, phase, per) {
    if (!((item, phase, "id") in Measure)) {
        Measure[item, phase, "id"] = ++Measures
        Measure[Measures, "item"] = item
        Measure[Measures, "phase"] = phase
        Measure[Measures, "per"] = per
    }
    return Measure[item, phase, "id"]
}

function value_of(run, id) {
    return (run, id) in Value ? Value[run, id] : ""
}

function difference(run, id) {
    return is_mixture(run, id) ? "" : rounded(value_of(run, id) - value_of(1, id))
}

function change(run, id) {
    return (run, id) in Value && value_of(1, id) + 0 > 0 && !is_mixture(run, id) ? difference(run, id) / Value[1, id] : ""
}

# What the change would add to a run as long as the first.
function impact(run, id) {
    return difference(run, id) * Count[(1, id) in Value ? 1 : run, id]
}

function rank_measures(order,    id, run, key) {
    for (id = 1; id <= Measures; id++) {
        key[id] = 0
        for (run = 2; run <= Runs; run++)
            key[id] = min(key[id], -abs(Measure[id, "per"] == "dump" ? difference(run, id) : impact(run, id)))
        if (Measure[id, "item"] == RUN && Measure[id, "phase"] ~ /^(output|read)$/)
            key[id] = -1e300
        else if (is_stream(id))
            key[id] -= 1e12
    }
    sort_indexes(key, Measures, order)
}

function run_letter(run) {
    return Runs <= 26 ? substr("ABCDEFGHIJKLMNOPQRSTUVWXYZ", run, 1) : "#" run
}

function runs_table(    run) {
    begin_table("runs", "Runs")
    column("", " ", "text")
    column("path", "run", "text")
    column("ranks", "ranks", "count")
    column("dumps", "dumps", "count")
    column("bytes_per_dump", "MB per dump", "bytes")
    column("read_bytes", RunFact["reads"] ? "MB read" : "", "bytes")
    column("read_mb_per_s", RunFact["reads"] ? "MB/s read" : "", "rate")
    overview_columns(0)
    for (run = 1; run <= Runs; run++) {
        cell(run_letter(run))
        cell(RunFact[run, "label"])
        cell(RunFact[run, "ranks"])
        cell(RunFact[run, "dumps"])
        cell(RunFact[run, "bytes"])
        cell(RunFact[run, "read_bytes"])
        cell(RunFact[run, "read_rate"])
        overview_cells(run)
    }
    end_table()
}

# For people only: the table of runs has no room for these columns.
function scaling_table(    run, partial) {
    begin_table("", "Whole runs (UNIT)")
    column("", " ", "text")
    column("", "ranks", "count")
    overview_columns(1)
    for (run = 1; run <= Runs; run++) {
        cell(run_letter(run))
        cell(RunFact[run, "ranks"])
        overview_cells(run)
        if (RunFact[run, "run_ms"] != "" && !RunFact[run, "whole run"])
            partial = partial ", " run_letter(run)
    }
    end_table()
    if (partial != "")
        paragraph("  ", "For " substr(partial, 3) " the run time and the share are only from first to last output.")
}

function overview_columns(shown) {
    column("run_ms", shown ? "run time" : "", "ms")
    column("output_ms", shown ? "output" : "", "ms")
    column("output_share", shown ? "share" : "", "share")
    column("mb_per_s", shown ? "MB/s" : "", "rate")
    column("finding", shown ? "first finding" : "", "text")
}

function overview_cells(run) {
    cell(RunFact[run, "run_ms"])
    cell(RunFact[run, "ms"])
    cell(RunFact[run, "share"])
    cell(RunFact[run, "rate"])
    cell(Format == "text" && RunFact[run, "finding"] == "" ? "none" : RunFact[run, "finding"])
}

function measure_text(id,    item) {
    item = Measure[id, "item"]
    if (item == RUN)
        return Measure[id, "phase"] == "output" ? "whole dump" : \
               "all " (Measure[id, "phase"] == "read" ? "reading" : Measure[id, "phase"])
    if (is_stream(id))
        return "dump of " short_name(item)
    return short_name(item) (Measure[id, "per"] == "dump" ? " " Measure[id, "phase"] : "")
}

function diff_text(per, title,    order, i, id, run, shown, more) {
    rank_measures(order)
    begin_table("", title)
    column("", per == "dump" ? "name and phase" : "name", "text")
    for (run = 1; run <= Runs; run++)
        column("", run_letter(run), "ms")
    if (Runs == 2) {
        column("", "B - A", "ms")
        column("", "change", "change")
    }
    for (i = 1; i <= Measures; i++) {
        if (Measure[id = order[i], "per"] != per || is_idle(id))
            continue
        if (++shown > 15 && !Option["all"]) {
            more++
            continue
        }
        cell(measure_text(id))
        for (run = 1; run <= Runs; run++)
            cell(value_of(run, id))
        if (Runs == 2) {
            cell(difference(2, id))
            cell(change(2, id))
        }
    }
    end_table()
    if (more)
        print "  and " grouped(more) " more: see --all"
}

function is_idle(id,    run) {
    if (is_redundant(id))
        return 1
    for (run = 1; run <= Runs; run++)
        if (value_of(run, id) + 0 > 0)
            return 0
    return Measure[id, "phase"] != "output"
}

function changes_table(    order, i, id, run) {
    rank_measures(order)
    begin_table("measures", "")
    column("path", "", "text")
    column("ranks", "", "count")
    column("kind", "", "text")
    column("name", "", "text")
    column("phase", "", "text")
    column("per", "", "text")
    column("count", "", "count")
    column("ms", "", "ms")
    column("difference_ms", "", "ms")
    column("change", "", "change")
    if (Format == "csv")
        overview_columns(0)
    for (i = 1; i <= Measures; i++)
        for (run = 1; run <= Runs; run++) {
            if (!((run, id = order[i]) in Value) || is_redundant(id))
                continue
            cell(RunFact[run, "label"])
            cell(RunFact[run, "ranks"])
            cell(ItemKind[Measure[id, "item"]])
            cell(ItemName[Measure[id, "item"]])
            cell(Measure[id, "phase"])
            cell(Measure[id, "per"])
            cell(Count[run, id])
            cell(Value[run, id])
            cell(difference(run, id))
            cell(change(run, id))
            if (Format == "csv")
                overview_cells(run)
        }
    end_table()
}

# A small row may double by chance, so a slowdown also has to be worth something in all.
function check_threshold(    order, limit, i, id, run, slower, text) {
    rank_measures(order)
    limit = number(Option["threshold"]) / 100
    for (run = 2; run <= Runs; run++)
        for (i = 1; i <= Measures; i++) {
            id = order[i]
            if (!((1, id) in Value && (run, id) in Value) || is_redundant(id) || is_mixture(run, id) ||
                difference(run, id) <= limit * Value[1, id] || impact(run, id) < slowdown_floor(id))
                continue
            if (!slower++)
                text = RunFact[run, "label"] " is slower than " RunFact[1, "label"] " by more than " \
                       Option["threshold"] "%: " measure_text(id) " went from " \
                       duration(Value[1, id]) " to " duration(Value[run, id]) " per " Measure[id, "per"]
        }
    if (slower) {
        fflush()
        print "iotimes: " printable(text) (slower > 1 ? ", and " counted(slower - 1, "more row") : "") \
            > "/dev/stderr"
    } else if (Format == "text")
        print "\nNothing is slower by more than " Option["threshold"] "%."
    return slower
}

function slowdown_floor(id,    whole) {
    if (Option["floor"] != "")
        return number(Option["floor"])
    whole = Measure[id, "per"] == "call" ? 0 : Measure[RUN, Measure[id, "per"] == "dump" ? "output" : "read", "id"] + 0
    return max(10, 0.01 * value_of(1, whole) * Count[1, whole])
}
