# Where the ranks' sequences of writes first differ.
#
# The sequences are paths in one tree. Dumps that are alike share a path, so the tree stays small,
# and two sequences part where their paths do.
#
# Globals
#   Node        (parent, label, "id") -> node; (node, what) -> its "parent", "depth" and "label"; there
#               are "count"
#   Leaf        thread -> the node of its latest write in this dump; (thread, "iteration")
#   Steps       how many dumps this rank has begun
#   Reference   i -> the node at which the i-th dump ends on the first rank that got furthest;
#               (i, "iteration")
#   Fork        (rank, what) -> how far it has "reached" along the reference, "at" which position it
#               left that and the "label" of what it wrote instead, or a "gap"; of the first fork, its
#               "at", the reference's "label" and a "text"

function follow_interval(thread, iteration, item, part, phase) {
    if (phase > CLOSE || iteration == "")
        return
    # Watched calls may begin a round without opening a file, or open several.
    if (Record["api"] == "" ? phase == OPEN : !Leaf[thread] || Leaf[thread, "iteration"] != "iteration " iteration) {
        end_sequence(thread)
        Leaf[thread] = node(0, "")
        Leaf[thread, "iteration"] = "iteration " iteration
    }
    if (Leaf[thread] && (phase == FLUSH || phase == CLOSE))
        Leaf[thread] = node(Leaf[thread], phase == CLOSE ? "the closing of the file" : \
                                          write_text(ItemKind[item], ItemName[item], part))
}

function follow_gap() {
    Fork[Record["rank"], "gap"] = 1
}

function end_sequences(thread) {
    end_sequence(thread)
    Steps = 0
    clear(Leaf)
}

function write_text(kind, name, part) {
    if (kind == "iteration" || kind == "")
        return ""
    return kind " " shorten(printable(name), 50) \
           (part == "" ? "" : (kind == "species" ? ", slice " : ", component ") shorten(printable(part), 30))
}

# Iterations are kept beside the tree, or every dump would have a path of its own.
function node(parent, label) {
    if (!((parent, label, "id") in Node)) {
        Node[parent, label, "id"] = ++Node["count"]
        Node[Node["count"], "parent"] = parent
        Node[Node["count"], "depth"] = parent ? Node[parent, "depth"] + 1 : 0
        Node[Node["count"], "label"] = label
    }
    return Node[parent, label, "id"]
}

# A position is a dump's number and a depth in it, as one number.
function position(step, depth) {
    return step * 1e9 + depth
}

function end_sequence(thread,    mine, theirs, depth) {
    mine = Leaf[thread]
    Leaf[thread] = 0
    if (!mine || (Record["rank"], "at") in Fork || (Record["rank"], "gap") in Fork)
        return
    if (!((++Steps) in Reference)) {
        Reference[Steps] = mine
        Reference[Steps, "iteration"] = Leaf[thread, "iteration"]
    }
    theirs = Reference[Steps]
    if (Leaf[thread, "iteration"] != Reference[Steps, "iteration"])
        return fork(0, Leaf[thread, "iteration"], Reference[Steps, "iteration"])
    depth = min(Node[mine, "depth"], Node[theirs, "depth"])
    Fork[Record["rank"], "reached"] = position(Steps, Node[mine, "depth"])
    if (ancestor(mine, depth) == ancestor(theirs, depth)) {
        if (Node[mine, "depth"] > depth)
            Reference[Steps] = mine
        return
    }
    mine = ancestor(mine, depth)
    for (theirs = ancestor(theirs, depth); Node[mine, "parent"] != Node[theirs, "parent"]; mine = Node[mine, "parent"])
        theirs = Node[theirs, "parent"]
    fork(Node[mine, "depth"], Node[mine, "label"], Node[theirs, "label"])
}

function ancestor(id, depth) {
    while (Node[id, "depth"] > depth)
        id = Node[id, "parent"]
    return id
}

function fork(depth, mine, theirs) {
    Fork[Record["rank"], "reached"] = Fork[Record["rank"], "at"] = position(Steps, depth)
    Fork[Record["rank"], "label"] = mine
    if (Fork["at"] && Fork["at"] <= Fork[Record["rank"], "at"])
        return
    Fork["at"] = Fork[Record["rank"], "at"]
    Fork["label"] = theirs
    Fork["text"] = depth ? "write " depth " of " Reference[Steps, "iteration"] : "dump " Steps
}

function fork_text(    i, rank, label, list, labels, n, text) {
    if (!Fork["at"])
        return ""
    for (i = 1; i <= Ranks; i++) {
        if (Fork[rank = ByRank[i], "reached"] < Fork["at"])
            continue
        label = (rank, "at") in Fork && Fork[rank, "at"] == Fork["at"] ? Fork[rank, "label"] : Fork["label"]
        if (!(label in list))
            labels[++n] = label
        list[label] = with_rank(list[label] "", rank)
    }
    for (i = 1; i <= n && i <= 6; i++)
        text = text "; on " ranks_text(list[labels[i]]) " it is " labels[i]
    return "The ranks' sequences first differ at " Fork["text"] ":" substr(text, 2) "."
}
