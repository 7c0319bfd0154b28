# The layers of watched calls: each API's own time and bytes, as the summary's rows of kind api have them.
#
# Globals
#   ItemApi     item -> the outermost API that the program called for it; ApiBytes, (item, api) -> what
#               that moved
#   Operation   (api, op, "id") -> i; (i, what) -> its "api", "op", "calls", "bytes" and the "ms" of all
#               ranks, under the names that pass the filter; there are "count"
#   ApiTotal    (api, op, what) -> the "calls", "bytes" and "ms" under all names; api -> true if it had any
#   Layer       (item, i) -> the i-th API and operation under it, such as "posix write", which has a row
#               of the summary; item -> how many it has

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
    return api ~ SYSTEM_APIS ? 3 : api ~ PLAIN_APIS ? 2 : api == "hdf5"
}

# From the summary's row in Csv[].
function add_api_row(    word, api, op, item, i) {
    split(Csv["phase"], word, " ")
    ApiTotal[api = word[1] ""] = 1
    ApiTotal[api, op = word[2] "", "calls"] += Csv["calls"]
    ApiTotal[api, op, "bytes"] += Csv["bytes"]
    ApiTotal[api, op, "ms"] += 1000 * Csv["mean_s"] * Csv["ranks"]
    if (Csv["of"] ~ WRITTEN)
        note_item_api(item = item_id(Csv["of"], Csv["name"]), api, Csv["bytes"])
    if (!name_wanted(Csv["name"]))
        return
    if (Csv["of"] != "" && Csv["ranks"]) {
        item = item_id(Csv["of"], Csv["name"])
        Layer[item, ++Layer[item]] = Csv["phase"]
        set_row(row_key("summary", item, Csv["phase"]), Csv["ranks"])
    }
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

function item_api(item) {
    return item in ItemApi ? ItemApi[item] : ""
}

# That of the name which took longest.
function main_api(    item, ms, most, api) {
    for (item = 1; item <= Items; item++)
        if (item in ItemApi && is_written(item) && (ms = item_ms(Widest, item) + mean_ms(Widest, item, "read")) >= most) {
            most = ms
            api = ItemApi[item]
        }
    return api ""
}

function has_layers() {
    return Widest == "summary" && Operation["count"]
}

function layer_count(item) {
    return Widest == "summary" && item in Layer ? Layer[item] : 0
}

# Over the item's layers that match: a rank's "ms", or all ranks' "calls" or "bytes".
function layer_sum(item, layers, what,    i, row, sum) {
    for (i = 1; i <= layer_count(item); i++)
        if (Layer[item, i] ~ layers) {
            row = row_key("summary", item, Layer[item, i])
            sum += what == "ms" ? row_mean(row) : what == "calls" ? row_calls(row) : row_bytes(row)
        }
    return sum + 0
}

# One call passes through several layers, so this is the most that any one of them had.
function calls_per_rank(layers,    item, i, row, calls, most) {
    for (item = ITERATION; item <= Items; item++)
        for (i = 1; i <= layer_count(item); i++)
            if (Layer[item, i] ~ layers) {
                row = row_key("summary", item, Layer[item, i])
                most = max(most + 0, calls[Layer[item, i]] += row_calls(row) / RowRanks[row])
            }
    return int(most + 0.5)
}

function mpi_row() {
    return ("mpi", "total") in ItemId ? row_key("summary", ItemId["mpi", "total"], "total") : ""
}

# True if POSIX and stdio have files, and nothing else was written.
function has_only_independent(source,    item, found) {
    for (item = 1; item <= Items; item++) {
        if (!is_written(item) || !(item_ms(source, item) || row_calls(row_key(source, item, "flush"))))
            continue
        if (!is_independent(item))
            return 0
        found = 1
    }
    return found + 0
}
