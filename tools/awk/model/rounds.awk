# Rounds: what one rank wrote to the files of one pattern before it began again. When the rank's
# session ends, they are added to the same rounds of the other ranks, as dumps on trial.
#
# Memory stays bounded, since beyond a pattern's first 1,024 rounds neighbours are added up, by a rule
# that is the same on all ranks.
#
# Globals
#   Round     (round, what) -> its "pattern", first "number", "start", "end", "ms", "bytes", "writes",
#             "names", longest "item", "own" time of its busiest thread and time by phase; the "count"
#             of rounds that it stands for, and how many "failed"; its "iteration" if the program named
#             it; "plain" if its files are,
#             "apart", "refused" if a write or a creation failed, when it was "opened" and "closed";
#             the "counter" in its file's name, which is the first number to differ from a neighbour's.
#             Calls that wait for a round are kept as one too. There are "count"
#   Place     (thread, what) -> the "round" of its calls or 0, their "pattern" and "number"
#   Latest    (pattern, what) -> its highest "number", that "round", "failed" if it did, "open" if its
#             latest "file" was not closed after the last write, and since when it is "opened"
#   Restarted how many sessions this rank has had before
#   RoundRanks   dump -> the ranks that had that round, with a space before each

function round_id(key) {
    if (!((key, "id") in Round))
        Round[key, "id"] = ++Round["count"]
    return Round[key, "id"]
}

function first_of_bucket(ordinal,    width) {
    if (ordinal < 1024)
        return ordinal
    for (width = 16; ordinal >= 128 * width; width *= 2)
        continue
    return ordinal - ordinal % width
}

# Calls wait for the next round of their pattern, whichever of its files begins that.
function waiting_key(thread) {
    return "waiting" SUBSEP thread SUBSEP family_of(Record["file"])
}

function await_round(    thread) {
    thread = Record["thread"]
    Place[thread, "round"] = round_id(waiting_key(thread))
    Place[thread, "pattern"] = ""
}

function leave_rounds() {
    Place[Record["thread"], "round"] = 0
    Place[Record["thread"], "pattern"] = ""
}

function enter_round(    thread, pattern, ordinal, round, key) {
    thread = Record["thread"]
    Place[thread, "pattern"] = pattern = "=" Record["pattern"]
    Place[thread, "number"] = ordinal = Record["round"]
    if (Record["were_one"])
        join_rounds_so_far(pattern)
    Place[thread, "round"] = round = round_id(pattern SUBSEP first_of_bucket(ordinal))
    if (!((round, "pattern") in Round)) {
        Round[round, "pattern"] = pattern
        Round[round, "number"] = ordinal
        Round[round, "apart"] = Record["apart"]
        Round[round, "plain"] = Record["plain"]
    }
    if (!((pattern, "number") in Latest) || ordinal > Latest[pattern, "number"]) {
        if ((pattern, "number") in Latest && ordinal < 1024)
            note_counters(Latest[pattern, "round"], Latest[pattern, "file"], round, Record["file"])
        end_written(pattern, 0)
        Latest[pattern, "number"] = ordinal
        Latest[pattern, "round"] = round
        Latest[pattern, "open"] = 1
        Latest[pattern, "failed"] = Latest[pattern, "counted"] = 0
        Latest[pattern, "opened"] = ""
    }
    if (ordinal == Latest[pattern, "number"])
        Latest[pattern, "file"] = Record["file"]
    if ((key = waiting_key(thread) SUBSEP "id") in Round) {
        if (Round[Round[key], "opened"] != "")
            note_opened(round, pattern, Round[Round[key], "opened"])
        Round[round, "thread", thread] += Round[Round[key], "ms"]
        merge_round(round, Round[key])
        delete Round[Round[key], "thread", thread]
        if (Round[key] == Round["count"])
            Round["count"]--
        delete Round[key]
    }
}

function note_counters(before, file_before, round, file) {
    if (file == file_before)
        return
    Round[round, "counter"] = first_differing_number(file, file_before)
    if (Round[before, "counter"] == "")
        Round[before, "counter"] = first_differing_number(file_before, file)
}

