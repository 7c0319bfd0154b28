# Each traced rank's totals by item. They become rows once all traces are read, since only then is it
# known which names are folded.
#
# Globals
#   Tally      a tally has the slots of an entry of Sum[], and at its own place how many pieces had it.
#              The last is at TallyEnd
#   TallyOf    item -> its tally on the rank that is being read
#   Extra      (tally, what) -> the "ms", "bytes" and "calls" that were a "read", "empty" or "total"
#   Piece...   see add_piece(): PieceMs, PieceBytes, PieceWrites, PieceStart, PieceEnd, PieceItem
#              (the longest) with PieceItemMs, and PieceNames (the sum of their weights)
#   Written    (scope, i) -> a tally, and (scope, "bytes", tally) the bytes that it got from the
#              scope's current dump; scope -> how many there are
#   Ranks      how many ranks have been read, and on how many threads Overlapped
#   ByRank     i -> the i-th of them; (rank, what) -> its "dumps", "bytes", wall-clock "ms", the time
#              "between" dumps, its "last" tally; (rank, phase) -> its time in that phase

function new_tally(item,    at) {
    if (!(item in FamilyOf))
        meet_item(item)
    Tally[(at = TallyEnd += SLOTS) + ITEM] = item
    return TallyOf[item] = at
}

# Adds the piece in Record[] to the thread's spans and, if `counts`, to the rank's tallies. This runs
# for every few lines, hence its shape.
function add_piece(counts, with_bytes,    at, item, tally, ms, x, list) {
    tally = PieceMs = PieceBytes = PieceWrites = PieceNames = 0
    PieceStart = ""
    PieceItemMs = -1
    for (at = Record["entries"]; at; at = Sum[at]) {
        if ((item = Sum[at + ITEM]) < 0) {
            if (Patterns && !ItemWanted[Sum[ITEM - item]])
                continue
            if (PieceStart == "") {
                PieceStart = Sum[at + FROM] - Sum[at + LEAD]
                list = thread_spans(Record["thread"])
            }
            add_busy_time(list, Sum[at + FROM], PieceEnd = Sum[at + TO], Sum[at + LEAD] + 0, span_room())
            continue
        }
        if (Patterns && !ItemWanted[item])
            continue
        if (counts && !(tally = TallyOf[item]))
            tally = new_tally(item)
        Tally[tally]++
        Tally[tally + LEAD] += Sum[at + LEAD]
        Tally[tally + SETUP] += ms = Sum[at + SETUP]
        if ((x = Sum[at + PREPARE])) { Tally[tally + PREPARE] += x; ms += x }
        if ((x = Sum[at + OTHER])) { Tally[tally + OTHER] += x; ms += x }
        if ((x = Sum[at + FLUSH])) { Tally[tally + FLUSH] += x; ms += x }
        if (item == ITERATION) {
            Tally[tally + OPEN] += x = Sum[at + OPEN]; ms += x
            Tally[tally + CLOSE] += x = Sum[at + CLOSE]; ms += x
            Tally[tally + CLOSE_LEAD] += Sum[at + CLOSE_LEAD]
        }
        if ((x = Sum[at + WRITES])) {
            Tally[tally + WRITES] += x
            PieceWrites += x
            PieceNames += Weight[item]
            Tally[tally + BYTES] += x = with_bytes * Sum[at + BYTES]
            PieceBytes += x
        }
        PieceMs += ms
        if (ms >= PieceItemMs) {
            PieceItemMs = ms
            PieceItem = item
        }
    }
}

# Adds the piece's time by phase to ms[key, phase].
function add_piece_phases(ms, key,    at, item, phase) {
    for (at = Record["entries"]; at; at = Sum[at])
        if ((item = Sum[at + ITEM]) > 0 && ItemWanted[item])
            for (phase = item == ITERATION ? OPEN : SETUP; phase <= (item == ITERATION ? CLOSE : OTHER); phase++)
                ms[key, phase] += Sum[at + phase]
}

# Notes the piece's bytes, in case a later piece tells that their dump failed.
function note_written(scope,    at, item, tally) {
    for (at = Record["entries"]; at; at = Sum[at])
        if ((item = Sum[at + ITEM]) > 0 && Sum[at + BYTES] && TallyOf[item]) {
            if (!((scope, "bytes", tally = TallyOf[item]) in Written))
                Written[scope, ++Written[scope]] = tally
            Written[scope, "bytes", tally] += Sum[at + BYTES]
        }
}

# Returns the bytes that it took out of the tallies, which it does if the dump `failed`.
function end_written(scope, failed,    tally, bytes) {
    for (; Written[scope]; Written[scope]--) {
        tally = Written[scope, Written[scope]]
        if (failed) {
            Tally[tally + BYTES] -= Written[scope, "bytes", tally]
            bytes += Written[scope, "bytes", tally]
        }
        delete Written[scope, "bytes", tally]
    }
    return bytes + 0
}

