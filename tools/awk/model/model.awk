# The model's one way in. It pulls the reader's records and adds them up; a view pulls from here.
#
# Globals
#   Modelled   true once all has been read and added up

function model_init() {
    clock_init()
    cells_init()
    set_source_ranks("traces", 0)
    set_source_ranks("summary", 0)
}

# Reads on to the next record that may interest a view, and returns its type. Once it has returned "",
# the model is complete.
function next_for_view(    type) {
    while (!Modelled) {
        if ((type = next_record()) == "dump")
            add_iteration_piece()
        else if (type == "")
            complete_model()
        else if (!add_record(type))
            return type
    }
    return ""
}

# Returns 0 if a view may want the record too.
function add_record(type) {
    if (type == "interval") {
        if ("part" in By)
            add_to_part(Record["item"], Record["part"], Record["phase"], Record["end"] - Record["start"],
                        Record["bytes"], Record["calls"])
        return 0
    }
    if (type == "calls") add_calls_piece()
    else if (type == "round") enter_round()
    else if (type == "loose") add_loose_piece()
    else if (type == "read") add_read()
    else if (type == "empty-write") add_extra(Record["item"], "empty", Record["ms"], 0, Record["calls"])
    else if (type == "before-round") await_round()
    else if (type == "no-round") leave_rounds()
    else if (type == "round-named") name_round()
    else if (type == "file-opened") open_round_file()
    else if (type == "file-closed") close_round_file()
    else if (type == "file-refused") refuse_write()
    else if (type == "round-failed") fail_round()
    else if (type == "dump-stream") name_stream()
    else if (type == "output-failed") fail_iteration()
    else if (type == "call-failed") add_failed_call()
    else if (type == "not-collective")
        add_reason("traces", Record["item"], Record["reason"], Record["ms"], Record["calls"])
    else if (type == "timer") add_extra(Record["item"], "total", Record["ms"], 0, Record["calls"])
    else if (type == "api") note_item_api(Record["item"], Record["api"], 0)
    else if (type == "session") end_rounds(Record["ended"])
    else if (type == "rank") add_rank()
    else if (type == "summary-row") add_summary_row()
    else if (type == "ranks-row") add_ranks_row()
    else
        return 0
    return 1
}

function add_read() {
    add_job_span("read", Record["start"], Record["end"], Record["lead"])
    add_extra(Record["item"], "read", Record["end"] - Record["start"], Record["bytes"], Record["calls"])
}

function add_failed_call() {
    count_failed_call()
    if (Record["is_write"])
        refuse_write()
}

function add_rank(    dumps) {
    dumps = end_iterations()
    end_tallies(Record["rank"], join_threads(Record["main_thread"]), Record["between_ms"], dumps)
    forget_members()
    forget_sessions()
}

function complete_model(    failed_bytes, item) {
    Modelled = 1
    measure_output()
    failed_bytes = find_dumps()
    measure_program()
    count_ranks_rounds()
    fold_names()
    for (item in Folded)
        if (item in ItemApi)
            note_item_api(Folded[item], ItemApi[item], 0)
    make_rows()
    complete_dump_rows()
    fold_parts()
    if (SourceRanks["summary"])
        complete_summary()
    add_up_job(failed_bytes)
}
