# The finding late-rank: who made the others wait, and before what.
#
# Four rules are tried in turn: a row of the whole run has a late rank (lateness.awk); a rank is slow
# to prepare, and awaited later; single dumps have late ranks; or a rank is a little late everywhere.
#
# Globals
#   Late       (item, phase, what) -> the wait in "ms" that a finding puts down to so many "ranks";
#              (item, "rotating") -> that wait, if ranks take turns; "metadata", those outside flushes
#   WaitsFor   rank -> the longest that the others waited in a row where it was quickest
#   Turn       (item, phase, what) -> over single dumps, the waits' "ms", "count" and "ranks", and the
#              "longest" one with its "rank" and "iteration"; the same by rank and by iteration
#   Sign       (rank, sign, what) -> its "ms" over all rows, and the "largest" with its "item" and
#              "phase"; i -> the i-th of the "count" ranks that have any

function find_late_ranks(    item) {
    collect_turns()
    collect_waits()
    add_up_gains()
    for (item = ITERATION; item <= Items; item++) {
        if (item == ITERATION) {
            find_late_at(item, "open", "")
            find_late_at(item, "close", "")
        } else if (is_written(item))
            find_late_at(item, "flush", "setup")
    }
    if (!has_finding("late-rank"))
        find_late_overall()
}

# A field has two phases in which ranks meet. It gets one finding, for the worse.
function find_late_at(item, phase, other,    ms) {
    if (!can_meet(item, phase))
        return
    if (other != "" && late_in_totals(item, other) > late_in_totals(item, phase))
        phase = other
    if ((ms = late_in_totals(item, phase)) && ms >= Turn[item, phase, "ms"] / 2)
        add_late_rank(item, phase, ms, spent_text(phase))
    else if (!find_late_in_prepare(item))
        find_late_in_turns(item, other != "" && Turn[item, other, "ms"] > Turn[item, phase, "ms"] ? other : phase)
}

function matters(ms, source) {
    return ms >= 150 && ms >= 0.10 * output_ms(source) && (ms >= 5000 || ms >= 30 * dumps_per_rank(source))
}

function late_in_totals(item, phase) {
    return is_late(item, phase) && matters(Evidence["wait"], Widest) ? Evidence["wait"] : 0
}

function spent_text(phase) {
    return suspect_subject() " spent " duration(Evidence["own"]) " in " phase " and " \
           (Suspects > 1 ? "the others " : "they ") duration(Evidence["rest"])
}

function suspect_subject() {
    return Suspects > 1 ? "each" : "it"
}

# With independent writes the others wait later, in whichever call is collective next.
function find_late_in_prepare(item,    row, extra, waited) {
    if (!is_shared(row = row_key(Widest, item, "prepare")))
        return 0
    part_ranks(row, "slowest", item SUBSEP "prepare")
    extra = -Evidence["wait"]
    if (!keep_suspects(WaitsFor, extra / 2) ||
        !matters(waited = min(extra, WaitsFor[Suspect[1]] + 0), Widest))
        return 0
    add_late_rank(item, "flush", waited, spent_text("prepare"))
    return 1
}

function collect_waits(    item, phase, row, i) {
    for (item = ITERATION; item <= Items; item++)
        for (phase = OPEN; phase <= BETWEEN; phase++) {
            if (phase == PREPARE || !is_shared(row = row_key(Widest, item, PhaseName[phase])) ||
                !can_meet(item, PhaseName[phase]))
                continue
            part_ranks(row, "quickest", item SUBSEP PhaseName[phase])
            for (i = 1; i <= Suspects; i++)
                WaitsFor[Suspect[i]] = max(WaitsFor[Suspect[i]] + 0, Evidence["wait"])
        }
}

# A slow node is a little late for every name, and no single row matters. So the signs are added up
# by rank. Jitter adds up too, hence a sum has to be twice as large as a single wait.
function find_late_overall(    item, i, rank, key, ms, most, top) {
    for (item = ITERATION; item <= Items; item++)
        for (i = OPEN; i <= CLOSE && (has_phases(item)); i++)
            collect_signs(item, PhaseName[i])
    for (i = 1; i <= Sign["count"]; i++) {
        key = (rank = Sign[i]) SUBSEP (own_delay(rank) > Sign[rank, "late", "ms"] + 0 ? "own" : "late")
        ms = delay_of(rank)
        if (ms > most && matters(max(ms / 2, min(ms, Sign[key, "largest"] + 0)), Widest)) {
            most = ms
            top = key
        }
    }
    if (most)
        add_late_overall(top, most)
}