function add_extra(item, what, ms, bytes, calls,    at) {
    if (!(at = TallyOf[item]))
        at = new_tally(item)
    Extra[at, what, "ms"] += ms
    Extra[at, what, "bytes"] += bytes
    Extra[at, what, "calls"] += calls
    Extra[at] = 1
}

function end_tallies(rank, ms, between_ms, dumps) {
    ByRank[++Ranks] = rank
    ByRank[rank, "ms"] = ms
    ByRank[rank, "between"] = between_ms
    ByRank[rank, "dumps"] = dumps
    ByRank[rank, "last"] = TallyEnd + 0
    clear(TallyOf); clear(Written)
}

function add_rank_dumps(rank, dumps) {
    ByRank[rank, "dumps"] += dumps
}

function make_rows(    i, first) {
    set_source_ranks("traces", Ranks + 0)
    for (i = 1; i <= Ranks; i++) {
        rows_of_rank(ByRank[i], first + SLOTS, ByRank[ByRank[i], "last"])
        first = ByRank[ByRank[i], "last"]
    }
}

function rows_of_rank(rank, first, last,    at, item, into, phase, ms, scale, slot) {
    for (at = first; at <= last; at += SLOTS) {
        for (phase = OPEN; phase <= CLOSE; phase++)
            if ((at + phase) in Tally)
                ms[phase] += Tally[at + phase]
        if ((item = folded_item(Tally[at + ITEM])) in into)
            fold_tally(into[item], at)
        else
            into[item] = at
    }
    for (phase = OPEN; phase <= CLOSE; phase++)
        ms[0] += ms[phase]
    # Where threads overlapped, the phases are made to add up to the rank's wall-clock time.
    scale = ms[0] > ByRank[rank, "ms"] + 1e-4 ? ByRank[rank, "ms"] / ms[0] : 1
    Overlapped += scale < 0.99
    for (at = first; at <= last; at += SLOTS) {
        if (into[item = folded_item(Tally[at + ITEM])] == at)
            rows_of_tally(rank, item, at, scale)
        for (slot = 0; slot < SLOTS; slot++)
            delete Tally[at + slot]
    }
    for (phase = OPEN; phase <= CLOSE; phase++)
        add_to_row(row_key("traces", RUN, PhaseName[phase]), rank, ByRank[rank, phase] = ms[phase] * scale)
    add_to_row(row_key("traces", RUN, "output"), rank, ms[0] * scale, 0, ByRank[rank, "bytes"] + 0,
               ByRank[rank, "dumps"])
    add_to_row(row_key("traces", ITERATION, "between"), rank, ByRank[rank, "between"])
}

function fold_tally(into, at,    slot) {
    for (slot = 0; slot < ITEM; slot++)
        if ((at + slot) in Tally)
            Tally[into + slot] += Tally[at + slot]
    if (!((at, "read", "ms") in Extra))
        return
    Extra[into, "read", "ms"] += Extra[at, "read", "ms"]
    Extra[into, "read", "bytes"] += Extra[at, "read", "bytes"]
    Extra[into, "read", "calls"] += Extra[at, "read", "calls"]
    Extra[into] = 1
}

function rows_of_tally(rank, item, at, scale,    phase, bytes, lead, ms, what, i) {
    ByRank[rank, "bytes"] += Tally[at + BYTES]
    for (phase = OPEN; phase <= CLOSE && Tally[at]; phase++) {
        if (item != ITERATION && (phase == OPEN || phase == CLOSE))
            continue
        ms = Tally[at + phase] * scale
        bytes = phase == FLUSH ? Tally[at + BYTES] + 0 : 0
        lead = lead_of(at, phase, item == ITERATION)
        add_to_row(row_key("traces", item, PhaseName[phase]), rank, ms, lead, bytes,
                   phase == FLUSH ? Tally[at + WRITES] + 0 : Tally[at])
        if (Several)
            note_own(item, PhaseName[phase], rank, ms, lead)
    }
    for (i = at in Extra ? split("read empty total", what, " ") : 0; i > 0; i--)
        if ((at, what[i], "ms") in Extra)
            add_to_row(row_key("traces", item, what[i]), rank, Extra[at, what[i], "ms"], 0,
                       Extra[at, what[i], "bytes"], Extra[at, what[i], "calls"])
}

# When the phase began. Of a name's phases, each is taken to begin where the one before has ended.
function lead_of(at, phase, is_iteration,    lead) {
    if (is_iteration)
        return phase == OPEN ? Tally[at + LEAD] + 0 : phase == CLOSE ? Tally[at + CLOSE_LEAD] + 0 : 0
    for (lead = Tally[at + LEAD]; phase > SETUP; )
        lead += Tally[at + --phase]
    return lead
}
