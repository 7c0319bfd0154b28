# Each thread's open phase, and the sums of the phases that have ended.
#
# The reader hands over sums and not lines, which is what makes a report quick. It does so piece by
# piece. A piece is what one thread did in one dump, or at a stretch in one round: a chain of entries
# in Sum[]. The entry at `at` has the next in Sum[at], and these in Sum[at + ...]:
#   ITEM             its item. The first entry is the iteration's own
#   OPEN ... CLOSE   the time in each phase
#   BYTES, WRITES
#   LEAD             when the item began, or open; plus the program's time just before the item's flushes
#   CLOSE_LEAD       when close began
# An entry whose ITEM is negative is a span in which the thread was busy with output, FROM one time
# TO another, or for that long at unknown times since LEAD before it. Under --name all of it was spent on
# the entry at -ITEM.
#
# Globals of the current thread, which switch_thread() keeps in Saved[] for the others
#   Open, Iteration      true inside an iteration; and the latest one's number as text, or ""
#   Piece                the number of its piece; there have been Pieces
#   Root, Tail, Entries  the piece's first entry or 0, its last, and how many it has
#   Item, Entry          the subject of the lines, and its entry or 0
#   Phase, Part, Slot    the open interval: its phase (0 if unknown), component or slice, and sum
#   Since, BusySince     when it began; and when the span began that is not an entry yet, or ""
#   Size, SliceSize      the bytes of the open flush or read, and of the next slice flush: -1 if not
#                        known, and NO_WRITE for a flush that does not count as a write
#   FieldBytes, Flushes  the bytes to split over the item's flushes, and how many have ended
#   FlushBegan, FlushEnded
#   Rare                 true if the next line needs more than a sum
# Other globals
#   Thread, Threads      the current thread, and the set of those seen
#   Mark                 (thread, what) -> what is seldom needed: "watched" if its piece is of calls,
#                        the entry that is "unnamed", "failed", "gap" if it may be in an iteration
#                        whose begin was lost, "no cells", the "owner" of its span, its dump's "file", and the
#                        phase that a read of the API has "suspended", with that "item" and "part"
#   Folding              while a fold's sum is read: its "calls", the "number" of the fold, "in turn",
#                        and the "lead" of its span, which is the program's time between the calls
#   DumpBegan            thread -> when its latest iteration began
#   EntryOf, PieceOf     item -> its latest entry, and the piece that has that
#   SumFree, SumEnd      a chain of entries to use again, and the highest so far
#   Known                a line less its times -> the phase that it opens, if it does nothing else;
#                        or KNOWN_SLICE for a slice's flush, KNOWN_DONE, or KNOWN_BEGIN with its
#                        KnownItem and KnownBytes. Misses counts the lines that it lacked

function phases_init() {
    BYTES = 9; WRITES = 10; LEAD = 11; CLOSE_LEAD = 12; ITEM = 13; SLOTS = 14
    NO_WRITE = -2; KNOWN_BEGIN = -1; KNOWN_SLICE = -2; KNOWN_DONE = -3
}

# The time that a report takes is spent here. Most lines repeat an earlier one but for their times,
# and are not parsed again. A timestamp of another width gives a key that is not known.
# Returns 1 with a line that it cannot read in $0, -1 if a record waits, or 0 at the file's end.
function read_known_lines(    now, key, phase, lines, status) {
    while ((status = Piped ? (Source | getline) : (getline < Source)) > 0) {
        lines++
        now = Fine ? fine_time() : $1 - Origin
        if (now < Since || now >= PrefixEnd)
            break
        if ((phase = Known[key = substr($0, length($2) + StampWidth)]) > 0) {
            if (!Rare && Size) {
                # All that enter() would do. The call takes longer than this.
                Sum[Slot] += now - Since
                if (Phase == FLUSH) {
                    FlushBegan = Since
                    FlushEnded = now
                    Flushes++
                    if (Size > 0) {
                        Sum[Entry + BYTES] += Size
                        Size = -1
                    }
                }
                Since = now
                Slot = Entry + (Phase = phase)
                continue
            }
            enter(now, phase)
        } else if (!phase) {
            if (++Misses > 1000 + 2 * Items)
                forget_lines()
            if ($3 != "slice" || length($1) + 2 != StampWidth || now < PrefixStart || !read_slice(now, key))
                break
        } else if (phase == KNOWN_BEGIN)
            begin_item(now, KnownItem[key], KnownBytes[key])
        else if (phase == KNOWN_SLICE)
            flush_slice(now)
        else
            end_iteration(now)
        if (QueueHead) {
            count_lines(lines)
            return -1
        }
    }
    count_lines(lines)
    return status > 0
}

