# Which of a rank's rounds are the same dumps as those of the ranks before it. docs/time.md has the rule.
#
# Globals
#   Lineup   (pattern, session, i) -> its i-th dump without a name; (pattern, session) -> how many

# Gives each of the pattern's rounds in own[] its "dump" there, which may be one that earlier ranks had,
# and perhaps a later "start".
function line_up(pattern, own, rounds, session,    key, i, j, dumps, dump, round, line, n, skipped_end) {
    dumps = Lineup[key = pattern SUBSEP session]
    for (i = j = 1; i <= dumps || j <= rounds; line[++n] = dump) {
        dump = i <= dumps ? Lineup[key, i] : 0
        round = j <= rounds ? own[pattern, j] : 0
        if (!round || (dump && dump_goes_alone(dump, dumps - i > rounds - j ? Lineup[key, i + 1] : 0, round))) {
            skipped_end = DumpEnd[Lineup[key, i++]]
            continue
        }
        if (!dump || round_goes_alone(round, rounds - j > dumps - i ? own[pattern, j + 1] : 0, dump)) {
            dump = dump_id(key SUBSEP "round" SUBSEP Dumps, Round[round, "number"] "")
            skipped_end = Round[round, "end"]
        } else {
            # A rank that had nothing to write for a dump may have been in its next round by then.
            if (skipped_end != "" && min(Round[round, "start"], DumpStart[dump]) < skipped_end) {
                own[round, "start"] = min(max(Round[round, "start"], DumpStart[dump]), Round[round, "end"])
                start_dump_no_earlier(dump, own[round, "start"])
            }
            raise_dump_iteration(dump, Round[round, "number"])
            i++
        }
        if (counter_of(dump) == "" && Round[round, "counter"] != "")
            set_dump_fact(dump, "counter", Round[round, "counter"])
        own[round, "dump"] = dump
        j++
    }
    for (Lineup[key] = n += 0; n; n--)
        Lineup[key, n] = line[n]
}

function counter_of(dump) {
    return (dump, "counter") in DumpFact ? DumpFact[dump, "counter"] : ""
}

# In these two, `following` is the next in its line if that has more left than the other, or else 0.
function dump_goes_alone(dump, following, round) {
    return goes_alone(counter_of(dump), DumpEnd[dump], following, counter_of(following),
                      following ? DumpEnd[following] : 0, Round[round, "counter"] "", Round[round, "start"],
                      Round[round, "end"])
}

function round_goes_alone(round, following, dump) {
    return goes_alone(Round[round, "counter"] "", Round[round, "end"], following, Round[following, "counter"] "",
                      Round[following, "end"] + 0, counter_of(dump), DumpStart[dump], DumpEnd[dump])
}

# Files that count otherwise belong together only if they are written at the same time.
function goes_alone(counter, end, following, next_counter, next_end, other_counter, other_start, other_end) {
    if (counter != "" && other_counter != "" && counter "" != other_counter "")
        return other_start >= end + 40 || (following && next_counter "" == other_counter "")
    return following && (other_counter == "" || next_counter "" == counter "") &&
           abs(next_end - other_end) < abs(end - other_end)
}
