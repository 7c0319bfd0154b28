# Single intervals, for the views that want them.
#
# An interval waits until its piece ends, since later lines may tell its bytes, its name, its
# iteration, or that its dump failed. Until then its item is an entry of that piece, or 0.
#
# Globals
#   Pending   thread -> how many of its intervals wait; (thread, i) -> the record of one

function keep_interval(at) {
    Pending[Thread, ++Pending[Thread]] = at
}

# Splits a field's bytes over its flushes, which are the latest. The first take the remainder, so
# that the shares are whole and add up.
function share_field_bytes(bytes, flushes,    share, rest, i, at) {
    share = int(bytes / flushes)
    rest = bytes - share * flushes
    for (i = Pending[Thread]; i > 0 && flushes; i--)
        if (field_of(at = Pending[Thread, i], 3) == FLUSH)
            set_field(at, 6, field_of(at, 6) + share + (flushes-- <= rest))
}

function name_part(entry, part,    i, at) {
    for (i = Pending[Thread]; i > 0; i--)
        if (field_of(at = Pending[Thread, i], 1) == entry && field_of(at, 2) != "")
            set_field(at, 2, part)
}

function send_intervals(iteration, failed,    i, at, entry, phase, item, label) {
    for (i = 1; i <= Pending[Thread]; i++) {
        entry = field_of(at = Pending[Thread, i], 1)
        phase = field_of(at, 3)
        # No piece has a read, so its item is the real one.
        item = phase == READ ? entry : entry ? Sum[entry + ITEM] : ITERATION
        label = phase == READ ? "" : iteration
        if (Filtered && !Whereabouts && !passes_filters(item, label)) {
            discard(at)
            continue
        }
        set_field(at, 1, item)
        set_field(at, 7, label)
        if (failed && phase == FLUSH)
            set_field(at, 6, 0)
        send(at)
    }
    Pending[Thread] = 0
}

function passes_filters(item, iteration) {
    return ItemWanted[item] && in_ranges("rank", Rank) && in_ranges("iteration", iteration)
}
