#!/bin/sh
# MPI time lands in its category and on its rank, and a job's ranks make one run.
# shellcheck source=tests/preload/lib.sh
. "$(dirname "$0")/lib.sh"
need mpi

run mpi_run 1 "$programs/stats"
if ! have tracer; then
    is "compiled out, the statistics calls link and give 0" "$status $stdout" \
        "0 0 0 0 0 0 0 0 0 total 0 timed 0 misuse 0 0"
    done_testing
    exit
fi
need_modules
counted="1 1 1 2 2 3 1 2 total 2 timed 1 misuse -1 0"
is "a linked program can disable, suspend, reset and read, also by MPI_Pcontrol" "$status $stdout" "0 $counted"
like "an unknown category is answered with the known ones" "$stderr" '"barriers" is not .* point-to-point'
is "the library's own communication is not counted, and a flush's is told apart" \
    "$(total mpi,total,total calls) $(total mpi-in-flush,barrier,total calls)" "2 1"
traced_job 1 "$programs/stats"
is "under iotimes run, its calls are not counted twice" "$status $stdout" "0 $counted"

traced_job 2 --per-rank "$programs/delays"
is "an unedited job makes one run of all ranks" "$(told) $(runs) $(total run,,total ranks)" "0 1 2"
waiting=1
for category in all-to-all broadcast reduce gather scatter barrier probe request wait point-to-point file; do
    is "rank $waiting waits in $category" "$(total "mpi,$category,total" max_rank)" $waiting
    # Polling spends part of its time outside MPI.
    at_least "for the planted time" "$(total "mpi,$category,total" max_s)" \
        "$([ $category = request ] && echo 0.02 || echo 0.1)"
    waiting=$((1 - waiting))
done
is "every call is counted once, nonblocking ones too" \
    "$(total mpi,barrier,total calls) $(total mpi,reduce,total calls) $(total mpi,file,total calls)" "4 2 2"
is "the total is their sum" "$(total mpi,total,total calls)" \
    "$(awk -F , '$1 == "mpi" && $2 != "total" { calls += $4 } END { print calls }' $latest/summary.csv)"
for level in summary times counts; do
    like "the report's level $level shows them" "$("$iotimes" report --mpi $level 2>&1)" 'barrier'
done

traced_job 2 "$programs/newer"
is "the calls of MPI 4 count, whatever MPI_VERSION says" "$(told) $(total mpi,total,total calls)" "0 $((2 * stdout))"
rm -rf iotimes-out
run mpi_run 2 "$programs/newer-linked"
is "in a linked program too" "$(told) $(total mpi,total,total calls)" "0 $((2 * stdout))"

if [ -x "$programs/fortran" ]; then
    for module in f08 old; do
        traced_job 2 "$programs/fortran" $module
        is "Fortran calls count once, with MPI started by the $module module" \
            "$(told) $(grep '^mpi,' $latest/summary.csv | cut -d , -f 2,4,6 | xargs)" \
            "0 barrier,4,2 file,8,2 reduce,4,2 total,18,2 wait,2,2"
    done
    ok "and their strings arrive whole" test -f old.file -a -f new.file
else
    skip "Fortran calls count once" "needs MPI's Fortran modules"
fi

if ! have hdf5; then
    done_testing
    exit
fi

export LATER=1
traced_job 3 "$programs/parallel"
unset LATER
is "a parallel HDF5 job makes one run" "$(told) $(runs)" "0 1"
is "with every rank's bytes" "$(total dataset,/exact,flush calls bytes ranks)" "6 480 3"
is "and a rank's own empty file is no dump" "$(total job,,output bytes) $(grep -c '^dump,log' $latest/summary.csv)" "720 0"
# From 1.14 on, HDF5 converts collectively unless selection I/O is off, and names that too.
like "a write that was not collective is in the summary, and no other" \
    "$(grep ^not-collective $latest/summary.csv | cut -d , -f 2-6 | xargs)" \
    '^/narrowed,type conversion(; selection I/O is not possible)?,6,240,3$'
is "and in the trace" "$(events | grep -c '^Not collective: type conversion')" 2
at_least "waiting for a late rank is MPI time inside the flush" "$(total mpi-in-flush,total,total max_s)" 0.9
like "the report names that rank" "$("$iotimes" report --format json | tr -d ' \n')" '"id":"late-rank","rank":2,'

for option in --no-mpi --no-collectives; do
    traced_job 2 $option "$programs/parallel"
    is "with $option there is one run, with a summary of all ranks" "$(told) $(runs) $(total run,,total ranks)" "0 1 2"
done

traced_job 2 "$programs/linked"
is "a program that starts its own runs keeps them" "$(told) $(runs) $(total run,,total ranks)" "0 2 1"
is "its dump is not traced twice, and its other output is traced" "$(written)" "0 dataset /state 0 800
7 field E 0 800"
unlike "no iteration is left unfinished" "$(answer "$iotimes" report)" incomplete

# Rank 1 stays away until there is a file "arrive".
rm -rf iotimes-out
mpi_run 2 "$iotimes" run --stall 0.2 "$programs/parallel" arrive >hung.log 2>&1 &
while kill -0 $! 2>/dev/null && ! { grep -qs 'stall: rank=0 .* phase=open' hung.log &&
    grep -qs 'Opening file' $latest/trace.0.txt; }; do
    sleep 0.1
done
is "a rank that hangs while it opens a file shows that" "$(events | tail -n 1)" "Opening file a.h5"
like "also in its stall line" "$(cat hung.log)" 'stall: rank=0 .* phase=open'
: >arrive
wait $!
is "and the job ends when the other arrives" $? 0

dump() {
    rm -rf iotimes-out dump
    run mpi_run 2 "$@" "$IOT_BUILD/tools/iotimes-dump" --cells 4x4x4 --particles 10 --iterations 2 --output dump
    echo "$status $(runs)"
    events | sed -n '/^Beginning iteration/,/^Done/p'
}
bare=$(dump)
like "the plugin traces itself" "$(echo "$bare" | xargs)" '^0 1 .*Beginning iteration'
is "and is not traced twice" "$(dump "$iotimes" run)" "$bare"
is "its partial files go by their final names" "$(total 'files,dump/simData_#.h5,output' count)" 2
is "nor are its files counted again" "$(dumps phase | xargs) $(moved flush | grep -c h5)" "whole,whole 0"

if ! have sanitizer; then
    traced_job 2 sh -c "$programs/parallel; true"
    is "ranks may be started by a script" "$(told) $(runs) $(total mpi,file,total ranks)" "0 1 2"
    LD_PRELOAD=$programs/.libs/tool.so traced_job 1 "$programs/stats"
    is "another preloaded tool sees the MPI calls too" "$(echo "$stdout" | grep -c 'tool: barrier')" 8
    LD_PRELOAD=$programs/.libs/tool.so traced_job 2 "$programs/newer"
    is "and is not taken for another MPI" "$(told) $(total mpi,barrier,total calls ranks)" "0 2 2"
fi
done_testing
