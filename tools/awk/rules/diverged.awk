# The finding diverged: ranks made a shared file's collective calls in different orders.
#
# Each name has the sum of its calls' places in their files. A rank that has only got further has no
# lower sum than the others, and one that has swapped two calls has a lower and a higher one.

function find_diverged(    odd) {
    if (find_swap(odd))
        add_finding("diverged", odd["rank"], odd["early"], "setup", "", 0, swap_text(odd) \
            " That ruins a file or hangs the job. Make every rank create, and collectively write, the same things in the same order.")
}

function divergence_text(    odd) {
    return find_swap(odd) ? swap_text(odd) : ""
}

function swap_text(odd) {
    return "Rank " odd["rank"] " made the collective calls on a shared file in another order than " \
           (odd["ranks"] > 2 ? "the others" : "the other") ". They first differ where it has " item_text(odd["early"]) \
           " in place of " item_text(odd["late"]) "."
}

function find_swap(odd,    item, row, rank, own, usual, side, spot) {
    for (item = ITERATION; item <= Items; item++) {
        if (!has_row(row = row_key("summary", item, "order")))
            continue
        # Groups of ranks with files of their own need not agree.
        if ("ranks" in odd && RowRanks[row] != odd["ranks"])
            return 0
        odd["ranks"] = RowRanks[row]
        if (RowMinBytes[row] == RowMaxBytes[row])
            continue
        usual = RowBytes[row] / RowRanks[row]
        side = usual - RowMinBytes[row] - (RowMaxBytes[row] - usual)
        # Of two halves, the one without the lowest rank is taken for the odd one.
        side = (side ? side > 0 : RowMinBytesRank[row] > RowMaxBytesRank[row]) ? "early" : "late"
        rank = side == "early" ? RowMinBytesRank[row] : RowMaxBytesRank[row]
        own = RowMinBytes[row] * RowRanks[row] / RowCalls[row]
        if (!((rank, side) in spot) || own < spot[rank, side]) {
            spot[rank, side] = own
            spot[rank, side, "item"] = item
        }
        if ((rank, "early") in spot && (rank, "late") in spot && !("rank" in odd))
            odd["rank"] = rank
    }
    if (!("rank" in odd))
        return 0
    odd["early"] = spot[odd["rank"], "early", "item"]
    odd["late"] = spot[odd["rank"], "late", "item"]
    return 1
}
