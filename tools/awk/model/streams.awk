# From rounds to dumps: trifles are left out, and patterns that are written together are joined.
#
# Globals
#   Traced   i -> the traces' i-th dump, in the order of time; there are "count"
#   Group    (group, i) -> the i-th dump of a pattern, or of several that are joined; group -> how many
#            it has

# Returns the bytes of failed dumps that the tallies still have.
function find_dumps(    n, i, bytes) {
    n = keep_dumps(Traced)
    sort_by_start(Traced, n)
    if (has_rounds())
        n = join_rounds(Traced, n)
    for (i = 1; i <= n; i++)
        bytes += time_dump(Traced[i])
    Traced["count"] = n
    return bytes + 0
}

function has_rounds(    dump) {
    for (dump in RoundRanks)
        return 1
    return 0
}

# Leaves fewer dumps in kept[1..n], and returns how many.
function join_rounds(kept, n,    i, dump, group, groups, of, list, listed, around) {
    for (i = 1; i <= n; i++) {
        if (!((dump = kept[i]) in RoundRanks)) {
            list[++listed] = dump
            continue
        }
        # Rounds that other threads or ranks make during a dump of the API are part of it.
        if ((around = api_dump_around(kept, n, i, listed ? list[listed] : 0))) {
            help_dump(around, DumpCalls[dump], DumpBytes[dump])
            raise_dump_fact(around, "failed", min(dump_fact(dump, "failed"), 1))
            continue
        }
        if (dump_fact(dump, "closed") && !dump_fact(dump, "count") && !is_record_by_record(dump))
            add_job_span("files", DumpStart[dump], DumpEnd[dump])
        if (!(DumpFact[dump, "pattern"] in of))
            of[DumpFact[dump, "pattern"]] = ++groups
        group = of[DumpFact[dump, "pattern"]]
        Group[group, ++Group[group]] = dump
    }
    join_groups(groups + 0)
    for (group = 1; group <= groups; group++)
        for (i = 1; i <= Group[group]; i++)
            list[++listed] = Group[group, i]
    sort_by_start(list, listed + 0)
    for (i = 1; i <= listed; i++)
        kept[i] = list[i]
    return listed + 0
}

# Such a file lies open while the program computes.
function is_record_by_record(dump) {
    return dump_fact(dump, "plain") && !index(DumpFact[dump, "pattern"], "#") && dump_fact(dump, "writes") >= 4 &&
           DumpBytes[dump] < 4096 * dump_fact(dump, "writes")
}

# That is the `latest` before the i-th, or one that began in the same millisecond.
function api_dump_around(kept, n, i, latest,    k) {
    for (k = i + 1; k <= n && k <= i + 64 && DumpStart[kept[k]] == DumpStart[kept[i]]; k++)
        if (!(kept[k] in RoundRanks))
            latest = kept[k]
    return latest && DumpEnd[kept[i]] <= DumpEnd[latest] ? latest : 0
}

function sort_by_start(list, n,    i, start, order, copy) {
    for (i = 2; i <= n && DumpStart[list[i - 1]] <= DumpStart[list[i]]; i++)
        continue
    if (i > n)
        return
    for (i = 1; i <= n; i++)
        start[i] = DumpStart[copy[i] = list[i]]
    sort_indexes(start, n, order)
    for (i = 1; i <= n; i++)
        list[i] = copy[order[i]]
}

function keep_dumps(kept,    dump, largest, n) {
    for (dump = has_rounds() ? Dumps : 0; dump > 0; dump--)
        if (dump in DumpStart && DumpBytes[dump] > largest)
            largest = max(largest + 0, DumpBytes[dump] / dump_count(dump))
    for (dump = 1; dump <= Dumps; dump++)
        if (dump in DumpRanks && !(dump in DumpFact && (dump, "stream") in DumpFact) &&
            (!(dump in RoundRanks) || is_dump(dump, largest + 0)))
            kept[++n] = dump
    return n + 0
}

function is_dump(dump, largest,    writes, bytes) {
    if (dump_fact(dump, "named") || dump_fact(dump, "failed"))
        return 1
    writes = dump_fact(dump, "writes")
    bytes = DumpBytes[dump] / dump_count(dump)
    if (dump_fact(dump, "plain"))
        return writes && !is_plain_trifle(dump, bytes, largest)
    return writes && (DumpBytes[dump] / writes >= 4096 || bytes >= largest / 10)
}

# A buffer makes a log's writes as large as any. A numbered file that one round has to itself is a dump,
# however small, unless there are much larger ones.
function is_plain_trifle(dump, bytes, largest) {
    return (bytes < 4096 && !(index(DumpFact[dump, "pattern"], "#") && dump_fact(dump, "closed"))) ||
           (bytes < 16384 && bytes < largest / 10) || (bytes < 65536 && bytes < largest / 100)
}

# A program with ever new patterns would take quadratic time, so only the latest are tried.
function join_groups(groups,    group, apart, n, i) {
    for (group = 1; group <= groups; group++) {
        for (i = max(n - 255, 1); i <= n && !are_written_together(apart[i], group); i++)
            continue
        if (i <= n)
            join_group(apart[i], group)
        else
            apart[++n] = group
    }
}

function are_written_together(one, other,    pairs, limit, i, a, b, later, near) {
    pairs = min(Group[one], Group[other])
    a = Group[one, 1]
    if (max(Group[one], Group[other]) - pairs > (pairs > 1) ||
        (pairs == 1 && DumpNames[a] == DumpNames[Group[other, 1]] && !dump_fact(a, "named")))
        return 0
    limit = max(40, mean_pause(one) / 4)
    for (i = 1; i <= pairs; i++) {
        a = Group[one, i]
        b = Group[other, i]
        if (dump_fact(a, "named") != dump_fact(b, "named") ||
            (dump_fact(a, "named") && DumpIteration[a] "" != DumpIteration[b] ""))
            return 0
        later = DumpStart[a] > DumpStart[b] ? a : b
        near += DumpStart[later] < DumpEnd[a + b - later] + limit && !dump_fact(later, "apart")
    }
    return 2 * near >= pairs
}

function mean_pause(group,    i, ms) {
    for (i = 2; i <= Group[group]; i++)
        ms += max(DumpStart[Group[group, i]] - DumpEnd[Group[group, i - 1]], 0)
    return ratio(ms + 0, Group[group] - 1)
}

function join_group(one, other,    i) {
    for (i = 1; i <= Group[other]; i++)
        if (i <= Group[one])
            join_dumps(Group[one, i], Group[other, i])
        else
            set_dump_fact(Group[one, ++Group[one]] = Group[other, i], "pattern",
                          DumpFact[Group[one, 1], "pattern"])
    Group[other] = 0
}

function count_ranks_rounds(    i, dump, rank, n) {
    for (i = 1; i <= Traced["count"]; i++)
        if ((dump = Traced[i]) in RoundRanks)
            for (n = split(RoundRanks[dump], rank, " "); n > 0; n--)
                add_rank_dumps(rank[n], whole_count(dump))
}
