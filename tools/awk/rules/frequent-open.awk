# The finding frequent-open: files are opened, created or deleted again and again.

function find_frequent_open(    opens, changes, files, again, item, ms) {
    if (!has_layers())
        return
    opens = calls_per_rank("^(posix|stdio) open")
    changes = calls_per_rank("^posix meta")
    files = max(files_per_rank(), 1)
    again = opens >= 4 * files
    if (max(opens, changes / 5) < 100 ||
        (!again && (Job["bytes"] + Job["read_bytes"]) / SourceRanks["summary"] / max(opens, changes) > 1e6))
        return
    for (item = ITERATION; item <= Items; item++)
        if (item == ITERATION && main_api() !~ SYSTEM_APIS)
            ms += stake_layers(item, opens < 100 ? "^$" : " (open|close|lock|read|write|meta|wait)$", 0.9)
        else if (ItemKind[item] == "file")
            ms += stake_layers(item, " (open|close|meta)$", 0.9)
    if (!costs_the_run(ms = within_job(ms + 0)) && !(opens >= 4 * files * max(Job["dumps"], 1) && is_worth_saving(ms)))
        return drop_stakes()
    add_finding("frequent-open", "", ITERATION, "open", "", ms,
        opens < 100 ? "A rank made " counted(changes, "call") " that look up, make, rename or delete files and folders. " \
                      "Keep fewer files, and remember what has been looked up." : \
        "A rank opened " counted(files, "file") (again ? " " counted(opens, "time") : "") ", for " \
        size_text(int((Job["bytes"] + Job["read_bytes"]) / SourceRanks["summary"] / opens)) " each time. " \
        (again ? "Keep " (files > 1 ? "them" : "it") " open, and call " \
                 for_api(main_api(), "H5Fopen", "nc_open", "ncmpi_open", "Open", "MPI_File_open", "open") " once for a dump at most." : \
         "Put the data into fewer and larger files."))
}
