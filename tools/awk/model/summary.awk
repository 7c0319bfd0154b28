# What summary.csv and ranks.csv say.
#
# Globals
#   Summary      the job's own figures, if it "has_job" rows: see read_job_row(); i -> its i-th dump,
#                of which there are "count"; "overlapped" if threads did; "phases_ms", a rank's mean
#                time in output and reading, summed over its threads
#   Unavailable  item -> why a GPU counter has no figures
#   Listed       from ranks.csv: i -> the i-th of its "count" ranks; (rank, what) as in ByRank[];
#                (rank, item, what) -> the "ms" and "calls" of MPI; ("item", item) if it has any

function add_summary_row(    kind, phase, item) {
    kind = Csv["kind"]
    phase = Csv["phase"]
    if (kind == "job")
        return read_job_row(phase)
    if (kind == "dump")
        return Summary[++Summary["count"]] = listed_dump()
    if (kind == "files")
        return add_files_row()
    set_source_ranks("summary", max(SourceRanks["summary"], Csv["ranks"]))
    if (kind == "api")
        return add_api_row()
    if (kind == "order")
        return set_row(row_key("summary", item_id(Csv["of"], Csv["name"]), "order"), Csv["ranks"])
    if (kind == "dataset")
        note_summary_name(Csv["name"])
    if (!ItemWanted[item = item_id(kind, Csv["name"])] && item != RUN)
        return
    if (kind == "not-collective")
        add_reason("summary", item, phase, 1000 * Csv["mean_s"] * Csv["ranks"], Csv["calls"])
    else if (starts_with(phase, "unavailable"))
        Unavailable[item] = phase
    else if (Csv["ranks"])
        set_row(row_key("summary", item, phase), Csv["ranks"])
}

function read_job_row(phase,    ms) {
    ms = 1000 * Csv["mean_s"]
    if (phase == "output") {
        Summary["has_job"] = 1
        Summary["has waits"] = "wait_s" in Column
        Summary["ms"] = ms
        Summary["most_ms"] = 1000 * Csv["max_s"]
        Summary["dumps"] = Csv["calls"]
        Summary["bytes"] = Csv["bytes"]
    } else if (phase == "failed") {
        Summary["failed"] = Csv["calls"]
        Summary["failed_calls"] = Csv["count"]
    } else if (phase == "total")
        Summary["start"] = 1000 * Csv["start_s"]
    else if (phase == "children")
        Summary["children"] = Csv["calls"]
    else if (phase == "read" || phase == "kernel")
        Summary[phase "_bytes"] = Csv["bytes"]
    if (phase ~ /^(total|read|background|program|failed)$/)
        Summary[(phase == "total" ? "run" : phase) "_ms"] = ms
}

# Makes the row of all output agree with those of the names that were kept.
function complete_summary(    row, ms, bytes, phase, item) {
    for (phase = OPEN; phase <= CLOSE; phase++)
        ms += phase_ms("summary", PhaseName[phase])
    for (item = ITERATION; item <= Items; item++)
        if (has_phases(item) && has_row(row_key("summary", item, "flush")))
            bytes += RowBytes["summary", item, "flush"]
    Summary["phases_ms"] = ms + phase_ms("summary", "read")
    row = row_key("summary", RUN, "output")
    if (Summary["has_job"] && !Patterns && has_row(row) && ms > 1.001 * output_ms("summary"))
        scale_summary(output_ms("summary") / ms)
    if (Patterns || !has_row(row))
        set_plain_row(row, max(SourceRanks["summary"], 1), ms)
    set_row_bytes(row, bytes + 0)
}

# Where threads overlapped, the phases are made to add up to the ranks' wall-clock time.
function scale_summary(factor,    item, phase, row) {
    Summary["overlapped"] = factor < 0.99
    for (item = ITERATION; item <= Items; item++)
        for (phase = OPEN; phase <= CLOSE && has_phases(item); phase++)
            if (has_row(row = row_key("summary", item, PhaseName[phase])))
                scale_row(row, factor)
}

function add_ranks_row(    rank, item, ms, phase) {
    if (!Listed[rank = Csv["rank"], "seen"]++)
        Listed[++Listed["count"]] = rank
    item = item_id(Csv["kind"], Csv["name"])
    ms = 1000 * Csv["seconds"]
    if (Csv["kind"] == "mpi") {
        Listed[rank, item, "ms"] = ms
        Listed[rank, item, "calls"] = Csv["calls"]
        Listed["item", item] = 1
    } else if (item == RUN && Csv["phase"] == "output") {
        Listed[rank, "dumps"] = Csv["calls"]
        if (Summary["has_job"])
            Listed[rank, "ms"] = ms
    }
    if (!has_phases(item))
        return
    for (phase = OPEN; phase <= CLOSE; phase++)
        if (Csv["phase"] == PhaseName[phase] && ItemWanted[item]) {
            Listed[rank, phase] += ms
            Listed[rank, "bytes"] += Csv["bytes"]
        }
    if (SourceRanks["summary"] > Ranks)
        note_own(item, Csv["phase"], rank, ms, "")
}
