#!/bin/sh
# 64 real ranks on 8 simulated nodes.
# shellcheck source=tests/faults/lib.sh
. "$(dirname "$0")/lib.sh"

need mpi

files=$IOT_N
have_files 8 && files=8
expected=$(seq 0 $((files - 1)) | awk -v n="$files" '{ print int($1 * 8 / n) * 8 }')
if [ "$IOT_MPI_FAMILY" = mpich ]; then
    export MPIR_CVAR_NUM_CLIQUES=8 MPIR_CVAR_CLIQUES_BY_BLOCK=1
fi

# Rank 37 has a clock of its own, and rank 21 a disk that it never needs.
with IOTIMES_RANKS=node IOTIMES_PER_RANK=1 IOT_TIMEOUT=300 mpi_job 64 MPI_Init 37:shift-clock=500 \
    21:fail=mkdir,EROFS mpi-init dumps=2 summary sign MPI_Finalize
is "the job finishes without a warning" "$status $(warnings)" "0 0"
if [ "$IOT_MPI_FAMILY" = mpich ]; then
    is "the first ranks of nodes spread over the job are traced" \
        "$(find $folder/ -name 'trace.*' | sed 's/.*trace\.\([0-9]*\)\.txt/\1/' | sort -n)" "$expected"
else
    skip "ranks of different nodes are traced" "only MPICH simulates nodes"
fi
is "every trace is complete" "$(for file in "$folder"/trace.*; do audit "$file"; done | sort -u)" \
    "events=18 dropped=0 finished"
is "the summary covers all ranks" "$(total field,E,flush) $(total field,signed,flush)" \
    "128,384000,64 64,2016000,64"
is "with the least and most bytes, and who had them" \
    "$(grep '^field,signed,flush,' $folder/summary.csv | cut -d, -f14-17)" 0,0,63000,63
is "and each rank's own region" "$(awk -F , '$2 == "rank-" $9 && $6 == 1' $folder/summary.csv | grep -c .)" 64
is "ranks.csv has every rank, in order" \
    "$(awk -F , '$3 == "signed" && $4 == "flush" { print $1 }' $folder/ranks.csv)" "$(seq 0 63)"
like "the report tells how many ranks were traced" "$(iotimes report)" 'of 64 ranks'

# Rank 45 is late for three dumps. Rank 53 never comes to the fourth, and then all are killed.
unset MPIR_CVAR_NUM_CLIQUES MPIR_CVAR_CLIQUES_BY_BLOCK
rm -rf iotimes-out
IOTIMES_MAX_FILES=1 IOT_TIMEOUT=300 mpi_run 64 sh -c 'echo $$ >>pids; exec "$@"' sh "$programs/mpi-job" MPI_Init \
    per-node=8 mpi-init barrier late=45 late=45 late=45 53:sleep=300000 enter-flush=B sleep=300000 >/dev/null 2>&1 &
hung='rank 53 <- the odd one out in the program, since writing iteration 2,.* ranks 0-52,54-63 \(63\) in flush of field B'
await "status names a hung rank that has no trace, while the job runs" says "The job is alive.* $hung" iotimes status
xargs kill -KILL <pids 2>/dev/null
wait
await "and after SIGKILL" says "The job is dead.* $hung" iotimes status
is "there is a file for each node" "$(files_in_use)" "NODE NODE NODE NODE NODE NODE NODE NODE run.json trace.0.txt"
is "the report has the bytes that every rank has finished" "$(figures summary_ranks dumps bytes)" "64 3 $((64 * 3000))"
like "and names the late rank" "$(iotimes report --format json | tr -d ' \n')" '"id":"late-rank","rank":45,'

done_testing
