# The evidence in one row that a rank, or a few alike, came late. late-rank.awk makes findings of it.
#
# In a collective phase a late rank has the shortest time, since nobody keeps it waiting. That alone
# misleads, so there has to be a second sign of the same size: the rank got there later, so that its
# lead is longer.
#
# Globals
#   Suspect       the ranks that part_ranks() set apart, the most extreme first; there are Suspects
#   Evidence      their "own" mean time, that of the "rest", and the difference: the "wait" of each of
#                 those; the sum of their "bytes"
#   SlowWriting   (item, phase) -> a difference that is put down to slow writers instead
#   Gain          "all": the sum of the spreads in all names' prepare and flush; (rank, what) -> the
#                 part of that which it "waited" out, how much longer than the others it was "after"
#                 its writes, and in which "item" most

# Sets the row's "quickest", "latest" or "slowest" rank apart. Given the row's `pair`, which is
# (item, phase), it adds those that are like it, unless that makes more than half of all.
function part_ranks(row, side, pair,    edge, reach, i, key, sum) {
    Suspect[Suspects = 1] = side == "slowest" ? RowMaxRank[row] : RowMinRank[row]
    sum = edge = side == "slowest" ? RowMax[row] : RowMin[row]
    Evidence["bytes"] = RowMinRankBytes[row]
    reach = (RowMax[row] - RowMin[row]) / 4
    for (i = 1; i <= OwnRank["count"] && pair != "" && reach > 0; i++) {
        key = pair SUBSEP OwnRank[i]
        if (!((key, "ms") in Own) || abs(Own[key, "ms"] - edge) > reach || OwnRank[i] == Suspect[1] ||
            (side == "latest" && !came_as_late(row, key, pair SUBSEP Suspect[1], 2 * reach)))
            continue
        Suspect[++Suspects] = OwnRank[i]
        if (2 * Suspects > RowRanks[row])
            return part_ranks(row, side, "")
        sum += Own[key, "ms"]
        Evidence["bytes"] += Own[key, "bytes"]
    }
    Evidence["own"] = sum / Suspects
    Evidence["rest"] = (RowMs[row] - sum) / (RowRanks[row] - Suspects)
    Evidence["wait"] = Evidence["rest"] - Evidence["own"]
}

# A trace's first lead starts at its first line and the summary's earlier, so like is compared with like.
function came_as_late(row, key, first, slack) {
    if (Own[key, "bytes"] + 0 < 0.9 * min(RowMinRankBytes[row], RowBytes[row] / RowRanks[row]))
        return 0
    return !((key, "lead") in Own) ||
           Own[key, "lead"] >= ((first, "lead") in Own ? Own[first, "lead"] : RowMinRankLead[row]) - slack
}

function is_shared(row) {
    return has_row(row) && RowRanks[row] > 1
}

# False where ranks cannot have waited for each other: in the writes to a file of their own, and in the
# opening and closing if such files may be what they differ by.
function can_meet(item, phase) {
    if (item != ITERATION)
        return !is_independent(item)
    return !has_only_independent(Widest) &&
           (phase !~ /^(open|close)$/ ||
            2 * handling_ms(phase == "open" ? "open" : "sync close") <= spread_of(item, phase))
}

# True if the ranks in Suspect[] made the others wait, over the whole run.
function is_late(item, phase,    row) {
    if (!is_shared(row = row_key(Widest, item, phase)))
        return 0
    part_ranks(row, "latest", item SUBSEP phase)
    if (Suspects > 1 && got_there_later(row) && wrote_their_share(row)) {
        if (phase != "flush" || 3 * Suspects <= RowRanks[row] || lost_it_themselves(row, item))
            return 1
        SlowWriting[item, phase] = Evidence["wait"]
        return 0
    }
    return is_late_alone(row) || (phase == "flush" && got_there_later(row) && lost_it_after_writing(item))
}

function is_late_alone(row) {
    part_ranks(row, "latest", "")
    return got_there_later(row) && wrote_their_share(row)
}

function lead_excess(row) {
    return RowMinRankLead[row] - (RowLead[row] - Suspects * RowMinRankLead[row]) / (RowRanks[row] - Suspects)
}

