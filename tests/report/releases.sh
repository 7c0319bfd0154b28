#!/bin/sh
# What "iotimes run" wrote in each format opens whole. In the first two, 2 ranks write two openPMD
# files and a restart file, which they then read. Format 1 has no reads.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/report/lib.sh
. "$IOT_SRC/tests/report/lib.sh"

sorted() {
    xargs -n 1 | LC_ALL=C sort | xargs
}

# opens FOLDER OUTPUT_MS SUMMARY_MS READ_BYTES
opens() {
    folder=$IOT_SRC/tests/report/$1
    is "$1: the traces" "$(members 'dumps unfinished_dumps bytes ms read_bytes' "$folder"/trace.*.txt)" \
        "3 0 1600000 $2 $4"
    is "$1: the summary" "$(members 'dumps bytes ms read_bytes' "$folder/summary.csv")" "3 1600000 $3 $4"
    is "$1: run.json" "$(members 'command ranks' "$folder")" '"./sim" 2'
    names='dataset,/state,320000 field,E,640000 species,e,640000'
    is "$1: the traces' names" "$(table name 1,2,9 "$folder"/trace.*.txt | sorted)" "$names"
    is "$1: the summary's" "$(table name 1,2,9 "$folder/summary.csv" | sorted)" "$names"
    is "$1: its dumps" "$(table iteration 1,4,13 "$folder")" "0,2,640000 50,2,640000 0,2,320000"
    is "$1: the export's bytes" "$(iotimes export "$folder" | awk -F, '{ sum += $9 } END { print sum }')" 1600000
    for view in report status export 'timeline -o -' "diff $folder"; do
        # shellcheck disable=SC2086 # a command and its options
        run iotimes $view "$folder"
        is "$1: ${view%% *} has no complaint" "$status $stderr" '0 '
    done
}

opens format-1-run 100 97.620667 0
opens format-2 11 10.79496 320000

# Rank 0 has every line of a fold, and rank 1 goes on until its trace stops.
folder=$IOT_SRC/tests/report/format-3
is "format-3: the folds" "$(members 'dumps bytes ms read_bytes read_ms' "$folder/trace.0.txt")" \
    "2 32000 60.03 64000 20.02"
is "format-3: their parts" "$(table part 1-3,7,8 "$folder/trace.0.txt" | sorted)" \
    'dataset,/u,0,1496,11968 dataset,/v,0,1504,12032 species,e,position/x,1000,8000'
is "format-3: the summary" "$(members 'bytes read_bytes' "$folder")" "65600 128000"
like "format-3: the stop" "$(iotimes report "$folder" | tr -s '\n ' ' ')" 'The traces stop early on rank 1,'

# The node files of a killed job, in which rank 5 of 6 has not come to the third write.
folder=$IOT_SRC/tests/report/nodes-1
is "nodes-1: every rank" "$(members 'summary_ranks traced_ranks dumps bytes' "$folder")" "6 0 2 48000"
like "nodes-1: the late one" "$(iotimes report --format json "$folder" | tr -d ' \n')" '"id":"late-rank","rank":5,'
is "nodes-1: their places" "$(iotimes status --format csv "$folder" | sed 1d | cut -d, -f1,5,7,8 | xargs)" \
    "5,,between,2 0-4,/B,flush,3"
done_testing
