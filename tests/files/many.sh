#!/bin/sh
# Files and children without end cost bounded memory, and their bytes stay exact. IOT_LARGE makes it a million files.
# shellcheck source=tests/files/lib.sh
. "$(dirname "$0")/lib.sh"
have sanitizer && skip_all "a sanitizer's own memory grows"
if have IOT_LARGE; then export THOUSANDS=1000; else export THOUSANDS=100; fi

scenario frugal numbered-files
is "$THOUSANDS,000 numbered files are one pattern, and the process soon stops growing" \
    "$(told)$stderr $(sums files '.*dat' output bytes)" "0 #/#.dat ${THOUSANDS}0000"
within "which counts them" "$(sum files '.*dat' output count)" "${THOUSANDS}000" 5

scenario frugal lettered-files
is "so it does with as many patterns, which keep their bytes" \
    "$(told)$stderr $(total job,,output bytes) $(sum files '.*dat|[(]other[)]' output bytes)" \
    "0 ${THOUSANDS}0000 ${THOUSANDS}0000"
at_least "most of them as (other)" "$(sum files '[(]other[)]' output bytes)" "$((THOUSANDS * 9000))"
below "and the summary stays small" "$(size $latest/summary.csv)" 1000000

if have IOT_LARGE; then
    scenario descriptors crowd
    is "thousands of short children, many at a time, all count" "$(told) $(total job,,output bytes)" "0 8192000"
else
    skip "thousands of short children, many at a time, all count" "needs IOT_LARGE"
fi
done_testing