# The commonest lines that never repeat, if they are just as programs write them.
function read_slice(now, key) {
    if ($5 == "prepare:" && length($6) < 20 && $0 ~ \
        /^[^s]*slice [0-9]+ prepare: (0|[1-9][0-9]*) bytes for [0-9]+ particles from offset [0-9]+$/)
        prepare_slice(now, $4 "", $6 + 0)
    else if (NF != 5 || Detail || $4 !~ /^[0-9]+$/)
        return 0
    else if ($5 == "flush") {
        flush_slice(now)
        Known[key] = KNOWN_SLICE
    } else if ($5 == "end")
        enter(now, Known[key] = OTHER)
    else
        return 0
    return 1
}

function remember_line(meaning,    key) {
    Known[key = substr($0, length($2) + StampWidth)] = meaning
    if (meaning == KNOWN_BEGIN) {
        KnownItem[key] = Item
        KnownBytes[key] = FieldBytes
    }
}

function forget_lines() {
    clear(Known); clear(KnownItem); clear(KnownBytes)
    Misses = 0
}

function reset_threads() {
    clear(Threads); clear(Saved); clear(Mark)
    Thread = Sum[BETWEEN] = 0
    bar_short_cut()
    begin_thread()
}

function begin_thread() {
    Threads[Thread] = Rare = 1
    Open = Root = Tail = Entries = Entry = Phase = Slot = FieldBytes = Flushes = 0
    Iteration = Part = BusySince = ""
    Size = SliceSize = -1
    Item = ITERATION
    reset_clock()
}

function reset_clock() {
    Since = FlushBegan = FlushEnded = Offset
}

function switch_thread(thread) {
    if (thread == Thread)
        return
    Saved["to"] = thread
    Open = swap(1, Open); Iteration = swap(2, Iteration); Root = swap(3, Root); Tail = swap(4, Tail)
    Entries = swap(5, Entries); Item = swap(6, Item); Entry = swap(7, Entry); Phase = swap(8, Phase)
    Part = swap(9, Part); Slot = swap(10, Slot); Since = swap(11, Since); Rare = swap(12, Rare)
    BusySince = swap(13, BusySince); Size = swap(14, Size); SliceSize = swap(15, SliceSize)
    FieldBytes = swap(16, FieldBytes); Flushes = swap(17, Flushes)
    FlushBegan = swap(18, FlushBegan); FlushEnded = swap(19, FlushEnded); Piece = swap(20, Piece)
    Thread = thread
    bar_short_cut()
    if (!(thread in Threads))
        begin_thread()
}

function swap(variable, value) {
    Saved[Thread, variable] = value
    return (Saved["to"], variable) in Saved ? Saved[Saved["to"], variable] : ""
}

# Ends the open interval and opens the next. This runs once per line.
function enter(now, phase) {
    if (Rare || now < Since)
        return enter_rarely(now, phase)
    Sum[Slot] += now - Since
    if (Phase == FLUSH) {
        FlushBegan = Since
        FlushEnded = now
        Flushes++
        if (Size > 0) {
            Sum[Entry + BYTES] += Size
            Size = -1
        } else if (Size != -1)
            count_flush()
    }
    Since = now
    Slot = Entry + (Phase = phase)
}

function enter_rarely(now, phase) {
    # Outside an iteration nothing ends `other`: the thread has gone back to its own work.
    if (phase == OTHER && !Open && (Phase == FLUSH || !Mark[Thread, "watched"]) && !Mark[Thread, "gap"])
        phase = BETWEEN
    end_interval(now, phase)
    resume(phase)
}

# Opens an interval where the previous one ended.
function resume(phase) {
    Slot = Phase = phase
    if (phase > CLOSE)
        return Rare = 1
    if (!Root)
        begin_piece()
    if (phase == OPEN || phase == CLOSE)
        Slot += Root
    else {
        if (!Entry)
            choose_entry()
        Slot += Entry
    }
    Rare = Detail || Patterns || !Open
    if (BusySince == "" && Open && !Patterns)
        BusySince = Since
}

