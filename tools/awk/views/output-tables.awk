# The report's tables of output: by phase, name, iteration, rank and part, and the spread over ranks.
#
# Globals
#   Sorted   i -> the i-th item of a table; how many "more" were left out

function phase_table(    phase, row, ms, spread, source) {
    source = SourceRanks[Main] == Ranks && !("stopped" in Flaw) ? "traces" : Main
    spread = Main == "traces" && Ranks > 1
    begin_table("phases", "Time by phase (UNIT" per_rank() ")")
    column("phase", "phase", "text")
    column("ms", SourceRanks[Main] > 1 ? "mean" : "time", "ms")
    column("share", "share", "share")
    extreme_columns(spread)
    column("", "", "bar")
    for (phase = OPEN; phase <= CLOSE; phase++) {
        ms = phase_ms(Main, PhaseName[phase])
        cell(PhaseName[phase])
        cell(ms)
        cell(ratio(ms, output_ms(Main)))
        extreme_cells(row_key(source, RUN, PhaseName[phase]))
        cell(ratio(ms, output_ms(Main)))
    }
    end_table()
}

function per_rank() {
    return SourceRanks[Main] > 1 ? ", mean of " counted(SourceRanks[Main], "rank") : ""
}

function extreme_columns(shown) {
    column("min_ms", shown ? "min" : "", "ms")
    column("min_rank", shown ? "rank" : "", "digits")
    column("max_ms", shown ? "max" : "", "ms")
    column("max_rank", shown ? "rank" : "", "digits")
}

function extreme_cells(row) {
    cell(has_row(row) ? RowMin[row] : "")
    cell(has_row(row) ? RowMinRank[row] : "")
    cell(has_row(row) ? RowMax[row] : "")
    cell(has_row(row) ? RowMaxRank[row] : "")
}

# Puts the items that have a weight in Sorted[], heaviest first, and returns how many to show.
function list_items(weight, table,    item, key, id, order, n, i) {
    for (item = 1; item <= Items; item++)
        if (item in weight) {
            key[++n] = -rounded(weight[item])
            id[n] = item
        }
    sort_indexes(key, n, order)
    for (i = 1; i <= n; i++)
        Sorted[i] = id[order[i]]
    Sorted["more"] = Format == "text" && !(table in By) && n > 13 ? n - 12 : 0
    return n - Sorted["more"]
}

function end_list(table, left_out) {
    end_table()
    if (Sorted["more"] + left_out)
        print "  and " grouped(Sorted["more"] + left_out) " more: see --by " table
}

# People get what was read in a table of its own. They need none that only repeats the table of files.
function name_table(after_files,    weight, item, n, i, phase, row, files, others, reading) {
    for (item = 1; item <= Items; item++) {
        if (!is_written(item) || !(row_calls(row_key(Main, item, "flush")) || item_ms(Main, item) ||
                                   (Format != "text" && has_row(row_key(Main, item, "read")))))
            continue
        weight[item] = item_ms(Main, item) + (Format == "text" ? 0 : mean_ms(Main, item, "read"))
        files += ItemKind[item] == "file"
        others += ItemKind[item] != "file"
    }
    if (after_files && !others)
        return
    n = list_items(weight, "name")
    reading = phase_ms(Main, "read") + 0
    begin_table("names", "Time by " (files ? "name" : "field and species") " (UNIT" per_rank() ")")
    column("kind", "", "text")
    column("name", "name", "text")
    column("ms", "total", "ms")
    for (phase = SETUP; phase <= OTHER; phase++)
        column(PhaseName[phase] "_ms", PhaseName[phase], "ms")
    column("writes", "", "count")
    column("bytes", "MB", "bytes")
    column("mb_per_s", "MB/s", "rate")
    column("api", "", "text")
    column("read_ms", "", "ms")
    column("read_bytes", "", "bytes")
    column("read_mb_per_s", "", "rate")
    for (i = 1; i <= n; i++) {
        row = row_key(Main, item = Sorted[i], "flush")
        cell(ItemKind[item])
        cell(Format == "text" ? short_name(item) : ItemName[item])
        cell(item_ms(Main, item))
        for (phase = SETUP; phase <= OTHER; phase++)
            cell(mean_ms(Main, item, PhaseName[phase]))
        cell(row_calls(row))
        cell(row_bytes(row))
        cell(item_rate(item))
        cell(item in ItemApi ? ItemApi[item] : "")
        cell(mean_ms(Main, item, "read"))
        cell(row_bytes(row_key(Main, item, "read")))
        cell(item_read_rate(item, reading))
    }
    end_list("name")
}

