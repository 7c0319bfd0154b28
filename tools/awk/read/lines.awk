# The grammar of a trace: what each line means.
#
# Lines are split at any white space, so tabs that became spaces need no care.
#
# Globals
#   Recognised  true if this file has any line of a trace
#   Readable    how many files have

function begin_trace(path, rank) {
    open_input(path)
    Recognised = 0
    forget_doubt()
    reset_stamps()
    begin_rank(rank)
}

# Reads on until a record waits. Returns 0 at the end of the file.
function read_trace(    status) {
    while (!QueueHead) {
        status = !Open && Session["format"] >= 2 ? read_known_calls() : read_known_lines()
        if (!status)
            return 0
        if (status > 0)
            read_line()
    }
    return 1
}

function end_trace() {
    close(Source)
    if (Recognised)
        Readable++
    else if (LineNo && View == "status")
        return
    else if (LineNo)
        fail((Doubt == "" ? File ":1" : Doubt) ": not a trace: no line has a timestamp in " \
             "milliseconds, a delta and a description")
    else
        note_flaw("empty")
    end_rank()
}

# A line that is as programs write it needs no cleaning, and may be remembered.
function read_line(    now, verb, phase) {
    if (length($0) > LINE_LIMIT)
        return warn(place() ": skipped: " too_long_text())
    now = Fine ? fine_time() : $1 - Origin
    verb = $3
    if (now < Since || now >= PrefixEnd || now < PrefixStart || length($1) + 2 != StampWidth)
        read_any_line()
    else if (verb == "slice" || verb == "Component") {
        if (!(phase = read_part(now, $4 "", $5, NF - 5)))
            read_any_line()
        else if (verb == "Component" && is_watched())
            remember_call(phase, $4 "", NF == 5 ? -1 : Size)
        else if (NF == 5 && !Detail && verb == "Component")
            remember_line(phase)
    } else if ($0 ~ /[^\t -~]/ || $NF ~ /]$/ || $NF == "description" || !read_event(now))
        read_any_line()
    else if (verb == "Flush" || verb == "Finished")
        remember_line(verb == "Flush" ? FLUSH : OTHER)
    else if (verb == "Done.")
        remember_line(KNOWN_DONE)
    else if (verb == "Begin" && Open && $4 == "write")
        remember_line(KNOWN_BEGIN)
    else if (verb == "Back" && is_watched())
        remember_call(BETWEEN)
    else if (verb == "Begin" && $4 == "write" && $5 == "dataset" && is_watched())
        remember_call(SETUP, Item)
}

# Takes off what editors, terminals and restarts add to a line.
function read_any_line(    line) {
    line = without_marks($0 ~ /[^\t -~]/ ? as_typed($0, Session["native"] + 0) : $0)
    # A killed PIConGPU leaves no newline, so the header of its restart lands on the same line.
    if (match(line, /timestamp[ \t]+difftime[ \t]+description$/)) {
        $0 = without_marks(substr(line, 1, RSTART - 1))
        read_clean_line()
        Recognised = 1
        read_title()
        return
    }
    if (line != $0)
        $0 = line
    read_clean_line()
}

function read_clean_line(    now, text, thread) {
    if (!split_stamp()) {
        if (NF)
            read_other_line()
        return
    }
    report_doubt()
    Recognised = 1
    now = stamp_time(Offset)
    text = words_after(Stamp["words"])
    thread = 0
    if (text ~ /\]$/ && match(text, /(^| )\[thread [0-9]+\]$/)) {
        thread = substr(text, RSTART, RLENGTH)
        text = without_marks(substr(text, 1, RSTART - 1))
        gsub(/[^0-9]/, "", thread)
        thread = number(substr(thread, 1, 9))
    }
    switch_thread(thread)
    # The short cut does not look for thread marks.
    if (Thread)
        bar_short_cut()
    $0 = "0 0 " text
    if (!($3 == "Component" || $3 == "slice" ? read_named_part(now, text) : read_event(now)))
        read_note(now, text)
}

