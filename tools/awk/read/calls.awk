# The lines that formats 2 and 3 have for watched calls: those of a program under "iotimes run".
#
# Globals
#   Call   (thread, what) -> the "api" and "file" of its calls; their "round", "waiting" before one,
#          or "none"; "moved" if the file has changed since; notes for the next line: "apart", "were one",
#          "prepared" from when; and of the open call: "begun" by a line of its own, "shared" since
#          when, the "weight" that is shared out, "closed" if it closed the file
#   ApiOf  the set of (item, api) that the model has been told
#   KnownCall   a line less its times -> the phase that it opens, with its KnownSubject, which is an
#          item or a part, and its KnownSize; there are KnownCalls

function reset_calls() {
    clear(Call)
}

# The short cut, as read_known_lines() is for the API's lines. It serves while no note waits for a
# line, and none of the lines that it knows makes one.
function read_known_calls(    now, key, phase, lines, status, begun, sums) {
    if (!Mark[Thread, "watched"] || Call[Thread, "moved"] || Call[Thread, "closed"] ||
        Call[Thread, "prepared"] Call[Thread, "shared"] != "")
        return next_line()
    begun = Call[Thread, "begun"]
    sums = !Detail && !Patterns
    while (!QueueHead && (status = Piped ? (Source | getline) : (getline < Source)) > 0) {
        lines++
        now = Fine ? fine_time() : $1 - Origin
        if (now < Since || now >= PrefixEnd || !((key = substr($0, length($2) + StampWidth)) in KnownCall))
            break
        phase = KnownCall[key]
        if (sums && sum_call_line(now, phase, KnownSubject[key], KnownSize[key])) {
            begun = phase == SETUP
            continue
        }
        if (phase == BETWEEN)
            enter_between(now)
        else if (phase == SETUP)
            begin_item(now, KnownSubject[key], 0)
        else if (phase == OTHER && Phase == FLUSH)
            break
        else {
            if (begun)
                set_size(NO_WRITE)
            enter_part(now, KnownSubject[key], phase, KnownSize[key])
        }
        begun = phase == SETUP
    }
    Call[Thread, "begun"] = begun
    count_lines(lines)
    return QueueHead ? -1 : status > 0
}

function remember_call(phase, subject, size,    key) {
    if (++KnownCalls > 1000 + 2 * Items) {
        clear(KnownCall); clear(KnownSubject); clear(KnownSize)
        KnownCalls = 0
    }
    if (phase == PREPARE || (phase == FLUSH && size < 0))
        return
    KnownCall[key = substr($0, length($2) + StampWidth)] = phase
    KnownSubject[key] = subject
    KnownSize[key] = size
}

# Returns 0 for a line that is not one of these.
function read_call_line(now, verb) {
    if (verb == "In")
        return $4 == "round" ? read_round() : $5 == "file" && NF > 5 && read_file($4 "")
    if (!((Thread, "api") in Call))
        return 0
    return read_entry_line(now, verb) || read_call_note(now, verb)
}

function read_file(api) {
    Call[Thread, "api"] = api
    Call[Thread, "file"] = name_after(5)
    return Call[Thread, "moved"] = 1
}

function read_round(    pattern, round, waited) {
    if (NF < 7 || $6 != "of" || !is_rank($5))
        return 0
    round = number($5) SUBSEP (pattern = name_after(6))
    waited = Call[Thread, "round"] == "waiting" && !Call[Thread, "moved"]
    if (round != Call[Thread, "round"] || Call[Thread, "were one"] || !Mark[Thread, "watched"]) {
        if (!waited)
            begin_calls()
        set_iteration(number($5) "")
    }
    Call[Thread, "round"] = round
    send(new_record("round", Call[Thread, "file"] "", pattern, number($5), Call[Thread, "apart"] + 0,
                    Call[Thread, "were one"] + 0, Call[Thread, "api"] ~ PLAIN_APIS))
    Call[Thread, "apart"] = Call[Thread, "were one"] = Call[Thread, "moved"] = 0
    return 1
}

function begin_calls() {
    end_piece("whole")
    set_mark("watched", 1)
    set_mark("failed", 0)
}

function wait_for_round() {
    if (Call[Thread, "round"] == "waiting" && !Call[Thread, "moved"] && Mark[Thread, "watched"])
        return
    begin_calls()
    set_iteration("")
    Call[Thread, "round"] = "waiting"
    Call[Thread, "moved"] = 0
    send(new_record("before-round", Call[Thread, "file"] ""))
}

# True if a line that the API could have written too is a watched call's.
function is_watched() {
    return !Open && (Thread, "api") in Call
}

# No line about a round follows the file of a log, say.
function begin_output_call() {
    if (!Call[Thread, "moved"] && Mark[Thread, "watched"])
        return
    if (Call[Thread, "api"] !~ PLAIN_APIS || (!Call[Thread, "moved"] && Call[Thread, "round"] != "none"))
        return wait_for_round()
    if (Call[Thread, "round"] != "none" || !Mark[Thread, "watched"]) {
        begin_calls()
        set_iteration("")
        send(new_record("no-round"))
    }
    Call[Thread, "round"] = "none"
    Call[Thread, "moved"] = 0
}

