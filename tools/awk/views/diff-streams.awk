# Runs that write several streams, such as plots and checkpoints. A mean over all dumps depends on how
# many each stream has, so it is compared only between runs that have them in the same proportions.
#
# Globals
#   Mix      run -> how many patterns of files its dumps have; (run, i) -> the measure of one;
#            (run, "remixed") if its proportions are not the first run's; "several" if any run has several

function is_stream(id) {
    return Measure[id, "phase"] == "output" && Measure[id, "item"] != RUN
}

function note_measure(run, id) {
    if (is_stream(id))
        Mix[run, ++Mix[run]] = id
}

# A run's only stream repeats its whole dump.
function is_redundant(id) {
    return is_stream(id) && !Mix["several"]
}

# Where each of two runs has a pattern that the other lacks, the files may only have been renamed.
function compare_streams(    run, i, id, common, differs) {
    for (run = 1; run <= Runs; run++) {
        Mix["several"] += Mix[run] > 1
        common = differs = 0
        for (i = 1; i <= Mix[run]; i++)
            if ((1, id = Mix[run, i]) in Value) {
                common++
                differs += abs(stream_share(run, id) / stream_share(1, id) - 1) > 0.01
            }
        Mix[run, "remixed"] = differs && common == min(Mix[1], Mix[run])
    }
}

function stream_share(run, id) {
    return Count[run, id] / max(RunFact[run, "dumps"], Count[run, id])
}

# A name that is in as many dumps as one stream has, in both runs, is taken to be that stream's alone.
function is_mixture(run, id,    i, stream) {
    if (!Mix[run, "remixed"] || Measure[id, "per"] != "dump" || is_stream(id))
        return 0
    if (Measure[id, "item"] == RUN)
        return 1
    for (i = 1; i <= Mix[run] && (1, id) in Value && (run, id) in Value; i++)
        if ((1, stream = Mix[run, i]) in Value && Count[1, stream] == Count[1, id] &&
            Count[run, stream] == Count[run, id])
            return 0
    return (1, id) in Value && (run, id) in Value
}

function mixture_text(    run) {
    for (run = 2; run <= Runs; run++)
        if (Mix[run, "remixed"])
            return "The runs have their streams of files in different proportions, so a mean over several " \
                   "streams tells of no change. Compare each stream's row."
    return ""
}
