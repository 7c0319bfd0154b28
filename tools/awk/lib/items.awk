# Items and phases. An item is whatever has a kind and a name: a field, a region, a category of MPI.
#
# Globals
#   ItemId               (kind, name) -> item; there are Items, in order of first use
#   ItemKind, ItemName   item -> its kind and name
#   ItemWanted           item -> true if it passes the filter by name
#   Datasets             how many of them are datasets with a name
#   RUN, ITERATION       the items without names; UNNAMED is a dataset that has none yet
#   WRITTEN, TIMERS      patterns of the kinds that are output, and that are timed by the call
#   PLAIN_APIS           the pattern of the APIs whose names are files; SYSTEM_APIS, of the lowest two
#   PhaseName            phase -> its name. Those from OPEN to CLOSE are output
#   FROM, TO             where a span has its times, after its place in an array

function items_init() {
    split("open setup prepare flush other close between read", PhaseName, " ")
    OPEN = 1; SETUP = 2; PREPARE = 3; FLUSH = 4; OTHER = 5; CLOSE = 6; BETWEEN = 7; READ = 8
    FROM = 1; TO = 2
    WRITTEN = "^(field|species|dataset|file)$"
    PLAIN_APIS = "^(mpi-io|stdio|posix)$"
    SYSTEM_APIS = "^(stdio|posix)$"
    TIMERS = "^(region|loop|step|layer|submodel)$"
    RUN = item_id("run", "")
    ITERATION = item_id("iteration", "")
    UNNAMED = item_id("dataset", "(unnamed)")
}

function item_id(kind, name) {
    if (!((kind, name) in ItemId)) {
        ItemId[kind, name] = ++Items
        ItemKind[Items] = kind ""
        ItemName[Items] = name ""
        ItemWanted[Items] = name_wanted(name "")
        Datasets += kind == "dataset" && name != "(unnamed)"
    }
    return ItemId[kind, name]
}

function is_written(item) {
    return ItemKind[item] ~ WRITTEN
}

function item_text(item) {
    if (item == ITERATION)
        return "the iteration"
    return ItemKind[item] " " shorten(printable(ItemName[item]), 60)
}

function has_phases(item) {
    return item == ITERATION || is_written(item)
}
