# Input files: what each one is, whose it is, and the order in which to read them.
#
# A first look at each file finds its kind, its rank and its first timestamp. So mistakes are
# reported before any output, ranks are read in rising order, and no time is negative.
#
# Globals
#   Trace, Traces   the paths of the traces
#   TraceRank       i -> its rank, or "" while none is known; TraceOrder lists them by that
#   Companion       "summary", "ranks", "places" or "run" -> the path of that file of the run folder
#   Start           of the trace that begins "first" or "last": its "path", its first event's "place"
#                   and "ms", its clock's "offset", and "unnamed" if it names no run
#   Several         true if there may be more than one rank to compare

function scan_inputs(    i, kind, given) {
    for (i = 1; i <= Paths; i++) {
        if (given[Path[i]]++)
            fail(Path[i] ": this file was given twice")
        kind = scan_file(Path[i])
        if (kind == "trace" || kind == "steps")
            continue
        if (kind in Companion)
            fail(File ": " Companion[kind] " was given too; to compare runs, use iotimes diff")
        Companion[kind] = Path[i]
    }
    Several = Several || Traces > 1
    check_starts()
    number_unnamed_traces()
    sort_indexes(TraceRank, Traces, TraceOrder)
}

function scan_file(path,    kind) {
    open_input(path)
    # A stream can be read only once.
    if (path == "-" || path ~ /^\/(dev\/(stdin$|fd\/)|proc\/)/) {
        Several = 1
        return add_trace(path)
    }
    kind = next_line() ? kind_of_file(without_marks($0)) : "trace"
    if ((kind == "gzip" || kind == "old Mac") && note_packing(path, kind)) {
        close(Source)
        return scan_file(path)
    }
    if (kind == "gzip" || kind == "hdf5" || kind == "utf-16")
        fail(place() ": not a trace: " (kind == "hdf5" ? "this is the simulation's HDF5 output" : \
             kind == "gzip" ? "it is compressed twice" : "it is UTF-16; save it as UTF-8"))
    if (kind == "trace")
        scan_trace(path)
    close(Source)
    return kind
}

function kind_of_file(line) {
    if (starts_with(line, "\037"))
        return "gzip"
    if (substr(line, 2) == "HDF")
        return "hdf5"
    if (Bytewise && (starts_with(line, "\377\376") || starts_with(line, "\376\377")))
        return "utf-16"
    if (line ~ /\r[^\r]/ && line !~ /^\{/)
        return "old Mac"
    if (starts_with(line, "# iotimes places "))
        return "places"
    if (starts_with(line, "# iotimes node "))
        fail(File ":1: only the iotimes command reads node files, and by their own names: give it the run's folder")
    if (File ~ /(^|\/)run\.json(\.gz)?$/)
        return "run"
    if (File ~ /(^|\/)summary\.csv(\.gz)?$/ || is_summary_header(tolower(line)))
        return "summary"
    if (File ~ /(^|\/)ranks\.csv(\.gz)?$/ || line ~ /^rank,kind,name,phase,/)
        return "ranks"
    return line ~ /^step,start_s,/ ? "steps" : "trace"
}

function is_summary_header(line) {
    return line ~ /kind/ && line ~ /mean_s/
}

function add_trace(path,    name) {
    Trace[++Traces] = path
    name = File
    sub(/(\.(txt|log))?(\.gz)?$/, "", name)
    if (name ~ /(^|[^a-zA-Z])trace\.[0-9]+$/ || name ~ /TimeTrace_[0-9]+$/)
        sub(/^.*[._]/, "", name)
    else
        name = ""
    TraceRank[Traces] = is_rank(name) ? number(name) : ""
    return "trace"
}

function scan_trace(path,    key, offset) {
    add_trace(path)
    do {
        if (length($0) > LINE_LIMIT)
            continue
        $0 = without_marks(as_typed($0))
        if ($0 ~ /^[ \t]*#[ \t]+iotimes[ \t]+format=/) {
            read_header_keys(key)
            TraceRank[Traces] = key["rank"]
            offset = key["offset"]
            Several = Several || key["size"] != 1
            check_run(key["run"], place())
        } else if (split_stamp()) {
            consider_origin(Stamp["whole"] - offset)
            note_start(path, Stamp["whole"] - offset, offset + 0, key["run"] == "")
            return
        }
    } while (next_line())
}

# Fills key[] from the "# iotimes" line in $0.
function read_header_keys(key) {
    read_pairs(key, "format run rank size clock_offset_us")
    if (key["format"] !~ /^[123]$/)
        fail(place() ": " (is_count(key["format"]) ? "trace format " key["format"] " is not " \
             "known to this iotimes, which reads formats 1 to 3; use a newer release" : \
             "the format cannot be '" key["format"] "'"))
    if (key["rank"] != "" && !is_rank(key["rank"]))
        fail(place() ": the rank cannot be '" key["rank"] "'")
    if (key["clock_offset_us"] != "" && !is_number(key["clock_offset_us"]))
        fail(place() ": the clock offset cannot be '" key["clock_offset_us"] "'")
    if (key["rank"] != "")
        key["rank"] = number(key["rank"])
    key["size"] = is_rank(key["size"]) ? number(key["size"]) : 0
    key["offset"] = number(key["clock_offset_us"]) / 1000
}

function note_start(path, ms, offset, unnamed,    i, end) {
    for (i = 0; i < 2; i++) {
        end = i ? "last" : "first"
        if ((end, "ms") in Start && (i ? ms <= Start[end, "ms"] : ms >= Start[end, "ms"]))
            continue
        Start[end, "path"] = path
        Start[end, "place"] = place()
        Start[end, "ms"] = ms
        Start[end, "offset"] = offset
        Start[end, "unnamed"] = unnamed
    }
}

# PIConGPU's traces name no run. But the ranks of one job write a dump together, so none begins
# after another has ended its first, however late it is. A few seconds may be the nodes' clocks.
function check_starts(    gap, ended, text) {
    if (!(Start["first", "unnamed"] || Start["last", "unnamed"]) ||
        Start["last", "ms"] - Start["first", "ms"] <= 5000)
        return
    ended = end_of_first_dump(Start["first", "path"])
    gap = Start["last", "ms"] - (ended == "" ? Start["first", "ms"] : ended - Start["first", "offset"])
    text = Start["last", "place"] ": this trace begins " duration(gap) " after " File \
           (ended == "" ? " does" : " has ended its first dump")
    if (ended != "" && gap > 60000)
        fail(text ", so it is of another run; to compare runs, use iotimes diff")
    if (gap > (ended == "" ? 60000 : 5000))
        warn(text ", yet counts as another rank of the same run; to compare runs, use iotimes diff")
}

# Its timestamp, or "" if the trace has no whole dump.
function end_of_first_dump(path,    ms) {
    open_input(path)
    while (ms == "" && next_line()) {
        $0 = without_marks(as_typed($0))
        if ($0 ~ /[ \t]Done\.(timestamp.*)?$/ && split_stamp() && starts_with($(Stamp["words"] + 1), "Done."))
            ms = Stamp["whole"]
    }
    close(Source)
    return ms
}

# A trace that tells its rank neither inside nor by its name gets the lowest free one.
function number_unnamed_traces(    taken, i, rank) {
    for (i = 1; i <= Traces; i++)
        taken[TraceRank[i]] = 1
    rank = 0
    for (i = 1; i <= Traces; i++) {
        if (TraceRank[i] != "")
            continue
        while (rank in taken)
            rank++
        TraceRank[i] = rank++
    }
}
