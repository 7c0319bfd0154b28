# Waits: who came last to a place where the other ranks waited, and for how long.
#
# There is one rule, which src/core/meeting.h has too: the rank came later than the others, and they
# stayed so much longer that all left together. The library applies it to each dump with MPI's own
# times. Here it is applied to phases, which is all that there is of a program that has only the API.
#
# Globals
#   Waited   (i, what) -> the wait's "ms", the "rank" and the list of "ranks" that came as late, its
#            "item", "phase" and "iteration" where those are known; there are "count".
#            (iteration, "all") -> the waits that are known to be in it

function meeting_wait(lag, gain) {
    return min(lag, gain) > 0 && min(lag, gain) >= 0.6 * max(lag, gain) ? min(lag, gain) : 0
}

# The wait for the row's quickest rank and those like it: `n` in all, who spent `ms` there together.
# Where most ranks were as quick, none stands out.
function wait_in(row, n, ms,    others, gain) {
    others = RowRanks[row] - n
    gain = (RowMs[row] - ms) / others - ms / n
    if (gain < (RowMax[row] - RowMin[row]) / 2)
        return 0
    return meeting_wait(RowMinRankLead[row] - (RowLead[row] - n * RowMinRankLead[row]) / others, gain)
}

function add_wait(ms, rank, ranks, item, phase, iteration,    i) {
    Waited[i = ++Waited["count"], "ms"] = ms
    Waited[i, "rank"] = rank
    Waited[i, "ranks"] = ranks
    Waited[i, "item"] = item
    Waited[i, "phase"] = phase
    Waited[i, "iteration"] = iteration
}

# The same wait may show both in MPI and in a phase, and the phase tells more.
function find_waits(    i, dump, in_mpi, in_phases) {
    for (i = 1; Widest == "summary" && i <= Summary["count"]; i++)
        in_mpi += mpi_wait(Summary[i])
    # With MPI watched, what did not wait there did not wait at all.
    if (has_dumps_of_the_api() || Widest != "summary" || !Summary["has waits"] || !("kernel_bytes" in Summary) || !Run["mpi"])
        find_waits_in_phases()
    for (i = 1; i <= Waited["count"]; i++)
        in_phases += Waited[i, "ms"]
    if (in_phases >= 0.8 * in_mpi)
        return
    clear(Waited)
    for (i = 1; i <= Summary["count"]; i++)
        if (mpi_wait(dump = Summary[i])) {
            add_wait(mpi_wait(dump), DumpFact[dump, "late"], DumpFact[dump, "late"] "", RUN, "", DumpIteration[dump])
            Waited[DumpIteration[dump], "all"] += mpi_wait(dump)
        }
}

function has_dumps_of_the_api(    i) {
    for (i = 1; i <= Summary["count"]; i++)
        if (dump_fact(Summary[i], "of the API"))
            return 1
    return 0
}

function mpi_wait(dump) {
    return dump_fact(dump, "wait") < LATE_EVENT_MS * dump_count(dump) ? 0 : DumpFact[dump, "wait"]
}

# Totals have every rank and the smallest waits, and single dumps the lateness that moves about.
function find_waits_in_phases(    total, single, item, phase, key, i) {
    waits_in_totals(total)
    waits_in_dumps(single)
    for (item = ITERATION; item <= Items; item++)
        for (phase = OPEN; phase <= CLOSE; phase++)
            if ((key = item SUBSEP PhaseName[phase]) in total && total[key] > single[key] / 2) {
                add_wait(max(total[key], single[key, total[key, "rank"]] + 0), total[key, "rank"], total[key, "ranks"], item, PhaseName[phase],
                         single[key, total[key, "rank"], "iteration"] "")
                single[key] = 0
            }
    for (i = 1; i <= DumpRow["count"]; i++)
        if (single[i, "ms"] && single[DumpRow[i, "item"], DumpRow[i, "phase"]])
            add_wait(single[i, "ms"], RowMinRank[DumpRow[i, "row"]], RowMinRank[DumpRow[i, "row"]] "",
                     DumpRow[i, "item"], DumpRow[i, "phase"], DumpRow[i, "iteration"])
}

