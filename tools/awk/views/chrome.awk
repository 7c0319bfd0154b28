# The trace JSON that Perfetto opens.
#
# Globals
#   Chrome     how many "events" there have been, the latest one's "rank", and how many regions have
#              needed an "id"
#   Tracks     the set of that rank's tracks
#   Around     (track, level, what) -> the "name", "category", "start" and "end" of the slice that
#              encloses the latest intervals: at level 1 their iteration, at level 2 their item
#   JsonName   item -> its name, escaped

function begin_chrome() {
    printf "{\"displayTimeUnit\": \"ms\", \"traceEvents\": ["
}

function end_chrome() {
    end_all_around()
    printf "\n], \"otherData\": {\"origin_unix_ms\": %s}}\n", decimal(Origin + 0)
}

function chrome_event(text) {
    printf "%s\n{%s}", (Chrome["events"]++ ? "," : ""), text
}

# Perfetto takes pid 0 for the kernel's idle task.
function chrome_ids(rank, track) {
    return "\"pid\":" decimal(rank + 1) ",\"tid\":" track
}

# Both ends are rounded before they are subtracted, or neighbours could overlap.
function chrome_slice(rank, track, name, category, start, end, args) {
    start = fixed(start * 1e6, 0)
    chrome_event(sprintf("\"ph\":\"X\",%s,\"ts\":%s,\"dur\":%s,\"cat\":\"%s\"", chrome_ids(rank, track),
                         decimal(start / 1000, 3), decimal((fixed(end * 1e6, 0) - start) / 1000, 3),
                         category) ",\"name\":" name (args == "" ? "" : ",\"args\":{" args "}"))
}

# Each thread has a track for its phases and one for its regions.
function chrome_track(is_region,    track) {
    if (Chrome["rank"] != Record["rank"] "") {
        end_all_around()
        clear(Tracks)
        Chrome["rank"] = Record["rank"] ""
        chrome_name(0, "process_name", "\"name\":\"rank " Record["rank"] "\"")
        chrome_name(0, "process_sort_index", "\"sort_index\":" Record["rank"])
    }
    track = 2 * Record["thread"] + is_region + 1
    if (!(track in Tracks))
        chrome_name(Tracks[track] = track, "thread_name", "\"name\":\"" \
                    (is_region ? "regions" : "output") (Record["thread"] ? " of thread " Record["thread"] : "") "\"")
    return track
}

function chrome_name(track, what, args) {
    chrome_event("\"ph\":\"M\"," chrome_ids(Record["rank"], track) ",\"ts\":0,\"name\":\"" what \
                 "\",\"args\":{" args "}")
}

function json_name(item) {
    if (!(item in JsonName))
        JsonName[item] = json_string(ItemName[item])
    return JsonName[item]
}

function chrome_interval(item, part, phase, start, end, bytes, calls,    track, args) {
    track = chrome_track(0)
    if (phase == OPEN)
        end_around(track, 1)
    if (phase == SETUP)
        end_around(track, 2)
    extend_around(track, 2, item == ITERATION ? "" : json_name(item), ItemKind[item], start, end)
    extend_around(track, 1, phase == BETWEEN || Record["iteration"] == "" ? "" : "\"iteration " Record["iteration"] "\"",
                "iteration", start, end)
    if (phase == BETWEEN)
        return
    if (item != ITERATION)
        args = ",\"name\":" json_name(item)
    if (part != "")
        args = args ",\"part\":" json_string(part)
    if (bytes != "")
        args = args ",\"bytes\":" decimal(bytes)
    if (calls > 1)
        args = args ",\"calls\":" decimal(calls)
    if (Record["api"] != "")
        args = args ",\"api\":" json_string(Record["api"])
    if (Record["file"] != "")
        args = args ",\"file\":" json_string(Record["file"])
    chrome_slice(Record["rank"], track, "\"" PhaseName[phase] "\"", "phase", start, end, substr(args, 2))
}

function extend_around(track, level, name, category, start, end) {
    if (name != Around[track, level, "name"] || start < Around[track, level, "end"]) {
        end_around(track, level)
        Around[track, level, "name"] = name
        Around[track, level, "category"] = category
        Around[track, level, "start"] = start
    }
    Around[track, level, "end"] = end
}

function end_around(track, level) {
    if (Around[track, level, "name"] != "")
        chrome_slice(Chrome["rank"], track, Around[track, level, "name"], Around[track, level, "category"],
                     Around[track, level, "start"], Around[track, level, "end"], "")
    Around[track, level, "name"] = ""
}

function end_all_around(    track, list, order, n, i) {
    for (track in Tracks)
        list[++n] = track + 0
    sort_indexes(list, n, order)
    for (i = 1; i <= n; i++) {
        end_around(list[order[i]], 1)
        end_around(list[order[i]], 2)
    }
}

# Slices on a track have to nest. One that does not becomes an asynchronous pair.
function chrome_region(item, start, end, nested,    track, rest) {
    track = chrome_track(1)
    if (nested) {
        chrome_slice(Record["rank"], track, json_name(item), ItemKind[item], start, end, "")
        return
    }
    rest = "," chrome_ids(Record["rank"], track) ",\"cat\":\"region\",\"id\":" (++Chrome["id"]) \
           ",\"name\":" json_name(item)
    chrome_event("\"ph\":\"b\",\"ts\":" decimal(start * 1000, 3) rest)
    chrome_event("\"ph\":\"e\",\"ts\":" decimal(end * 1000, 3) rest)
}