# `more` counts the words after the step. Returns the phase, or 0 for an unknown line.
function read_part(now, part, step, more,    size, phase) {
    if (more == 2 && $NF == "bytes" && (size = size_in($(NF - 1))) >= 0 &&
        (step == "flush:" || (step == "read:" && is_watched())))
        return sized_part(now, part, step == "flush:" ? FLUSH : READ, size)
    if (more || !(phase = step == "flush" ? FLUSH : step == "end" ? OTHER : step == "prepare" ? PREPARE : 0))
        return 0
    if (phase == OTHER && is_watched() && Phase != FLUSH)
        begin_part(now, part, OTHER, -1)
    else if (phase == FLUSH && $3 == "slice")
        flush_slice(now)
    else
        enter(now, phase)
    set_part(Phase == BETWEEN ? "" : part)
    return phase
}

function sized_part(now, part, phase, size) {
    if (is_watched())
        begin_part(now, part, phase, size)
    else
        enter_part(now, part, FLUSH, size)
    return phase
}

# The part may be a name with spaces and escapes in it, so the step is found from the end.
function read_named_part(now, text,    more, part) {
    more = $NF == "bytes" ? 2 : 0
    sub(/^[^ \t]+[ \t]+/, "", text)
    part = text
    sub(/(^|[ \t]+)(prepare|flush|read|end)(:[^:]*)?$/, "", part)
    if (NF - more >= 4 && read_part(now, part, $(NF - more), more))
        return 1
    if (!match(text, /[ \t](prepare|flush):/))
        return 0
    part = without_marks(substr(text, 1, RSTART))
    text = substr(text, RSTART + 1)
    if (text ~ /^flush/)
        sized_part(now, part, FLUSH, leading_size(substr(text, 7)))
    else
        prepare_slice(now, part, leading_size(substr(text, 9)))
    return 1
}

# Returns 0 for an unknown line.
function read_event(now,    verb) {
    verb = $3
    if ((verb == "Begin" && $4 == "reading") || (verb == "Done" && $4 == "reading:"))
        return Session["native"] && $NF == "bytes" && read_own_read(now, verb, size_in($(NF - 1)))
    if (verb == "Begin")
        return ($4 == "write" || ($4 == "read" && is_watched())) && read_begin(now, $5 "")
    if (NF == 5 && $4 == "iteration" && $5 ~ /^[0-9]+$/) {
        if (verb == "Beginning")
            read_iteration(now, $5 "")
        else if (verb == "Closing" || verb == "Flushing")
            open_or_close(now, CLOSE)
        else
            return 0
    } else if (verb == "Done." && NF == 3)
        end_iteration(now)
    else if (verb == "Flush" && $4 == "species")
        enter(now, FLUSH)
    else if (verb == "Finished" && NF == 5 && $4 == "flush" && $5 == "species")
        enter(now, OTHER)
    else if (Session["format"] >= 3 && read_fold_line(now, verb))
        return 1
    else if (!Open && Session["format"] >= 2 && read_call_line(now, verb))
        return 1
    else if (verb == "Back" && NF == 6 && $4 == "in" && $5 == "the" && $6 == "program")
        enter_between(now)
    else
        return read_remark(now, verb)
    return 1
}

# A trace may begin, or go on after a gap, in the middle of a read.
function read_own_read(now, verb, bytes,    name) {
    if (verb == "Begin" && bytes >= 0 && $(NF - 2) ~ /:$/) {
        name = without_marks(words_after(4))
        sub(/:[^:]*$/, "", name)
        begin_own_read(now, item_id("field", unescape(name)))
    } else if (verb != "Done" || bytes < 0 || NF != 6)
        return 0
    else if (is_in_own_read())
        end_own_read(now, bytes)
    set_session("read", 1)
    return 1
}

function read_dump_file(what) {
    if (what == "file" && Detail)
        set_mark("file", name_after(5))
    else if (what == "stream" && is_wanted_now())
        send(new_record("dump-stream", name_after(5)))
    return what == "file" || what == "stream"
}

# Lines that leave the phase as it is.
function read_remark(now, verb) {
    if (verb == "Enter" && $4 == "region")
        enter_region(now, name_after(4))
    else if (verb == "Leave" && $4 == "region")
        leave_region(now, name_after(4))
    else if (verb == "Iteration" && $4 == "in" && NF > 5 && Open)
        return read_dump_file($5 "")
    else if (verb == "Not" && $4 == "collective:") {
        note_not_collective(now, name_after(4), 1)
    } else if (verb == "Output" && $4 == "failed:" && Open) {
        if (Detail)
            set_mark("failed", 1)
        if (is_wanted_now())
            send(new_record("output-failed", name_after(4)))
    } else if (verb != "Named" || NF < 4 || !read_name())
        return 0
    set_session("noted", 1)
    return 1
}

