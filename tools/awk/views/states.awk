# Where each rank is, and which ranks are alike: from node files, the ends of traces, and stall lines.
#
# Globals
#   State    (rank, what) -> its "kind", "name", "part", "phase", "iteration", "writes", "ms" (for how
#            long), "since" when, and "source"; from a trace also the "thread", and from a node file its "mpi"
#            call, whether it has "died", and its "key". StateRank lists the States ranks of traces and logs,
#            which are kept; of the others, only a group's first is. Of all: how many can be "seen",
#            are "running", "moving" and "untraced", have a trace that is "ahead" of their node file, how
#            many "stalls" there were, and "plain" if any has written through POSIX or stdio
#   Last     of the rank being read: the "writes" that it has begun, its latest "dump", and the fields
#            of the open interval that tells most, with its "score"
#   Alike    (group, what) -> of ranks in the same place: the first "rank", their "list", the "least"
#            and "most" time, the "least writes" and "most writes", how many were "logged", their
#            "iteration", or "mixed"; the list of those that are "untraced", and "since" when the first of
#            these is there. There are "count", and AlikeSize has their sizes

# Takes in the view's latest record. order[] is the caller's to keep until end_states().
function follow_states(type, order) {
    if (type == "interval" || type == "open-interval") {
        Last["writes"] += Record["phase"] == FLUSH ? Record["calls"] : 0
        State["plain"] += Record["phase"] == FLUSH && Record["api"] ~ SYSTEM_APIS
        if (Record["iteration"] != "")
            Last["dump"] = Record["iteration"]
        follow_interval(Record["thread"], Record["iteration"], Record["item"], Record["part"], Record["phase"])
    }
    if (type == "open-interval")
        note_open_interval()
    else if (type == "trace-end")
        end_state(Record["rank"], Record["ended"])
    else if (type == "places-row")
        group_place(order)
    else if (type == "gap")
        follow_gap()
    else if (type == "stall") {
        State["stalls"]++
        set_state(Record["stalled"], "log", Record["phase"], Record["iteration"], Record["kind"],
                  Record["name"], Record["part"], Record["writes"], Record["ms"])
    }
}

# Leaves the groups in order[], the smallest first.
function end_states(order) {
    group_below(order, 1e18)
    sort_indexes(AlikeSize, Alike["count"] + 0, order)
}

function has_odd_group(order) {
    return Alike["count"] > 1 && AlikeSize[order[1]] < AlikeSize[order[2]] && !is_moving() && !is_uneven()
}

# The state is that of the thread that is inside a dump or a call, or else of the one that wrote last.
function note_open_interval(    score, name, i) {
    score = Record["start"] + (Record["phase"] == BETWEEN ? 0 : 1e13)
    if ("score" in Last && score <= Last["score"])
        return
    Last["score"] = score
    for (i = split("thread item part phase start iteration file", name, " "); i > 0; i--)
        Last[name[i]] = Record[name[i]]
}

function end_state(rank, ended,    item, phase, writes) {
    end_sequences(Last["thread"] + 0)
    item = "item" in Last ? Last["item"] : ITERATION
    phase = Last["phase"] + 0
    writes = Last["writes"] + 0
    State[rank, "traced_writes"] = writes
    State[rank, "thread"] = "item" in Last ? Last["thread"] : max(Record["main_thread"], 0)
    if (Record["stopped"] && !ended)
        set_state(rank, "trace", "stopped", "", "iteration", "", "", "", "")
    else if (Record["opening"] != "" && !ended)
        set_state(rank, "trace", "open", "", "file", Record["opening"], "", writes,
                  age_of(Record["opening_since"]))
    else if (ended && (!phase || phase == BETWEEN || Last["iteration"] == ""))
        set_state(rank, "trace", "finished", "", "iteration", "", "", writes, "")
    else if (item == ITERATION && Last["file"] != "")
        set_state(rank, "trace", PhaseName[phase], phase == OPEN ? "" : Last["iteration"], "file",
                  Last["file"], "", writes, ended ? "" : age_of(Last["start"]))
    else
        set_state(rank, "trace", phase ? PhaseName[phase] : "unknown",
                  (phase == BETWEEN && Last["iteration"] == "" && UnderRun ? Last["dump"] : Last["iteration"]) "",
                  ItemKind[item], ItemName[item], Last["part"] "", writes, ended || !phase ? "" : age_of(Last["start"]))
    State[rank, "since"] = Record["opening"] != "" && !ended ? Record["opening_since"] : phase ? Last["start"] : ""
    State["running"] += !ended
    clear(Last)
}

# Readable timestamps without a zone are local time, and are compared with the local clock.
function age_of(time,    now) {
    if (Option["now"] == "")
        return ""
    now = Record["local_time"] ? civil_ms(Option["local"]) + 999 : 1000 * number(Option["now"])
    return max(now - Origin - time, 0)
}

