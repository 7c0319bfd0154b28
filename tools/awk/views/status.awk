# iotimes status: the groups of ranks that states.awk has found, in words and as a table.

function status_view(    order, type) {
    sequences_init()
    while ((type = next_for_view()) != "")
        follow_states(type, order)
    if (!States && Run["state"] == "" && Nodes["job"] == "" && !("summary" in Companion))
        fail(File ":1: there is neither a trace nor a stall line in this file" \
             (Ranges["rank"] ? " for those ranks" : ""))
    end_states(order)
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

function writes_text(group) {
    return "; " (Alike[group, "least writes"] == Alike[group, "most writes"] ? "" : \
                 grouped(Alike[group, "least writes"]) " to ") counted(Alike[group, "most writes"], "write") " begun"
}

function status_text(order,    i, group, odd) {
    section("Status" (Run["id"] == "" ? "" : " of run " shorten(printable(Run["id"]), 60)))
    paragraph("  ", overall_text())
    for (i = 1; i <= Alike["count"]; i++) {
        group = order[i]
        odd = i == 1 && has_odd_group(order)
        print "\n  " styled(odd ? "1;33" : 1, ranks_text(Alike[group, "list"])) \
              (AlikeSize[group] > 1 ? " (" grouped(AlikeSize[group]) ")" : "") \
              (odd ? "  <- the odd one out" : "")
        paragraph("    ", group_text(group))
    }
    if (comparison_text() != "") {
        print ""
        paragraph("  ", comparison_text())
    }
}

function group_text(group,    rank) {
    return place_text(rank = Alike[group, "rank"], is_mixed(group)) group_time_text(group) \
           (State[rank, "phase"] ~ /^(finished|stopped|idle)$/ ? "" : writes_text(group))
}

function place_text(rank, vague) {
    return (State[rank, "died"] ? "died " : "") where_text(rank, vague) mpi_text(rank)
}

function comparison_text() {
    if (difference_of_ranks() == "")
        return Readable > 1 ? agreement_text() : ""
    return difference_of_ranks() " Collective calls have to match on all ranks; after one that does not, " \
           "a job may go on for a while before it hangs."
}

# The traces have the order of writes, and the summary that of creations too.
function difference_of_ranks() {
    return divergence_text() != "" ? divergence_text() : fork_text()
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
