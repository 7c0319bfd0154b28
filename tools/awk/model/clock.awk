# Wall-clock time in the traces: when any thread of any rank was busy with output, or reading.
#
# Globals
#   ThreadSpans   thread -> the list of its output on this rank; ThreadOrder has the "count" threads
#   JobSpans      the job's lists: output of "main" threads and of "others", "read", and "files" for
#                 the time in which the file of one dump was open; once the traces are read, all "output"
#   Wall          once the traces are read: the output's "ms" and "most_ms", "read_ms",
#                 "background_ms" and "program_ms", and from "first" to "last" output

function clock_init() {
    spans_init()
    JobSpans["main"] = new_list()
    JobSpans["others"] = new_list()
    JobSpans["read"] = new_list()
    JobSpans["files"] = new_list()
}

# Memory grows with dumps anyway, and with room for each the time of iterations is exact.
function span_room() {
    return 8192 + 2 * Dumps
}

function thread_spans(thread) {
    if (!(thread in ThreadSpans))
        ThreadSpans[ThreadOrder[++ThreadOrder["count"]] = thread] = new_list()
    return ThreadSpans[thread]
}

function add_job_span(list, from, to, lead) {
    add_busy_time(JobSpans[list], from, to, lead, span_room())
}

# Adds a rank's threads to the job, and returns the rank's output time.
function join_threads(main,    ms) {
    if (ThreadOrder["count"] == 1)
        ms = join_only_thread(main)
    else if (ThreadOrder["count"])
        ms = join_several_threads(main)
    clear(ThreadSpans); clear(ThreadOrder)
    return ms + 0
}

function job_list_of(thread, main) {
    return thread == main ? "main" : "others"
}

function join_only_thread(main,    list, whose, ms) {
    list = ThreadSpans[ThreadOrder[1]]
    whose = job_list_of(ThreadOrder[1], main)
    if (is_empty_list(JobSpans[whose])) {
        free_list(JobSpans[whose])
        return list_ms(JobSpans[whose] = list)
    }
    ms = add_list(JobSpans[whose], list, span_room())
    free_list(list)
    return ms
}

# The first thread's list becomes the union of all.
function join_several_threads(main,    i, list, union, ms) {
    union = ThreadSpans[ThreadOrder[1]]
    for (i = 1; i <= ThreadOrder["count"]; i++) {
        list = ThreadSpans[ThreadOrder[i]]
        add_list(JobSpans[job_list_of(ThreadOrder[i], main)], list, span_room())
        if (list != union) {
            add_list(union, list, span_room())
            free_list(list)
        }
    }
    ms = list_ms(union)
    free_list(union)
    return ms
}

function measure_output(    output, main_ms) {
    Wall["ms"] = main_ms = list_ms(output = JobSpans["output"] = JobSpans["main"])
    if (!is_empty_list(JobSpans["others"])) {
        add_list(output, JobSpans["others"], 2 * span_room())
        Wall["ms"] = list_ms(output)
    }
    Wall["most_ms"] = Blurred ? list_ms_at_most(output) : Wall["ms"]
    Wall["background_ms"] = max(Wall["ms"] - main_ms, 0)
    Wall["read_ms"] = list_ms(JobSpans["read"])
    Wall["first"] = list_start(output)
    Wall["last"] = list_end(output)
    if (Wall["ms"] && Wall["read_ms"])
        Wall["span_ms"] = max(Wall["last"], list_end(JobSpans["read"])) - min(Wall["first"], list_start(JobSpans["read"]))
}

# From here on the list of reading has the output too.
function measure_program(    at, ms, busy) {
    busy = JobSpans["output"]
    if (!is_empty_list(JobSpans["read"]) && !is_empty_list(JobSpans["files"]))
        add_list(busy = JobSpans["read"], JobSpans["output"], 4 * span_room())
    for (at = Span[JobSpans["files"]]; at; at = Span[at])
        ms += share_of(at, LEAST) - busy_between(busy, Span[at + FROM], Span[at + TO])
    Wall["program_ms"] = max(ms + 0, 0)
}
