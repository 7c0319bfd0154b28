# Where a rank's trace begins, restarts, has gaps and ends.
#
# A session is one start of the program. A file may hold several, of one rank or of several.
#
# Globals
#   Rank, RankFile   the rank being read; rank -> the file that had it
#   Offset           its clock less rank 0's
#   Session          "native" if this library wrote it, its "format" and "run", "ended" once its
#                    "# end" line has come, "stopped" once "# stop" has, and the events "dropped";
#                    "titled" after a title line whose meaning is still open; its "dumps", and when
#                    the "first" began; the file that format 1 is "opening", and "since" when. Of the rank:
#                    the native sessions' "count", its "restarts", its "main" thread, "noted" if it has had
#                    a line that is no phase, "read" if one of the API's reads, and how many "pieces" came before it
#   UnderRun         true if a trace is of a process under iotimes run
#   Restarts         the restarts on any one rank, at most
#   TracedRanks      how many ranks have passed the filter

function begin_rank(rank) {
    Rank = rank
    Offset = 0
    clear(Session)
    Session["pieces"] = Pieces + 0
    reset_threads()
    reset_calls()
}

function rank_has_output() {
    return Pieces > Session["pieces"] || (Thread, "api") in Call || Session["read"]
}

function end_rank(    any_output) {
    doubt_was_cut()
    if (Whereabouts)
        send_open_intervals()
    any_output = rank_has_output()
    stop_session()
    if (Rank in RankFile)
        fail(File ":1: a second trace of rank " Rank ", after " RankFile[Rank] \
             "; to compare runs, use iotimes diff")
    RankFile[Rank] = File
    Restarts = max(Restarts, Session["restarts"] + 0)
    end_timers(any_output)
    if (offer("rank", Rank)) {
        TracedRanks++
        send(new_record("rank", Session["main"] + 0, Sum[BETWEEN] + 0))
    }
}

function list_threads(list,    thread, unsorted, order, n, i) {
    for (thread in Threads)
        unsorted[++n] = thread + 0
    sort_indexes(unsorted, n, order)
    for (i = 1; i <= n; i++)
        list[i] = unsorted[order[i]]
    return n
}

function send_open_intervals(    list, n, i) {
    n = list_threads(list)
    for (i = 1; i <= n; i++) {
        switch_thread(list[i])
        if (Phase)
            add_interval("open-interval", "")
        send_intervals(Iteration)
    }
    send(new_record("trace-end", Session["ended"] + 0, Session["opening"] "", Session["since"] - Offset,
                    Stamp["previous"] != 0, Session["stopped"] + 0, Session["main"] + 0))
}

# The line of column titles. PIConGPU writes one when it restarts, but also when a second writer of
# the same job begins, such as that of checkpoints.
function read_title() {
    doubt_was_cut()
    if (Session["native"])
        return # Its "# iotimes" line follows, and may begin another rank.
    if (Session["dumps"] && !Open)
        Session["titled"] = 1
    else if (rank_has_output() || Session["noted"])
        restart()
}

function restart() {
    Session["restarts"]++
    stop_session()
}

function read_iteration(now, iteration) {
    if (!Session["native"]) {
        if (Session["titled"] && is_restart(now, iteration))
            restart()
        Session["titled"] = 0
        if (!Session["dumps"]++)
            Session["first"] = now
    }
    if (Open) {
        note_unfinished(Session["native"] + 0)
        # Without our own lines to tell, this may be a restart, after hours in a queue.
        if (!Session["native"])
            abandon(0)
    }
    begin_iteration(now, iteration)
}

# A second writer neither goes back to an earlier step, nor pauses far longer than the job has.
function is_restart(now, iteration) {
    return padded(iteration) < padded(Iteration) ||
           (Session["dumps"] > 1 &&
            now - Since > 60000 + 3 * (Since - Session["first"]) / (Session["dumps"] - 1))
}

function begin_session(key) {
    if (Session["count"] && key["rank"] != "" && key["rank"] != Rank) {
        if (key["run"] != Session["run"])
            fail(place() ": this is of run " key["run"] ", but the lines before it are of run " \
                 Session["run"] "; to compare runs, use iotimes diff")
        end_rank()
        begin_rank(key["rank"])
    } else if (Session["count"] && key["format"] >= 2 && key["run"] != "" && key["run"] == Session["run"])
        stop_session() # the next program of a script
    else if (Session["count"])
        restart()
    else {
        stop_session()
        check_run(key["run"], place())
        if (key["rank"] != "")
            Rank = key["rank"]
    }
    Session["count"]++
    Session["run"] = key["run"] ""
    Session["format"] = key["format"] + 0
    Session["native"] = 1
    UnderRun = UnderRun || Session["format"] >= 2
    Offset = key["offset"]
    reset_clock()
    bar_short_cut()
    note_job_size(key["size"])
}

function end_session(dropped) {
    Session["ended"] = 1
    Session["dropped"] = max(Session["dropped"] + 0, dropped)
}

function stop_session(    list, n, i, ended) {
    ended = Session["ended"] + 0
    n = list_threads(list)
    for (i = 1; i <= n; i++) {
        switch_thread(list[i])
        if (Open || (!ended && (Mark[Thread, "watched"] && Phase && Phase <= CLOSE || is_in_own_read())))
            note_unfinished(ended)
        abandon(ended || !Open)
        reset_clock()
    }
    reset_calls()
    if (Session["format"] >= 2)
        send(new_record("session", ended && !Session["stopped"]))
    if (Session["native"] && !ended)
        note_flaw("unended")
    if (Session["dropped"])
        note_dropped(Session["dropped"])
    Session["native"] = Session["ended"] = Session["dropped"] = Session["dumps"] = Session["stopped"] = 0
}

function abandon(sure) {
    abandon_thread(sure)
    abandon_regions()
    set_mark("watched", 0)
}

# What came before a gap ends there, and what follows belongs to no iteration until one begins.
function gap(thread, reason, events) {
    switch_thread(thread)
    abandon(0)
    set_mark("gap", 1)
    if (reason == "discarded" || reason == "paused")
        note_flaw(reason)
    else
        Session["dropped"] += events
    if (Whereabouts)
        send(new_record("gap"))
}

# The rank goes on, but its trace has used up its share of the disk.
function stop_early(    list, n, i) {
    n = list_threads(list)
    for (i = 1; i <= n; i++) {
        switch_thread(list[i])
        abandon(0)
    }
    Session["stopped"] = 1
    note_flaw("stopped")
    if (Whereabouts)
        send(new_record("gap"))
}

function set_session(what, value) {
    Session[what] = value
}
