# The finding prepare-bound: getting the data ready takes longer than writing it.

# The slowest rank is left out, since one slow rank is a late rank.
function usual_prepare_ms(item,    row) {
    if (!has_row(row = row_key(Widest, item, "prepare")))
        return 0
    return stake_up_to(item, "prepare", RowRanks[row] > 1 ? (RowMs[row] - RowMax[row]) / (RowRanks[row] - 1) : RowMs[row]) * \
           RowRanks[row] / SourceRanks[Widest]
}

function find_prepare_bound(    item, ms, total, top, most, gpu) {
    for (item = ITERATION; item <= Items; item++) {
        gpu += ItemKind[item] == "gpu" && row_bytes(row_key("summary", item, "total"))
        total += ms = usual_prepare_ms(item)
        if (ms > most) {
            most = ms
            top = item
        }
    }
    if (total < 200 || total <= 0.5 * output_ms(Widest))
        if (most < 200 || most < 0.25 * output_ms(Widest) || most < 2 / 3 * item_ms(Widest, top))
            return drop_stakes()
    add_finding("prepare-bound", "", top, "prepare", "", total,
        "Preparing data took " cost_text(total, Widest) " against " duration(phase_ms(Widest, "flush")) " for writing it; " \
        item_text(top) " took most, " duration(most) ". Look at what gathers, converts or copies the data" \
        (gpu || Run["gpu"] ? ": off a GPU, use pinned memory and few large copies." : "."))
}