function set_state(rank, source, phase, iteration, kind, name, part, writes, ms) {
    if (!in_ranges("rank", rank))
        return
    # Of a trace and a stall line, the one that got further is the later.
    if (!((rank, "source") in State))
        StateRank[++States] = rank
    else if (source == "log" && State[rank, "source"] == "trace" && State[rank, "phase"] != "stopped" &&
             (writes <= State[rank, "writes"] || State[rank, "phase"] == "finished"))
        return
    else if (source == "trace" && (writes < State[rank, "writes"] || phase == "stopped"))
        return
    put_state(rank, source, phase, iteration, kind, name, part, writes, ms)
}

function put_state(rank, source, phase, iteration, kind, name, part, writes, ms) {
    State[rank, "source"] = source
    State[rank, "phase"] = phase
    State[rank, "iteration"] = phase == "finished" ? "" : iteration
    State[rank, "kind"] = kind
    State[rank, "name"] = name
    State[rank, "part"] = part
    State[rank, "writes"] = writes
    State[rank, "ms"] = ms
}

# Groups the ranks below that one which have only a trace or a stall line. Lists need rising ranks.
function group_below(order, limit) {
    if (!State["sorted"]++)
        sort_indexes(StateRank, States + 0, order)
    for (; State["grouped"] < States && StateRank[order[State["grouped"] + 1]] + 0 < limit; State["grouped"]++)
        add_to_group(settled(StateRank[order[State["grouped"] + 1]]))
}

# The trace of a program that has become another, or has closed the trace, has no end mark.
function settled(rank) {
    if (UnderRun && Summary["has_job"] && has_ended() && State[rank, "ms"] != "")
        put_state(rank, "trace", "finished", "", "iteration", "", "", State[rank, "writes"], "")
    return rank
}

function group_place(order,    rank, known, group) {
    if (!in_ranges("rank", rank = Standing["rank"]))
        return
    group_below(order, rank)
    State["grouped"] += known = (rank, "source") in State
    take_place(rank, known)
    group = add_to_group(rank)
    if (!known && View == "timeline")
        note_untraced(group, rank)
    if (!known && Alike[group, "rank"] != rank)
        forget_state(rank)
}

function note_untraced(group, rank) {
    Alike[group, "untraced"] = with_rank(Alike[group, "untraced"] "", rank)
    if (State[rank, "since"] != "" && (Alike[group, "since"] == "" || State[rank, "since"] < Alike[group, "since"]))
        Alike[group, "since"] = State[rank, "since"]
}

# Whether a rank that has been somewhere for so long may have gone on since its node's last file.
function is_recent(ms) {
    return ms != "" && ms < 1.5 * Nodes["period_ms"] + 250
}

function since_ms(time) {
    return Option["now"] == "" || !time ? "" : max(1000 * number(Option["now"]) - time, 0)
}

# Whether a trace has got further than its rank's place in the node's file, which is so old. That age is in whole
# milliseconds, and within one the writes tell.
function is_ahead(rank, ms) {
    return State[rank, "ms"] < ms && State[rank, "writes"] >= Standing["writes"] ||
           State[rank, "ms"] <= ms + 1 && State[rank, "writes"] > Standing["writes"]
}

# A trace has the true names, and may have got further. A call that polls says nothing.
function take_place(rank, known,    phase, ms, mpi, same) {
    phase = Standing["state"] == "ended" ? "finished" : Standing["state"] == "idle" ? "idle" : \
            Standing["phase"] == "" ? "between" : Standing["phase"]
    ms = phase == "finished" || phase == "idle" ? "" : since_ms(Standing["since"])
    mpi = ms == "" || Standing["mpi"] ~ /^(request|probe)$/ || is_recent(since_ms(Standing["mpi_since"])) && \
          Nodes["job"] == "alive" ? "" : Standing["mpi"]
    State["moving"] += is_recent(ms) || ms != "" && Standing["mpi"] != "" && is_recent(since_ms(Standing["mpi_since"]))
    same = known && State[rank, "phase"] == phase && State[rank, "writes"] == Standing["writes"]
    if (known && !same && State[rank, "ms"] != "" && ms != "" && is_ahead(rank, ms) ||
        known && phase == "finished" && State[rank, "ms"] == "" && State[rank, "phase"] != "stopped" ||
        known && is_older_than_stop(rank, phase)) {
        mpi = ""
        State["ahead"] += phase != "finished"
    } else {
        State["untraced"] += !known
        if (!same) {
            put_state(rank, "node", phase, Standing["iteration"], Standing["kind"] == "" ? "iteration" : Standing["kind"],
                      Standing["name"], Standing["part"], Standing["writes"], ms)
            State[rank, "since"] = Standing["since"] && phase != "idle" ? Standing["since"] - Origin : ""
        }
        State[rank, "key"] = phase == "finished" || is_unlike(phase) ? phase : phase SUBSEP Standing["iteration"] \
                             SUBSEP Standing["kind"] SUBSEP Standing["name"] SUBSEP Standing["part"] \
                             SUBSEP writes_key(Standing["writes"])
    }
    State[rank, "mpi"] = mpi
    State[rank, "died"] = Standing["state"] == "died" && (Nodes["job"] != "dead" || Nodes["deaths"] < Run["ranks"] / 2)
}

