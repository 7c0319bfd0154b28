# Lists of spans: the union of many intervals, in bounded memory.
#
# A full list joins neighbours, and notes which share of each joined span was busy. Where such spans
# overlap it is not known how their busy parts do, so the share has two bounds. What the upper one
# has beyond 1 lies in adjoining spans.
#
# Globals
#   Span      the span at `at` has the next in Span[at], and in Span[at + ...] FROM, TO, the share's
#             bounds LEAST and MOST, and the PREVIOUS span. A list is a span before all others, whose
#             LEAST counts those and whose MOST is the one that was used last
#   SpanFree, SpanEnd   a chain of places to use again, and the highest so far, of SpanRoom
#   Blurred             true once any span is only partly busy
#   Unmatched           the busy time of the span at hand that has met none of the added ones' yet,
#                       and UnmatchedTo where that span ends
#   Busy      for busy_between(): 2 * i -> the i-th span of the list, and 2 * i + 1 -> the busy time
#             before it; 0 -> how many there are; 1 -> the one found last. The list is BusyList

function spans_init() {
    LEAST = 3; MOST = 4; PREVIOUS = 5
}

function new_list(    list) {
    list = insert_span(1, 1, 0, -1e300, 0, 0)
    Span[list] = Span[1] = 0
    return Span[list + MOST] = list
}

function insert_span(list, before, from, to, least, most,    at) {
    if ((at = SpanFree))
        SpanFree = Span[at]
    else if ((at = SpanEnd += 6) + 6 > SpanRoom)
        SpanRoom = widen(Span, at, 2 * at + 6)
    Span[at + FROM] = from; Span[at + TO] = to; Span[at + LEAST] = least; Span[at + MOST] = most
    Span[(Span[at] = Span[before]) + PREVIOUS] = at
    Span[at + PREVIOUS] = before
    Span[list + LEAST]++
    return Span[before] = at
}

# It is quick near the span that was added last. `room` is how many spans the list may have.
function add_span(list, from, to, least, most, room,    before, at, stop, fill) {
    for (before = Span[list + MOST]; Span[before + TO] > from; before = Span[before + PREVIOUS])
        continue
    while ((at = Span[before]) && Span[at + TO] <= from)
        before = at
    fill = Blurred && at && Span[at + FROM] < to ? share_to_fill(at, from, to, least) : least
    for (; from < to; from = stop) {
        if ((at = Span[before]) && Span[at + FROM] <= from) {
            stop = Span[at + TO]
            before = Blurred && (Span[at + LEAST] < 1 || least < 1) ? overlay(list, at, from, to, fill, most) : at
            continue
        }
        stop = at && Span[at + FROM] < to ? Span[at + FROM] : to
        if (fill == 1 && Span[before + TO] == from && Span[before + LEAST] == 1)
            Span[before + TO] = stop
        else if (fill == 1 && at && Span[at + FROM] == stop && Span[at + LEAST] == 1)
            Span[at + FROM] = stop = from
        else
            before = insert_span(list, before, from, stop, fill, most)
    }
    Span[list + MOST] = before
    if (Span[list + LEAST] > room)
        thin_out(list)
}

# With a `lead`, the busy time lay at unknown places from that long before.
function add_busy_time(list, from, to, lead, room,    share) {
    if (lead <= 0)
        add_span(list, from, to, 1, 1, room)
    else if (to > from) {
        Blurred = 1
        share = (to - from) / (to - from + lead)
        add_span(list, from - lead, to, share, share, room)
    }
}

# Busy times are taken to coincide wherever their spans let them. What is left of a new span's fills
# this share of the idle time under it.
function share_to_fill(at, from, to, least,    left, idle, overlap, matched, blurred) {
    left = least * (idle = to - from)
    for (; at && Span[at + FROM] < to; at = Span[at]) {
        matched = overlap = min(Span[at + TO], to) - max(Span[at + FROM], from)
        if (Span[at + LEAST] < 1) {
            if (Span[at + TO] != UnmatchedTo)
                Unmatched = share_of(at, LEAST)
            UnmatchedTo = Span[at + TO]
            Unmatched -= matched = min(min(Unmatched, overlap), left)
            blurred = 1
        }
        left = max(left - matched, 0)
        idle -= overlap * Span[at + LEAST]
    }
    return left >= idle || (least == 1 && !blurred) ? 1 : left / idle
}

# To split a joined span would spread its busy time over the parts, where later ranks' does not meet it.
function overlay(list, at, from, to, fill, most,    part) {
    if (fill == 1 && Span[at + LEAST] < 1) {
        if (Span[at + FROM] < from)
            at = split_span(list, at, from)
        if (Span[at + TO] > to)
            split_span(list, at, to)
    }
    part = (min(Span[at + TO], to) - from) / (Span[at + TO] - Span[at + FROM])
    Span[at + LEAST] = fill == 1 ? 1 : Span[at + LEAST] + part * fill * (1 - Span[at + LEAST])
    Span[at + MOST] = min(Span[at + MOST] + part * most, 2)
    return at
}