# The others have to have waited alike. If one of them stands out instead, that one was slow to write.
function got_there_later(row) {
    return Evidence["wait"] > 0 && lead_excess(row) >= Evidence["wait"] / 2 && RowMax[row] - Evidence["rest"] <= Evidence["wait"] / 2
}

# Writing independently, a rank with less data is quick too, and then waits in its lead.
function wrote_their_share(row,    own, others) {
    own = Evidence["bytes"] / Suspects
    others = (RowBytes[row] - Evidence["bytes"]) / (RowRanks[row] - Suspects)
    return own >= 0.9 * others || (own >= others / 2 && Evidence["rest"] * own / others - Evidence["own"] >= Evidence["wait"] / 2)
}

# Many quick ranks may as well have been waiting for a few slow writers.
function lost_it_themselves(row, item) {
    return slowest_to_prepare(item) >= Evidence["wait"] / 2 || not_waiting(lead_excess(row), item) >= Evidence["wait"] / 2
}

# By how much, if one of Suspect[] was.
function slowest_to_prepare(item,    row, i) {
    if (has_row(row = row_key(Widest, item, "prepare")))
        for (i = 1; i <= Suspects; i++)
            if (Suspect[i] == RowMaxRank[row])
                return RowMax[row] - RowMin[row]
    return 0
}

# For a rank with little data: it spent nearly the whole wait in the `other` of other names.
function lost_it_after_writing(item,    row, after) {
    row = row_key(Widest, item, "other")
    after = Gain[Suspect[1], "after"] - (has_row(row) && RowMaxRank[row] == Suspect[1] ? max_excess(row) : 0)
    return not_waiting(after, item) >= 0.75 * Evidence["wait"]
}

# What is left of `ms`, spent before the item's flush, if all that can have been waiting was. A rank
# waits no longer than it was quick before: in other names, or in this one, whose wait is then in its
# own phases or before the next dump.
function not_waiting(ms, item,    row) {
    ms -= Gain["all"] - Gain[Suspect[1], "waited"] - spread_of(item, "flush")
    ms -= spread_of(item, "setup") + spread_of(item, "other") + spread_of(ITERATION, "open")
    if (is_shared(row = row_key(Widest, ITERATION, "open")))
        ms -= (RowMaxLead[row] * RowRanks[row] - RowLead[row]) / max(RowRanks[row] - Suspects, 1)
    return ms
}

function spread_of(item, phase,    row) {
    return has_row(row = row_key(Widest, item, phase)) ? RowMax[row] - RowMin[row] : 0
}

# How much longer the slowest rank took than the others' mean.
function max_excess(row) {
    return ratio(RowMax[row] * RowRanks[row] - RowMs[row], RowRanks[row] - 1)
}

function add_up_gains(    item, row, rank, most) {
    for (item = ITERATION; item <= Items; item++) {
        Gain["all"] += spread_of(item, "prepare") + spread_of(item, "flush")
        # The slowest in a flush gained nothing there, and waited out what it had gained in prepare.
        if (is_shared(row = row_key(Widest, item, "flush")))
            Gain[RowMaxRank[row], "waited"] += spread_of(item, "flush") + \
                                          min(spread_of(item, "flush"), spread_of(item, "prepare"))
        if (!is_shared(row = row_key(Widest, item, "other")))
            continue
        Gain[rank = RowMaxRank[row], "after"] += max_excess(row)
        if (max_excess(row) > most[rank]) {
            most[rank] = max_excess(row)
            Gain[rank, "item"] = item
        }
    }
}

function suspect_only(rank) {
    Suspect[Suspects = 1] = rank
}

function suspect_too(rank) {
    Suspect[++Suspects] = rank
}

# Keeps the suspects for which wait[rank] is at least `ms`, and returns how many those are.
function keep_suspects(wait, ms,    i, n) {
    for (i = 1; i <= Suspects; i++)
        if (wait[Suspect[i]] >= ms)
            Suspect[++n] = Suspect[i]
    return Suspects = n + 0
}
