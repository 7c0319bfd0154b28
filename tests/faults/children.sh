#!/bin/sh
# The children of a linked program count into its run, however they end.
# shellcheck source=tests/faults/lib.sh
. "$(dirname "$0")/lib.sh"

# counts DESCRIPTION DUMPS CHILDREN
counts() {
    is "$1" "$status $(warnings) $(find iotimes-out -name run.json | grep -c .) $(total field,E,flush) $(
        total job,,children) $(audit) $(iotimes report | grep -c incomplete)" \
        "0 0 1 $2,$(($2 * 3000)),1 $3,0,1 events=7 dropped=0 finished 0"
}

job init dumps=1 sleep=100 "sh='$programs/job' init dumps=2 && '$programs/job' dumps=3"
counts "a program that it starts is no rank, and takes no folder" 6 2
is "and each of their dumps is one" "$(figures dumps)" 6
is "the end leaves the usual files" "$(files)" "run.json summary.csv trace.0.txt"
job init dumps=1 "sh=for i in \$(seq 40); do '$programs/job' init dumps=1; done"
counts "any number may come and go" 41 40
job init dumps=1 "sh=IOTIMES_RUN_ID=apart '$programs/job' init dumps=2"
is "one with a run id of its own has a run of its own" "$status $(grep -c '^field,E,flush,2,' iotimes-out/apart/summary.csv)" "0 1"

if have thread_sanitizer; then
    skip "forked children count" "ThreadSanitizer allows them no thread"
    done_testing
    exit
fi
job init flush dumps=1 fork child:dumps=2 child:_exit=0 reap
counts "a forked child counts, and may end with _exit" 3 1
job init flush dumps=1 fork child:dumps=5000 child:_exit=0 reap
is "the bytes are exact even if it ends in the middle of a burst" "$(figures bytes)" 15003000
job dumps=1 fork child:dumps=2 reap init
counts "also before iotimes_init" 3 1
job init flush enter-flush=B fork child:dumps=1 child:_exit=0 reap leave-flush
is "it leaves its parent's open dump alone" "$(total field,B,flush) $(figures unfinished_dumps)" "1,6000,1 0"
job init flush enter-flush=B file=plot.h5 leave-flush fork child:enter-flush=B child:file=chk.h5 child:exit=0 reap
is "a dump that it does not finish has its file's name" \
    "$(grep '^dump,' iotimes-out/latest/summary.csv | cut -d , -f 2 | sort | xargs)" "chk.h5 plot.h5"
job init flush dumps=1 fork child:sleep=500 child:dumps=2 child:exit=0 finalize
await "one that outlives its parent is added afterwards" says '^3,9000,1 $' total field,E,flush

# shellcheck disable=SC2016 # for the job's shell
job init flush fork child:dumps=1 'child:sh=echo $PPID >child' child:sleep=120000 'until=test -s child' dumps=10 finalize
is "the run is whole while a child lives on" "$(total field,E,flush)" 11,33000,1
# That gives it time to take over the node's file.
sleep 1.2
kill "$(cat child)"
await "the child ends" sh -c "! grep -qs '^State:.[^Z]' /proc/$(cat child)/task/*/status"
like "and when a signal has ended that" "$(figures bytes) $(iotimes status | xargs)" '^33000 .*The job has ended'

if have mpi && ! have sanitizer; then
    mpi_job 2 MPI_Init mpi-init dumps=1 1:fork child:dumps=2 child:_exit=0 1:reap MPI_Finalize
    is "a rank's child is in the summary of all ranks, as that rank" \
        "$status $(grep '^field,E,flush,' $folder/summary.csv | cut -d, -f4-6,16,17) $(files | grep -c NODE)" \
        "0 4,12000,2,9000,1 0"
fi
done_testing
