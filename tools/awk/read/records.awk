# Records: what the reader hands to the model, and the queue in which they wait for that.
#
# Every record has the "rank" and "thread" that it is about. Its times are on rank 0's clock.
#
# Globals
#   Record       field -> its value in the record that was taken last
#   Queue        the records that wait, as a chain from QueueHead to QueueTail. One at `at` has the
#                next at Queue[at], and then its type, rank, thread and fields. QueueFree is a chain
#                of places to use again, and QueueEnd the highest so far
#   RecordField  type -> where its fields' names start in this same array; "" ends them

function records_init() {
    # A piece of a thread's output, which phases.awk describes. One "dump" is of an iteration, and
    # its state is "whole", "unfinished", or "cut" if more follows. "calls" are watched calls, and
    # "loose" phases are outside any iteration.
    record_type("dump", "entries last state iteration")
    record_type("calls loose", "entries last state")
    record_type("read", "item start end bytes calls lead")
    record_type("empty-write", "item ms calls")
    record_type("not-collective", "item ms reason calls")
    record_type("timer", "item ms calls")
    record_type("api", "item api")
    record_type("dump-stream", "pattern")
    record_type("output-failed", "why")
    record_type("call-failed", "item is_write")

    # What the thread's next calls belong to, and what befell that.
    record_type("round", "file pattern round apart were_one plain")
    record_type("before-round", "file")
    record_type("round-named", "iteration")
    record_type("file-opened file-closed", "time")
    record_type("no-round round-failed file-refused", "")

    record_type("session", "ended")
    record_type("rank", "main_thread between_ms")
    # The row itself is in Csv[] or Standing[].
    record_type("inputs summary-row ranks-row places-row", "")

    # For the views that want detail. A trace ends in each thread's "open-interval". One that
    # stands for several "calls" has the number of its "fold", and "in_turn" if that keeps their order.
    # An "empty" one flushes a slice that has no particles.
    record_type("interval open-interval", "item part phase start end bytes iteration api file calls fold in_turn empty")
    record_type("region", "item start end nested iteration")
    record_type("trace-end", "ended opening opening_since local_time stopped main_thread")
    record_type("stall", "stalled phase iteration kind name part writes ms")
    record_type("gap", "")
}

function record_type(types, fields,    name, at, i, n) {
    at = RecordField[""] + 1
    for (i = split(types, name, " "); i > 0; i--)
        RecordField[name[i]] = at
    n = split(fields, name, " ")
    for (i = 1; i <= n; i++)
        RecordField[at++] = name[i]
    RecordField[RecordField[""] = at] = ""
}

# Makes a record that is not in the queue yet. Further fields are for set_field().
function new_record(type, a, b, c, d, e, f, g, h, i,    at) {
    if ((at = QueueFree))
        QueueFree = Queue[at]
    else
        at = QueueEnd += 17
    Queue[at] = 0
    Queue[at + 1] = type; Queue[at + 2] = Rank; Queue[at + 3] = Thread
    Queue[at + 4] = a; Queue[at + 5] = b; Queue[at + 6] = c; Queue[at + 7] = d
    if (RecordField[RecordField[type] + 4] != "") {
        Queue[at + 8] = e; Queue[at + 9] = f; Queue[at + 10] = g; Queue[at + 11] = h
        Queue[at + 12] = i
    }
    return at
}

# Fields count from 1, in the order of their type's list.
function field_of(at, field) {
    return Queue[at + 3 + field]
}

function set_field(at, field, value) {
    Queue[at + 3 + field] = value
}

function send(at) {
    if (QueueHead)
        Queue[QueueTail] = at
    else
        QueueHead = at
    QueueTail = at
}

function discard(at) {
    Queue[at] = QueueFree
    QueueFree = at
}

# Moves the first record of the queue to Record[], and returns its type.
function take_record(    at, type, name, from) {
    QueueHead = Queue[at = QueueHead]
    Queue[at] = QueueFree
    QueueFree = at
    Record["rank"] = Queue[at + 2]
    Record["thread"] = Queue[at + 3]
    from = RecordField[type = Queue[at + 1]]
    for (at += 4; (name = RecordField[from++]) != ""; at++)
        Record[name] = Queue[at]
    return type
}
