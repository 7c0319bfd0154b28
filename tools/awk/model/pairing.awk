# Which dump a thread's iteration is part of. An iteration may come again, after a restart or in a file
# of another stream, so each number has places, which its dumps take. docs/time.md states the rule.
#
# Globals, of the rank that is being read
#   Seen     a thread's iteration -> the first of its places that the thread has not taken
#   Stream   thread -> the pattern that its open dump has named; (thread, "dump") -> that dump, once known
#   Taken    the set of (a thread's iteration, place) that it took for a file, beyond Seen; "any" if there is one
#   Cursor   (a thread's iteration, pattern, what) -> no earlier place has the "same" file, or is "free"
#   Added    i -> a dump that this rank has added for a file, and (i, "place") its place; there are "count"

function name_stream() {
    Stream[Record["thread"]] = Record["pattern"]
}

function place_key(iteration, at) {
    return at ? iteration SUBSEP at : iteration
}

# If `ends`, this is the thread's last piece of it.
function find_dump(thread, iteration, ends,    key, dump) {
    key = thread ? thread SUBSEP iteration : iteration
    if (!(thread in Stream)) {
        while (Taken["any"] && (key, Seen[key] + 0) in Taken)
            Seen[key]++
        dump = dump_id(Seen[key] ? iteration SUBSEP Seen[key] : iteration, iteration)
        Seen[key] += ends
        return dump
    }
    if (!(dump = Stream[thread, "dump"]))
        dump = claim_place(key, iteration, Stream[thread])
    Stream[thread, "dump"] = ends ? 0 : dump
    if (ends)
        delete Stream[thread]
    return dump
}

function claim_place(key, iteration, pattern,    at, dump) {
    at = next_place_with(key, iteration, pattern, "same")
    if (!(place_key(iteration, at) in DumpId))
        at = next_place_with(key, iteration, pattern, "free")
    if (at && Ranks && !(place_key(iteration, at) in DumpId)) {
        Added[++Added["count"]] = Dumps + 1
        Added[Added["count"], "place"] = at
    }
    add_dump_file(dump = dump_id(place_key(iteration, at), iteration), pattern)
    if (at == Seen[key] + 0)
        Seen[key]++
    else
        Taken[key, at] = Taken["any"] = 1
    return dump
}

# Returns the place after the last if there is none.
function next_place_with(key, iteration, pattern, what,    at, id) {
    at = (key, pattern, what) in Cursor ? Cursor[key, pattern, what] : 0
    for (at = max(at, Seen[key] + 0); (id = place_key(iteration, at)) in DumpId; at++)
        if (!((key, at) in Taken) && (what == "same" ? has_file(DumpId[id], pattern) : !((DumpId[id], "file") in DumpFact)))
            break
    if (at > Seen[key] + 0)
        Cursor[key, pattern, what] = at
    return at
}

# Only at a rank's end is it known which of the other ranks' dumps it had no file for. Those are one with
# the dumps that it has added, in order.
function end_pairing(rank,    i, dump, iteration, at, end, free, moved) {
    for (i = 1; i <= Added["count"]; i++) {
        if (!((iteration = DumpIteration[dump = Added[i]]) in end))
            end[iteration] = Added[i, "place"]
        for (at = free[iteration] + 0; at < end[iteration] && has_rank(DumpId[place_key(iteration, at)], rank); at++)
            continue
        free[iteration] = at + 1
        if (at < end[iteration]) {
            if (dump in DumpRanks)
                move_dump(dump, DumpId[place_key(iteration, at)])
            rekey_dump(place_key(iteration, Added[i, "place"]), "")
            moved[iteration]++
        } else if (moved[iteration])
            rekey_dump(place_key(iteration, Added[i, "place"]), place_key(iteration, Added[i, "place"] - moved[iteration]))
    }
    clear(Seen); clear(Stream); clear(Taken); clear(Cursor); clear(Added)
}
