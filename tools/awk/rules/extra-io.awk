# The finding extra-io: far more is stored or read than the program handed over or asked for, and why.
#
# Globals
#   Vain   (cause, what) -> the "ms" and the "extra" and "wanted" bytes of the names that have that cause,
#          how many "names" those are, and the "item" that lost most

function find_extra_io(    cause, i, item) {
    for (i = has_layers() ? split("fill header sieving scattered chunk", cause, " ") : 0; i > 0; i--) {
        for (item = ITERATION; item <= Items; item++)
            if (has_phases(item) && cause_of_extra(item) == cause[i])
                add_vain(cause[i], item)
        if (is_worth_saving(Vain[cause[i], "ms"] + 0))
            add_extra_io(cause[i], Vain[cause[i], "item"])
        drop_stakes()
    }
}

# A cache or a shared call stores one name's bytes under another, so the job as a whole must have them too.
function extra_bytes(item, op) {
    return max(min(layer_sum(item, "^(posix|stdio) " op, "bytes") - row_bytes(row_key("summary", item, op == "write" ? "flush" : "read")),
                   system_total(op, "bytes") - Job[op == "write" ? "bytes" : "read_bytes"]), 0)
}

function wanted_bytes(item) {
    return item == ITERATION ? Job["bytes"] + Job["read_bytes"] : \
           row_bytes(row_key("summary", item, "flush")) + row_bytes(row_key("summary", item, "read"))
}

function cause_of_extra(item,    api, stored, loaded, writes, reads) {
    if ((api = item == ITERATION ? main_api() : item_api(item)) !~ /^(hdf5|netcdf|pnetcdf|mpi-io)$/)
        return ""
    writes = row_calls(row_key("summary", item, "flush"))
    reads = layer_sum(item, "^(posix|stdio) read", "calls")
    stored = extra_bytes(item, "write")
    loaded = extra_bytes(item, "read")
    if (item != ITERATION && writes > 3 && reads >= writes / 2 && loaded >= 65536 && pattern_fact("filter") != "" &&
        pattern_fact("chunk_bytes") >= 2 * wanted_bytes(item) / writes)
        return "chunk"
    # What comes in small pieces is metadata, which a cache evicts under whichever name is at work.
    if (max(stored, loaded) < max(wanted_bytes(item) / 2, 262144) ||
        stored + loaded < 1024 * (layer_sum(item, "^(posix|stdio) write", "calls") + reads))
        return ""
    # A copy has to read what it writes.
    if (api == "hdf5" && writes && !row_calls(row_key("summary", item, "read")) && stored < loaded / 10 &&
        loaded <= 1.1 * wanted_bytes(item) && wanted_bytes(item) >= 65536 * writes)
        return ""
    if (item == ITERATION && pattern_fact("header") != "")
        return "header"
    if (is_filling(item, api, stored, loaded, reads))
        return "fill"
    if (!reads || (item == ITERATION && api != "pnetcdf"))
        return ""
    # Classic netCDF reads back, once, the blocks that it has filled.
    if (item != ITERATION && api == "netcdf" && max(stored, loaded) < 1.5 * wanted_bytes(item) && cause_of_extra(ITERATION) == "fill")
        return "fill"
    return layer_sum(item, "^mpi-io ", "calls") ? "sieving" : "scattered"
}

# All is stored twice, in large pieces. What MPI-IO adds is not among its own bytes, and only classic
# netCDF reads a block before it writes into it again.
function is_filling(item, api, stored, loaded, reads) {
    if (api != "mpi-io" && item != ITERATION && layer_sum(item, "^mpi-io write", "bytes") >= 1.5 * wanted_bytes(item))
        return 1
    if (api == "mpi-io" || stored < loaded / 2 || stored > 1.5 * wanted_bytes(item) ||
        stored < 2048 * layer_sum(item, "^posix write", "calls") || (item == ITERATION && api == "hdf5"))
        return 0
    return loaded < stored / 10 && reads < layer_sum(item, "^posix write", "calls") / 2 ||
           !layer_sum(item, "^(hdf5|mpi-io) ", "calls")
}

function add_vain(cause, item,    extra, share, ms) {
    extra = extra_bytes(item, "write") + extra_bytes(item, "read")
    share = extra / max(layer_sum(item, "^(posix|stdio) (write|read)", "bytes"), 1)
    if (cause == "chunk")
        ms = stake(item, "flush", 1 - wanted_bytes(item) / row_calls(row_key("summary", item, "flush")) / pattern_fact("chunk_bytes"))
    else
        ms = stake_layers(item, " (write|read)$", share) + stake_layers(item, item == ITERATION ? "^(p?netcdf meta|posix lock)" : " (lock|define)$", 1)
    Vain[cause, "ms"] += ms
    Vain[cause, "extra"] += extra
    Vain[cause, "wanted"] = min(Vain[cause, "wanted"] + wanted_bytes(item), wanted_bytes(ITERATION))
    if (!Vain[cause, "names"]++ || ms > Vain[cause, "most"]) {
        Vain[cause, "most"] = ms
        Vain[cause, "item"] = item
    }
}

function add_extra_io(cause, item,    api) {
    api = item == ITERATION ? main_api() : item_api(item)
    add_finding("extra-io", "", item == ITERATION ? RUN : item, cause ~ /fill|header/ ? "setup" : row_calls(row_key("summary", item, "flush")) ? "flush" : "read", "",
        within_job(Vain[cause, "ms"]),
        "For " size_text(Vain[cause, "wanted"]) " of " (item == ITERATION ? "data" : item_text(item) and_others(Vain[cause, "names"] - 1)) \
        ", the file system moved " (cause == "chunk" ? "the same chunks again and again" : size_text(Vain[cause, "extra"]) " more") ". " \
        extra_advice(cause, api))
}

function extra_advice(cause, api) {
    if (cause == "fill")
        return "Fill values are written first, and then overwritten. Turn that off with " \
               for_api(api, "H5Pset_fill_time(H5D_FILL_TIME_NEVER)", "nc_set_fill(NC_NOFILL) or nc_def_var_fill", "ncmpi_set_fill(NC_NOFILL)") "."
    if (cause == "header")
        return "The header grew after a redef, which moves all the data. Define everything first, or leave room with " \
               (api == "pnetcdf" ? "ncmpi__enddef" : "nc__enddef") "."
    if (cause == "chunk")
        return "A chunk of " size_text(pattern_fact("chunk_bytes") + 0) " outgrows its cache, so each write reads it back and " \
               "compresses it anew. Write whole chunks, make them smaller, or enlarge the cache with " \
               (api == "netcdf" ? "nc_set_var_chunk_cache" : "H5Pset_chunk_cache (rdcc_nbytes in h5py)") "."
    if (cause == "sieving")
        return "That is data sieving: MPI-IO reads, and writes back, the gaps between a rank's pieces. Make the calls collective, with " \
               for_api(api, "H5Pset_dxpl_mpio", "nc_var_par_access", "their _all forms", "", "their _all forms") \
               ", or give each rank one contiguous block."
    return "The selections are scattered, so the library moves whole blocks or chunks for a few values each. Go along the last " \
           "dimension, or choose chunks of the shape that is moved, with " (api == "netcdf" ? "nc_def_var_chunking" : "H5Pset_chunk") "."
}
