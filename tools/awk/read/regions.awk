# Regions, and time by description in traces that have only notes.
#
# Globals
#   Region   thread -> how many of its regions are open; (thread, depth, what) -> the "item" of one,
#            and when it "began"; "any" once this rank has entered one
#   Timer    (item, what) -> this rank's "ms" and "calls" of a region or a description; i -> the
#            items, of which there are "count"
#   Note     (thread, what) -> the "item" of its latest note, and its "time"; i -> the record of a
#            note's interval, of which "count" wait until it is clear that the rank has no others
#   Descriptions   how many different notes have an item

function enter_region(now, name,    depth) {
    Region["any"] = 1
    depth = ++Region[Thread]
    Region[Thread, depth, "item"] = item_id("region", name)
    Region[Thread, depth, "began"] = now
}

# A region that is entered again while it is open counts every call, and its time once.
function leave_region(now, name,    item, at, depth, began) {
    item = item_id("region", name)
    if (!(at = open_region(item, Region[Thread] + 0)))
        return
    began = min(Region[Thread, at, "began"], now)
    if (!Filtered || passes_filters(item, Iteration)) {
        add_to_timer(item, open_region(item, at - 1) ? 0 : now - began)
        if (Detail)
            send(new_record("region", item, began - Offset, now - Offset, at == Region[Thread], Iteration))
    }
    for (depth = at; depth < Region[Thread]; depth++) {
        Region[Thread, depth, "item"] = Region[Thread, depth + 1, "item"]
        Region[Thread, depth, "began"] = Region[Thread, depth + 1, "began"]
    }
    Region[Thread]--
}

function open_region(item, depth) {
    while (depth > 0 && Region[Thread, depth, "item"] != item)
        depth--
    return depth
}

function add_to_timer(item, ms) {
    if (!Timer[item, "calls"]++)
        Timer[++Timer["count"]] = item
    Timer[item, "ms"] += ms
}

function abandon_regions() {
    delete Region[Thread]
    delete Note[Thread, "item"]
}

# Like a phase, a description lasts until the thread's next one.
function note(now, text,    item, began) {
    if ((Thread, "item") in Note && passes_filters(item = Note[Thread, "item"], "")) {
        began = min(Note[Thread, "time"], now)
        add_to_timer(item, now - began)
        if (View == "export" || View == "timeline")
            Note[++Note["count"]] = new_record("region", item, began - Offset, now - Offset, 1, "")
    }
    if (!(("note", text) in ItemId) && ++Descriptions > 4096)
        text = "(other)"
    Note[Thread, "item"] = item_id("note", text)
    Note[Thread, "time"] = now
}

function end_timers(any_output,    i, item) {
    for (i = 1; i <= Note["count"]; i++)
        if (any_output || Region["any"])
            discard(Note[i])
        else
            send(Note[i])
    for (i = 1; i <= Timer["count"]; i++)
        if (ItemKind[item = Timer[i]] != "note" || !any_output)
            send(new_record("timer", item, Timer[item, "ms"], Timer[item, "calls"]))
    clear(Region); clear(Timer); clear(Note)
}
