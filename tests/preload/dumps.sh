#!/bin/sh
# Three dumps are three dumps, with all their bytes, in each ordinary shape of output.
# shellcheck source=tests/preload/lib.sh
. "$(dirname "$0")/lib.sh"
need_modules
need hdf5 mpi

# shape DESCRIPTION BYTES_OF_A_DUMP RANKS ARGUMENT...
shape() {
    description=$1
    bytes=$2
    shift 2
    traced_job "$@"
    is "$description" "$(told) $(total job,,output calls) $(dumps bytes)" "0 3 $bytes,$bytes,$bytes"
    like "and so says run.json" "$(tr -d ' \n' <$latest/run.json)" '"dumps":3[,}]'
    like "and the report" "$(answer "$iotimes" report --format json | tr -d ' \n')" '"dumps":3[,}]'
}

dumps=$programs/dumps
shape "several files that are written together" 240000 1 "$dumps" files
shape "one file that is opened again and grows" 80000 1 "$dumps" appended
shape "numbered groups in a file that stays open" 160000 1 "$dumps" groups
is "whose names are folded" "$(moved flush | xargs)" "/step#/rho 240000 /step#/u 240000"
shape "threads that write one file" 240000 1 "$dumps" threads
shape "a small log beside the dumps" 80000 1 "$dumps" logged
is "whose bytes count all the same" "$(total job,,output bytes)" 240120
shape "one rank that writes for all" 80000 2 "$dumps" last-rank
shape "that rank untraced" 80000 2 --max-files 1 "$dumps" last-rank
is "which has its name's row" "$(existing $latest/trace.1.txt) $(moved flush)" "none /rho 240000"
shape "a file for each rank" 160000 2 "$dumps" own-files
shape "ranks that take turns in one file" 240000 3 "$dumps" turns
done_testing
