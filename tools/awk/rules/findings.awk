# The list of findings, to which each rule adds.
#
# A false accusation is as bad as a miss. So every rule that rests on times has a floor, below which
# a busy machine could be the cause, and a share of the dump time, below which it does not matter.
# docs/report.md lists them.
#
# Globals
#   Finding   (i, what) -> its "id", "rank", "ranks" (a list), "item", "phase", "iteration", "ms" and
#             "text"; there are Findings

function add_finding(id, rank, item, phase, iteration, ms, text, ranks) {
    Finding[++Findings, "id"] = id
    Finding[Findings, "rank"] = rank
    Finding[Findings, "ranks"] = ranks == "" ? rank : ranks
    Finding[Findings, "item"] = item
    Finding[Findings, "phase"] = phase
    Finding[Findings, "iteration"] = iteration
    Finding[Findings, "ms"] = ms + 0
    Finding[Findings, "text"] = text
}

function cost_text(ms, source) {
    return duration(ms) " (" percent(min(ms, output_ms(source)), output_ms(source)) " of dump time)"
}

function costs_the_run(ms) {
    return ms >= 150 && ms >= 0.10 * max(Job["run_ms"], Job["ms"])
}

function has_finding(id,    i) {
    for (i = 1; i <= Findings; i++)
        if (Finding[i, "id"] == id)
            return 1
    return 0
}
