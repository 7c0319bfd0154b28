# Files by pattern, as the summary's rows of kind files have them.
#
# Globals
#   Files     (pattern, "id") -> i; there are "count". (i, what) -> its "pattern", how many "files" and
#             "ranks" it has, and "apart" if it is in no other figure; its "file_system", "stripe_count",
#             "stripe_size", "hints", "aggregators" out of "aggregator_count", and the other facts of
#             docs/formats.md. (i, use, what) -> the
#             "calls", "bytes", "ms" of all ranks, "max_ms" and "max_rank" of its "output", "read",
#             "collective" and "mapped"

# From the summary's row in Csv[].
function add_files_row(    i, key, value) {
    if (!((Csv["name"], "id") in Files)) {
        Files[Csv["name"], "id"] = i = ++Files["count"]
        Files[i, "pattern"] = Csv["name"]
    }
    i = Files[Csv["name"], "id"]
    key = Csv["phase"]
    value = Csv["value"]
    if (key ~ /^(output|read|collective|mapped)$/)
        add_file_use(i, key)
    else if (key == "apart")
        Files[i, key] = 1
    else if (key ~ /^hint:/)
        Files[i, "hints"] = Files[i, "hints"] (Files[i, "hints"] == "" ? "" : " ") substr(key, 6) "=" value
    else if (key ~ /^(file_system|filter|header)$/)
        Files[i, key] = value
    else if (key ~ /^(stripe_count|stripe_size|chunk_bytes|largest_input|errno)$/ && is_number(value))
        Files[i, key] = number(value)
    else if (key == "aggregators") {
        Files[i, key] = value
        Files[i, "aggregator_count"] = Csv["count"]
    }
}

function add_file_use(i, use) {
    Files[i, "ranks"] = max(Files[i, "ranks"] + 0, Csv["ranks"])
    if (use == "output")
        Files[i, "files"] = Csv["count"]
    Files[i, use, "calls"] = Csv["calls"]
    Files[i, use, "bytes"] = Csv["bytes"]
    Files[i, use, "ms"] = 1000 * Csv["mean_s"] * Csv["ranks"]
    Files[i, use, "max_ms"] = 1000 * Csv["max_s"]
    Files[i, use, "max_rank"] = Csv["max_rank"]
}

function file_fact(i, what) {
    return (i, what) in Files ? Files[i, what] : ""
}

# The fact of the pattern that has one, and took longest.
function pattern_fact(what,    i, top) {
    for (i = 1; i <= Files["count"]; i++)
        if ((i, what) in Files && (!top || file_figure(i, "output", "ms") > file_figure(top, "output", "ms")))
            top = i
    return file_fact(top + 0, what)
}

# At least so many have been opened by each rank that has any.
function files_per_rank(    i, files) {
    for (i = 1; i <= Files["count"]; i++)
        if (!file_fact(i, "apart") && file_fact(i, "files"))
            files += Files[i, "files"] / (Files[i, "files"] % Files[i, "ranks"] || file_figure(i, "collective", "calls") ? 1 : Files[i, "ranks"])
    return files + 0
}

# How many files the pattern has, or 0 if that is not known.
function files_named(pattern) {
    return (pattern, "id") in Files ? file_fact(Files[pattern, "id"], "files") + 0 : 0
}

function file_figure(i, use, what) {
    return (i, use, what) in Files ? Files[i, use, what] : 0
}

# The mean over all ranks, as in the other tables.
function file_ms(i, use) {
    return ratio(file_figure(i, use, "ms"), SourceRanks["summary"])
}

# Sums over the patterns that are in the job's figures, or over those that are `apart`.
function sum_files(use, what, apart,    i, sum) {
    for (i = 1; i <= Files["count"]; i++)
        if (!file_fact(i, "apart") == !apart)
            sum += file_figure(i, use, what)
    return sum + 0
}

# The pattern in the job's figures that has most of that, or 0.
function top_file(use, what,    i, top) {
    for (i = 1; i <= Files["count"]; i++)
        if (!file_fact(i, "apart") && file_figure(i, use, what) > file_figure(top + 0, use, what))
            top = i
    return top + 0
}

function pattern_text(i) {
    return shorten(printable(Files[i, "pattern"]), 60)
}
