# Dumps: those of the traces, to which each rank adds its part, and those that the summary lists.
#
# Globals
#   DumpId      key -> dump; there are Dumps, of DumpRoom
#   Dump...     dump -> its Iteration, Start, End, Bytes and Ranks; the sum of its Calls' time; the
#               Slowest rank's time, that Rank, its longest Item and, for the table by iteration, its
#               PhaseMs; the sum of the weights of its Names; its LastRank so far; at the end, its
#               wall-clock Ms
#   DumpFact    (dump, what) -> what few dumps have: the "count" that it stands for, if not 1, and how
#               many of those "failed" or are "unfinished"; the "pattern" of its files, or of all those that the
#               program named, and that of its first "file"; the summary's "stream",
#               "of the API", and the "wait" in MPI for a "late" rank; and for rounds "writes", "named", "plain", "apart", "counter" and "closed"

function dump_id(key, iteration) {
    if (key in DumpId)
        return DumpId[key]
    # DumpStart and DumpRanks are tested with `in`, so they must not get widen()'s zeros.
    if (Dumps >= DumpRoom) {
        DumpRoom = widen(DumpIteration, Dumps, 2 * Dumps + 1)
        widen(DumpEnd, Dumps, DumpRoom); widen(DumpCalls, Dumps, DumpRoom); widen(DumpBytes, Dumps, DumpRoom)
        widen(DumpNames, Dumps, DumpRoom); widen(DumpSlowest, Dumps, DumpRoom)
        widen(DumpRank, Dumps, DumpRoom); widen(DumpLastRank, Dumps, DumpRoom)
    }
    DumpIteration[++Dumps] = iteration
    return DumpId[key] = Dumps
}

# `own_ms` is what the part took at least on its rank. Returns true if no part so far took longer.
function add_to_dump(dump, rank, start, end, ms, own_ms, bytes, names, item,    first) {
    if ((first = !(dump in DumpRanks)) || DumpLastRank[dump] != rank) {
        DumpRanks[dump]++
        DumpLastRank[dump] = rank
    }
    if (first || start < DumpStart[dump])
        DumpStart[dump] = start
    if (first || end > DumpEnd[dump])
        DumpEnd[dump] = end
    DumpCalls[dump] += ms
    DumpBytes[dump] += bytes
    if (names > DumpNames[dump])
        DumpNames[dump] = names
    if (!first && own_ms <= DumpSlowest[dump] + 1e-6)
        return 0
    DumpSlowest[dump] = own_ms
    DumpRank[dump] = rank
    DumpItem[dump] = item
    return 1
}

function start_dump_no_earlier(dump, time) {
    DumpStart[dump] = min(max(DumpStart[dump], time), DumpEnd[dump])
}

function raise_dump_iteration(dump, ordinal) {
    if (ordinal > DumpIteration[dump] + 0)
        DumpIteration[dump] = ordinal ""
}

function set_dump_phases(dump, ms, key,    phase) {
    for (phase = OPEN; phase <= CLOSE; phase++)
        DumpPhaseMs[dump, phase] = ms[key, phase] + 0
}

function dump_fact(dump, what) {
    return (dump, what) in DumpFact ? DumpFact[dump, what] : 0
}

function set_dump_fact(dump, what, value) {
    DumpFact[dump, what] = value
    DumpFact[dump] = 1
}

function raise_dump_fact(dump, what, value) {
    if (value > dump_fact(dump, what))
        set_dump_fact(dump, what, value)
}

function dump_count(dump) {
    return dump in DumpFact ? max(dump_fact(dump, "count"), 1) : 1
}

function is_whole(dump) {
    return !(dump in DumpFact) || !(dump_fact(dump, "failed") || dump_fact(dump, "unfinished"))
}

# Another thread's work for a dump that is open.
function help_dump(dump, ms, bytes) {
    DumpCalls[dump] += ms
    DumpBytes[dump] += bytes
}

function has_file(dump, pattern) {
    return (dump, "file") in DumpFact && index(DumpFact[dump, "pattern"], "\n" pattern "\n")
}

# Ranks may name files without end, and a few patterns tell the stream.
function add_dump_file(dump, pattern) {
    if (!((dump, "file") in DumpFact)) {
        set_dump_fact(dump, "file", pattern)
        DumpFact[dump, "pattern"] = "\n" pattern "\n"
    } else if (!has_file(dump, pattern) && length(DumpFact[dump, "pattern"]) < 2000)
        DumpFact[dump, "pattern"] = DumpFact[dump, "pattern"] pattern "\n"
}

# The pattern of its first file, or "".
function dump_file(dump) {
    return (dump, "file") in DumpFact ? DumpFact[dump, "file"] "" : \
           dump in RoundRanks ? substr(DumpFact[dump, "pattern"], 2) : ""
}

# Of the rank that is being read.
function has_rank(dump, rank) {
    return dump in DumpRanks && DumpLastRank[dump] == rank
}

# With "" it has no key any more.
function rekey_dump(key, new_key) {
    if (new_key != "")
        DumpId[new_key] = DumpId[key]
    delete DumpId[key]
}