function collect_signs(item, phase,    row) {
    if (!is_shared(row = row_key(Widest, item, phase)) || !can_meet(item, phase))
        return
    if (phase != "prepare" && phase != "other") {
        if (is_late(item, phase))
            add_sign("late", Evidence["wait"], item, phase)
        part_ranks(row, "quickest", item SUBSEP phase)
        add_sign(phase == "flush" ? "quick" : "awaited", Evidence["wait"], item, phase)
    }
    if (phase !~ /^(setup|prepare|other)$/)
        return
    # It takes two other ranks to tell one that dawdles from one that waits.
    part_ranks(row, "slowest", item SUBSEP phase)
    if ((RowRanks[row] - Suspects > 1 || phase == "prepare") && Evidence["rest"] - RowMin[row] < -Evidence["wait"] / 2)
        add_sign("own", -Evidence["wait"], item, phase == "other" ? "other" : "flush")
}

# Adds it to each rank in Suspect[].
function add_sign(sign, ms, item, phase,    i, key) {
    for (i = 1; i <= Suspects && ms > 0; i++) {
        if (!Sign[Suspect[i], "any"]++)
            Sign[++Sign["count"]] = Suspect[i]
        Sign[key = Suspect[i] SUBSEP sign, "ms"] += ms
        if (ms > Sign[key, "largest"]) {
            Sign[key, "largest"] = ms
            Sign[key, "item"] = item
            Sign[key, "phase"] = phase
        }
    }
}

function delay_of(rank) {
    return max(own_delay(rank), Sign[rank, "late", "ms"] + 0)
}

# Time that only this rank spent outside its flushes, as far as the others then waited for it. If it
# was quick to write, that time was its own wait for them.
function own_delay(rank,    own) {
    own = Sign[rank, "own", "ms"] + 0
    if (Sign[rank, "quick", "ms"] >= own / 2 || Sign[rank, "awaited", "ms"] < own / 2)
        return 0
    return min(own, Sign[rank, "awaited", "ms"])
}

function add_late_overall(key, ms,    part, text, i) {
    split(key, part, SUBSEP)
    suspect_only(part[1] + 0)
    for (i = 1; i <= Sign["count"]; i++)
        if (Sign[i] != Suspect[1] && delay_of(Sign[i]) >= 0.75 * ms)
            suspect_too(Sign[i])
    text = suspect_subject() (part[2] == "late" ? " got to its collective calls that much later" : \
           " spent " duration(Sign[key, "ms"]) " more than they did between its writes")
    if (Sign[key, "largest"] < 0.9 * Sign[key, "ms"])
        text = text ", " duration(Sign[key, "largest"]) " of it there and the rest elsewhere in the dump"
    add_late_rank(Sign[key, "item"], Sign[key, "phase"], ms, text)
    Late[Sign[key, "item"], Sign[key, "phase"], "ms"] = part[2] == "late" ? Sign[key, "largest"] : 0
}

function collect_turns(    i, row, key) {
    for (i = 1; i <= DumpRow["count"]; i++) {
        row = DumpRow[i, "row"]
        if (!is_late_alone(row) || Evidence["wait"] < LATE_EVENT_MS)
            continue
        key = DumpRow[i, "item"] SUBSEP DumpRow[i, "phase"]
        Turn[key, "ms"] += Evidence["wait"]
        Turn[key, "count"]++
        Turn[DumpRow[i, "iteration"], key, "wait"] = Evidence["wait"]
        if (!((key, RowMinRank[row], "rank_ms") in Turn))
            Turn[key, "ranks"] = Turn[key, "ranks"] " " RowMinRank[row]
        Turn[key, RowMinRank[row], "rank_ms"] += Evidence["wait"]
        if (Evidence["wait"] > Turn[key, "longest"]) {
            Turn[key, "longest"] = Evidence["wait"]
            Turn[key, "rank"] = RowMinRank[row]
            Turn[key, "iteration"] = DumpRow[i, "iteration"]
        }
    }
}