# Empties `other`.
function merge_round(round, other,    what, n, i) {
    if ((other, "start") in Round)
        widen_round(round, Round[other, "start"], Round[other, "end"])
    if (Round[other, "item ms"] > Round[round, "item ms"]) {
        Round[round, "item ms"] = Round[other, "item ms"]
        Round[round, "item"] = Round[other, "item"]
    }
    if (Round[other, "closed"] != "")
        Round[round, "closed"] = Round[other, "closed"]
    n = split("ms own bytes writes refused 1 2 3 4 5 6", what, " ")
    for (i = 1; i <= n; i++) {
        Round[round, what[i]] += Round[other, what[i]]
        delete Round[other, what[i]]
    }
    for (i = split("start,end,item,item ms,opened,closed,counter,pattern", what, ","); i > 0; i--)
        delete Round[other, what[i]]
}

function widen_round(round, start, end,    first) {
    first = !((round, "start") in Round)
    if (first || start < Round[round, "start"])
        Round[round, "start"] = start
    if (first || end > Round[round, "end"])
        Round[round, "end"] = end
}

function join_rounds_so_far(pattern,    first, round) {
    first = round_id(pattern SUBSEP 0)
    for (round = 1; round <= Round["count"]; round++)
        if (round != first && (round, "pattern") in Round && Round[round, "pattern"] == pattern) {
            delete Round[pattern, first_of_bucket(Round[round, "number"]), "id"]
            merge_round(first, round)
        }
    Latest[pattern, "number"] = 0
    Latest[pattern, "round"] = first
    Latest[pattern, "opened"] = Round[first, "opened"]
    join_members(pattern, 0)
}

function is_in_latest(thread,    pattern) {
    pattern = Place[thread, "pattern"]
    return pattern != "" && Place[thread, "number"] == Latest[pattern, "number"]
}

function name_round(    thread, round) {
    round = Place[thread = Record["thread"], "round"]
    if (Place[thread, "pattern"] != "" && Place[thread, "number"] == Round[round, "number"])
        Round[round, "iteration"] = Record["iteration"]
    count_round(thread)
}

function count_round(thread) {
    if (is_in_latest(thread) && !Latest[Place[thread, "pattern"], "counted"]++)
        Round[Place[thread, "round"], "rounds"]++
}

function open_round_file(    thread) {
    thread = Record["thread"]
    note_opened(Place[thread, "round"] + 0, Place[thread, "pattern"] "", Record["time"])
}

function note_opened(round, pattern, time) {
    if (Round[round, "opened"] == "")
        Round[round, "opened"] = time
    if (pattern != "" && Latest[pattern, "opened"] == "")
        Latest[pattern, "opened"] = time
}

function close_round_file(    thread, pattern, round) {
    round = Place[thread = Record["thread"], "round"]
    Round[round, "closed"] = Record["time"]
    if (!is_in_latest(thread))
        return
    Latest[pattern = Place[thread, "pattern"], "open"] = 0
    # Of rounds that are added up, the single times are known only now.
    if (Place[thread, "number"] >= 1024 && Latest[pattern, "opened"] != "")
        add_job_span("files", Latest[pattern, "opened"], Record["time"])
}

function refuse_write() {
    Round[Place[Record["thread"], "round"], "refused"] = 1
}

function fail_round(    thread, pattern, round) {
    round = Place[thread = Record["thread"], "round"]
    if ((pattern = Place[thread, "pattern"]) == "")
        return
    if (!is_in_latest(thread))
        Round[round, "failed"] = max(Round[round, "failed"] + 0, 1)
    else if (!Latest[pattern, "failed"]++) {
        count_round(thread)
        Round[round, "failed"]++
        Round[round, "bytes"] -= end_written(pattern, 1)
    }
}

function add_calls_piece(    thread, round, pattern, latest) {
    round = Place[thread = Record["thread"], "round"]
    pattern = Place[thread, "pattern"]
    latest = is_in_latest(thread)
    add_piece(1, !(latest && Latest[pattern, "failed"]))
    if (PieceStart == "" || !round)
        return
    widen_round(round, PieceStart, PieceEnd)
    Round[round, "ms"] += PieceMs
    Round[round, "own"] = max(Round[round, "own"] + 0, Round[round, "thread", thread] += PieceMs)
    if (PieceItemMs > Round[round, "item ms"]) {
        Round[round, "item ms"] = PieceItemMs
        Round[round, "item"] = PieceItem
    }
    if ("iteration" in By || PieceMs >= 10)
        add_piece_phases(Round, round)
    if (!PieceWrites)
        return
    if (pattern != "")
        note_round_writes(thread, round, pattern, latest)
    Round[round, "bytes"] += PieceBytes
    Round[round, "writes"] += PieceWrites
}