# One rank's dump of the API turns out to be its part of another.
function move_dump(dump, into) {
    if (add_to_dump(into, DumpRank[dump], DumpStart[dump], DumpEnd[dump], DumpCalls[dump], DumpSlowest[dump],
                    DumpBytes[dump], DumpNames[dump], DumpItem[dump]) && (dump, OPEN) in DumpPhaseMs)
        set_dump_phases(into, DumpPhaseMs, dump)
    add_dump_file(into, DumpFact[dump, "file"])
    raise_dump_fact(into, "failed", dump_fact(dump, "failed"))
    raise_dump_fact(into, "unfinished", dump_fact(dump, "unfinished"))
    delete DumpRanks[dump]
}

# Makes one dump of two that were written together.
function join_dumps(dump, other,    phase, in_turn) {
    in_turn = DumpRank[dump] == DumpRank[other] && DumpStart[other] >= DumpEnd[dump]
    for (phase = OPEN; phase <= CLOSE && "iteration" in By; phase++)
        if (in_turn || DumpSlowest[other] > DumpSlowest[dump])
            DumpPhaseMs[dump, phase] = DumpPhaseMs[other, phase] + in_turn * DumpPhaseMs[dump, phase]
    if (DumpSlowest[other] > DumpSlowest[dump]) {
        DumpRank[dump] = DumpRank[other]
        DumpItem[dump] = DumpItem[other]
    }
    DumpSlowest[dump] = in_turn ? DumpSlowest[dump] + DumpSlowest[other] : \
                                  max(DumpSlowest[dump], DumpSlowest[other])
    DumpStart[dump] = min(DumpStart[dump], DumpStart[other])
    DumpEnd[dump] = max(DumpEnd[dump], DumpEnd[other])
    DumpRanks[dump] = max(DumpRanks[dump], DumpRanks[other])
    DumpNames[dump] += DumpNames[other]
    help_dump(dump, DumpCalls[other], DumpBytes[other])
    raise_dump_fact(dump, "failed", dump_fact(other, "failed"))
    raise_dump_fact(dump, "unfinished", dump_fact(other, "unfinished"))
}

# Returns the bytes that no longer count.
function time_dump(dump,    bytes) {
    DumpMs[dump] = DumpSlowest[dump]
    if (DumpCalls[dump] > DumpSlowest[dump])
        DumpMs[dump] = max(min(busy_between(JobSpans["output"], DumpStart[dump], DumpEnd[dump]),
                               DumpCalls[dump]), DumpSlowest[dump])
    if (!(dump in DumpFact) || dump_fact(dump, "failed") < dump_count(dump))
        return 0
    bytes = DumpBytes[dump]
    DumpBytes[dump] = 0
    return bytes
}

# From the summary's row in Csv[].
function listed_dump(    dump) {
    DumpIteration[dump = ++Dumps] = Csv["iteration"]
    # A double holds UNIX seconds to the microsecond only.
    DumpStart[dump] = fixed(1000 * Csv["start_s"] - Origin, 3) + 0
    DumpEnd[dump] = fixed(1000 * Csv["end_s"] - Origin, 3) + 0
    DumpBytes[dump] = Csv["bytes"]
    DumpRanks[dump] = Csv["ranks"]
    DumpMs[dump] = 1000 * Csv["mean_s"]
    DumpRank[dump] = Csv["max_rank"]
    set_dump_fact(dump, "stream", Csv["stream"])
    set_dump_fact(dump, "count", Csv["calls"])
    set_dump_fact(dump, "of the API", !Csv["has count"])
    set_dump_fact(dump, "file", Csv["name"])
    set_dump_fact(dump, "writes", Csv["count"])
    if (Csv["wait_s"]) {
        set_dump_fact(dump, "wait", 1000 * Csv["wait_s"])
        set_dump_fact(dump, "late", Csv["late_rank"])
    }
    if (Csv["phase"] != "whole")
        set_dump_fact(dump, Csv["phase"] == "failed" ? "failed" : "unfinished", max(Csv["calls"], 1))
    return dump
}

# The summary has no phases by dump, but the same dump in the traces has.
function copy_traced_detail(dump, traced,    phase) {
    DumpItem[dump] = DumpItem[traced]
    for (phase = OPEN; phase <= CLOSE && (traced, OPEN) in DumpPhaseMs; phase++)
        DumpPhaseMs[dump, phase] = DumpPhaseMs[traced, phase]
}

# Dumps of one stream have the same files and names.
function stream_of(dump) {
    if (!(dump in DumpFact))
        return sprintf("%.0f", DumpNames[dump])
    return (dump, "stream") in DumpFact ? DumpFact[dump, "stream"] "" : \
           ((dump, "pattern") in DumpFact ? DumpFact[dump, "pattern"] SUBSEP : "") sprintf("%.0f", DumpNames[dump])
}

function whole_count(dump) {
    return dump in DumpFact ? \
           max(dump_count(dump) - dump_fact(dump, "failed") - dump_fact(dump, "unfinished"), 0) : 1
}