function read_name(    item) {
    if (Session["format"] < 2)
        return Mark[Thread, "unnamed"] && name_unnamed(written_item("dataset", name_after(3)))
    if ($4 == "part")
        name_part(Mark[Thread, "named"] + 0, name_after(4))
    else if ($4 ~ WRITTEN && is_watched()) {
        note_api(item = written_item($4 "", name_after(4)))
        set_mark("named", name_unnamed(item))
    } else
        return 0
    return 1
}

function read_begin(now, kind,    name, bytes, at, item) {
    if (kind != "field" && kind != "species" && kind != "dataset" && (kind != "file" || Session["format"] < 3))
        return 0
    name = NF == 6 ? $6 "" : without_marks(words_after(5))
    if (kind == "species" || (kind != "field" && Session["format"] >= 2))
        bytes = ""
    else if (NF >= 11 && $NF == "cells" && $(NF - 3) == "bytes" && $(NF - 5) ~ /:$/ &&
             (bytes = size_in($(NF - 4))) >= 0)
        sub(/:[^:]*$/, "", name)
    else if ((at = odd_size_at(name))) {
        bytes = leading_size(substr(name, at + 1))
        name = without_marks(substr(name, 1, at - 1))
    }
    item = written_item(kind, unescape(name))
    if ($4 == "read")
        begin_read(now, item)
    else if (bytes == "" && is_watched())
        begin_write(now, item)
    else
        begin_item(now, item, max(bytes + 0, 0))
    return 1
}

function read_note(now, text) {
    # In format 1, the iteration's number is not known until its file is open.
    if (starts_with(text, "Opening file ")) {
        set_session("opening", unescape(substr(text, 14)))
        set_session("since", now)
    } else if (text == "File opened")
        set_session("opening", "")
    else if (!rank_has_output())
        note(now, unescape(starts_with(text, "note: ") ? substr(text, 7) : text))
    # A line cut inside an iteration leaves that unfinished. This finds one that would have begun one.
    else if (!Open && starts_with("Beginning iteration", text))
        doubt()
    set_session("noted", 1)
}

function read_other_line(    key) {
    if (index($0, "iotimes: stall: "))
        read_stall()
    else if ($1 == "#")
        read_comment()
    else if (($1 ~ /^[0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9]/) ||
             (Recognised && $0 ~ /^[0-9][-0-9:.TZ \t]*$/) || (is_phase_text($0) && $NF != "Done.")) {
        doubt()
    }
}

function read_comment(    key) {
    read_pairs(key, "format events dropped thread reason")
    if ($2 == "iotimes" && key["format"] != "") {
        read_header_keys(key)
        Recognised = 1
        begin_session(key)
    } else if ($2 == "end" && key["events"] != "")
        end_session(is_count(key["dropped"]) ? number(key["dropped"]) : 0)
    else if ($2 == "gap" && is_rank(key["thread"]))
        gap(number(key["thread"]), key["reason"], is_count(key["events"]) ? number(key["events"]) : 0)
    else if ($2 == "stop" && key["reason"] != "")
        stop_early()
    else if ($2 == "main" && (is_rank(key["thread"]) || key["thread"] == "-1"))
        set_session("main", number(key["thread"]))
    else if ($2 == "damaged" && Piped)
        note_flaw("damaged")
}

# Launchers put labels in front of the line.
function read_stall(    key, name) {
    if (View != "status")
        return
    $0 = substr($0, index($0, "iotimes: stall: "))
    name = index($0, " name=") ? unescape(substr($0, index($0, " name=") + 6)) : ""
    read_pairs(key, "rank seconds writes iteration phase kind part")
    if (!is_rank(key["rank"]) || !is_number(key["seconds"]) || !is_count(key["writes"]) ||
        key["phase"] == "") {
        warn(place() ": skipped: a stall line needs rank, seconds, writes and phase")
        return
    }
    send(new_record("stall", number(key["rank"]), key["phase"],
                    is_count(key["iteration"]) ? key["iteration"] : "", key["kind"], name,
                    key["part"] == "-" ? "" : unescape(key["part"]), number(key["writes"]),
                    1000 * max(number(key["seconds"]), 0)))
}
