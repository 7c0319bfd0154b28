#!/bin/sh
# Random schedules of ranks, threads and nested calls: the report's figures are the schedule's, with
# all ranks traced, with none, and from the traces alone.
# shellcheck source=tests/faults/lib.sh
. "$(dirname "$0")/lib.sh"

# figures PATH... prints those of the report in the form in which the program prints the truth.
figures() {
    answer iotimes report --format json "$@" >report.json || return
    for key in dumps ms bytes read_ms read_bytes background_ms run_ms; do
        sed -n "s/^  \"$key\": \\(.*\\),\$/$key=\\1/p" report.json
    done | xargs
}

# shares prints how many the latest report has, and how many of them exceed 100%.
shares() {
    grep -Eo '"(output_)?share": [0-9.]+' report.json | awk '{ over += $2 > 1 } END { print (NR > 0), over }'
}

# IOT_SEEDS=1000 makes a longer search.
for seed in $(seq 1 "${IOT_SEEDS:-24}"); do
    ranks=$((1 + seed % 6))
    have_files $ranks || ranks=$((1 + seed % IOT_N))
    rm -rf iotimes-out
    run start schedule "$seed" $ranks
    truth=$stdout
    is "seed $seed, all of $ranks ranks traced" "$status$stderr $(figures $folder) $(shares)" "0 $truth 1 0"
    is "and from the traces alone" "$(figures $folder/trace.*.txt | sed 's/ run_ms.*//') $(shares)" \
        "${truth% run_ms*} 1 0"

    rm -rf iotimes-out
    with IOTIMES_RANKS=none run start schedule "$seed" $((1 + seed % 6))
    is "and none of $((1 + seed % 6))" "$status$stderr $(figures $folder) $(shares)" "0 $stdout 1 0"
    like "as in run.json" "$(cat $folder/run.json)" \
        "$(echo "$stdout" | sed 's/dumps=\([0-9]*\) .* bytes=\([0-9]*\) .*/"dumps": \1, "bytes": \2,/')"
done

done_testing
