# The finding prepare-bound: getting the data ready takes longer than writing it.

# The slowest ranks are left out, since a few slow ranks are late ranks.
function usual_prepare_ms(source, item,    row, slow) {
    if (!has_row(row = row_key(source, item, "prepare")))
        return 0
    if (SourceRanks[source] == 1)
        return RowMs[row]
    slow = late_rank_count(item)
    return (RowMs[row] - slow * RowMax[row] - Late[item, "rotating"]) / max(SourceRanks[source] - slow, 1)
}

function find_prepare_bound(source,    item, ms, total, top, most, floor_ms) {
    floor_ms = 200
    for (item = ITERATION; item <= Items; item++) {
        total += ms = usual_prepare_ms(source, item)
        if (ms > most) {
            most = ms
            top = item
        }
    }
    if (total < floor_ms || total <= 0.5 * output_ms(source))
        if (most < floor_ms || most < 0.25 * output_ms(source) ||
            most < 2 / 3 * item_ms(source, top))
            return
    most = mean_ms(source, top, "prepare")
    ms = phase_ms(source, "prepare")
    add_finding("prepare-bound", "", top, "prepare", "", ms,
        "Preparing data took " cost_text(ms, source) " against " \
        duration(phase_ms(source, "flush")) " for writing it; " item_text(top) " took most, " \
        duration(most) ". Look at what gathers, converts or " \
        "copies the data: off a GPU, use pinned memory and few large copies.")
}
