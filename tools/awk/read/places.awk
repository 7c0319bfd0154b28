# Where each rank is, as the helper for node files lists it: a line about the job, and then by rising
# rank a line for each, with tabs between the fields of Standing[].
#
# Globals
#   Nodes  if there are node files: the "job" is "alive", "dead", "ended", "unknown", or "gone" if only its
#          script was not seen to end;
#          how many "deaths" there were, and the first rank that "died";
#          the UNIX "written_ms" of the latest, and the "period_ms" of their writing
#   Standing  the "rank", its "state" ("running", "idle", "died" or "ended"), and its "phase", "kind",
#          "part", "iteration", "writes", "since", "mpi", "mpi_since" and "name"

# They count for nothing if they are what a finished job had no time to remove.
function read_nodes(path,    key, name, i) {
    open_input(path)
    next_line()
    read_pairs(key, "job newer size deaths died written_ms period_ms")
    close(Source)
    if (key["newer"] != "1" && Run["state"] == "finished" && key["job"] != "alive")
        return
    Nodes["job"] = key["job"]
    for (i = split("deaths died written_ms period_ms", name, " "); i > 0; i--)
        Nodes[name[i]] = number(key[name[i]])
    note_job_size(number(key["size"]))
    note_job_state(Nodes["job"] != "ended" ? "running" : Run["state"] == "finished" ? "finished" : "exited")
}

function open_places() {
    if (!Whereabouts || Nodes["job"] == "")
        return "nothing"
    open_input(Companion["places"])
    next_line()
    return "places"
}

function next_place(    field) {
    if (!next_line()) {
        close(Source)
        return 0
    }
    split($0, field, "\t")
    Standing["rank"] = field[1] + 0; Standing["state"] = field[2]; Standing["phase"] = field[3]
    Standing["kind"] = field[4]; Standing["part"] = field[5] ""; Standing["iteration"] = field[6] ""
    Standing["writes"] = field[7] + 0; Standing["since"] = field[8] + 0; Standing["mpi"] = field[9]
    Standing["mpi_since"] = field[10] + 0; Standing["name"] = unescape(field[11] "")
    return 1
}