function end_interval(now, following) {
    if (now < Since) {
        if (Phase)
            warn(place() ": the timestamp goes back; the phase before it counts as 0 ms")
        end_span()
        Since = FlushEnded = FlushBegan = now
    }
    # PIConGPU flushes a field of which the rank has no cells without a line for any component.
    if (Phase == SETUP && Mark[Thread, "no cells"]) {
        Mark[Thread, "no cells"] = 0
        if (following < PREPARE || following > OTHER)
            Slot = Entry + (Phase = FLUSH)
    }
    if (Slot < SLOTS) {
        if (BusySince != "")
            end_span()
    } else {
        if (Patterns && Mark[Thread, "owner"] != Slot - Phase) {
            end_span()
            Mark[Thread, "owner"] = Slot - Phase
        }
        if (BusySince == "")
            BusySince = Since
    }
    if (Detail && Phase && (now > Since || Size != NO_WRITE))
        add_interval("interval", now)
    Sum[Slot] += now - Since
    if (Phase == FLUSH) {
        FlushBegan = Since
        FlushEnded = now
        Flushes++
        if (Size != -1)
            count_flush()
    } else if (Phase == READ && (!Filtered || passes_filters(Item, "")))
        send(new_record("read", Item, Since - Offset, now - Offset, max(Size, 0),
                        Size < 0 ? 0 : open_calls(), Folding["lead"] + 0))
    Size = -1
    Part = ""
    Since = now
}

function open_calls() {
    return Folding["calls"] ? Folding["calls"] : 1
}

# The intervals up to end_sum() are each the sum of so many.
function begin_sum(calls, fold, in_turn, lead) {
    Folding["calls"] = calls
    Folding["number"] = fold
    Folding["in turn"] = in_turn
    Folding["lead"] = lead
}

function end_sum(writes) {
    Flushes += writes ? Folding["calls"] - 1 : 0
    clear(Folding)
}

function note_not_collective(now, reason, calls) {
    if (passes_filters(Item, Iteration))
        send(new_record("not-collective", Item, max(Phase == FLUSH ? now - Since : FlushEnded - FlushBegan, 0),
                        reason, calls))
}

function count_flush() {
    if (Size == NO_WRITE)
        Flushes--
    else if (Size)
        Sum[Entry + BYTES] += Size
    else if (is_empty_slice() && (!Filtered || passes_filters(Item, Iteration)))
        send(new_record("empty-write", Item, FlushEnded - FlushBegan, open_calls()))
    Size = -1
}

function is_empty_slice() {
    return Phase == FLUSH && !Size && ItemKind[Item] == "species"
}

function add_interval(type, end,    in_call, at) {
    in_call = !Open && Phase != BETWEEN && (Thread, "api") in Call && !is_in_own_read()
    keep_interval(at = new_record(type, Phase == READ ? Item : Slot < SLOTS ? 0 : Slot - Phase,
                             index(Part, "\\") ? unescape(Part) : Part, Phase, Since - Offset,
                             end == "" ? "" : end - Offset, Phase == FLUSH || Phase == READ ? max(Size, 0) : "",
                             "", in_call ? Call[Thread, "api"] : "", in_call ? Call[Thread, "file"] : \
                             Open && Phase != READ && View != "status" ? Mark[Thread, "file"] "" : ""))
    set_field(at, 10, open_calls())
    set_field(at, 11, Folding["number"] + 0)
    set_field(at, 12, Folding["in turn"] + 0)
    set_field(at, 13, !Size && is_empty_slice())
    if (Pending[Thread] >= 4000 && !FieldBytes && (Item != UNNAMED || Pending[Thread] >= 40000))
        send_intervals(Iteration)
}

function new_entry(item,    at) {
    if ((at = SumFree))
        SumFree = Sum[at]
    else
        at = SumEnd += SLOTS
    Sum[Tail] = at
    Sum[at + ITEM] = item
    if (item > 0)
        Sum[at + SETUP] = Sum[at + PREPARE] = Sum[at + FLUSH] = Sum[at + OTHER] = Sum[at + BYTES] = \
            Sum[at + WRITES] = 0
    Entries++
    return Tail = at
}

# Takes back a piece that the model has had.
function free_entries(first, last) {
    Sum[last] = SumFree
    SumFree = first
}