# A rank that was slow to write comes late to the next place, but that is not its lateness.
function slow_writing(row) {
    return min(RowMax[row] - RowMin[row], 2 * (RowMax[row] - row_mean(row)))
}

function waits_in_totals(total,    item, phase, row, key, slow, keys, n, i, ms, whose) {
    for (item = ITERATION; item <= Items; item++)
        for (phase = OPEN; phase <= CLOSE && has_phases(item); phase++) {
            if (!has_row(row = row_key(Widest, item, PhaseName[phase])) || RowRanks[row] < 2)
                continue
            key = item SUBSEP PhaseName[phase]
            if (can_meet(item) && (phase != FLUSH || !is_light(row)) && (ms = wait_for_group(row, key, total)))
                total[keys[++n] = key] = ms
            else if (phase == FLUSH)
                slow[excused(RowMaxRank[row])] += slow_writing(row)
        }
    for (i = 1; i <= n; i++)
        if (slow[whose = excused(total[keys[i], "rank"])] >= LATE_EVENT_MS) {
            total[keys[i]] -= ms = min(slow[whose], total[keys[i]])
            slow[whose] -= ms
        }
}

# Totals name only the slowest writer, so any rank may have been like it. But ranks in an unfinished
# flush differ by when they were last seen.
function excused(rank) {
    return Job["unfinished"] ? rank : "any"
}

# Between the slices of one name a rank with little data may be waiting, which its lead does not tell.
function is_light(row) {
    return RowMinRankBytes[row] < RowBytes[row] / RowRanks[row] / 2
}

# Ranks do not meet in files of their own.
function can_meet(item) {
    return item == ITERATION ? !has_only_independent(Widest) : !is_independent(item)
}

# Ranks whose own figures are known, and are like the quickest one's, are named with it.
function wait_for_group(row, key, total,    rank, n, ms, reach, first, i, own) {
    first = key SUBSEP (total[key, "rank"] = rank[n = 1] = RowMinRank[row])
    ms = RowMin[row]
    reach = (RowMax[row] - RowMin[row]) / 4
    for (i = 1; i <= OwnRank["count"] && reach; i++) {
        own = key SUBSEP OwnRank[i]
        if (own == first || !((own, "ms") in Own) || Own[own, "ms"] > RowMin[row] + reach ||
            ((own, "lead") in Own && (first, "lead") in Own && Own[own, "lead"] < Own[first, "lead"] - 2 * reach))
            continue
        rank[++n] = OwnRank[i]
        ms += Own[own, "ms"]
    }
    if (2 * n > RowRanks[row] || !(ms = wait_in(row, n, ms)))
        return 0
    total[key, "ranks"] = rank_list(rank, n)
    return ms
}

function waits_in_dumps(single,    i, row, slow, ms, key, head) {
    for (i = 1; i <= DumpRow["count"]; i++) {
        row = DumpRow[i, "row"]
        single[i, "ms"] = can_meet(DumpRow[i, "item"]) ? wait_in(row, 1, RowMin[row]) : 0
        if (!single[i, "ms"] && DumpRow[i, "phase"] == "flush")
            slow[DumpRow[i, "head"]] += slow_writing(row)
    }
    for (i = 1; i <= DumpRow["count"]; i++) {
        ms = single[i, "ms"] - slow[head = DumpRow[i, "head"]]
        slow[head] = max(-ms, 0)
        if (!(single[i, "ms"] = ms = ms < LATE_EVENT_MS ? 0 : ms))
            continue
        single[key = DumpRow[i, "item"] SUBSEP DumpRow[i, "phase"]] += ms
        Waited[DumpRow[i, "iteration"], "all"] += ms
        single[key = key SUBSEP RowMinRank[DumpRow[i, "row"]]] += ms
        if (ms > single[key, "longest"]) {
            single[key, "longest"] = ms
            single[key, "iteration"] = DumpRow[i, "iteration"]
        }
    }
}