# Its kind is added where that is not the usual one in a table.
function short_name(item) {
    if (item == ITERATION)
        return "(iteration)"
    if (ItemKind[item] ~ /^(field|dataset|file|region|note)$/ || ItemKind[item] == ItemName[item])
        return ItemName[item]
    return ItemName[item] " (" ItemKind[item] ")"
}

# The whole dump, then the phases in which ranks differ most.
function spread_table(    row, key, id, name, order, n, i, item, phase) {
    begin_table("spread", "Spread over " counted(SourceRanks[Widest], "rank") " (UNIT)")
    column("kind", "", "text")
    column("name", "name", "text")
    column("phase", "phase", "text")
    column("mean_ms", "mean", "ms")
    extreme_columns(1)
    if (has_output() && (Format != "text" || SourceRanks[Widest] > 1 || "spread" in By)) {
        if (Widest == "traces" || !Patterns)
            spread_row(RUN, "output")
        for (item = ITERATION; item <= Items; item++)
            for (phase = OPEN; phase <= CLOSE && (has_phases(item)); phase++)
                if (has_row(row = row_key(Widest, item, PhaseName[phase])) && RowMax[row] > 0 &&
                    (RowRanks[row] > 1 || Format != "text" || "spread" in By)) {
                    key[++n] = rounded(RowMin[row] - RowMax[row])
                    id[n] = item
                    name[n] = PhaseName[phase]
                }
    }
    sort_indexes(key, n, order)
    for (i = 1; i <= n && (i <= 4 || Format != "text" || "spread" in By); i++)
        spread_row(id[order[i]], name[order[i]])
    end_table()
}

function spread_row(item, phase) {
    cell(ItemKind[item])
    cell(Format != "text" ? ItemName[item] : item == RUN ? "all output" : short_name(item))
    cell(Format == "text" && item == RUN ? "" : phase)
    cell(row_mean(row_key(Widest, item, phase)))
    extreme_cells(row_key(Widest, item, phase))
}

function phase_columns(shown,    phase) {
    column("ms", "total", "ms")
    for (phase = OPEN; phase <= CLOSE; phase++)
        column(PhaseName[phase] "_ms", shown ? PhaseName[phase] : "", "ms")
    column("bytes", "MB", "bytes")
    column("mb_per_s", "MB/s", "rate")
}

# times[id, phase] may be missing for all phases. Those of overlapping threads are scaled to `ms`.
function phase_cells(ms, times, id, bytes,    phase, sum) {
    cell(ms)
    for (phase = OPEN; phase <= CLOSE; phase++)
        if ((id, phase) in times)
            sum += times[id, phase]
    for (phase = OPEN; phase <= CLOSE; phase++)
        cell(sum == "" ? "" : times[id, phase] * (sum > ms + 1e-4 ? ms / sum : 1))
    cell(bytes)
    cell(rate(bytes, ms))
}

