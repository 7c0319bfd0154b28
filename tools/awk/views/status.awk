# iotimes status: where each rank is, from node files, the ends of traces, and stall lines in job logs.
#
# Globals
#   State    (rank, what) -> its "kind", "name", "part", "phase", "iteration", "writes", "ms" (for how
#            long) and "source"; from a node file also its "mpi" call, whether it has "died", and its
#            "key". StateRank lists the States ranks of traces and logs. Of all: how many can be "seen",
#            are "running", "moving" and "untraced", have a trace that is "ahead" of their node file, how
#            many "stalls" there were, and "plain" if any has written through POSIX or stdio
#   Last     of the rank being read: the "writes" that it has begun, its latest "dump", and the fields
#            of the open interval that tells most, with its "score"
#   Alike    (group, what) -> of ranks in the same place: the first "rank", their "list", the "least"
#            and "most" time, the "least writes" and "most writes", how many were "logged", their
#            "iteration", or "mixed"; there are "count", and AlikeSize has their sizes

function read_states(order,    type) {
    sequences_init()
    while ((type = next_for_view()) != "") {
        if (type == "interval" || type == "open-interval") {
            Last["writes"] += Record["phase"] == FLUSH ? Record["calls"] : 0
            State["plain"] += Record["phase"] == FLUSH && Record["api"] ~ SYSTEM_APIS
            if (Record["iteration"] != "")
                Last["dump"] = Record["iteration"]
            follow_interval(Record["thread"], Record["iteration"], Record["item"], Record["part"],
                            Record["phase"])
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

function status_view(    order, i, rank) {
    read_states(order)
    if (!States && Run["state"] == "" && Nodes["job"] == "" && !("summary" in Companion))
        fail(File ":1: there is neither a trace nor a stall line in this file" \
             (Ranges["rank"] ? " for those ranks" : ""))
    group_below(order, 1e18)
    sort_indexes(AlikeSize, Alike["count"] + 0, order)
    if (Format == "json") {
        member("run", data_value(Run["id"] "", "text"))
        member("ended", has_ended() ? "true" : "false")
        member("alive", has_ended() || Nodes["job"] ~ /^(dead|gone)$/ ? "false" : Nodes["job"] == "alive" ? "true" : "null")
    }
    if (Format == "text")
        status_text(order)
    else
        status_table(order)
    if (Format == "json") {
        member("first_difference", data_value(difference_of_ranks(), "text"))
        end_object()
    }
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

function group_place(order,    rank, known) {
    if (!in_ranges("rank", rank = Standing["rank"]))
        return
    group_below(order, rank)
    State["grouped"] += known = (rank, "source") in State
    take_place(rank, known)
    if (Alike[add_to_group(rank), "rank"] != rank)
        forget_state(rank)
}

# Whether a rank that has been somewhere for so long may have gone on since its node's last file.
function is_recent(ms) {
    return ms != "" && ms < 1.5 * Nodes["period_ms"] + 250
}

function since_ms(time) {
    return Option["now"] == "" || !time ? "" : max(1000 * number(Option["now"]) - time, 0)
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
    if (known && !same && State[rank, "ms"] != "" && ms != "" && State[rank, "ms"] < ms && \
        State[rank, "writes"] >= Standing["writes"] || known && phase == "finished" && State[rank, "ms"] == "" && \
        State[rank, "phase"] != "stopped" || known && is_older_than_stop(rank, phase)) {
        mpi = ""
        State["ahead"] += phase != "finished"
    } else {
        State["untraced"] += !known
        if (!same)
            put_state(rank, "node", phase, Standing["iteration"], Standing["kind"] == "" ? "iteration" : Standing["kind"],
                      Standing["name"], Standing["part"], Standing["writes"], ms)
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
    for (i = split("source phase iteration kind name part writes ms mpi died key traced_writes", what, " "); i > 0; i--)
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

function writes_text(group) {
    return "; " (Alike[group, "least writes"] == Alike[group, "most writes"] ? "" : \
                 grouped(Alike[group, "least writes"]) " to ") counted(Alike[group, "most writes"], "write") " begun"
}

function where_text(rank, vague,    phase, what, iteration) {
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
    what = write_text(State[rank, "kind"], State[rank, "name"], State[rank, "part"])
    return "in " phase (what == "" ? "" : " of " what) (iteration == "" ? "" : ", iteration " iteration)
}

function status_text(order,    i, group, odd) {
    section("Status" (Run["id"] == "" ? "" : " of run " shorten(printable(Run["id"]), 60)))
    paragraph("  ", overall_text())
    for (i = 1; i <= Alike["count"]; i++) {
        group = order[i]
        odd = i == 1 && Alike["count"] > 1 && AlikeSize[group] < AlikeSize[order[2]] && !is_moving() && !is_uneven()
        print "\n  " styled(odd ? "1;33" : 1, ranks_text(Alike[group, "list"])) \
              (AlikeSize[group] > 1 ? " (" grouped(AlikeSize[group]) ")" : "") \
              (odd ? "  <- the odd one out" : "")
        paragraph("    ", (State[Alike[group, "rank"], "died"] ? "died " : "") \
                  where_text(Alike[group, "rank"], is_mixed(group)) mpi_text(Alike[group, "rank"]) \
                  group_time_text(group) (State[Alike[group, "rank"], "phase"] ~ /^(finished|stopped|idle)$/ ? "" : writes_text(group)))
    }
    if (difference_of_ranks() != "") {
        print ""
        paragraph("  ", difference_of_ranks() " Collective calls have to match on all ranks; after one " \
                  "that does not, a job may go on for a while before it hangs.")
    } else if (Readable > 1 && agreement_text() != "") {
        print ""
        paragraph("  ", agreement_text())
    }
}

# The traces have the order of writes, and the summary that of creations too.
function difference_of_ranks() {
    return divergence_text() != "" ? divergence_text() : fork_text()
}

function is_moving() {
    return Nodes["job"] == "alive" && State["moving"] > State["seen"] / 2
}

# Ranks that were still going on then differ by when they were seen.
function is_uneven() {
    return State["ahead"] && State["untraced"]
}

function mpi_text(rank) {
    return State[rank, "mpi"] == "" ? "" : ", inside MPI (" printable(State[rank, "mpi"]) ")"
}

function group_time_text(group,    least, most) {
    if (Alike[group, "least"] == "")
        return ""
    least = duration(Alike[group, "least"])
    most = duration(Alike[group, "most"])
    if (Nodes["job"] == "dead" || State[Alike[group, "rank"], "died"])
        return ", begun " most " ago"
    return ", for " (Alike[group, "logged"] ? "at least " least : \
                     Alike[group, "most"] - Alike[group, "least"] < 1000 || least == most ? most : least " to " most)
}

function has_ended() {
    if (Nodes["job"] != "")
        return Nodes["job"] == "ended"
    return Run["state"] == "finished" || Run["state"] == "exited" && Summary["has_job"] || \
           (Readable && !State["running"] && Run["state"] != "running")
}

function overall_text(    text) {
    if (has_ended())
        text = "The job has ended."
    else if (Nodes["job"] == "alive")
        text = "The job is alive" (is_moving() ? ", and its ranks are moving on." : ": times are up to now.")
    else if (Nodes["job"] == "gone")
        text = "The job is dead. Its script or launcher was not seen to end, and may have been killed."
    else if (Nodes["job"] == "dead")
        text = "The job is dead: it was killed, or crashed. This is where its ranks were last seen."
    else
        text = "The job is running, hung or was killed" (State["seen"] ? ": times are up to now." : ".") \
               (Nodes["job"] == "unknown" ? " Which it is can be told on one of its nodes, or where the run's " \
                "own folder has file locks." : "")
    if (is_uneven())
        text = text " The traced ranks were seen a little later than the others."
    if (Job["failed"])
        text = text " " counted(Job["failed"], "dump") " failed: see iotimes report."
    if (State["seen"] < Run["ranks"] || !State["seen"])
        text = text " " grouped(State["seen"] + 0) (Run["ranks"] ? " of its " counted(Run["ranks"], "rank") : " ranks") \
               " can be seen." (State["stalls"] || has_ended() || Nodes["job"] != "" || !States ? "" : " To see all, set " \
               "IOTIMES_STALL_S and give the job's log here too.")
    return text
}

function status_table(order,    i, group, rank) {
    begin_table("groups", "")
    column("rank_list", "", "text")
    column("ranks", "", "count")
    column("iteration", "", "digits")
    column("kind", "", "text")
    column("name", "", "text")
    column("part", "", "text")
    column("phase", "", "text")
    column("writes", "", "count")
    column("min_ms", "", "ms")
    column("max_ms", "", "ms")
    column("mpi", "", "text")
    column("died", "", "count")
    for (i = 1; i <= Alike["count"]; i++) {
        rank = Alike[group = order[i], "rank"]
        cell(Alike[group, "list"])
        cell(AlikeSize[group])
        cell(is_mixed(group) ? "" : State[rank, "iteration"])
        cell(State[rank, "kind"])
        cell(State[rank, "name"])
        cell(State[rank, "part"])
        cell(State[rank, "phase"])
        cell(has_plain_writes() ? Alike[group, "least writes"] : State[rank, "writes"])
        cell(Alike[group, "least"])
        cell(Alike[group, "most"])
        cell(State[rank, "mpi"] "")
        cell(State[rank, "died"] ? AlikeSize[group] : 0)
    }
    end_table()
}
