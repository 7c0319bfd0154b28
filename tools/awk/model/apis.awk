# The layers of watched calls: each API's own time and bytes, as the summary's rows of kind api have them.
#
# Globals
#   ItemApi     item -> the outermost API that the program called for it; ApiBytes, (item, api) -> what
#               that moved
#   Operation   (api, op, "id") -> i; (i, what) -> its "api", "op", "calls", "bytes" and the "ms" of all
#               ranks, under the names that pass the filter; there are "count"
#   ApiTotal    (api, op, what) -> the "calls" and "bytes" under all names; api -> true if it had any
#   Handling    (item, op) -> the most that a rank spent in that operation of the system's on a plain file

# A trace tells no bytes, so there the first of POSIX and stdio stays. A C++ stream opens its file
# through the one, and writes it through the other.
function note_item_api(item, api, bytes,    known) {
    if (api == "mpi")
        return
    ApiBytes[item, api] += bytes
    known = item in ItemApi ? ItemApi[item] : ""
    if (known == "" || api_depth(api) < api_depth(known) ||
        (api_depth(api) == api_depth(known) && ApiBytes[item, api] > ApiBytes[item, known]))
        ItemApi[item] = api
}

function api_depth(api) {
    return api ~ SYSTEM_APIS ? 2 : api ~ PLAIN_APIS
}

# From the summary's row in Csv[].
function add_api_row(    word, api, op, item, i) {
    split(Csv["phase"], word, " ")
    ApiTotal[api = word[1] ""] = 1
    ApiTotal[api, op = word[2] "", "calls"] += Csv["calls"]
    ApiTotal[api, op, "bytes"] += Csv["bytes"]
    if (Csv["of"] ~ WRITTEN)
        note_item_api(item = item_id(Csv["of"], Csv["name"]), api, Csv["bytes"])
    if (Csv["of"] == "file" && api ~ SYSTEM_APIS)
        Handling[item, op] += 1000 * Csv["max_s"]
    if (!name_wanted(Csv["name"]))
        return
    if (!((api, op, "id") in Operation)) {
        Operation[api, op, "id"] = i = ++Operation["count"]
        Operation[i, "api"] = api
        Operation[i, "op"] = op
    }
    i = Operation[api, op, "id"]
    Operation[i, "calls"] += Csv["calls"]
    Operation[i, "bytes"] += Csv["bytes"]
    Operation[i, "ms"] += 1000 * Csv["mean_s"] * Csv["ranks"]
}

# The time of all ranks in that API, or in any if it is "".
function api_ms(api,    i, ms) {
    for (i = 1; i <= Operation["count"]; i++)
        if (api == "" || Operation[i, "api"] == api)
            ms += Operation[i, "ms"]
    return ms + 0
}

function stored_bytes(    i, bytes) {
    for (i = 1; i <= Operation["count"]; i++)
        if (Operation[i, "api"] ~ SYSTEM_APIS && Operation[i, "op"] == "write")
            bytes += Operation[i, "bytes"]
    return bytes + 0
}

# What POSIX and stdio did under all names.
function system_total(op, what) {
    return ApiTotal["posix", op, what] + ApiTotal["stdio", op, what]
}

# False for a run that left POSIX alone, whose libraries' time and bytes then include the system's.
function sees_file_system() {
    return "posix" in ApiTotal || (("stdio" in ApiTotal || "kernel_bytes" in Summary) &&
                                   system_total("write", "bytes") >= Summary["bytes"] &&
                                   system_total("read", "bytes") >= Summary["read_bytes"])
}

# True for a plain file that each rank writes by itself, so that none waits for another in its calls.
function is_independent(item) {
    return ItemKind[item] == "file" && !(item in ItemApi && ItemApi[item] == "mpi-io")
}

# At most this much of a rank's time went into those operations on independent files.
function handling_ms(ops,    op, n, i, item, ms) {
    n = split(ops, op, " ")
    for (item = 1; item <= Items; item++)
        for (i = 1; i <= n && is_independent(item); i++)
            if ((item, op[i]) in Handling)
                ms += Handling[item, op[i]]
    return ms + 0
}
