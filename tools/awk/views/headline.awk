# The report's first screen in words: what the job wrote and read, where that time went, and the verdict
# on a run without findings.

function headline(    text, n, i) {
    n = headline_texts(text)
    for (i = 1; i <= n; i++)
        paragraph("  ", text[i])
}

# Fills text[] with the paragraphs, of which some may be empty, and returns how many there are.
function headline_texts(text,    n) {
    if (mainly_reads())
        text[++n] = reading_text()
    text[++n] = has_output() ? output_text() stored_text() : no_output_text()
    if (is_reading_notable() && !mainly_reads())
        text[++n] = reading_text() " It is counted apart."
    text[++n] = layers_text()
    text[++n] = substr(besides_text() apart_text() plain_hdf5_text(), 2)
    return n
}

function output_text(    text) {
    text = duration(Job["ms"]) " for " counted(Job["bytes"], "byte") " in " \
           (has_only_trifles() ? "no dump" : counted(Job["dumps"], "dump"))
    if (Job["failed"])
        text = text (Job["unfinished"] ? ", " : " and ") grouped(Job["failed"]) " failed"
    if (Job["unfinished"])
        text = text " and " grouped(Job["unfinished"]) " unfinished"
    if (rate(Job["bytes"], Job["ms"]) != "")
        text = text ": " figure(rate(Job["bytes"], Job["ms"])) " MB/s"
    if (output_share() != "")
        text = text ", and " percent(output_share(), 1) " of the " duration(Job["run_ms"]) \
               (Job["whole run"] ? run_words() : " from first to last output")
    return "Output took " text "."
}

# A node writes nothing while its ranks hang, so the time since their last call is not known.
function run_words() {
    return Run["state"] == "running" ? " on record" : " run"
}

function has_only_trifles() {
    return !JobDump["count"] && !Job["dumps"] && !Job["failed"] && (UnderRun || Operation["count"])
}

# Under one name, a library's cache may hold bytes back until another's call or the close.
function stored_text() {
    if (Job["stored_bytes"] == "" || Patterns || !(Job["bytes"] || Job["stored_bytes"]))
        return ""
    return " The file system got " (Job["stored_bytes"] == Job["bytes"] ? "the same bytes" : \
                                    counted(Job["stored_bytes"], "byte")) "."
}

function no_output_text() {
    if (Filtered)
        return "No dump passes the filters."
    if (is_unrecorded())
        return "No output was seen: nothing was recorded of this run" \
               (Run["state"] == "running" ? " so far." : ". A statically linked program cannot be watched.")
    return "No output was seen" covered_text() "."
}

function covered_text() {
    return SourceRanks[Widest] >= Run["ranks"] ? "" : " on the ranks that are covered"
}

function output_share() {
    return Job["run_ms"] ? Job["ms"] / Job["run_ms"] : ""
}

function reading_text(    text) {
    text = "Reading took " duration(Job["read_ms"]) " for " counted(Job["read_bytes"], "byte")
    if (read_rate(Job["read_bytes"], Job["read_ms"]) != "")
        text = text ": " figure(read_rate(Job["read_bytes"], Job["read_ms"])) " MB/s"
    else if (Job["read_bytes"] && Job["read_ms"])
        return text ": too quick to have moved them, as when the kernel copies a file."
    if (Job["whole run"] && Job["run_ms"] >= Job["read_ms"])
        text = text ", and " percent(Job["read_ms"], Job["run_ms"]) " of the " duration(Job["run_ms"]) run_words()
    return text "."
}

# The summary does not tell whether a call served output or reading, so the shares are of both. What the
# calls leave of the phases is the program's: between the calls of a dump that it has named.
function layers_text(    all, calls, i, api, told, text, reading) {
    calls = api_ms("")
    if (!sees_file_system() || !(all = max(Summary["phases_ms"] * SourceRanks["summary"], calls)))
        return ""
    for (i = 1; i <= Operation["count"]; i++)
        if ((api = Operation[i, "api"]) != "mpi" && api !~ PLAIN_APIS && !told[api]++)
            text = text share_text(api_ms(api), all, api_title(api))
    text = text share_text(api_ms("mpi"), all, "waiting in MPI") \
           share_text(api_ms("mpi-io"), all, SourceRanks["summary"] > 1 ? "waiting in MPI-IO" : "MPI-IO") \
           share_text(api_ms("stdio") + api_ms("posix"), all, "in the file system") \
           share_text(all - calls, all, "in the program, outside any watched call")
    reading = ratio(phase_ms("summary", "read") + 0, Summary["phases_ms"])
    return "Where the " (reading < 0.05 ? "output time" : reading > 0.95 ? "read time" : "time of output and reading") \
           " went: " substr(text, 3) "."
}

function api_title(api) {
    return api ~ /^(hdf5|adios2)$/ ? toupper(api) : api == "netcdf" ? "netCDF" : api == "pnetcdf" ? "PnetCDF" : printable(api)
}

function share_text(ms, all, where) {
    return ms >= 0.005 * all ? ", " percent(ms, all) " " where : ""
}

function besides_text(    text) {
    if (Job["most_ms"] > 1.01 * Job["ms"])
        text = " The ranks or threads made too many calls to line them all up, so the output may " \
               "have taken up to " duration(Job["most_ms"]) "."
    if (is_worth_telling(Job["background_ms"]))
        text = text " Of the output, " duration(Job["background_ms"]) " was in the background: other " \
               "threads wrote while the main one went on."
    if (is_worth_telling(Job["program_ms"]))
        text = text " The program spent another " duration(Job["program_ms"]) " on its own work while " \
               "a dump's file was open."
    return text ""
}