function note_round_writes(thread, round, pattern, latest,    ordinal, at, item) {
    ordinal = Place[thread, "number"]
    if (Several && !Round[round, "writes"] && ordinal < 1024 && Record["state"] == "whole")
        compare_ranks(pattern SUBSEP ordinal SUBSEP Restarted,
                      (round, "iteration") in Round ? Round[round, "iteration"] : ordinal "")
    for (at = Record["entries"]; at; at = Sum[at])
        if ((item = Sum[at + ITEM]) in FamilyOf && Sum[at + WRITES] && note_member(pattern, ordinal, item) &&
            ordinal == Round[round, "number"])
            Round[round, "names"] += Weight[item]
    if (!latest)
        return
    count_round(thread)
    Latest[pattern, "open"] = 1
    if (!Latest[pattern, "failed"])
        note_written(pattern)
}

# `ended` is false if the trace stops short.
function end_rounds(ended,    round, pattern, repeats, own) {
    for (round = 1; round <= Round["count"]; round++) {
        if (!is_made(round))
            continue
        if (!((pattern = Round[round, "pattern"]) in own))
            line_up(pattern, own, list_unnamed(pattern, own), Restarted + 0)
        if ((round, "start") in own)
            Round[round, "start"] = own[round, "start"]
        add_round(round, pattern, own[round, "dump"] + 0, repeats,
                  !ended && Latest[pattern, "round"] == round && Latest[pattern, "open"])
    }
    clear(Round); clear(Place); clear(Latest)
    Restarted++
}

# Threads' lines come in batches, so rounds may have been met in another order.
function list_unnamed(pattern, own,    ordinal, round, n) {
    for (ordinal = 0; ordinal <= Latest[pattern, "number"] && ordinal < 1024; ordinal++)
        if ((pattern, ordinal, "id") in Round && is_made(round = Round[pattern, ordinal, "id"]) &&
            !((round, "iteration") in Round))
            own[pattern, ++n] = round
    return own[pattern] = n + 0
}

function is_made(round) {
    return (round, "pattern") in Round && (round, "start") in Round
}

# `dump` is 0 if the round's name or number decides.
function add_round(round, pattern, dump, repeats, unfinished,    named, iteration) {
    named = (round, "iteration") in Round
    iteration = named ? Round[round, "iteration"] : Round[round, "number"] ""
    if (!dump)
        dump = dump_id(pattern SUBSEP (Restarted + 0) SUBSEP \
                       (Round[round, "number"] < 1024 ? iteration SUBSEP (++repeats[pattern, iteration]) : \
                        first_of_bucket(Round[round, "number"])), iteration)
    if (Round[round, "refused"] && !Round[round, "writes"])
        Round[round, "failed"] = max(Round[round, "rounds"] + 0, 1)
    if (add_to_dump(dump, Record["rank"], Round[round, "start"], Round[round, "end"], Round[round, "ms"] + 0,
                    min(Round[round, "own"] + 0, Round[round, "end"] - Round[round, "start"]),
                    Round[round, "bytes"] + 0, Round[round, "names"] + 0,
                    (round, "item") in Round ? Round[round, "item"] + 0 : ITERATION) &&
        ("iteration" in By || Round[round, "ms"] >= 250))
        set_dump_phases(dump, Round, round)
    set_dump_fact(dump, "pattern", pattern)
    set_dump_fact(dump, "writes", dump_fact(dump, "writes") + Round[round, "writes"])
    raise_dump_fact(dump, "named", named)
    raise_dump_fact(dump, "plain", Round[round, "plain"] + 0)
    raise_dump_fact(dump, "apart", Round[round, "apart"] + 0)
    raise_dump_fact(dump, "failed", Round[round, "failed"] + 0)
    raise_dump_fact(dump, "unfinished", unfinished)
    if (Round[round, "number"] >= 1024)
        raise_dump_fact(dump, "count", Round[round, "rounds"] + 0)
    if (Round[round, "opened"] != "" && Round[round, "closed"] != "")
        set_dump_fact(dump, "closed", 1)
    RoundRanks[dump] = RoundRanks[dump] " " Record["rank"]
}

function forget_sessions() {
    Restarted = 0
}
