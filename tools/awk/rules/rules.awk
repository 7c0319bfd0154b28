# Tries every rule. A later one may leave out what an earlier one explains.

# Fills order[] with the findings: failed output first, then what was not seen, then the costliest.
function find_all(order,    i, key) {
    find_late_ranks()
    find_failed()
    find_not_collective(Reason["summary"] ? "summary" : "traces")
    find_empty_slices()
    find_one_writer()
    find_imbalance(Widest)
    find_prepare_bound(Widest)
    find_small_writes(Widest)
    find_small_file_writes(Widest)
    find_metadata_bound(Widest)
    find_slow_iteration()
    find_incomplete()
    find_unseen()
    for (i = 1; i <= Findings; i++)
        key[i] = Finding[i, "id"] == "failed" ? -1e300 : Finding[i, "id"] == "unseen" ? -1e299 : \
                 -rounded(Finding[i, "ms"])
    sort_indexes(key, Findings + 0, order)
}
