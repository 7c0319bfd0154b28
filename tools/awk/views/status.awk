# iotimes status: where each rank is, from the ends of traces and from stall lines in job logs.
#
# Globals
#   State    (rank, what) -> its "kind", "name", "part", "phase", "iteration", "writes", "ms" (for how
#            long) and "source"; StateRank lists the States ranks. Of all: how many are "running", and
#            how many "stalls" there were
#   Last     of the rank being read: the "writes" that it has begun, and the fields of the open
#            interval that tells most, with its "score"
#   Alike    (group, what) -> of ranks in the same place: the first "rank", their "list", the "least"
#            and "most" time, how many were "logged"; there are "count", and AlikeSize has their sizes

function read_states(    type) {
    sequences_init()
    while ((type = next_for_view()) != "") {
        if (type == "interval" || type == "open-interval") {
            Last["writes"] += Record["phase"] == FLUSH ? Record["calls"] : 0
            follow_interval(Record["thread"], Record["iteration"], Record["item"], Record["part"],
                            Record["phase"])
        }
        if (type == "open-interval")
            note_open_interval()
        else if (type == "trace-end")
            end_state(Record["rank"], Record["ended"])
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
        set_state(rank, "trace", phase ? PhaseName[phase] : "unknown", Last["iteration"] "", ItemKind[item],
                  ItemName[item], Last["part"] "", writes, ended || !phase ? "" : age_of(Last["start"]))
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
    read_states()
    if (!States && Run["state"] == "" && !("summary" in Companion))
        fail(File ":1: there is neither a trace nor a stall line in this file" \
             (Ranges["rank"] ? " for those ranks" : ""))
    sort_indexes(StateRank, States + 0, order)
    for (i = 1; i <= States; i++)
        add_to_group(StateRank[order[i]])
    sort_indexes(AlikeSize, Alike["count"] + 0, order)
    if (Format == "json") {
        member("run", data_value(Run["id"] "", "text"))
        member("ended", has_ended() ? "true" : "false")
    }
    if (Format == "text")
        status_text(order)
    else
        status_table(order)
    if (Format == "json") {
        member("first_difference", data_value(fork_text(), "text"))
        end_object()
    }
}

function add_to_group(rank,    key, group) {
    key = where_text(rank) SUBSEP (State[rank, "phase"] == "finished" ? "" : decimal(State[rank, "writes"]))
    if (!((key, "id") in Alike)) {
        Alike[key, "id"] = ++Alike["count"]
        Alike[Alike["count"], "rank"] = rank
        Alike[Alike["count"], "least"] = Alike[Alike["count"], "most"] = State[rank, "ms"]
    }
    AlikeSize[group = Alike[key, "id"]]++
    Alike[group, "list"] = with_rank(Alike[group, "list"] "", rank)
    Alike[group, "logged"] += State[rank, "source"] == "log"
    if (State[rank, "ms"] == "")
        return
    Alike[group, "least"] = Alike[group, "least"] == "" ? State[rank, "ms"] : min(Alike[group, "least"], State[rank, "ms"])
    Alike[group, "most"] = max(Alike[group, "most"] + 0, State[rank, "ms"])
}

function where_text(rank,    phase, what, iteration) {
    phase = State[rank, "phase"]
    iteration = State[rank, "iteration"]
    if (phase == "finished")
        return "finished"
    if (phase == "stopped")
        return "at an unknown place, since the trace has stopped early to leave the disk to the job"
    if (phase == "unknown")
        return "in no known phase"
    if (phase == "between")
        return "in the program, " \
               (iteration == "" ? "before any dump" : "since writing iteration " iteration)
    what = write_text(State[rank, "kind"], State[rank, "name"], State[rank, "part"])
    return "in " phase (what == "" ? "" : " of " what) (iteration == "" ? "" : ", iteration " iteration)
}

function status_text(order,    i, group, odd) {
    section("Status" (Run["id"] == "" ? "" : " of run " shorten(printable(Run["id"]), 60)))
    paragraph("  ", overall_text())
    for (i = 1; i <= Alike["count"]; i++) {
        group = order[i]
        odd = i == 1 && Alike["count"] > 1 && AlikeSize[group] < AlikeSize[order[2]]
        print "\n  " styled(odd ? "1;33" : 1, ranks_text(Alike[group, "list"])) \
              (AlikeSize[group] > 1 ? " (" grouped(AlikeSize[group]) ")" : "") \
              (odd ? "  <- the odd one out" : "")
        paragraph("    ", where_text(Alike[group, "rank"]) group_time_text(group) \
                  (State[Alike[group, "rank"], "phase"] ~ /^(finished|stopped)$/ ? "" : \
                   "; " counted(State[Alike[group, "rank"], "writes"], "write") " begun"))
    }
    if (fork_text() != "") {
        print ""
        paragraph("  ", fork_text() " Collective calls have to match on all ranks; after one " \
                  "that does not, a job may go on for a while before it hangs.")
    } else if (Readable > 1)
        print "\n  " agreement_text()
}

function group_time_text(group,    least, most) {
    if (Alike[group, "least"] == "")
        return ""
    least = duration(Alike[group, "least"])
    most = duration(Alike[group, "most"])
    return ", for " (Alike[group, "logged"] ? "at least " least : \
                     Alike[group, "most"] - Alike[group, "least"] < 1000 || least == most ? most : least " to " most)
}

function has_ended() {
    return Run["state"] == "finished" || (Readable && !State["running"] && Run["state"] != "running")
}

function overall_text(    text) {
    if (has_ended())
        text = "The job has ended."
    else
        text = "The job is running, hung or was killed" (Readable ? ": times are up to now." : ".")
    if (Job["failed"])
        text = text " " counted(Job["failed"], "dump") " failed: see iotimes report."
    if (States < Run["ranks"] || !States)
        text = text " " grouped(States + 0) (Run["ranks"] ? " of its " counted(Run["ranks"], "rank") : " ranks") \
               " can be seen." (State["stalls"] || Run["state"] == "finished" ? "" : " To see all, set " \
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
    for (i = 1; i <= Alike["count"]; i++) {
        rank = Alike[group = order[i], "rank"]
        cell(Alike[group, "list"])
        cell(AlikeSize[group])
        cell(State[rank, "iteration"])
        cell(State[rank, "kind"])
        cell(State[rank, "name"])
        cell(State[rank, "part"])
        cell(State[rank, "phase"])
        cell(State[rank, "writes"])
        cell(Alike[group, "least"])
        cell(Alike[group, "most"])
    }
    end_table()
}
