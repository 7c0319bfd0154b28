# Where the ranks' sequences of writes first differ.
#
# The sequences are paths in one tree. Dumps that are alike share a path, so the tree stays small,
# and two sequences can differ only where their paths do. A node is one write, or a fold's: then its
# label has a line for each of the writes that took turns.
#
# Globals
#   Node        (parent, label, "id") -> node; (node, what) -> its "parent", "depth" and "label"; there
#               are "count"
#   Leaf        thread -> the node of its latest write in this dump; (thread, what) -> its "iteration",
#               and of the "fold" that is no node yet, the "writes" and their "cycle"
#   Steps       how many dumps this rank has begun
#   Reference   i -> the node at which the i-th dump ends on the first rank that got furthest;
#               (i, "iteration")
#   Fork        (rank, what) -> how far it has "reached" along the reference, "at" which position it
#               left that and the "label" of what it wrote instead, or a "gap"; of the first fork, its
#               "at", the reference's "label" and a "text"; "unsure" if some writes cannot be compared,
#               and "plain" if some are not
#   CLOSING, SOME_WRITE   labels. The second is of a fold that has lost the order, and fits any write

function sequences_init() {
    CLOSING = "the closing of the file"
    SOME_WRITE = "another small write"
}

function follow_interval(thread, iteration, item, part, phase,    in_fold, label) {
    if (phase > CLOSE || iteration == "")
        return
    # Ranks need not write plain files alike, and a trace does not say which calls of MPI-IO are collective.
    if (Record["api"] ~ PLAIN_APIS || ItemKind[item] == "file")
        return Fork["plain"] = 1
    in_fold = Record["fold"] && Record["fold"] == Leaf[thread, "fold"]
    if (!in_fold && (Record["fold"] || phase == FLUSH || phase == CLOSE))
        end_fold(thread)
    # Watched calls may begin a round without opening a file, or open several.
    if (Record["api"] == "" ? phase == OPEN : !Leaf[thread] || Leaf[thread, "iteration"] != "iteration " iteration) {
        # How often a fold went from one dump to another is not known.
        if (in_fold)
            follow_gap()
        end_sequence(thread)
        Leaf[thread] = node(0, "", 0)
        Leaf[thread, "iteration"] = "iteration " iteration
    }
    if (Record["fold"])
        Leaf[thread, "fold"] = Record["fold"]
    if (!Leaf[thread] || (phase != FLUSH && phase != CLOSE))
        return
    label = phase == CLOSE ? CLOSING : write_text(ItemKind[item], ItemName[item], part)
    if (Record["fold"])
        add_to_fold(thread, label)
    else
        Leaf[thread] = node(Leaf[thread], label, 1)
}

function add_to_fold(thread, label) {
    Fork["unsure"] += !Record["in_turn"]
    Leaf[thread, "cycle"] = !Record["in_turn"] ? SOME_WRITE : \
                            Leaf[thread, "writes"] ? Leaf[thread, "cycle"] "\n" label : label
    Leaf[thread, "writes"] += Record["calls"]
}

function end_fold(thread) {
    if (Leaf[thread, "writes"])
        Leaf[thread] = node(Leaf[thread], Leaf[thread, "cycle"], Leaf[thread, "writes"])
    Leaf[thread, "writes"] = 0
}

function follow_gap() {
    Fork[Record["rank"], "gap"] = Fork["unsure"] = 1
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
           (part == "" || kind == "file" ? "" : \
            (kind == "species" ? ", slice " : ", component ") shorten(printable(part), 30))
}

# Iterations are kept beside the tree, or every dump would have a path of its own.
function node(parent, label, writes) {
    if (!((parent, label, writes, "id") in Node)) {
        Node[parent, label, writes, "id"] = ++Node["count"]
        Node[Node["count"], "parent"] = parent
        Node[Node["count"], "depth"] = parent ? Node[parent, "depth"] + writes : 0
        Node[Node["count"], "label"] = label
    }
    return Node[parent, label, writes, "id"]
}

# A position is a dump's number and a depth in it, as one number.
function position(step, depth) {
    return step * 1e9 + depth
}

function end_sequence(thread,    mine, theirs) {
    end_fold(thread)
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
    Fork[Record["rank"], "reached"] = position(Steps, Node[mine, "depth"])
    if (!paths_differ(mine, theirs) && Node[mine, "depth"] > Node[theirs, "depth"])
        Reference[Steps] = mine
}

# Ranks fold at other places, so their paths may part although their writes do not.
function paths_differ(mine, theirs,    below, i, k, last) {
    while (mine != theirs)
        if (Node[mine, "depth"] > Node[theirs, "depth"])
            mine = Node[below["mine", ++i] = mine, "parent"]
        else
            theirs = Node[below["theirs", ++k] = theirs, "parent"]
    while (i && k) {
        last = min(Node[mine = below["mine", i], "depth"], Node[theirs = below["theirs", k], "depth"])
        if (nodes_differ(mine, theirs, last))
            return 1
        i -= Node[mine, "depth"] == last
        k -= Node[theirs, "depth"] == last
    }
    return 0
}

# Two cycles that agree for the sum of their lengths agree for ever.
function nodes_differ(mine, theirs, last,    one, other, m, n, mine_from, theirs_from, depth, a, b) {
    m = split(Node[mine, "label"], one, "\n")
    n = split(Node[theirs, "label"], other, "\n")
    mine_from = Node[Node[mine, "parent"], "depth"] + 1
    theirs_from = Node[Node[theirs, "parent"], "depth"] + 1
    depth = max(mine_from, theirs_from)
    for (last = min(last, depth + m + n); depth <= last; depth++) {
        a = m ? one[(depth - mine_from) % m + 1] : ""
        b = n ? other[(depth - theirs_from) % n + 1] : ""
        if (a == b)
            continue
        if ((a == SOME_WRITE || b == SOME_WRITE) && a != CLOSING && b != CLOSING)
            continue
        fork(depth, a, b)
        return 1
    }
    return 0
}

function fork(depth, mine, theirs) {
    Fork[Record["rank"], "reached"] = Fork[Record["rank"], "at"] = position(Steps, depth)
    Fork[Record["rank"], "label"] = mine
    if (Fork["at"] && Fork["at"] <= Fork[Record["rank"], "at"])
        return
    Fork["at"] = Fork[Record["rank"], "at"]
    Fork["label"] = theirs
    Fork["text"] = depth ? "write " decimal(depth) " of " Reference[Steps, "iteration"] : "dump " Steps
}

function agreement_text() {
    if (Fork["plain"] && !(1 in Reference))
        return ""
    return "The traced ranks' sequences of writes agree, as far as " \
           (Fork["unsure"] ? "the traces tell." : "each has got.") \
           (Fork["plain"] ? " Plain files are not compared." : "")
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
