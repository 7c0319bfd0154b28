# Totals by component and slice.
#
# Globals
#   PartSum   (item, part, "id") -> id; (id, what) -> its "item", "name", "bytes", "writes" and time by
#             phase; there are "count"

function add_to_part(item, part, phase, ms, bytes, calls,    id) {
    if (part == "" || phase > CLOSE)
        return
    id = part_id(item, part)
    PartSum[id, phase] += ms
    PartSum[id, "bytes"] += bytes
    PartSum[id, "writes"] += phase == FLUSH ? calls : 0
}

function part_id(item, part,    id) {
    if (!((item, part, "id") in PartSum)) {
        PartSum[item, part, "id"] = id = ++PartSum["count"]
        PartSum[id, "item"] = item
        PartSum[id, "name"] = part
    }
    return PartSum[item, part, "id"]
}

# A part whose name is folded is left without an item.
function fold_parts(    id, item, into, what, i) {
    split(PREPARE " " FLUSH " " OTHER " bytes writes", what, " ")
    for (id = 1; id <= PartSum["count"]; id++) {
        if ((item = folded_item(PartSum[id, "item"])) == PartSum[id, "item"])
            continue
        into = part_id(item, PartSum[id, "name"])
        for (i = 1; i in what; i++)
            PartSum[into, what[i]] += PartSum[id, what[i]]
        PartSum[id, "item"] = 0
    }
}
