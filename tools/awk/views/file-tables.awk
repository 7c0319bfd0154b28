# The report's tables of APIs, of files and of reading.

function api_table(    key, order, n, i, id, all) {
    for (i = n = Operation["count"] + 0; i > 0; i--)
        key[i] = -rounded(Operation[i, "ms"])
    sort_indexes(key, n, order)
    all = api_ms("")
    begin_table("apis", "Time by API, less the calls nested in each (UNIT" summary_mean_text() ")")
    column("api", "API", "text")
    column("op", "operation", "text")
    column("calls", "calls", "count")
    column("bytes", "MB", "bytes")
    column("self_ms", "self", "ms")
    column("", "share", "share")
    column("", "", "bar")
    for (i = 1; i <= n; i++) {
        cell(Operation[id = order[i], "api"])
        cell(Operation[id, "op"])
        cell(Operation[id, "calls"])
        cell(Operation[id, "bytes"])
        cell(ratio(Operation[id, "ms"], SourceRanks["summary"]))
        cell(ratio(Operation[id, "ms"], all))
        cell(ratio(Operation[id, "ms"], all))
    }
    end_table()
    if (!n && Format == "text")
        empty_table("Time by API",
                    Patterns ? "The summary has no watched call under that name. Its names are folded." : \
                    "No watched call was recorded. iotimes run records them.")
}

function summary_mean_text() {
    return SourceRanks["summary"] > 1 ? ", mean of " counted(SourceRanks["summary"], "rank") : ""
}

function empty_table(title, why) {
    section(title)
    paragraph("  ", why)
}

# Unasked, a person gets only the files that matter to the output. Returns how many rows there were.
function file_table(    brief, list, n, i, reads) {
    brief = Format == "text" && !("file" in By)
    n = list_files(list, brief)
    for (i = 1; i <= n && !brief; i++)
        reads += file_figure(list[i], "read", "calls") > 0
    begin_table("files", (brief ? "Output by file" : "Time by file") " (UNIT" summary_mean_text() ")")
    column("pattern", "pattern", "text")
    column("files", "files", "count")
    column("file_system", pattern_fact("file_system") == "" ? "" : "on", "text")
    column("ranks", SourceRanks["summary"] > 1 ? "ranks" : "", "count")
    column("ms", "output", "ms")
    column("bytes", "MB", "bytes")
    column("read_bytes", reads ? "MB read" : "", "bytes")
    column("read_ms", reads ? "read" : "", "ms")
    column("stripe_count", "", "count")
    column("stripe_size", "", "count")
    column("collective_bytes", "", "bytes")
    column("aggregators", "", "text")
    column("hints", "", "text")
    column("mapped_bytes", "", "bytes")
    column("apart", "", "digits")
    for (i = 1; i <= n; i++)
        file_cells(list[i])
    end_table()
    if (Format != "text")
        return n
    for (i = 1; i <= n; i++)
        if (file_notes(list[i], brief) != "")
            paragraph("  ", pattern_text(list[i]) ": " substr(file_notes(list[i], brief), 3) ".")
    if (!n && !brief)
        empty_table("Time by file", Patterns ? "No pattern of files has that name." : \
                    "No file was recorded. iotimes run records them, and so does iotimes_iteration_file.")
    if (n && list["more"])
        print "  and " grouped(list["more"]) " more: see --by file"
    return n
}

# Fills list[] with the patterns to show, the longest first, and how many "more" there are.
function list_files(list, brief,    i, key, id, order, n, shown, ms, bytes) {
    ms = sum_files("output", "ms", 0)
    bytes = sum_files("output", "bytes", 0)
    for (i = 1; i <= Files["count"]; i++)
        if (name_wanted(Files[i, "pattern"])) {
            key[++n] = -rounded(file_ms(i, "output") + (brief ? 0 : file_ms(i, "read")))
            id[n] = i
        }
    sort_indexes(key, n + 0, order)
    for (i = 1; i <= n; i++)
        if (!brief || (shown < 6 && is_notable_file(id[order[i]], ms, bytes)))
            list[++shown] = id[order[i]]
    list["more"] = n - shown
    return shown + 0
}

