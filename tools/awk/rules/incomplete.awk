# The finding incomplete: the job, or its record, stops short.

function stopped_text() {
    return " The traces stop early on " ranks_text(Flaw["stopped"]) ", to leave the disk to the job."
}

function death_text() {
    if (Nodes["job"] == "alive")
        return (Nodes["deaths"] ? " Rank " Nodes["died"] (Nodes["deaths"] > 1 ? " and " grouped(Nodes["deaths"] - 1) \
                " more have" : " has") " died." : "") " The job is still running"
    if (Nodes["job"] == "gone")
        return " The job's script or launcher was not seen to end, as when it is killed"
    return " The job was killed" (Nodes["job"] == "dead" ? "" : " or is still running")
}

# Of several ranks the first is as a rule one that waits, so it is not singled out.
function are_several_unfinished() {
    return Unfinished["count"] && Flaw["unfinished"] ~ /[-,]/
}

function unfinished_text(    item) {
    if (are_several_unfinished())
        return (Unfinished["iteration"] == "" ? " Calls" : " Dumps") " are unfinished on " ranks_text(Flaw["unfinished"]) \
               (Unfinished["iteration"] == "" ? "" : ", among them iteration " Unfinished["iteration"]) "."
    item = Unfinished["item"]
    return (Unfinished["iteration"] == "" ? " A call" : " Iteration " Unfinished["iteration"]) \
           " is unfinished on rank " Unfinished["rank"] ", whose last line began " Unfinished["phase"] \
           (item == ITERATION ? "" : " of " item_text(item)) \
           (Unfinished["ms"] == "" ? "" : ", " duration(Unfinished["ms"]) " into the dump") "."
}

function cut_text(    text) {
    if (Unfinished["count"])
        text = unfinished_text()
    if ("cut" in Flaw)
        text = text " The line at " Flaw["cut", "at"] " is cut short."
    if ("damaged" in Flaw)
        text = text " " Flaw["damaged", "at"] " could not be decompressed to its end."
    if ("empty" in Flaw)
        text = text " Nothing at all was written by " ranks_text(Flaw["empty"]) "."
    if ("unended" in Flaw)
        text = text " No end mark was written by " ranks_text(Flaw["unended"]) "."
    return text ""
}

# A worker that its parent has ended by a signal leaves its trace open, in a run that is whole.
function find_incomplete(    text, item, dropped, whole) {
    whole = UnderRun && Summary["has_job"] && Run["state"] ~ /^(finished|exited)$/ && !("damaged" in Flaw) && \
            (Nodes["job"] != "" || Summary["children"] || Run["ranks"] == 1)
    text = whole ? "" : cut_text()
    item = text != "" && Unfinished["count"] ? Unfinished["item"] : 0
    if (text != "" || Run["state"] == "running")
        text = text death_text() ", so the figures stop short. iotimes status shows where each rank got to."
    else if (Run["state"] == "exited" && Run["mpi"] && SourceRanks["summary"] < Run["ranks"] && Nodes["job"] == "")
        text = " The program ended without finalizing, so there is no summary of all its ranks. " \
               "Call MPI_Finalize or iotimes_finalize."
    if ("unclosed" in Flaw)
        text = text " The program did not end some dumps on " ranks_text(Flaw["unclosed"]) \
               ", first iteration " Flaw["unclosed", "iteration"] ", so they count as unfinished. Check that " \
               "each ends with iotimes_iteration_end, or by closing its file."
    if ((dropped = Flaw["dropped", "events"]))
        text = text " " counted(dropped, "event") " of " ranks_text(Flaw["dropped"]) \
               (dropped == 1 ? " was" : " were") " dropped while the disk stalled; the traces lack " \
               "their time, and the summary has it. Point IOTIMES_OUTPUT at another file system."
    if ("stopped" in Flaw && (Main != "summary" || View == "export" || "rank" in By || "part" in By))
        text = text stopped_text() " What comes from them stops short; only a summary has the rest."
    if (text != "")
        add_finding("incomplete", are_several_unfinished() ? "" : Unfinished["rank"] "", item ? item : RUN,
                    Unfinished["phase"] "", Unfinished["iteration"] "", Unfinished["ms"] + 0, substr(text, 2),
                    Unfinished["count"] ? Flaw["unfinished"] : "")
}
