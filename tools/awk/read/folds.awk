# The lines that format 3 has for folds: the sums of runs of small watched calls.
#
# A fold's sums are laid one after the other, each as if it were one call with the program's time
# before it, and are scaled to lie between the fold's timestamps.
#
# Globals
#   Fold   the latest one's "number", "thread", "start", "end", "ns" and "in turn"; the calls "left"
#          for its sums, and the ns that those have "used"; notes for the next sum: "part" and
#          "prepared"; and how many "writes" the previous had

# Returns 0 for a line that is not one of these.
function read_fold_line(now, verb) {
    if (verb == "Fold")
        return begin_fold(now)
    if (Fold["thread"] != Thread)
        return 0
    if (verb == "Folded," && $4 == "not" && $5 == "collective:" && Fold["writes"]) {
        note_not_collective(now, name_after(5), Fold["writes"])
        return 1
    }
    if (Fold["left"] <= 0)
        return 0
    if (verb == "Prepared" && NF == 3)
        return Fold["prepared"] = 1
    if (verb != "Folded")
        return 0
    if ($4 != "part")
        return read_sum(now, $4)
    Fold["part"] = words_after(4)
    return 1
}

function begin_fold(now,    serial) {
    if ($4 != "of" || size_in($5) <= 0 || $6 != "calls" || $NF != "ns" || size_in($(NF - 1)) < 0)
        return 0
    serial = Fold["number"] + 1
    clear(Fold)
    Fold["number"] = serial
    Fold["thread"] = Thread
    Fold["ns"] = $(NF - 1) + 0
    # It began when the previous call returned, unless a gap has taken that.
    Fold["start"] = Phase ? min(Since, now) : now
    Fold["end"] = now
    Fold["in turn"] = $8 == "turn:"
    Fold["left"] = $5 + 0
    return 1
}

# The time at which so many more ns of the fold have passed.
function advance_fold(ns) {
    if ((Fold["used"] += ns) >= Fold["ns"])
        return Fold["end"]
    return Fold["start"] + (Fold["end"] - Fold["start"]) * Fold["used"] / Fold["ns"]
}

function read_sum(now, what,    calls, item, part, from, start, end) {
    if (what !~ /^(setup|flush|end|read|lookup):$/ || NF < 14 || (calls = size_in($5)) <= 0 ||
        size_in($7) < 0 || size_in($9) < 0 || size_in($12) < 0 ||
        ($14 !~ WRITTEN && $14 != "iteration") || (Open ? what != "flush:" : !is_watched()))
        return 0
    item = $14 == "iteration" ? ITERATION : written_item($14 "", name_after(14))
    part = Fold["part"] == "" ? "0" : Fold["part"]
    from = advance_fold(0)
    start = advance_fold($12)
    end = advance_fold($9)
    if (Open)
        add_stand_ins(start, end, item, part, $7 + 0, calls)
    else
        add_folded_calls(from, start, end, item, part, what, $7 + 0, calls)
    Fold["writes"] = what == "flush:" ? calls : 0
    Fold["left"] -= calls
    Fold["part"] = Fold["prepared"] = ""
    return 1
}

function add_folded_calls(from, start, end, item, part, what, bytes, calls) {
    if (Fold["prepared"])
        note_prepared()
    end_span()
    begin_sum(calls, Fold["number"], Fold["in turn"], Fold["prepared"] ? 0 : start - from)
    if (what == "read:" || what == "lookup:") {
        begin_read(start, item)
        # Entering the part would end the read that this has begun, and count it as another.
        if (what == "read:") {
            set_size(bytes)
            set_part(part)
        }
    } else
        begin_write(start, item)
    if (what == "flush:" || what == "end:")
        begin_part(start, part, what == "flush:" ? FLUSH : OTHER, what == "flush:" ? bytes : -1)
    end_call(end)
    end_span()
    end_sum(what == "flush:")
}

# In a dump of the API, the time between its writes is output too.
function add_stand_ins(start, end, item, part, bytes, calls) {
    begin_item(start, item, 0)
    begin_sum(calls, Fold["number"], Fold["in turn"], 0)
    set_size(NO_WRITE)
    enter_part(start, part, FLUSH, bytes)
    enter(end, OTHER)
    set_part(part)
    end_sum(1)
}