# Single dumps are noisier than totals, so the sign has to repeat, or be large.
function find_late_in_turns(item, phase,    key, ms, n, rank, list) {
    key = item SUBSEP phase
    ms = Turn[key, "ms"]
    if (!matters(ms, "traces") || SlowWriting[key] >= ms / 2 ||
        (Turn[key, "longest"] < 1000 && (Turn[key, "count"] < 3 || Turn[key, "count"] < Compared / 2)))
        return
    if (Turn[key, Turn[key, "rank"], "rank_ms"] >= 0.8 * ms) {
        suspect_only(Turn[key, "rank"])
        add_late_rank(item, phase, Turn[key, Turn[key, "rank"], "rank_ms"],
                      "by up to " duration(Turn[key, "longest"]) ", in iteration " \
                      Turn[key, "iteration"])
        return
    }
    n = split(Turn[key, "ranks"], rank, " ")
    list = rank_list(rank, n)
    Late[item, "rotating"] += Late[key, "ms"] = ms
    Late["metadata"] += phase == "flush" ? 0 : ms
    add_finding("late-rank", "", item, phase, Turn[key, "iteration"], ms,
        "In " counted(Turn[key, "count"], "dump") " one rank came late " late_for(item, phase) \
        ", but not always the same: " ranks_text(list) " took turns, and rank " Turn[key, "rank"] \
        " was latest, by " duration(Turn[key, "longest"]) " in iteration " \
        Turn[key, "iteration"] ". The others waited " cost_text(ms, "traces") ". Look for " \
        "work that moves between ranks, or for other processes on the nodes.",
        list)
}

function late_for(item, phase) {
    return item != ITERATION ? (phase == "other" ? "after writing " : "for ") item_text(item) : \
           phase == "close" ? "for closing the file" : "for the dump"
}

# The finding for the ranks in Suspect[], unless a log held them up.
function add_late_rank(item, phase, ms, evidence,    key, list) {
    if (log_ms(Widest, Suspect[1]) >= ms / 2)
        return
    key = item SUBSEP phase
    Late[key, "ms"] = ms
    Late[key, "ranks"] = Suspects
    list = rank_list(Suspect, Suspects)
    add_finding("late-rank", Suspect[1], item, phase,
                (key, "iteration") in Turn && Turn[key, "rank"] == Suspect[1] ? Turn[key, "iteration"] : "", ms,
        "R" substr(ranks_text(list), 2) " came late " late_for(item, phase) " and made the others " \
        "wait " cost_text(ms, Widest) ": " evidence ". " late_advice(item, phase, ms) \
        (Suspect[1] in RankFile ? "" : " To trace " (Suspects > 1 ? "one" : "it") ", set IOTIMES_RANKS=" Suspect[1] "."),
        list)
}

function late_advice(item, phase, ms,    each) {
    each = suspect_subject()
    if (phase == "open")
        return (Suspects > 1 ? "Their" : "Its") " time step takes longer, so the cause is not the output: " \
               "check the load balance, and " (Suspects > 1 ? "those ranks' nodes." : "that rank's node.")
    if (phase == "flush" && slowest_to_prepare(item) >= ms / 2)
        return (Suspects > 1 ? "Each" : "It") " lost the time preparing that data: see what it gathers, " \
               "converts or copies there, and check its node and GPU."
    if (phase != "other" && Gain[Suspect[1], "after"] >= ms / 2)
        return "See what " each " does after writing " item_text(Gain[Suspect[1], "item"]) ", and check its node."
    return "See what " each " does just before, and check its node."
}

# True if a late-rank finding already tells why this dump was slow.
function late_explains(dump, excess,    i, key) {
    for (i = 1; i <= Findings; i++) {
        if (Finding[i, "id"] != "late-rank")
            continue
        key = Finding[i, "item"] SUBSEP Finding[i, "phase"]
        if (Turn[DumpIteration[dump], key, "wait"] >= excess / 2 ||
            (!((key, "iteration") in Turn) && (!(dump in DumpItem) || Finding[i, "item"] == folded_item(DumpItem[dump])) &&
             Finding[i, "ms"] >= excess / 2))
            return 1
    }
    return 0
}

# How many ranks were late for the item's flush, taken as one unless a finding named more.
function late_rank_count(item) {
    return max(Late[item, "flush", "ranks"] + 0, 1)
}
