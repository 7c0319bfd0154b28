# What every view does first and last: it stops if the inputs lack what was asked for.

# Reads until the inputs have been looked at, before any output.
function check_inputs() {
    next_for_view()
    if (Option["mpi"] != "summary" && !("ranks" in Companion))
        fail("--mpi " Option["mpi"] " needs ranks.csv: set IOTIMES_PER_RANK=1 in the job, or use " \
             "iotimes run --per-rank")
    if (Option["mpi"] != "summary" && Ranges["iteration"])
        usage_error("--mpi " Option["mpi"] " shows totals, which --iteration cannot take apart")
    if ("api" in By || "file" in By)
        check_summary("api" in By ? "api" : "file")
    if (Traces)
        return
    if ("part" in By || Ranges["iteration"] || View == "export")
        fail_for_traces()
    if (("rank" in By || Ranges["rank"]) && !("ranks" in Companion))
        fail("this needs traces or ranks.csv, and there are none: see IOTIMES_PER_RANK")
}

function check_summary(table,    instead) {
    instead = table == "api" ? "A trace has only the outermost calls, which iotimes export lists" : \
              "--by name has the patterns of the traces' plain files"
    if (Ranges["rank"] || Ranges["iteration"])
        usage_error("--by " table " shows totals, which --rank and --iteration cannot take apart. " instead)
    if (!("summary" in Companion) && Traces)
        fail("--by " table " needs the summary: give the run's folder. " instead)
}

function fail_for_traces() {
    fail("this needs traces, and there are none: see IOTIMES_RANKS")
}

# Reads whatever the view has not, and checks that there was something.
function read_all() {
    while (next_for_view() != "")
        continue
    if (Summary["children"] && View == "export")
        warn("the traces leave out " children_count() \
             "; iotimes report has their output")
    if (is_unrecorded() && (Traces || View != "report" || Run["command"] == ""))
        fail(Traces ? Flaw["empty", "at"] ": the file is empty" : \
             File ": the run has neither traces nor a summary" (Run["state"] == "running" ? " yet" : ""))
    if ("iteration" in By && !Traces && !Summary["has_job"])
        fail_for_traces()
    if (Filtered)
        check_filters()
}

function children_count() {
    return grouped(Summary["children"]) " child process" (Summary["children"] == 1 ? "" : "es")
}

function is_unrecorded() {
    return !Readable && !("summary" in Companion) && !("ranks" in Companion)
}

# Zeros would pass for a result, and a mistyped name would pass any threshold.
function check_filters(    run, i, missed, n) {
    run = Option["title"] == "" ? "the run" : Option["title"]
    check_range("rank", run)
    check_range("iteration", run)
    for (i = 1; i <= Patterns; i++)
        if (!matches_any_item(Pattern[i]))
            missed = missed (n++ ? " or '" : "'") Pattern[i] "'"
    if (!n)
        return
    missed = "nothing is called " missed ": " run " has " names_on_offer()
    if (n == Patterns)
        fail(missed)
    warn(missed)
}

function check_range(option, run,    n, i, list) {
    if (!Ranges[option] || Offered[option, "matched"])
        return
    n = Offered[option, "count"] + 0
    for (i = 1; i <= n; i++)
        if (i <= 6 || i == n)
            list = list (i == 1 ? " " : i > 7 ? ", ..., " : ", ") Offered[option, i]
    fail("--" option " " Option[option] " matches nothing: " run " has traces of " \
         (n ? "" : "no ") option (n > 1 ? "s" : "") list)
}

# The item of datasets without a name is there even when the run has none.
function is_on_offer(item) {
    return item == UNNAMED ? RowCalls["traces", item, "setup"] + RowCalls["summary", item, "setup"] : \
           ItemName[item] != ""
}

function matches_any_item(pattern,    item, i) {
    for (i = 1; i <= Files["count"] && "file" in By; i++)
        if (name_matches(pattern, Files[i, "pattern"]))
            return 1
    for (item = 1; item <= Items; item++)
        if (is_on_offer(item) && name_matches(pattern, ItemName[item]))
            return 1
    return 0
}

function names_on_offer(    list) {
    list = names_of(WRITTEN)
    list = list (list == "" ? "" : "; ") names_of(TIMERS)
    sub(/; $/, "", list)
    return list == "" ? "no field, species, dataset, file or region" : list
}

function names_of(kinds,    item, n, list) {
    for (item = 1; item <= Items; item++)
        if (ItemKind[item] ~ kinds && is_on_offer(item) && !(item in Folded) && ++n <= 12)
            list = list (n > 1 ? ", " : "") item_text(item)
    return list (n > 12 ? " and " grouped(n - 12) " more" : "")
}
