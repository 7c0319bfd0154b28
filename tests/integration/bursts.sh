#!/bin/sh
# The quick path of watched calls, which needs the processor's counter, gives what the full one does.
# shellcheck source=tests/preload/lib.sh
. "$(dirname "$0")/../preload/lib.sh"
need tracer

# play CLOCK leaves what the summary and the trace say in CLOCK.summary and CLOCK.trace.
play() {
    IOTIMES_CLOCK=$1 run "$IOT_BUILD/tests/integration/bursts"
    grep -E '^(field|species|dataset|api|dump|job|files?),' "$latest/summary.csv" | cut -d , -f 1-5 >"$1.summary"
    "$iotimes" export --format csv | awk -F , -f "$IOT_SRC/tests/preload/written.awk" | sort >"$1.trace"
}

play system
is "the full path takes every call on the system's clock" "$(told) $stdout $(dumps iteration)" "0 0 0,1,2,3"
play counter
grep -q '"clock": "clock_gettime"' "$latest/run.json" && skip "the quick path" "needs a counter" && done_testing && exit
at_least "the quick path takes many on the counter" "$stdout" 1000
is "the summary has the same calls and bytes" "$(cat counter.summary)" "$(cat system.summary)"
is "and the trace the same bytes for each iteration and part" "$(cat counter.trace)" "$(cat system.trace)"
is "which are all that were written" "$(awk '{ sum += $5 } END { print sum }' counter.trace)" "$(total job,,output bytes)"
below "the phases take no longer than the run" \
    "$(awk -F , '$1 ~ /^(field|species|dataset|iteration)$/ && $3 != "total" { sum += $7 } END { print sum }' "$latest/summary.csv")" \
    "$(total run,,total mean_s | awk '{ print 1.001 * $1 }')"
done_testing
