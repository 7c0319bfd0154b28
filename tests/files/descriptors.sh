#!/bin/sh
# Descriptors are followed from process to process, and whatever is no file is left out.
# shellcheck source=tests/files/lib.sh
. "$(dirname "$0")/lib.sh"
descriptors=$programs/descriptors

# as_held DESCRIPTION SCENARIO checks the job's bytes, and each data file's, against their sizes.
as_held() {
    scenario descriptors "$2"
    is "$1" "$(told) $(total job,,output bytes) $(stored | sed 's|.*/||' | by_pattern)" \
        "0 $(size ./*.dat) $(sizes ./*.dat)"
}

if have thread_sanitizer; then
    skip "a forked child's writes count" "ThreadSanitizer allows it no thread"
else
    as_held "a forked child's writes count, and its close leaves the parent's descriptor" forks
fi
as_held "so do a spawned one's, to a file that was opened for it" spawns
as_held "a descriptor keeps its file across an exec" execs
is "and its name" "$(patterns)" inherited.dat
as_held "a closed file's number counts no more once a pipe or socket has it" reuses
is "not for reading either" "$(total job,,read bytes)" 0

for way in each at-once; do
    if have sanitizer; then
        skip "a program may close all descriptors ($way)" "behind a sanitizer's close, ours cannot tell who calls"
    else
        IOT_TIMEOUT=20 as_held "a program may close all descriptors ($way) while the background thread opens its own" sweeps-$way
    fi
done

scenario descriptors one-file no-files
is "pipes, FIFOs, sockets, terminals, devices, /proc, /sys and memory are left out, under any name" \
    "$(told) $(patterns) $(total job,,output calls bytes) $(total job,,read bytes)" "0 real.dat 1 100000 0"
scenario descriptors lookalikes
is "files that only have such names are not" "$(told) $(patterns)" "0 dev/null proc/status sys/summary.csv"

afresh
traced --flush-ms 0 --per-rank "$descriptors" one-file
is "our own files are left out" "$(told) $(patterns) $(grep -c iotimes-out $latest/summary.csv)" "0 real.dat 0"

scenario descriptors one-file maps
is "mapped files are named" "$(told) $(sums files '.*' mapped calls bytes | xargs)" \
    "0 mapped.dat 1 100000 viewed.dat 1 100000"
is "and add no bytes" "$(total job,,output bytes) $(total job,,read bytes)" "100000 0"
like "the report says that they are not measured" "$("$iotimes" report | tr -s '\n ' ' ')" 'mapped.*not measured'

if ! have mpi; then
    skip "MPI's own files are left out" "needs MPI"
    done_testing
    exit
fi
afresh
traced_job 2 "$programs/ranks" no-file
is "MPI's own files are left out" "$(told) $(total job,,output calls bytes) $(total run,,total ranks)" "0 0 0 2"
is "also those that it maps" "$(sums files '.*' mapped calls)" none
traced_job 2 "$programs/ranks" mpi-io
is "and those of MPI-IO" "$(told) $(sums files '.*' output bytes | grep -v ' 0$') $(total job,,output calls bytes)" \
    "0 out.#.dat 600000 3 600000"
afresh
traced_job 2 "$programs/ranks" shared-file
is "a file that all ranks write is one dump, and one file" \
    "$(told) $(dumps ranks bytes) $(sums files 'out.*' output ranks count)" "0 2 200000,2 200000,2 200000 out.#.dat 2 3"
traced_job 2 "$programs/ranks" own-files
is "a file for each rank is one dump too" "$(told) $(dumps ranks bytes) $(sums files 'out.*' output ranks count)" \
    "0 2 200000,2 200000,2 200000 out.#.dat.rank# 2 6"
done_testing
