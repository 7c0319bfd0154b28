# The finding empty-slices: a rank waits in slices that hold none of its particles.

function find_empty_slices(    item, row, ms) {
    for (item = 1; item <= Items; item++) {
        if (ItemKind[item] != "species" || !has_row(row = row_key("traces", item, "empty")))
            continue
        # Ranks that wait in an empty slice for a late or overloaded rank are that finding's.
        if ((ms = RowMax[row] - taken(item SUBSEP "flush")) < max(50, 0.05 * output_ms("traces")))
            continue
        stake_up_to(item, "flush", ms * RowRanks[row] / SourceRanks[Widest])
        add_finding("empty-slices", RowMaxRank[row], item, "flush", "", ms,
            "Rank " RowMaxRank[row] " spent " cost_text(ms, "traces") " flushing slices of " \
            item_text(item) " that held no particles (" grouped(RowCalls[row]) " of them" \
            (RowRanks[row] > 1 ? " on " counted(RowRanks[row], "rank") : "") "). It was waiting " \
            "for ranks that had more. Balance the particles, or use larger slices.")
    }
}