function iteration_table(    i, dump, label, several, marks) {
    several = SourceRanks[JobDump["source"]] > 1
    begin_table("iterations", "Time by iteration (UNIT" \
                (Ranks && several ? "; phases of the slowest " (Ranks < SourceRanks[JobDump["source"]] ? \
                                                                "traced " : "") "rank" : "") ")")
    column("iteration", "iter.", "digits")
    column("", has_several_patterns() ? "file" : "", "text")
    column("whole", "", "digits")
    column("start_ms", "", "digits")
    column("ranks", "", "count")
    column("slowest_rank", several ? "rank" : "", "digits")
    phase_columns(Ranks)
    column("dumps", "", "count")
    column("failed", "", "count")
    column("end_ms", "", "digits")
    column("pattern", "", "text")
    for (i = 1; i <= JobDump["count"]; i++) {
        label = DumpIteration[dump = JobDump[i]]
        marks[dump_mark(dump)] = 1
        cell(Format == "text" ? label dump_mark(dump) : label)
        cell(dump_file(dump))
        cell(is_whole(dump) ? "true" : "false")
        cell(epoch_text(DumpStart[dump]))
        cell(DumpRanks[dump])
        cell(DumpRank[dump])
        phase_cells(DumpMs[dump], DumpPhaseMs, dump, DumpBytes[dump] + 0)
        cell(dump_count(dump))
        cell(dump_fact(dump, "failed"))
        cell(epoch_text(DumpEnd[dump]))
        cell(dump_file(dump))
    }
    end_table()
    if (Format != "text")
        return
    if ("*" in marks)
        print "  * unfinished"
    if ("!" in marks)
        print "  ! failed"
    if ("+" in marks)
        print "  + added up with the dumps that follow it"
}

function has_several_patterns(    i) {
    for (i = 2; i <= JobDump["count"]; i++)
        if (dump_file(JobDump[i]) != dump_file(JobDump[1]))
            return 1
    return 0
}

function dump_mark(dump) {
    return dump_fact(dump, "failed") ? "!" : !is_whole(dump) ? "*" : dump_count(dump) > 1 ? "+" : ""
}

function rank_table() {
    begin_table("by_rank", "Time by rank (UNIT)")
    column("rank", "rank", "digits")
    column("dumps", "", "count")
    phase_columns(1)
    if (Traces)
        rank_rows(ByRank, Ranks + 0)
    else
        rank_rows(Listed, Listed["count"] + 0)
    end_table()
}

function rank_rows(figures, ranks,    i, rank, phase, ms) {
    for (i = 1; i <= ranks; i++) {
        cell(rank = figures[i])
        cell(figures[rank, "dumps"] + 0)
        for (ms = phase = 0; ++phase <= CLOSE; )
            ms += figures[rank, phase]
        phase_cells((rank, "ms") in figures ? min(ms, figures[rank, "ms"]) : ms, figures, rank,
                    figures[rank, "bytes"] + 0)
    }
}

function part_table(    item, order, i, id) {
    begin_table("parts", "Time by component and slice (UNIT" \
                (Ranks > 1 ? ", mean of " counted(Ranks, "traced rank") : "") ")")
    column("kind", "", "text")
    column("name", "name", "text")
    column("part", "part", "text")
    column("prepare_ms", "prepare", "ms")
    column("flush_ms", "flush", "ms")
    column("other_ms", "other", "ms")
    column("writes", "writes", "count")
    column("bytes", "MB", "bytes")
    for (id = 1; id <= PartSum["count"]; id++)
        item[id] = PartSum[id, "item"]
    sort_indexes(item, id - 1, order)
    for (i = 1; i in order; i++) {
        if (!item[id = order[i]])
            continue
        cell(ItemKind[item[id]])
        cell(Format == "text" ? short_name(item[id]) : ItemName[item[id]])
        cell(PartSum[id, "name"])
        cell(PartSum[id, PREPARE] / Ranks)
        cell(PartSum[id, FLUSH] / Ranks)
        cell(PartSum[id, OTHER] / Ranks)
        cell(PartSum[id, "writes"])
        cell(PartSum[id, "bytes"])
    }
    end_table()
}