function begin_piece() {
    Piece = ++Pieces
    Root = new_entry(ITERATION)
    Sum[Root + OPEN] = Sum[Root + CLOSE] = Sum[Root + LEAD] = Sum[Root + CLOSE_LEAD] = 0
    if (!Open && !Mark[Thread, "watched"])
        Iteration = ""
}

function end_span(    at) {
    if (BusySince == "")
        return
    at = new_entry(Patterns ? -Mark[Thread, "owner"] : -Root)
    Sum[at + FROM] = BusySince - Offset
    Sum[at + TO] = Since - Offset
    Sum[at + LEAD] = Folding["lead"]
    BusySince = ""
}

function end_piece(state) {
    end_item()
    end_span()
    if (Detail)
        send_intervals(Iteration, Mark[Thread, "failed"] + 0)
    Rare = 1
    if (!Root)
        return
    Sum[Tail] = 0
    if (Filtered && !(offer("iteration", Iteration) && in_ranges("rank", Rank)))
        free_entries(Root, Tail)
    else
        send(new_record(Open ? "dump" : Mark[Thread, "watched"] ? "calls" : "loose", Root, Tail, state,
                        Iteration))
    Root = Tail = Entries = Entry = 0
    if (UNNAMED in PieceOf)
        Mark[Thread, "unnamed"] = 0
}

function choose_entry() {
    if (Item == ITERATION)
        return Entry = Root
    if (Item == UNNAMED) {
        if (!Open && (Entry = Mark[Thread, "unnamed"]))
            return
        Mark[Thread, "unnamed"] = Entry = new_entry(Item)
    } else if (PieceOf[Item] == Piece)
        return Entry = EntryOf[Item]
    else
        EntryOf[Item] = Entry = new_entry(Item)
    PieceOf[Item] = Piece
    Sum[Entry + LEAD] = Since - Offset
}

function end_item() {
    if (Flushes) {
        Sum[Entry + WRITES] += Flushes
        Sum[Entry + BYTES] += FieldBytes
        if (Detail && FieldBytes)
            share_field_bytes(FieldBytes, Flushes)
    }
    FieldBytes = Flushes = 0
    SliceSize = -1
}

function begin_item(now, item, bytes) {
    if (Rare || now < Since || Phase == FLUSH || Entries > 2000 || PieceOf[item] == Piece || item == UNNAMED)
        begin_item_rarely(now, item)
    else {
        # What that comes to for most items.
        Sum[Slot] += now - Since
        Sum[Entry + WRITES] += Flushes
        if (Flushes)
            Sum[Entry + BYTES] += FieldBytes
        PieceOf[Item = item] = Piece
        Sum[(EntryOf[item] = Entry = new_entry(item)) + LEAD] = (Since = now) - Offset
        Slot = Entry + (Phase = SETUP)
        Flushes = 0
        SliceSize = -1
    }
    if (!(FieldBytes = bytes) && !Session["native"] && ItemKind[item] == "field")
        Rare = Mark[Thread, "no cells"] = 1
}

function begin_item_rarely(now, item) {
    end_interval(now, SETUP)
    end_item()
    # A piece outside an iteration is one item, so that its time tells which dump it helped with.
    if (Entries > 2000 || (!Open && !Mark[Thread, "watched"]))
        end_piece("cut")
    Item = item
    Entry = 0
    resume(SETUP)
}

function begin_iteration(now, iteration) {
    end_interval(now, OPEN)
    if (Root || Detail)
        end_piece("unfinished")
    Open = 1
    Iteration = iteration
    DumpBegan[Thread] = now
    Item = ITERATION
    if (Detail) {
        Mark[Thread, "failed"] = 0
        Mark[Thread, "file"] = ""
    }
    resume(OPEN)
    Entry = Root
    Sum[Root + LEAD] = now - Offset
}

function open_or_close(now, phase) {
    enter(now, phase)
    # Ranks do not meet in POSIX or stdio.
    if (Open || !((Thread, "api") in Call) || Call[Thread, "api"] !~ SYSTEM_APIS)
        Sum[Root + (phase == OPEN ? LEAD : CLOSE_LEAD)] += now - Offset
    Slot = Root + phase
}

function enter_between(now) {
    enter_rarely(now, BETWEEN)
    if (Entries > (Item == UNNAMED ? 20000 : 2000))
        end_piece("cut")
}

function end_iteration(now) {
    end_interval(now, BETWEEN)
    Slot = Phase = BETWEEN
    end_piece("whole")
    if (!Open)
        Mark[Thread, "gap"] = 0
    Open = 0
    Item = ITERATION
}