# The JSON has what is less.
function is_worth_telling(ms) {
    return ms >= max(Job["ms"] / 100, 0.0005)
}

function apart_text(    i, text) {
    for (i = 1; i <= Files["count"] && !Patterns; i++)
        if (apart_ms(i) >= max(100, Job["run_ms"] / 10))
            text = text " Apart from these figures, " apart_work(i) " took up to " duration(apart_ms(i)) \
                   " of a rank's time in calls on " counted(file_fact(i, "files") + 0, "file") "."
    return text ""
}

function plain_hdf5_text(    item) {
    for (item = ITERATION + 1; item <= Items; item++)
        if (ItemKind[item] == "file" && ItemName[item] ~ /\.(h5|hdf5)$/ && row_bytes(row_key(Main, item, "flush")))
            return " " shorten(printable(ItemName[item]), 60) " is seen as a plain file, without datasets: no " \
                   "watched HDF5 call wrote it. That is so with an HDF5 that is linked statically or reached " \
                   "through dlsym, and with a copy."
    return ""
}

function apart_ms(i) {
    return file_fact(i, "apart") ? max(file_figure(i, "output", "max_ms"), file_figure(i, "read", "max_ms")) : 0
}

function apart_work(i) {
    return Files[i, "pattern"] == "(modules)" ? "loading the program's modules" : "writing the log " pattern_text(i)
}

function verdict_text(    large) {
    if ((large = large_shares_text()) != "")
        return "No fault was found" covered_text() ", but files take much of the run: " large "." limit_text()
    if (!has_output())
        return is_reading_notable() ? "None: the job was only seen to read." : "None, since no output was seen."
    if (has_only_trifles() && !Filtered)
        return is_reading_notable() ? "None: the job was only seen to read, and to write logs or other small output." : \
               "None, since no dump was seen: only logs or other small output."
    if (!Job["whole run"] && !Filtered && Wall["span_ms"] && Job["read_ms"] >= max(100, 0.25 * Wall["span_ms"]))
        return "No fault was found" covered_text() ", but reading takes " percent(Job["read_ms"], Wall["span_ms"]) \
               " of the " duration(Wall["span_ms"]) " that reads and output span."
    if (Run["apis"] != "")
        return "None for the whole job, since only some APIs were watched: " Run["apis"] "."
    return "Nothing stands out" covered_text() "."
}

# The layer that has over half of the time sets the pace, and no setting above it will.
function limit_text(    all, system_ms, bytes, api, own, busiest) {
    if (!has_layers() || !sees_file_system() || Patterns || Job["program_ms"] > Job["ms"] + Job["read_ms"])
        return ""
    all = max(Summary["phases_ms"] * SourceRanks["summary"], api_ms(""))
    system_ms = api_ms("stdio") + api_ms("posix")
    bytes = system_total("write", "bytes") + system_total("read", "bytes")
    if (ApiTotal["posix", "sync", "ms"] > all / 2)
        return " The limit is syncing, which waits until the storage has the data."
    if (system_ms > all / 2 && rate(bytes, system_ms) != "")
        return " The limit is the file system, which moves " figure(rate(bytes, system_ms)) " MB/s for a rank. " \
               "Only less data, a quicker file system or working meanwhile will help."
    busiest = storing_ms(own)
    if (busiest > Job["ms"] / 2 && busiest > system_ms / SourceRanks["summary"] * 1.5)
        return " The limit is the file system, on the ranks that store the data for the others."
    if ((api = main_api()) !~ PLAIN_APIS && api_ms(api) > all / 2)
        return " The limit is the library's own work, such as copying and converting, and not the file system."
    if (api_ms("mpi") + api_ms("mpi-io") > all / 2)
        return " The limit is MPI: ranks exchange their data, and wait for those that store it."
    return ""
}

function large_shares_text(    ms, what, n, i, sum, text) {
    if (!Job["whole run"])
        return ""
    ms[++n] = Job["ms"]
    what[n] = "output" mostly_text("output")
    # A program that reads while its dump's file is open has that time in both.
    ms[++n] = min(Job["program_ms"], Job["run_ms"] - Job["ms"] - Job["read_ms"])
    what[n] = "the program's own work, such as formatting or gathering, while a dump's file is open"
    ms[++n] = Job["read_ms"]
    what[n] = "reading" mostly_text("read")
    for (i = 1; i <= Files["count"] && !Patterns; i++) {
        ms[++n] = apart_ms(i)
        what[n] = apart_work(i)
    }
    for (i = 1; i <= n; i++)
        if (ms[i] >= 0.05 * Job["run_ms"]) {
            sum += ms[i]
            text = text "; " percent(min(ms[i], Job["run_ms"]), Job["run_ms"]) " is " what[i]
        }
    return sum >= max(100, 0.25 * Job["run_ms"]) ? substr(text, 3) : ""
}

function mostly_text(use,    top) {
    top = Patterns ? 0 : top_file(use, "ms")
    return file_figure(top, use, "ms") > sum_files(use, "ms", 0) / 2 ? ", mostly of " pattern_text(top) : ""
}
