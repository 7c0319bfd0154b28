# Rows: the spread over ranks of one item's phase, as summary.csv has it.
#
# Rows have a source: "summary", "traces", or one dump. Findings and tables take any of them, so
# they work the same on traced ranks, on the whole job and dump by dump.
#
# Globals
#   SourceRanks   source -> how many ranks it covers
#   Row...        row -> Ranks; sums of Ms, Lead, Bytes and Calls; Min, Max and MaxBytes, each with
#                 its Rank, and a summary's MinBytes; the Lead and Bytes of MinRank; a region's mean Self time
#   Own           (item, phase, rank, what) -> that rank's "ms" and, from a trace, "lead";
#                 OwnRank lists the "count" ranks that have any
#   Reason        (source, i, what) -> the "text", "item", "ms" and "calls" of writes that were not
#                 collective; source -> how many there are

function set_source_ranks(source, ranks) {
    SourceRanks[source] = ranks
}

function row_key(source, item, phase) {
    return source SUBSEP item SUBSEP phase
}

function has_row(row) {
    return row in RowRanks
}

# Adds a rank. Ranks come in rising order, so ties go to the lowest.
function add_to_row(row, rank, ms, lead, bytes, calls,    first) {
    first = !RowRanks[row]++
    RowMs[row] += ms
    if (lead)
        RowLead[row] += lead
    if (bytes)
        RowBytes[row] += bytes
    RowCalls[row] += calls
    if (first || ms < RowMin[row]) {
        RowMin[row] = ms
        RowMinRank[row] = rank
        RowMinRankLead[row] = lead
        RowMinRankBytes[row] = bytes
    }
    if (first || ms > RowMax[row]) {
        RowMax[row] = ms
        RowMaxRank[row] = rank
    }
    if (calls && (!(row in RowMaxBytes) || bytes > RowMaxBytes[row])) {
        RowMaxBytes[row] = bytes
        RowMaxBytesRank[row] = rank
    }
}

# From the summary's row in Csv[].
function set_row(row, ranks) {
    RowRanks[row] = ranks
    RowCalls[row] = Csv["calls"]
    RowBytes[row] = Csv["bytes"]
    RowMs[row] = 1000 * Csv["mean_s"] * ranks
    RowSelf[row] = 1000 * Csv["mean_self_s"]
    RowMin[row] = 1000 * Csv["min_s"]
    RowMinRank[row] = Csv["min_rank"]
    RowMax[row] = 1000 * Csv["max_s"]
    RowMaxRank[row] = Csv["max_rank"]
    RowMinBytes[row] = Csv["min_bytes"]
    RowMinBytesRank[row] = Csv["min_bytes_rank"]
    RowMaxBytes[row] = Csv["max_bytes"]
    RowMaxBytesRank[row] = Csv["max_bytes_rank"]
    RowLead[row] = 1000 * Csv["mean_lead_s"] * ranks
    RowMinRankLead[row] = 1000 * Csv["min_rank_lead_s"]
    RowMinRankBytes[row] = Csv["min_rank_bytes"]
}

# A row of which only the sums are known.
function set_plain_row(row, ranks, ms) {
    RowRanks[row] = ranks
    RowMs[row] = ms * ranks
    RowMin[row] = RowMax[row] = ms
    RowMaxBytes[row] = 0
}

function set_row_bytes(row, bytes) {
    RowBytes[row] = bytes
}

function scale_row(row, factor) {
    RowMs[row] *= factor
    RowMin[row] *= factor
    RowMax[row] *= factor
}

function row_calls(row) {
    return row in RowCalls ? RowCalls[row] + 0 : 0
}

function row_bytes(row) {
    return row in RowBytes ? RowBytes[row] + 0 : 0
}

# The mean over the ranks that had the row.
function row_mean(row) {
    return has_row(row) ? RowMs[row] / RowRanks[row] : 0
}

# The mean over all ranks of the source, which is what adds up.
function mean_ms(source, item, phase) {
    return (source, item, phase) in RowMs ? ratio(RowMs[source, item, phase] + 0, SourceRanks[source]) : 0
}

function output_ms(source) {
    return mean_ms(source, RUN, "output")
}

function phase_ms(source, phase,    item, ms) {
    for (item = ITERATION; item <= Items; item++)
        if (has_phases(item))
            ms += mean_ms(source, item, phase)
    return ms
}

function item_ms(source, item,    phase, ms) {
    for (phase = SETUP; phase <= OTHER; phase++)
        ms += mean_ms(source, item, PhaseName[phase])
    return ms
}

function dumps_per_rank(source,    row) {
    row = row_key(source, RUN, "output")
    return max(ratio(RowCalls[row] + 0, SourceRanks[source]), 1)
}

function note_own(item, phase, rank, ms, lead,    key) {
    if (!OwnRank["has", rank]++)
        OwnRank[++OwnRank["count"]] = rank
    Own[key = item SUBSEP phase SUBSEP rank, "ms"] = ms
    if (lead != "")
        Own[key, "lead"] = lead
}

function add_reason(source, item, text, ms, calls,    key) {
    if (!((source, item, text, "key") in Reason)) {
        key = Reason[source, item, text, "key"] = source SUBSEP (++Reason[source])
        Reason[key, "text"] = text ""
        Reason[key, "item"] = item
    }
    key = Reason[source, item, text, "key"]
    Reason[key, "ms"] += ms
    Reason[key, "calls"] += calls
}
