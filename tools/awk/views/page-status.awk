# What the timeline's page tells of a job that has not ended: the groups of iotimes status, and open calls.
#
# Globals
#   OpenCall   (i, what) -> the "rank", "thread", "phase", "item", "part", "iteration" and "start" of a
#              call that a trace ends in; there are "count"

function keep_open_call(    i, name, k) {
    i = ++OpenCall["count"]
    for (k = split("rank thread phase item part iteration start", name, " "); k > 0; k--)
        OpenCall[i, name[k]] = Record[name[k]]
}

# PIConGPU's traces have no end mark, so only a call that is left open tells that its job has not ended.
function has_open_places(    group) {
    for (group = 1; group <= Alike["count"]; group++)
        if (State[Alike[group, "rank"], "phase"] !~ /^(finished|between|stopped|unknown|idle)$/)
            return 1
    return !has_ended() && has_finding("incomplete")
}

function page_status(groups,    shown, i, group) {
    shown = has_open_places()
    member("status", data_value(shown ? overall_text() : "", "text"))
    member("comparison", data_value(shown ? comparison_text() : "", "text"))
    member("now", data_value(shown && Option["now"] != "" ? 1000 * number(Option["now"]) : "", "ms"))
    begin_table("groups", "")
    column("rank_list", "", "text")
    column("ranks", "", "count")
    column("odd", "", "digits")
    column("text", "", "text")
    for (i = 1; i <= Alike["count"] && shown; i++) {
        cell(Alike[group = groups[i], "list"])
        cell(AlikeSize[group])
        cell(i == 1 && has_odd_group(groups) ? "true" : "false")
        cell(group_text(group))
    }
    end_table()
    begin_open_table()
    if (shown)
        open_rows()
    end_table()
}

function begin_open_table(    name, n, i) {
    begin_table("open", "")
    column("thread", "", "count")
    column("since", "", "ms")
    column("ms", "", "ms")
    n = split("rank_list phase kind name part iteration text", name, " ")
    for (i = 1; i <= n; i++)
        column(name[i], "", "text")
}

# A row for each traced rank and its other threads, and one without a thread for a group's untraced ranks.
function open_rows(    i, rank, group) {
    for (i = 1; i <= States; i++)
        state_row(rank = StateRank[i], rank, State[rank, "thread"], State[rank, "since"], State[rank, "ms"], 0)
    for (group = 1; group <= Alike["count"]; group++)
        if (Alike[group, "untraced"] != "")
            state_row(Alike[group, "rank"], Alike[group, "untraced"], "", Alike[group, "since"], Alike[group, "most"],
                      is_mixed(group))
    for (i = 1; i <= OpenCall["count"]; i++)
        if (((rank = OpenCall[i, "rank"]), "source") in State && State[rank, "source"] == "trace" &&
            State[rank, "ms"] != "" && OpenCall[i, "thread"] != State[rank, "thread"])
            other_thread_row(i, rank, OpenCall[i, "item"])
}

function state_row(rank, list, thread, since, ms, vague) {
    if (State[rank, "phase"] != "finished")
        open_row(thread, since, ms, list, State[rank, "phase"], State[rank, "kind"], State[rank, "name"],
                 State[rank, "part"], vague ? "" : State[rank, "iteration"], place_text(rank, vague))
}

function other_thread_row(i, rank, item,    phase, start, part, iteration) {
    phase = PhaseName[OpenCall[i, "phase"]]
    start = OpenCall[i, "start"]
    part = OpenCall[i, "part"] ""
    iteration = OpenCall[i, "iteration"] ""
    open_row(OpenCall[i, "thread"], start, max(State[rank, "ms"] + State[rank, "since"] - start, 0), rank, phase,
             ItemKind[item], ItemName[item], part, iteration, call_text(phase, ItemKind[item], ItemName[item], part, iteration))
}

function open_row(thread, since, ms, list, phase, kind, name, part, iteration, text) {
    cell(thread)
    cell(since)
    cell(ms)
    cell(list)
    cell(phase)
    cell(kind)
    cell(name)
    cell(part)
    cell(iteration)
    cell(text)
}
