# What is missing from the traces.
#
# Globals
#   Flaw        kind of flaw -> the ranks that have it, as a list; (kind, "at") -> where it was first;
#               ("dropped", "events"); ("unclosed", "iteration") -> the first that a live program
#               did not end
#   Unfinished  "count", and of the first unfinished dump "rank", "iteration", "phase", "item", "ms"
#   Doubt       where the latest line stood that seemed cut or damaged, until it is reported

function note_flaw(kind, where) {
    if (!in_ranges("rank", Rank) || Flaw[kind, "rank"] == Rank "")
        return
    if (!(kind in Flaw)) {
        Flaw[kind, "at"] = where == "" ? File : where
        Flaw[kind] = ""
    }
    Flaw[kind, "rank"] = Rank ""
    Flaw[kind] = with_rank(Flaw[kind], Rank)
}

function note_dropped(events) {
    note_flaw("dropped")
    if (in_ranges("rank", Rank))
        Flaw["dropped", "events"] += events
}

# `alive` is true if the program went on, or ended in order, without ending the dump.
function note_unfinished(alive) {
    if (!in_ranges("rank", Rank) || !in_ranges("iteration", Iteration))
        return
    if (alive) {
        if (!("unclosed" in Flaw))
            Flaw["unclosed", "iteration"] = Iteration
        note_flaw("unclosed")
        return
    }
    note_flaw("unfinished")
    if (Unfinished["count"]++)
        return
    Unfinished["rank"] = Rank
    Unfinished["iteration"] = Open || !is_in_own_read() ? Iteration : ""
    Unfinished["ms"] = Open ? max(Since - DumpBegan[Thread], 0) : ""
    Unfinished["phase"] = PhaseName[Phase]
    Unfinished["item"] = Phase >= SETUP && Phase <= OTHER || Phase == READ ? Item : ITERATION
}

function doubt() {
    report_doubt()
    Doubt = place()
    bar_short_cut()
}

# A doubtful line that others follow was not the last one, cut short, so it is damaged.
function report_doubt() {
    if (Doubt != "")
        warn(Doubt ": skipped: a line needs a timestamp in milliseconds, a delta and a description")
    Doubt = ""
}

# Nothing of the session follows.
function doubt_was_cut() {
    if (Doubt != "")
        note_flaw("cut", Doubt)
    Doubt = ""
}

function forget_doubt() {
    Doubt = ""
}
