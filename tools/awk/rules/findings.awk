# The list of findings, to which each rule adds, and the time that they have claimed.
#
# A finding's ms estimates what its fix would save. A rule takes that as stakes in the rows of phases
# and layers, and what one finding has claimed is gone for the next. A false accusation is as bad as a
# miss, so every rule has a floor. docs/findings.md lists them.
#
# Globals
#   Finding   (i, what) -> its "id", "rank", "ranks" (a list), "item", "phase", "iteration", "ms" and
#             "text"; there are Findings. Of one about waiting also the rank that was "latest", the
#             "wait item" and "wait phase" in which the others were, and the "loss item" and "loss phase" in
#             which it was meanwhile
#   Staked    an item, or (item, phase or layer) -> the time that the rule at work has taken; "metadata"
#             has all that is not in moving data
#   Claimed   the same for the findings so far

function add_finding(id, rank, item, phase, iteration, ms, text, ranks,    key) {
    Finding[++Findings, "id"] = id
    Finding[Findings, "rank"] = rank
    Finding[Findings, "ranks"] = ranks == "" ? rank : ranks
    Finding[Findings, "item"] = item
    Finding[Findings, "phase"] = phase
    Finding[Findings, "iteration"] = iteration
    Finding[Findings, "ms"] = ms + 0
    Finding[Findings, "text"] = text
    for (key in Staked)
        Claimed[key] += Staked[key]
    drop_stakes()
}

# Adds to the latest finding.
function note_waiting(latest, wait, loss) {
    Finding[Findings, "latest"] = latest
    Finding[Findings, "wait item"] = wait["item"]
    Finding[Findings, "wait phase"] = wait["phase"]
    Finding[Findings, "loss item"] = loss["item"]
    Finding[Findings, "loss phase"] = loss["phase"]
}

# Returns 0.
function drop_stakes() {
    clear(Staked)
    return 0
}

function taken(key) {
    return (key in Claimed ? Claimed[key] : 0) + (key in Staked ? Staked[key] : 0)
}

# Takes that share of what is left of a rank's time in a phase or layer, and returns it.
function stake(item, what, share) {
    return stake_up_to(item, what, share * (row_mean(row_key(Widest, item, what)) - taken(item SUBSEP what)))
}

function stake_up_to(item, what, ms,    row) {
    if (!has_row(row = row_key(Widest, item, what)))
        return 0
    ms = max(min(min(ms, row_mean(row) - taken(item SUBSEP what)), all_ms_of(item) - taken(item)), 0)
    Staked[item, what] += ms
    Staked[item] += ms
    if (what ~ /(open|setup|define|sync|lock|close|meta)$/ || (item == ITERATION && what ~ / /))
        Staked["metadata"] += ms
    return ms
}

# The same for each of the item's layers that matches.
function stake_layers(item, layers, share,    i, ms) {
    for (i = 1; i <= layer_count(item); i++)
        if (Layer[item, i] ~ layers)
            ms += stake(item, Layer[item, i], share)
    return ms + 0
}

function stake_output(item, share,    phase, ms) {
    for (phase = OPEN; phase <= CLOSE; phase++)
        ms += stake(item, PhaseName[phase], share)
    return ms
}

# A plain file's opening is among its layers and not its phases, and so is a shared call for the iteration.
function all_ms_of(item,    phase, ms) {
    for (phase = OPEN; phase <= READ; phase++)
        ms += phase == BETWEEN ? 0 : row_mean(row_key(Widest, item, PhaseName[phase]))
    return max(ms, layer_sum(item, ".", "ms"))
}

function cost_text(ms, source) {
    return duration(ms) " (" percent(min(ms, output_ms(source)), output_ms(source)) " of dump time)"
}

# The floor for what may be so by design.
function costs_the_run(ms) {
    return ms >= 150 && ms >= 0.10 * max(Job["run_ms"], Job["ms"])
}

# The floor for what bytes and counts show to be in vain, which a busy machine cannot feign.
function is_worth_saving(ms) {
    return ms >= 20 && ms >= 0.15 * (Job["ms"] + Job["read_ms"]) && ms >= 0.01 * Job["run_ms"]
}

# Times of different names may be those of different ranks, at once.
function within_job(ms) {
    return min(ms, Job["ms"] + Job["read_ms"])
}

function has_finding(id,    i) {
    for (i = 1; i <= Findings; i++)
        if (Finding[i, "id"] == id)
            return 1
    return 0
}

# The name that took longest to write, other than a plain file; or RUN.
function slowest_name(    item, top) {
    for (item = 1; item <= Items; item++)
        if (is_written(item) && ItemKind[item] != "file" && (!top || item_ms(Widest, item) > item_ms(Widest, top)))
            top = item
    return top ? top : RUN
}

# Chooses among texts by the API that the program called.
function for_api(api, hdf5, netcdf, pnetcdf, adios2, mpi_io, other) {
    return api == "hdf5" ? hdf5 : api == "netcdf" ? netcdf : api == "pnetcdf" ? pnetcdf : api == "adios2" ? adios2 : \
           api == "mpi-io" ? mpi_io : other
}