function split_span(list, at, time,    later) {
    later = insert_span(list, at, time, Span[at + TO], Span[at + LEAST], Span[at + MOST])
    Span[at + TO] = time
    return later
}

# Joins about half of the spans to the one before. A join is the worse, the more it leaves open: the
# lesser of its busy and its idle time.
function thin_out(list,    at, following, cost, sorted, n, limit, joins, i) {
    for (at = Span[list]; (following = Span[at]); at = following) {
        n++
        sorted[n] = cost[n] = min(share_of(at, MOST) + share_of(following, MOST),
                                  Span[following + TO] - Span[at + FROM] - share_of(at, LEAST) - \
                                  share_of(following, LEAST))
    }
    limit = median(sorted, n)
    Blurred = 1
    for (at = Span[list]; Span[at]; )
        if (cost[++i] < limit || (cost[i] == limit && ++joins % 2))
            join_with_next(list, at)
        else
            at = Span[at]
    Span[list + MOST] = at
}

function share_of(at, bound) {
    return (Span[at + TO] - Span[at + FROM]) * Span[at + bound]
}

function join_with_next(list, at,    other, length_ms) {
    other = Span[at]
    length_ms = Span[other + TO] - Span[at + FROM]
    Span[at + LEAST] = min((share_of(at, LEAST) + share_of(other, LEAST)) / length_ms, 1)
    Span[at + MOST] = (share_of(at, MOST) + share_of(other, MOST)) / length_ms
    Span[at + TO] = Span[other + TO]
    Span[(Span[at] = Span[other]) + PREVIOUS] = at
    Span[list + LEAST]--
    Span[other] = SpanFree
    SpanFree = other
}

# Returns the busy time of `other`.
function add_list(list, other, room,    at, from, to, least, ms) {
    UnmatchedTo = ""
    for (at = Span[other]; at; at = Span[at]) {
        add_span(list, from = Span[at + FROM], to = Span[at + TO], least = Span[at + LEAST], Span[at + MOST], 1e18)
        ms += (to - from) * least
    }
    while (Span[list + LEAST] > room)
        thin_out(list)
    return ms + 0
}

function free_list(list) {
    Span[last_span(list)] = SpanFree
    SpanFree = list
}

function last_span(list,    at) {
    for (at = Span[list + MOST]; Span[at]; at = Span[at])
        continue
    return at
}

function is_empty_list(list) {
    return !Span[list]
}

function list_ms(list,    at, ms) {
    for (at = Span[list]; at; at = Span[at])
        ms += Blurred ? share_of(at, LEAST) : Span[at + TO] - Span[at + FROM]
    return ms + 0
}

function list_start(list) {
    return Span[list] ? Span[Span[list] + FROM] : 0
}

function list_end(list) {
    return Span[list] ? Span[last_span(list) + TO] : 0
}

# The busy time if as little as possible coincided.
function list_ms_at_most(list,    at, ms, busy, length_ms) {
    for (at = Span[list]; at; at = Span[at]) {
        busy += share_of(at, MOST)
        length_ms += Span[at + TO] - Span[at + FROM]
        if (!Span[at] || Span[Span[at] + FROM] > Span[at + TO]) {
            ms += min(busy, length_ms)
            busy = length_ms = 0
        }
    }
    return ms + 0
}

function index_list(list,    at, n, ms) {
    for (at = Span[list]; at; at = Span[at]) {
        Busy[2 * ++n] = at
        Busy[2 * n + 1] = ms + 0
        ms += share_of(at, LEAST)
    }
    Busy[0] = n + 0
    Busy[1] = 0
    BusyList = list
}

# The list must not change after the first call.
function busy_between(list, from, to) {
    if (list != BusyList)
        index_list(list)
    return busy_until(to) - busy_until(from)
}

function busy_until(time,    low, high, middle, at) {
    high = Busy[0]
    # Dumps ask in the order of time, so the span is most often the previous one or the next.
    if ((low = Busy[1]) && Span[Busy[2 * low] + FROM] > time)
        low = 0
    else if (low + 2 <= high && Span[Busy[2 * low + 4] + FROM] > time)
        high = low + 1
    while (low < high)
        if (Span[Busy[2 * (middle = int((low + high + 1) / 2))] + FROM] <= time)
            low = middle
        else
            high = middle - 1
    if (!(Busy[1] = low))
        return 0
    at = Busy[2 * low]
    return Busy[2 * low + 1] + (min(time, Span[at + TO]) - Span[at + FROM]) * Span[at + LEAST]
}
