# Tries every rule. Time goes to the first that claims it, so causes come before their symptoms.

# Fills order[] with the findings: failed or ruined output first, then what was not seen, then the costliest.
function find_all(order,    i, key) {
    find_failed()
    find_diverged()
    find_late_ranks()
    find_one_writer()
    find_taking_turns()
    find_extra_io()
    find_not_collective(Reason["summary"] ? "summary" : "traces")
    find_repeated_read()
    find_frequent_open()
    find_compression()
    find_frequent_sync()
    find_imbalance()
    find_empty_slices()
    find_small_writes()
    find_small_file_writes()
    find_small_reads()
    find_file_system()
    find_prepare_bound()
    find_metadata_bound()
    find_slow_iteration()
    find_incomplete()
    find_unseen()
    for (i = 1; i <= Findings; i++)
        key[i] = Finding[i, "id"] ~ /^(failed|diverged)$/ ? -1e300 : Finding[i, "id"] == "unseen" ? -1e299 : \
                 -rounded(Finding[i, "ms"])
    sort_indexes(key, Findings + 0, order)
}
