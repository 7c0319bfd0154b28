# The finding late-rank: who made the others wait. model/waits.awk has the rule.
#
# Globals
#   Late   (ranks, what) -> the waits for that list of ranks: their "ms" and "count", and the "longest"
#          one. "rest" stands for the ranks that do not stand out alone

function find_late_ranks(    i, who, n, all, rest, k, rank) {
    find_waits()
    for (i = 1; i <= Waited["count"]; i++) {
        if (add_late(Waited[i, "ranks"], i))
            who[++n] = Waited[i, "ranks"]
        all += Waited[i, "ms"]
    }
    for (i = 1; i <= n; i++)
        if (has_excuse(who[i]))
            continue
        else if ((matters(who[i]) && (n <= 2 || Late[who[i], "ms"] >= 0.4 * all)) || spoils_a_dump(who[i]))
            add_late_rank(who[i])
        else
            rest[who[i]] = rank[++k] = late_fact(who[i], "rank")
    for (i = 1; i <= Waited["count"]; i++)
        if (Waited[i, "ranks"] in rest)
            add_late("rest", i)
    if (k > 2 && matters("rest") && Late["rest", "count"] >= Job["dumps"] / 2)
        add_late_in_turn(rank_list(rank, k))
}

# True for the first.
function add_late(who, i) {
    Late[who, "ms"] += Waited[i, "ms"]
    if (!Late[who, "count"] || Waited[i, "ms"] > late_fact(who, "ms"))
        Late[who, "longest"] = i
    return !Late[who, "count"]++
}

function late_fact(who, what) {
    return Waited[Late[who, "longest"], what]
}

# A rank that was writing files of its own, or preparing far more data, is the business of other findings.
function has_excuse(who,    rank, item, row) {
    rank = late_fact(who, "rank")
    if (own_files_ms(rank) >= Late[who, "ms"] / 2)
        return 1
    row = row_key(Widest, item = late_fact(who, "item"), "flush")
    return row in RowMaxBytes && RowMaxBytesRank[row] == rank && is_heavy(row) &&
           row_mean(row_key(Widest, item, "prepare")) * RowRanks[row] >= Late[who, "ms"]
}

# Jitter adds up over dumps and places.
function matters(who,    ms) {
    ms = Late[who, "ms"]
    return ms >= (late_fact(who, "ms") < 150 ? 300 : 150) && ms >= 0.10 * output_ms(Widest) &&
           (ms >= 5000 || ms >= 30 * dumps_per_rank(Widest))
}

function spoils_a_dump(who) {
    return late_fact(who, "iteration") != "" &&
           late_fact(who, "ms") >= max(1000, output_ms(Widest) / dumps_per_rank(Widest))
}

# The finding is about the name for which the others waited, or else that in which the time was lost.
function add_late_rank(who,    rank, ms, spot, loss, iteration, named) {
    find_place(who, spot)
    if (!find_loss(rank = late_fact(who, "rank"), ms = claim_wait(who, spot), loss))
        clear(loss)
    iteration = late_fact(who, "iteration")
    named = spot["item"] <= ITERATION && "item" in loss
    add_finding("late-rank", rank, named ? loss["item"] : spot["item"], named ? loss["phase"] : spot["phase"], iteration, ms,
        "R" substr(ranks_text(who), 2) " came last " spot["text"] ", and the others waited " duration(ms) \
        (iteration == "" ? "" : (Waited[iteration, "all"] < 0.8 * ms ? ", longest" : "") " in iteration " iteration) ". " \
        late_advice(spot, loss) (rank in RankFile ? "" : " To trace it, set IOTIMES_RANKS=" rank "."), who)
    note_waiting(rank, spot, loss)
}

function add_late_in_turn(ranks,    ms, spot, loss) {
    find_place("rest", spot)
    add_finding("late-rank", "", spot["item"], spot["phase"], late_fact("rest", "iteration"), ms = claim_wait("rest", spot),
        "One rank came last " spot["text"] ", but not always the same: " ranks_text(ranks) " took turns, and rank " \
        late_fact("rest", "rank") " was latest, by " duration(late_fact("rest", "ms")) ". The others waited " \
        duration(ms) ". Look for work that moves between ranks, or for other processes on the nodes.", ranks)
    note_waiting(late_fact("rest", "rank"), spot, loss)
}

# A wait that MPI has shown lies where the late rank was quickest, if that was in output at all.
function find_place(who, spot,    item, phase, row, most) {
    spot["item"] = late_fact(who, "item")
    spot["phase"] = late_fact(who, "phase")
    most = spot["item"] == RUN ? Late[who, "ms"] / 4 : 1e300
    for (item = ITERATION; item <= Items; item++)
        for (phase = OPEN; phase <= CLOSE && has_phases(item); phase++)
            if (has_row(row = row_key(Widest, item, PhaseName[phase])) && RowMinRank[row] == late_fact(who, "rank") &&
                row_mean(row) - RowMin[row] > most) {
                most = row_mean(row) - RowMin[row]
                spot["item"] = item
                spot["phase"] = PhaseName[phase]
            }
    spot["text"] = spot["item"] == RUN ? "to the MPI calls just before a write" : \
                    spot["item"] != ITERATION ? "to " item_text(spot["item"]) : \
                    spot["phase"] == "open" ? "to the dump" : spot["phase"] == "close" ? "to closing the file" : "within the dump"
}

# Somebody was in `prepare` meanwhile, or may have been: the late rank, or those that waited in MPI.
function claim_wait(who, spot,    item, left) {
    left = Late[who, "ms"]
    if (spot["item"] != RUN)
        stake_up_to(spot["item"], spot["phase"], left)
    for (item = ITERATION; item <= Items && spot["phase"] != "prepare"; item++)
        left -= stake_up_to(item, "prepare", left)
    return Late[who, "ms"]
}

# Where the rank was longer than the others in the program's own phases, if that has half of the wait.
function find_loss(rank, ms, loss,    item, phase, row, own, sum, most) {
    for (item = ITERATION + 1; item <= Items; item++)
        for (phase = SETUP; phase <= OTHER && is_written(item); phase++) {
            if (phase == FLUSH || !has_row(row = row_key(Widest, item, PhaseName[phase])))
                continue
            own = (item, PhaseName[phase], rank, "ms") in Own ? Own[item, PhaseName[phase], rank, "ms"] : \
                  RowMaxRank[row] == rank ? RowMax[row] : 0
            sum += own = max(own - RowMin[row], 0)
            if (own > most) {
                most = own
                loss["item"] = item
                loss["phase"] = PhaseName[phase]
            }
        }
    return sum >= ms / 2
}

function late_advice(spot, loss) {
    if (loss["phase"] == "prepare")
        return "It lost the time preparing " item_text(loss["item"]) ": see what it gathers, converts or copies there, and check its node."
    if (loss["phase"] != "")
        return "See what it does " (loss["phase"] == "other" ? "after" : "before") " writing " item_text(loss["item"]) ", and check its node."
    if (spot["phase"] == "open")
        return "Its time step takes longer, so the cause is not the output: check the load balance, and its node."
    return "It lost the time in the program, before or between its writes: check the load balance, and its node."
}
