# The finding slow-iteration: a dump took far longer than the others of its stream.

function find_slow_iteration(    i, dump, stream, streams, id, first, following, slow) {
    for (i = are_all_alike() ? 0 : JobDump["count"]; i > 0; i--) {
        if (!is_whole(dump = JobDump[i]))
            continue
        if (!((stream = stream_of(dump)) in id))
            id[stream] = ++streams
        following[dump] = first[id[stream]] + 0
        first[id[stream]] = dump
    }
    for (i = streams; i > 0; i--)
        find_slow_in_stream(first[i], following, slow)
    if (slow["count"])
        add_slow_iteration(slow["dump"], slow["count"], slow["usual"], slow["ms"])
}

# Then no dump is slow, whichever the medians are.
function are_all_alike(    i, dump, ms, least, most) {
    for (i = JobDump["count"]; i > 0; i--) {
        ms = (dump = JobDump[i]) in DumpFact ? DumpMs[dump] / dump_count(dump) : DumpMs[dump]
        if (least == "" || ms < least)
            least = ms
        if (ms > most)
            most = ms
    }
    return most < 1.5 * least
}

# A dump that writes more than usual may take that much longer. One that stands for several is judged
# by their mean.
function find_slow_in_stream(first, following, slow,    dump, n, count, times, sizes, usual, bytes, fair,
                             excess) {
    for (dump = first; dump; dump = following[dump]) {
        times[++n] = DumpMs[dump] / (count = dump_count(dump))
        sizes[n] = DumpBytes[dump] / count
    }
    if (n < 3)
        return
    usual = median(times, n)
    bytes = median(sizes, n)
    for (dump = first; dump; dump = following[dump]) {
        if (DumpMs[dump] < usual + 250 || (!bytes && DumpBytes[dump]))
            continue
        count = dump_count(dump)
        fair = count * max(usual, 1) * max(ratio(DumpBytes[dump] / count, bytes), 1)
        excess = DumpMs[dump] - fair
        if (excess < 250 || DumpMs[dump] < fair * (excess < 5000 ? 3 : 1.5) || late_explains(dump, excess))
            continue
        slow["count"]++
        slow["ms"] += excess
        if (excess > slow["most"]) {
            slow["most"] = excess
            slow["dump"] = dump
            slow["usual"] = usual
        }
    }
}

function add_slow_iteration(dump, slow, usual, ms,    item, count) {
    item = dump in DumpItem ? folded_item(DumpItem[dump]) : RUN
    count = dump_count(dump)
    add_finding("slow-iteration", "", item, "", DumpIteration[dump], ms,
        (count > 1 ? "The " counted(count, "dump") " from iteration " : "Iteration ") DumpIteration[dump] \
        " took " duration(DumpMs[dump]) ", where the median dump takes " duration(usual) ", and " \
        (count > 1 ? "their" : "its") " bytes do not explain that" \
        (item == RUN ? "" : "; the longest part was " \
                            (item == ITERATION ? "opening and closing" : item_text(item))) ". " \
        (slow > 1 ? "With " counted(slow - 1, "more slow dump") " that" : "That") " cost " \
        duration(ms) ". " (Ranks ? "See it in iotimes timeline, and check" : "Check") " what else used " \
        "the file system or the nodes then.")
}
