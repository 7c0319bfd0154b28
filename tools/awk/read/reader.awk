# The reader's one way out: next_record(). records.awk lists the records.
#
# They come in this order: "inputs" once the files have been looked at, then the traces' by rising
# rank, then the rows of summary.csv and of ranks.csv, and for status the ranks' places.
#
# Globals
#   Reading   what is being read: "" at first, then "trace", "summary", "ranks", "places" and "nothing"
#   Opened    how many traces have been opened
#   Lent      true if the model has a piece, which is taken back at its next call

# Fills Record[] and returns its type, or "" after the last.
function next_record(    type) {
    if (Lent)
        free_entries(Record["entries"], Record["last"])
    while (!QueueHead && Reading != "nothing")
        if (Reading != "trace" || !read_trace())
            read_on()
    type = QueueHead ? take_record() : ""
    Lent = type == "dump" || type == "calls" || type == "loose"
    return type
}

function read_on() {
    if (Reading == "") {
        source_init()
        records_init()
        phases_init()
        scan_inputs()
        send(new_record("inputs"))
        Reading = "next trace"
    } else if (Reading == "trace") {
        end_trace()
        Reading = "next trace"
    } else if (Reading == "next trace")
        Reading = Opened < Traces ? open_next_trace() : open_companions()
    else if (Reading == "summary" ? next_summary_row() : Reading == "ranks" ? next_ranks_row() : next_place())
        send(new_record(Reading "-row"))
    else
        Reading = Reading == "summary" ? open_ranks_if_needed() : Reading == "ranks" ? open_places() : "nothing"
}

function open_next_trace(    i) {
    i = TraceOrder[++Opened]
    begin_trace(Trace[i], TraceRank[i])
    return "trace"
}

function open_companions() {
    if ("run" in Companion)
        read_run_json(Companion["run"], Restarts)
    if ("places" in Companion)
        read_nodes(Companion["places"])
    # Its totals are over all ranks and iterations, and cannot be taken apart.
    if (!("summary" in Companion) || Ranges["rank"] || Ranges["iteration"])
        return open_ranks_if_needed()
    open_summary(Companion["summary"])
    return "summary"
}

function open_ranks_if_needed() {
    if (!("ranks" in Companion) || Ranges["iteration"] ||
        (Option["mpi"] == "summary" && Traces && Layout["ranks"] <= TracedRanks))
        return open_places()
    open_ranks(Companion["ranks"])
    return "ranks"
}