# A node's file may be older than the last line of a trace that has stopped.
function is_older_than_stop(rank, phase) {
    return "stopped" in Flaw && phase != "finished" && State[rank, "traced_writes"] > Standing["writes"]
}

# A rank that writes a log, or writes for all, has more writes and other rounds than the rest, and is
# none the odder for that.
function has_plain_writes(    item) {
    for (item = State["items"] + 1; item <= Items && !State["plain"]; item++)
        State["plain"] = is_independent(item) && row_calls(row_key("summary", item, "flush"))
    State["items"] = Items
    return State["plain"] + 0
}

function writes_key(writes) {
    return has_plain_writes() ? "" : decimal(writes)
}

# True where the ranks' iterations need not agree.
function is_unlike(phase) {
    return phase == "between" && has_plain_writes()
}

function forget_state(rank,    what, i) {
    for (i = split("source phase iteration kind name part writes ms since mpi died key traced_writes", what, " "); i > 0; i--)
        delete State[rank, what[i]]
}

# Ranks that their node files have in one place are alike, unless their traces tell them apart. A
# group is shown as its first traced rank. Returns the group.
function add_to_group(rank,    key, group, where) {
    State["seen"]++
    where = (rank, "key") in State && State[rank, "source"] == "node" ? "" : \
            where_text(rank, is_unlike(State[rank, "phase"]))
    key = (rank, "key") in State ? State[rank, "key"] : \
          State[rank, "phase"] == "finished" ? "finished" : where SUBSEP writes_key(State[rank, "writes"] + 0)
    key = key SUBSEP State[rank, "mpi"] SUBSEP (State[rank, "died"] + 0)
    if (where != "" && (key, "where") in Alike && Alike[key, "where"] != where)
        key = key SUBSEP where
    if (!((key, "id") in Alike)) {
        Alike[key, "id"] = ++Alike["count"]
        Alike[Alike["count"], "rank"] = rank
        Alike[Alike["count"], "since"] = ""
        Alike[Alike["count"], "least"] = Alike[Alike["count"], "most"] = State[rank, "ms"]
    }
    if (where != "" && !((key, "where") in Alike)) {
        Alike[key, "where"] = where
        Alike[Alike[key, "id"], "rank"] = rank
    }
    AlikeSize[group = Alike[key, "id"]]++
    add_progress(group, State[rank, "writes"], State[rank, "iteration"] "")
    Alike[group, "list"] = with_rank(Alike[group, "list"] "", rank)
    Alike[group, "logged"] += State[rank, "source"] == "log"
    if (State[rank, "ms"] == "")
        return group
    Alike[group, "least"] = Alike[group, "least"] == "" ? State[rank, "ms"] : min(Alike[group, "least"], State[rank, "ms"])
    Alike[group, "most"] = max(Alike[group, "most"] + 0, State[rank, "ms"])
    return group
}

function add_progress(group, writes, iteration,    first) {
    first = AlikeSize[group] == 1
    Alike[group, "least writes"] = first ? writes : min(Alike[group, "least writes"], writes)
    Alike[group, "most writes"] = first ? writes : max(Alike[group, "most writes"], writes)
    Alike[group, "iteration"] = first || iteration == Alike[group, "iteration"] ? iteration : "mixed"
}

function is_mixed(group) {
    return Alike[group, "iteration"] == "mixed" && is_unlike(State[Alike[group, "rank"], "phase"])
}

function where_text(rank, vague,    phase, iteration) {
    phase = State[rank, "phase"]
    iteration = State[rank, "iteration"]
    if (phase == "finished")
        return "finished"
    if (phase == "stopped")
        return "at an unknown place, since the trace has stopped early to leave the disk to the job"
    if (phase == "idle")
        return "in a script or launcher, with no program that records"
    if (phase == "unknown")
        return "in no known phase"
    if (phase == "between")
        return "in the program" \
               (vague ? "" : iteration == "" ? ", before any dump" : ", since writing iteration " iteration)
    return call_text(phase, State[rank, "kind"], State[rank, "name"], State[rank, "part"], iteration)
}

function call_text(phase, kind, name, part, iteration,    what) {
    what = write_text(kind, name, part)
    return "in " phase (what == "" ? "" : " of " what) (iteration == "" ? "" : ", iteration " iteration)
}

function is_moving() {
    return Nodes["job"] == "alive" && State["moving"] > State["seen"] / 2
}

# Ranks that were still going on then differ by when they were seen.
function is_uneven() {
    return State["ahead"] && State["untraced"]
}

function has_ended() {
    if (Nodes["job"] != "")
        return Nodes["job"] == "ended"
    return Run["state"] == "finished" || Run["state"] == "exited" && Summary["has_job"] || \
           (Readable && !State["running"] && Run["state"] != "running")
}
