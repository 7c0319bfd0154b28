#!/bin/sh
# Clocks that are set, or that differ between hosts, do not bend the times.
# shellcheck source=tests/faults/lib.sh
. "$(dirname "$0")/lib.sh"

# longest prints the largest delta.
longest() {
    awk -F '\t' '/^[0-9]/ && $2 > most { most = $2 } END { print NR ? most + 0 : "no trace" }' $trace
}

for clock in auto system; do
    with IOTIMES_CLOCK=$clock faulty_job init enter-flush=B flush shift-clock=-3600 flush leave-flush \
        threads=2,5 shift-clock=7200 flush dumps=1
    is "$clock: a system clock that is set back, then forward, gives no negative delta" "$(audit)" \
        "events=38 dropped=0 finished"
    ok "$clock: nor an hour in a phase" test "$(longest)" -lt 60000
    is "$clock: and both steps are noted" \
        "$(awk -F = '/^# clock step_ms/ { printf "%.0f ", $2 / 1000 }' $trace)" "-3600 3600 "
done
like "the totals have no hour either" "$(grep '^run,,total' $folder/summary.csv)" \
    '^run,,total,1,0,1,[0-9]{1,2}\.'

if have mpi && have_files 4; then
    # Rank 3 gets its offset through rank 2.
    mpi_job 4 MPI_Init 0:shift-clock=100 1:shift-clock=-500 2:shift-clock=800 3:shift-clock=100 \
        mpi-init barrier dumps=1 MPI_Finalize
    is "each rank measures its clock's offset to rank 0's" "$(cat $folder/trace.?.txt |
        awk -F 'clock_offset_us=' 'NF > 1 { printf "%.0f ", int($2 / 1e6 + 1000.5) - 1000 }')" \
        "0 -600 700 0 "
    # spread prints how many times it is given, and whether they lie within 30 s.
    spread() {
        sort -n | awk -v unit="$1" 'NR == 1 { first = $1 }
            END { print NR, ($1 - first < 30 * unit ? "aligned" : "apart") }'
    }
    is "the traces keep their hosts' times" "$(grep -h Beginning $folder/trace.?.txt | spread 1000)" \
        "4 apart"
    is "the export aligns them" "$(iotimes export --format csv |
        awk -F , '$6 == "open" { print $7 }' | spread 1000)" "4 aligned"
    # In the page's data, a line for `open` has 1, two numbers, and its start unless that is 0.
    is "so does the timeline" "$(iotimes timeline -o - |
        awk -F '[ ]' '/^1 [0-9]+ [0-9]+ / { print $4 + 0 }' | spread 1000)" "4 aligned"
    unlike "the report blames no rank for being minutes late" \
        "$(answer iotimes report --format json)" '"ms": *[0-9]{6}'
else
    skip "ranks whose clocks differ are aligned" "needs MPI and 4 trace files"
fi

done_testing
