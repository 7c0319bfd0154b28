# Dumps that the program named through the API, and the work of threads that help with them.
#
# Globals
#   Unended     (thread, what) -> what the earlier pieces of its dump came to: their "start", "ms",
#               "bytes", "names" and time by phase; thread -> true if there were any
#   Failing     the set of threads whose open dump has failed
#   Counted     dump -> the rank that last counted it among its WholeDumps
#   Loose       (i, what) -> the "start", "ms" and "bytes" of work outside any iteration; there are
#               "count"
#   Failure     of failed output in the traces: the first reason "why", its "rank", and the "calls"
#               that failed, the first in "item"

function fail_iteration() {
    Failing[Record["thread"]] = 1
    if (Failure["why"] != "")
        return
    Failure["why"] = Record["why"]
    Failure["rank"] = Record["rank"]
}

function count_failed_call() {
    if (!Failure["calls"]++)
        Failure["item"] = Record["item"]
}

function add_iteration_piece(    thread, iteration, failed, whole, dump, phases) {
    thread = Record["thread"]
    iteration = Record["iteration"]
    dump = find_dump(thread, iteration, Record["state"] != "cut")
    failed = thread in Failing || (dump in DumpFact && dump_fact(dump, "failed"))
    whole = !failed && Record["state"] != "unfinished"
    add_piece(whole || !Option["whole"], !failed)
    if (Datasets)
        note_datasets(thread, dump)
    if (Record["state"] == "cut" || thread in Unended) {
        if (!add_cut_piece(dump, thread, failed))
            return
    } else {
        if (Several && !thread)
            compare_ranks(dump, iteration)
        if (PieceStart != "" && add_to_dump(dump, Record["rank"], PieceStart, PieceEnd, PieceMs, PieceMs,
                                            PieceBytes, PieceNames, PieceItem) && ("iteration" in By || PieceMs >= 250)) {
            add_piece_phases(phases, 0)
            set_dump_phases(dump, phases, 0)
        }
    }
    if (!whole) {
        set_dump_fact(dump, failed ? "failed" : "unfinished", 1)
        delete Failing[thread]
    } else if (Counted[dump] != Ranks + 1) {
        Counted[dump] = Ranks + 1
        WholeDumps++
    }
}

# Format 1 has datasets in iterations.
function note_datasets(thread, dump,    at, item) {
    for (at = Record["entries"]; at; at = Sum[at])
        if ((item = Sum[at + ITEM]) in FamilyOf && ItemKind[item] == "dataset" && Sum[at + WRITES])
            note_member(thread, dump, item)
}

# A long dump comes in several pieces. Returns true after the last.
function add_cut_piece(dump, thread, failed,    what) {
    if (!failed)
        note_written(thread)
    if (Unended[thread, "start"] == "")
        Unended[thread, "start"] = PieceStart
    if (PieceStart != "")
        Unended[thread, "end"] = PieceEnd
    Unended[thread, "ms"] += PieceMs
    Unended[thread, "bytes"] += PieceBytes
    Unended[thread, "names"] += PieceNames
    add_piece_phases(Unended, thread)
    Unended[thread] = 1
    if (Record["state"] == "cut")
        return 0
    Unended[thread, "bytes"] -= end_written(thread, failed)
    if (Unended[thread, "start"] != "" &&
        add_to_dump(dump, Record["rank"], Unended[thread, "start"], Unended[thread, "end"],
                    Unended[thread, "ms"], Unended[thread, "ms"], Unended[thread, "bytes"],
                    Unended[thread, "names"], PieceItem))
        set_dump_phases(dump, Unended, thread)
    for (what in Unended)
        if (what == thread "" || starts_with(what, thread SUBSEP))
            delete Unended[what]
    return 1
}

# The dump that it helped with may not have been read yet, since threads' lines come in batches.
function add_loose_piece(    i) {
    add_piece(1, 1)
    if (PieceStart == "")
        return
    Loose[i = ++Loose["count"], "start"] = PieceStart
    Loose[i, "ms"] = PieceMs
    Loose[i, "bytes"] = PieceBytes
    if (i >= 8192)
        place_loose_pieces(4096)
}

# Keeps those that it cannot place, if they are among the `latest`.
function place_loose_pieces(latest,    i, kept, dump) {
    for (i = 1; i <= Loose["count"]; i++)
        if ((dump = dump_at(Loose[i, "start"])))
            help_dump(dump, Loose[i, "ms"], Loose[i, "bytes"])
        else if (i > Loose["count"] - latest) {
            Loose[++kept, "start"] = Loose[i, "start"]
            Loose[kept, "ms"] = Loose[i, "ms"]
            Loose[kept, "bytes"] = Loose[i, "bytes"]
        }
    Loose["count"] = kept + 0
}

# Dumps are numbered in the order of time, but for those that the first ranks did not have.
function dump_at(time,    low, high, middle) {
    for (high = Dumps; low < high; )
        if ((middle = int((low + high + 1) / 2)) in DumpStart && DumpStart[middle] > time)
            high = middle - 1
        else
            low = middle
    if (is_during(low + 0, time))
        return low
    for (middle = Dumps; middle > 0 && middle > Dumps - 64; middle--)
        if (is_during(middle, time))
            return middle
    return 0
}

function is_during(dump, time) {
    return dump in DumpStart && DumpStart[dump] <= time && time <= DumpEnd[dump]
}

# Returns the rank's whole dumps.
function end_iterations(    dumps) {
    place_loose_pieces(0)
    end_pairing(Record["rank"])
    clear(Failing); clear(Unended)
    dumps = WholeDumps + 0
    WholeDumps = 0
    return dumps
}