function is_notable_file(i, all_ms, all_bytes) {
    return !file_fact(i, "apart") && (file_figure(i, "output", "ms") > all_ms / 20 ||
                                      file_figure(i, "output", "bytes") > all_bytes / 100 ||
                                      file_figure(i, "mapped", "bytes") >= 65536)
}

function file_cells(i) {
    cell(Files[i, "pattern"])
    cell(file_fact(i, "files"))
    cell(file_fact(i, "file_system"))
    cell(file_fact(i, "ranks"))
    cell(file_ms(i, "output"))
    cell(file_figure(i, "output", "bytes"))
    cell(file_figure(i, "read", "bytes"))
    cell(file_ms(i, "read"))
    cell(file_fact(i, "stripe_count"))
    cell(file_fact(i, "stripe_size"))
    cell(file_figure(i, "collective", "bytes"))
    cell(aggregator_list(i))
    cell(file_fact(i, "hints"))
    cell(file_figure(i, "mapped", "bytes"))
    cell(file_fact(i, "apart") ? "true" : "false")
}

# The summary lists only the lowest.
function aggregator_list(i,    rank, n) {
    n = split(file_fact(i, "aggregators"), rank, ",")
    return file_fact(i, "aggregators") (n && file_fact(i, "aggregator_count") > n ? ",..." : "")
}

# What has no column, with "; " before each.
function file_notes(i, brief,    text, count) {
    if ((count = file_fact(i, "stripe_count")) != "")
        text = "; " (count < 0 ? "stripes on all targets" : counted(count, "stripe")) \
               (file_fact(i, "stripe_size") == "" ? "" : " of " counted(file_fact(i, "stripe_size"), "byte"))
    if (file_figure(i, "collective", "bytes"))
        text = text "; " size_text(file_figure(i, "collective", "bytes")) " in collective calls"
    if (aggregator_list(i) != "")
        text = text "; aggregated by " ranks_text(aggregator_list(i)) \
               (aggregator_list(i) ~ /\.$/ ? " (" grouped(file_fact(i, "aggregator_count")) " in all)" : "")
    if (file_fact(i, "hints") != "" && !brief)
        text = text "; hints " file_fact(i, "hints")
    if (file_figure(i, "mapped", "bytes"))
        text = text "; " size_text(file_figure(i, "mapped", "bytes")) " mapped into memory, and not measured"
    if (file_fact(i, "apart"))
        text = text "; in no other figure"
    return text ""
}

# For people only: programs find these figures in the table of names.
function read_table(    item, row, weight, small, n, i, all) {
    all = phase_ms(Main, "read") + 0
    for (item = ITERATION; item <= Items; item++) {
        if (!has_phases(item) || !has_row(row = row_key(Main, item, "read")))
            continue
        if ("name" in By || mean_ms(Main, item, "read") >= all / 50 || row_bytes(row) > Job["read_bytes"] / 100)
            weight[item] = mean_ms(Main, item, "read")
        else
            small++
    }
    n = list_items(weight, "name")
    begin_table("", "Reading (UNIT" per_rank() ")")
    column("", "name", "text")
    column("", "time", "ms")
    column("", "reads", "count")
    column("", "MB", "bytes")
    column("", "MB/s", "rate")
    for (i = 1; i <= n; i++) {
        row = row_key(Main, item = Sorted[i], "read")
        cell(item == ITERATION ? "(opening and closing)" : short_name(item))
        cell(mean_ms(Main, item, "read"))
        cell(row_bytes(row) ? row_calls(row) : "")
        cell(row_bytes(row))
        cell(item_read_rate(item, all))
    }
    end_list("name", small)
}