function read_entry_line(now, verb,    text) {
    if (verb == "Back" && NF == 6 && $6 == "program")
        return end_call(now)
    if (verb == "Opening" && NF > 4)
        text = verb " " $4
    else if (NF <= 5)
        text = verb " " $4 (NF == 5 ? " " $5 : "")
    if (text == "Opening input" || text == "Reading the file")
        begin_read(now, ITERATION)
    else if (text == "Shared read") {
        begin_read(now, ITERATION)
        begin_sharing(now)
    } else if (text == "Opening file" || text == "Flushing file" || text == "Closing file") {
        begin_output_call()
        open_or_close(now, verb == "Opening" ? OPEN : CLOSE)
        if (verb == "Opening")
            send(new_record("file-opened", now - Offset))
    } else if (text == "Describing the file")
        begin_write(now, ITERATION)
    else if (text == "Shared flush") {
        begin_write(now, ITERATION)
        begin_part(now, "", FLUSH, NO_WRITE)
        begin_sharing(now)
    } else
        return 0
    return 1
}

function begin_write(now, item) {
    begin_output_call()
    begin_item(now, item, 0)
    note_api(item)
    Call[Thread, "begun"] = 1
}

function begin_read(now, item) {
    end_interval(now, READ)
    resume(READ)
    set_subject(item)
    note_api(item)
    Call[Thread, "begun"] = 1
}

function note_api(item) {
    if (!ApiOf[item, Call[Thread, "api"]]++)
        send(new_record("api", item, Call[Thread, "api"]))
}

function begin_part(now, part, phase, size) {
    # A "Begin" line just before only named the subject.
    if (Call[Thread, "begun"])
        set_size(NO_WRITE)
    if (phase != READ) {
        begin_output_call()
        add_prepared(now, part)
    }
    enter_part(now, part, phase, size)
    Call[Thread, "begun"] = 0
}

function add_prepared(now, part,    since) {
    if ((since = Call[Thread, "prepared"]) == "")
        return
    Call[Thread, "prepared"] = ""
    add_earlier(min(since, now), PREPARE, part)
}

function begin_sharing(now) {
    Call[Thread, "shared"] = now
    Call[Thread, "weight"] = Call[Thread, "begun"] = 0
}

function end_call(now) {
    if (Call[Thread, "prepared"] != "")
        add_prepared(Since, "")
    enter_between(now)
    if (Call[Thread, "closed"]) {
        end_piece("whole")
        send(new_record("file-closed", now - Offset))
    }
    Call[Thread, "begun"] = Call[Thread, "closed"] = 0
    Call[Thread, "shared"] = ""
    return 1
}

function read_call_note(now, verb,    text) {
    if (verb == "Share:")
        return read_share(now)
    if (verb == "Moved" && NF == 5 && size_in($4) >= 0) {
        if (Size != NO_WRITE && (Phase == FLUSH || Phase == READ))
            set_size(size_in($4))
    } else if (verb == "Iteration" && NF == 4 && is_count($4)) {
        set_iteration($4 "")
        send(new_record("round-named", $4 ""))
    } else if ((text = words_after(2)) == "Before a round")
        wait_for_round()
    else if (text == "After reading back")
        Call[Thread, "apart"] = 1
    else if (text == "Rounds so far are one")
        Call[Thread, "were one"] = 1
    else if (text == "Prepared")
        note_prepared()
    else if (text == "Failed")
        fail_call()
    else if (text == "Dump failed") {
        set_mark("failed", 1)
        if (is_wanted_now())
            send(new_record("round-failed"))
    } else if (text == "File not created") {
        if (is_wanted_now())
            send(new_record("file-refused"))
    } else if (text == "File closed")
        Call[Thread, "closed"] = Phase != READ
    else
        return 0
    return 1
}

function note_prepared() {
    if (Phase != BETWEEN)
        return
    Call[Thread, "prepared"] = Since
    drop_interval()
}

function is_wanted_now() {
    return in_ranges("rank", Rank) && in_ranges("iteration", Iteration)
}

# Programs probe for files, groups and attributes, so failures other than these are no failed output.
function fail_call(    item) {
    item = Phase == FLUSH ? Item : ITERATION
    if ((Phase == FLUSH || Phase == CLOSE) && passes_filters(item, Iteration))
        send(new_record("call-failed", item, Phase == FLUSH))
    if (Phase == FLUSH || Phase == READ)
        set_size(Phase == FLUSH ? NO_WRITE : 0)
}

# The shares are laid one after the other.
function read_share(now,    total, began, until, phase) {
    total = size_in(substr($6, 1, length($6) - 1))
    if ((began = Call[Thread, "shared"]) == "" || size_in($4) < 0 || total <= 0 || now < Since ||
        ($7 !~ WRITTEN && $7 != "iteration"))
        return 0
    Call[Thread, "weight"] += $4
    until = Call[Thread, "weight"] >= total ? now : began + (now - began) * Call[Thread, "weight"] / total
    phase = Phase
    set_subject($7 == "iteration" ? ITERATION : written_item($7 "", name_after(7)))
    enter(max(until, Since), phase)
    set_size(NO_WRITE)
    return 1
}