# What begin_item(), enter_part() and enter_between() come to for the lines of a watched write to an item
# that the piece has already. Returns 0 for any other line.
function sum_call_line(now, phase, item, size) {
    if (phase == SETUP) {
        if (Phase != BETWEEN || !Root || PieceOf[item] != Piece || item == UNNAMED || FieldBytes)
            return 0
        if (now > Since)
            end_span()
        if (BusySince == "")
            BusySince = now
        Sum[Entry + WRITES] += Flushes
        Flushes = 0
        Entry = EntryOf[Item = item]
    } else if (phase == FLUSH && Phase == SETUP && BusySince != "")
        Size = size
    else if (phase == BETWEEN && Phase == FLUSH && Size > 0 && BusySince != "" && Entries <= 2000) {
        FlushBegan = Since
        FlushEnded = now
        Flushes++
        Sum[Entry + BYTES] += Size
        Size = -1
    } else
        return 0
    Sum[Slot] += now - Since
    Since = now
    return Slot = (Phase = phase) == BETWEEN ? BETWEEN : Entry + phase
}

function enter_part(now, part, phase, size,    waited) {
    # An unedited program's way to a write belongs to no item, but it is part of the lead.
    waited = phase == FLUSH && Phase == BETWEEN && Entry && now > Since ? now - Since : 0
    enter(now, phase)
    if (waited)
        Sum[Entry + LEAD] += waited
    Size = size
    Part = part
}

# PIConGPU writes this line once it has copied the slice off the GPU, so that time was preparing too.
function prepare_slice(now, part, size) {
    if (Phase == OTHER && !Session["native"]) {
        Slot = Entry + (Phase = PREPARE)
        Part = part
    }
    enter(now, PREPARE)
    SliceSize = size
    Part = part
}

function flush_slice(now) {
    enter(now, FLUSH)
    Size = SliceSize
    SliceSize = -1
}

function begin_own_read(now, item) {
    Mark[Thread, "suspended"] = Phase && Phase <= CLOSE && (Open || !Mark[Thread, "watched"]) ? Phase : BETWEEN
    Mark[Thread, "item"] = Item
    Mark[Thread, "part"] = Part
    end_interval(now, READ)
    Item = item
    resume(READ)
}

function is_in_own_read() {
    return Phase == READ && Mark[Thread, "suspended"]
}

# The rest of a flush is no further write.
function end_own_read(now, bytes) {
    Size = bytes
    end_interval(now, Mark[Thread, "suspended"])
    Item = Mark[Thread, "item"]
    resume(Mark[Thread, "suspended"])
    Mark[Thread, "suspended"] = 0
    Part = Mark[Thread, "part"]
    if (Phase == FLUSH)
        Size = NO_WRITE
    Rare = 1
}

function set_part(part) {
    Part = part
}

function set_size(size) {
    Size = size
}

function set_iteration(iteration) {
    Iteration = iteration
}

function set_mark(what, value) {
    Mark[Thread, what] = value
}

# Makes the item the subject, also of the open interval.
function set_subject(item) {
    end_item()
    Item = item
    Entry = 0
    if (Phase == FLUSH)
        resume(FLUSH)
}

function name_unnamed(item,    entry) {
    if (!(entry = Mark[Thread, "unnamed"]))
        return 0
    Mark[Thread, "unnamed"] = 0
    Sum[entry + ITEM] = item
    EntryOf[item] = entry
    PieceOf[item] = Piece
    if (Item == UNNAMED)
        Item = item
    return entry
}

# Gives up the open interval, whose end is unknown.
function drop_interval() {
    end_span()
    Phase = Slot = 0
    Size = -1
    Rare = 1
}

# Gives up the dump around it too. `sure` is false if the item may have had more flushes.
function abandon_thread(sure) {
    drop_interval()
    if (!sure)
        FieldBytes = 0
    end_piece("unfinished")
    Open = Mark[Thread, "suspended"] = 0
    Item = ITERATION
    Iteration = ""
    FlushEnded = Since
}

# Adds an interval of the subject that began earlier, and ended where the open one began.
function add_earlier(since, phase, part,    now, open, size) {
    now = Phase ? Since : ""
    open = Phase
    size = Size
    drop_interval()
    Since = since
    resume(phase)
    Part = part
    if (now == "")
        return
    enter(now, open)
    Size = size
}
