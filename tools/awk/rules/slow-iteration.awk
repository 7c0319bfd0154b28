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
    slow["ms"] = min(slow["ms"] + 0, unexplained_ms())
    if (slow["ms"] >= 250)
        add_slow_iteration(slow["dump"], slow["count"], slow["usual"], slow["ms"], slow["writes"])
}

# A late rank's wait may lie outside output, and has been judged dump by dump.
function unexplained_ms(    i, ms) {
    for (i = 1; i <= Findings; i++)
        ms += Finding[i, "id"] == "late-rank" || Finding[i, "phase"] == "read" ? 0 : Finding[i, "ms"]
    return Job["ms"] - ms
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
                             excess, writes, nth, in_file) {
    for (dump = first; dump; dump = following[dump]) {
        times[++n] = DumpMs[dump] / (count = dump_count(dump))
        sizes[n] = DumpBytes[dump] / count
        writes[n] = dump_fact(dump, "writes") / count
    }
    if (n < 3)
        return
    usual = median(times, n)
    bytes = median(sizes, n)
    in_file = dumps_in_a_file(first, n)
    for (dump = first; dump; dump = following[dump]) {
        nth++
        if (DumpMs[dump] < usual + 250 || (!bytes && DumpBytes[dump]))
            continue
        count = dump_count(dump)
        fair = count * max(usual, 1) * max(ratio(DumpBytes[dump] / count, bytes), 1)
        # A close stores what a cache has kept of the file's earlier dumps, at 10 MB/s or more.
        if (in_file > 1 && (nth == n || nth % in_file == 0) && DumpMs[dump] < fair + in_file * bytes / 1e4)
            continue
        excess = DumpMs[dump] - fair
        if (excess < 250 || DumpMs[dump] < fair * (excess < 5000 ? 3 : 1.5) || is_late_ranks(dump, excess))
            continue
        slow["count"]++
        slow["ms"] += excess
        if (excess > slow["most"]) {
            slow["most"] = excess
            slow["dump"] = dump
            slow["usual"] = usual
            slow["writes"] = median(writes, n)
        }
    }
}

# Of a stream of n dumps, whose files may be shared or a rank's own.
function dumps_in_a_file(dump, n,    files) {
    if (!(files = files_named(dump_fact(dump, "file"))) || files == n)
        return 1
    files = files <= DumpRanks[dump] ? 1 : files < n ? files : files / DumpRanks[dump]
    return int(n / files + 0.999)
}

# Totals do not tell in which dump an untraced rank was late.
function is_late_ranks(dump, excess,    i) {
    for (i = 1; i <= Findings; i++)
        if (Finding[i, "id"] == "late-rank" &&
            (Finding[i, "iteration"] == "" ? Finding[i, "ms"] : Waited[DumpIteration[dump], "all"]) >= excess / 2)
            return 1
    return 0
}

function add_slow_iteration(dump, slow, usual, ms, writes,    item, count, phase) {
    item = dump in DumpItem ? folded_item(DumpItem[dump]) : RUN
    count = dump_count(dump)
    phase = grown_phase(dump, DumpMs[dump] - usual)
    add_finding("slow-iteration", "", item, "", DumpIteration[dump], ms,
        (count > 1 ? "The " counted(count, "dump") " from iteration " : "Iteration ") DumpIteration[dump] \
        " took " duration(DumpMs[dump]) ", where the median dump of its stream takes " duration(usual) ", and " \
        (count > 1 ? "their" : "its") " bytes do not explain that. " difference_text(dump, item, phase, writes) \
        (slow > 1 ? " With " counted(slow - 1, "more slow dump") " that cost " duration(ms) "." : ""))
}

# The phase that has half of the excess, or 0.
function grown_phase(dump, excess,    phase) {
    for (phase = OPEN; phase <= CLOSE && (dump, phase) in DumpPhaseMs; phase++)
        if (DumpPhaseMs[dump, phase] - usual_ms(dump, phase) >= excess / 2)
            return phase
    return 0
}

function usual_ms(dump, phase) {
    return max(phase_ms("traces", PhaseName[phase]) - DumpPhaseMs[dump, phase], 0) / max(Job["dumps"] - 1, 1)
}

function difference_text(dump, item, phase, writes) {
    if (dump_fact(dump, "writes") >= 2 * dump_count(dump) * max(writes, 1))
        return "It made " counted(dump_fact(dump, "writes"), "write") ", against " grouped(writes) " in the others."
    return (phase ? "Its " PhaseName[phase] " took " duration(DumpPhaseMs[dump, phase]) ", against about " \
                    duration(usual_ms(dump, phase)) " in the others" (item > ITERATION ? ", most of it for " item_text(item) : "") : \
                    "It made no more writes than the others") \
           (DumpRanks[dump] > 1 ? ", and rank " DumpRank[dump] " took longest" : "") ". " \
           (phase == PREPARE || phase == OTHER ? "See what the program did then." : "Check what else used the file system or the nodes then.")
}
