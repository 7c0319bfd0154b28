# The report's tables of what is not output: descriptions, regions, MPI and GPU counts.

function list_kinds(source, kinds, table,    item, weight) {
    for (item = 1; item <= Items; item++)
        if (ItemKind[item] ~ kinds && has_row(row_key(source, item, "total")))
            weight[item] = row_mean(row_key(source, item, "total"))
    return list_items(weight, table)
}

function timer_columns(source) {
    column("calls", "calls", "count")
    column("mean_ms", SourceRanks[source] > 1 ? "mean" : "time", "ms")
    extreme_columns(SourceRanks[source] > 1)
}

function timer_cells(row) {
    cell(RowCalls[row] + 0)
    cell(row_mean(row))
    extreme_cells(row)
}

function description_table(    n, i) {
    n = list_kinds("traces", "^note$", "description")
    begin_table("descriptions", "Time by description, until the next line (UNIT)")
    column("description", "description", "text")
    timer_columns("traces")
    for (i = 1; i <= n; i++) {
        cell(ItemName[Sorted[i]])
        timer_cells(row_key("traces", Sorted[i], "total"))
    }
    end_list("description")
}

function region_source() {
    return list_kinds("summary", TIMERS, "region") ? "summary" : "traces"
}

function region_table(    source, n, i, item) {
    n = list_kinds(source = region_source(), TIMERS, "region")
    begin_table("regions", "Regions (UNIT)")
    column("kind", "", "text")
    column("name", "name", "text")
    timer_columns(source)
    column("mean_self_ms", source == "summary" ? "self" : "", "ms")
    for (i = 1; i <= n; i++) {
        cell(ItemKind[item = Sorted[i]])
        cell(Format == "text" ? short_name(item) : ItemName[item])
        timer_cells(row_key(source, item, "total"))
        cell(source == "summary" && ItemKind[item] == "region" ? RowSelf[source, item, "total"] : "")
    }
    end_list("region")
}

function mpi_table(    n, i, item) {
    n = list_kinds("summary", "^mpi$", "mpi") + Sorted["more"]
    begin_table("mpi", "MPI time (UNIT)")
    column("category", "category", "text")
    timer_columns("summary")
    column("mean_in_flush_ms", "in flush", "ms")
    for (i = 1; i <= n; i++) {
        item = Sorted[i]
        if (Format == "text" && !RowCalls["summary", item, "total"] && ItemName[item] != "total")
            continue
        cell(ItemName[item])
        timer_cells(row_key("summary", item, "total"))
        cell(ratio(RowMs["summary", item_id("mpi-in-flush", ItemName[item]), "total"] + 0,
                   RowRanks["summary", item, "total"]))
    }
    end_table()
}

# People get a row per rank and a column per category; programs get a row per pair.
function mpi_rank_table(    i, item) {
    if (Format == "text") {
        mpi_rank_text("MPI time by rank (UNIT)", "ms", "ms")
        if (Option["mpi"] == "counts")
            mpi_rank_text("MPI calls by rank", "calls", "count")
        return
    }
    begin_table("mpi_by_rank", "")
    column("rank", "", "digits")
    column("category", "", "text")
    column("ms", "", "ms")
    column(Option["mpi"] == "counts" ? "calls" : "", "", "count")
    for (i = 1; i <= Listed["count"]; i++)
        for (item = 1; item <= Items; item++)
            if (("item", item) in Listed) {
                cell(Listed[i])
                cell(ItemName[item])
                cell(Listed[Listed[i], item, "ms"] + 0)
                cell(Listed[Listed[i], item, "calls"] + 0)
            }
    end_table()
}

function mpi_rank_text(title, what, type,    weight, item, n, i, k) {
    for (item = 1; item <= Items; item++)
        for (i = 1; i <= Listed["count"] && ("item", item) in Listed; i++)
            if (Listed[Listed[i], item, "calls"])
                weight[item] += Listed[Listed[i], item, "ms"]
    n = list_items(weight, "mpi") + Sorted["more"]
    if (!n) {
        section(title)
        print "  No MPI call was recorded. iotimes run and libiotimes-pmpi record them."
        return
    }
    begin_table("", title)
    column("", "rank", "digits")
    for (k = 1; k <= n; k++)
        column("", ItemName[Sorted[k]], type)
    for (i = 1; i <= Listed["count"]; i++) {
        cell(Listed[i])
        for (k = 1; k <= n; k++)
            cell(Listed[Listed[i], Sorted[k], what] + 0)
    }
    end_table()
}

function gpu_table(    item, row, known) {
    begin_table("gpu", "GPU counts, summed over ranks")
    column("counter", "counter", "text")
    column("calls", "count", "count")
    column("bytes", "MB", "bytes")
    column("ranks", "ranks", "count")
    column("unavailable", "", "text")
    for (item = 1; item <= Items; item++) {
        known = ItemKind[item] == "gpu" && has_row(row = row_key("summary", item, "total"))
        if (!known && (Format == "text" || !(item in Unavailable)))
            continue
        cell(ItemName[item])
        cell(known ? RowCalls[row] : "")
        cell(known && (RowBytes[row] || ItemName[item] !~ /fault/) ? RowBytes[row] : "")
        cell(known ? RowRanks[row] : "")
        cell(item in Unavailable ? Unavailable[item] : "")
    }
    end_table()
    if (Format == "text")
        unavailable_text()
}

function unavailable_text(    item, reason, names, n, i) {
    for (item = 1; item <= Items; item++) {
        if (!(item in Unavailable))
            continue
        if (!(Unavailable[item] in names))
            reason[++n] = Unavailable[item]
        names[Unavailable[item]] = names[Unavailable[item]] ", " ItemName[item] \
            (has_row(row_key("summary", item, "total")) ? " on some ranks" : "")
    }
    if (n && !Table["cells"])
        section("GPU counts")
    for (i = 1; i <= n; i++)
        paragraph("  ", substr(names[reason[i]], 3) ": " reason[i])
}
