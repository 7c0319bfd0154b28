#!/bin/sh
# However a job ends, its trace says how far it came.
# shellcheck source=tests/faults/lib.sh
. "$(dirname "$0")/lib.sh"

# The kernel ends a process that is out of memory with SIGKILL too.
deaths='SIGKILL,kill=9,137 SIGTERM,kill=15,143 abort,kill=6,134 crash,crash,139'
for death in $deaths; do
    command=${death#*,}
    aside "${death%%,*}" start job init dumps=3 enter-flush=B sleep=1500 "${command%,*}"
done
have mpi && aside MPI_Abort mpi_run 2 "$programs/mpi-job" MPI_Init mpi-init dumps=3 enter-flush=B \
    barrier sleep=1500 1:MPI_Abort=7 sleep=60000
wait
for death in $deaths; do
    collect "${death%%,*}"
    is "${death%%,*}: the job dies as it would without the library" "$status" "${death##*,}"
    is "${death%%,*}: every event is there, up to the phase it was stuck in" \
        "$(audit), $(last_event)" "events=25 dropped=0 unfinished, Component 2 flush"
done
like "run.json of a killed job is there" "$(cat $folder/run.json)" '"state": "running"'
like "iotimes status names the phase" "$(iotimes status)" 'flush.*B|B.*flush'
if have mpi; then
    collect MPI_Abort
    is "MPI_Abort: the job ends with the program's code" "$status" 7
    like "MPI_Abort: the rank that the launcher kills has every event" "$(audit), $(last_event)" \
        '^events=25 dropped=0 .*, Component 2 flush$'
fi
cd "$IOT_SCRATCH" || exit

job init dumps=1 "until=grep -qs Done $trace" \
    "sh=timeout 60 tail -n +1 -f $trace >followed 2>&1 & echo \$! >follower" \
    'until=grep -q Done followed' enter-flush=B 'until=grep -q "2 flush" followed' kill=9
kill "$(cat follower)"
is "tail -f follows a running job" "$(audit followed)" "events=11 dropped=0 unfinished"

with IOTIMES_FLUSH_MS=0 job dumps=1 init threads=4,50 enter-flush=B kill=9
is "with IOTIMES_FLUSH_MS=0, a kill loses no event whose call returned" "$(audit)" \
    "events=239 dropped=0 unfinished"
with IOTIMES_FLUSH_MS=2147483647 job init flush dumps=1 flush dumps=1 sleep=200 kill=9
is "with the longest IOTIMES_FLUSH_MS, only iotimes_flush writes" "$(audit)" \
    "events=7 dropped=0 unfinished"

mkdir simulation
with IOTIMES_STALL_S=100 faulty_job stall=lookup describe-output=simulation init \
    await-stall=lookup enter-flush=B "until=grep -qs '2 flush' $trace" exit=3
is "a hang of the simulation's own file system holds up neither the trace nor the exit" \
    "$status $(audit)" "3 events=4 dropped=0 finished"

job init dumps=3 enter-flush=B exit=3
is "exit() without finalizing keeps its status and loses nothing" "$status $(audit)" \
    "3 events=25 dropped=0 finished"
is "and leaves the totals" "$(total field,E,flush)" 3,9000,1
like "and run.json says how it ended" "$(cat $folder/run.json)" '"state": "exited"'
job at-exit=dumps=2 init dumps=1
is "what exit handlers record is kept" "$(audit)" "events=21 dropped=0 finished"
job init background=4 sleep=50 later=exit=3 sleep=60000
like "exit() on one thread, while others record, completes the trace" "$status $(audit)" \
    '^3 events=[0-9]+ dropped=0 finished'

if have sanitizer; then
    skip "a signal handler may call exit()" "sanitizers defer signals, and replace malloc"
    skip "a program ends with its last thread" "sanitizers have threads of their own"
else
    for inside in malloc totals; do
        results=$(for _ in 1 2 3 4 5; do
            with IOTIMES_FLUSH_MS=100000 job init flush dumps=3 exit-inside=$inside
            echo "$status $(audit) $(total field,E,flush)"
        done | sort -u)
        is "exit() from a signal handler that interrupts $inside neither hangs nor loses anything" \
            "$results" "42 events=21 dropped=0 finished 3,9000,1"
    done
    with IOTIMES_STALL_S=100 job init dumps=1 later=dumps=2 pthread-exit
    is "after pthread_exit in main, the program ends with its last thread" "$status $(audit)" \
        "0 events=21 dropped=0 finished"
fi

job print-signals init dumps=1 flush print-signals finalize print-signals
is "signal handlers and the signal mask stay the program's" "$(echo "$stdout" | uniq -c | awk '{ print $1 }')" 3
with IOTIMES_STALL_S=100 job init flush await-own-signal
is "the library's threads take no signal" "$status" 0

if have mpi; then
    # Rank 1 never finalizes: it is busy until rank 0's trace is complete, or it is killed.
    mpi_job 2 MPI_Init mpi-init 1:dumps=2 "0:$(until_reported 6000)" 0:dumps=2 0:exit=0 \
        "until=grep -qs '^# end' $trace"
    is "exit() on one rank makes no collective call, and the report has both" \
        "$(audit) $(figures summary_ranks bytes)" "events=14 dropped=0 finished 2 12000"
    mpi_job 2 MPI_Init mpi-init dumps=2 summary 1:dumps=1 "0:$(until_reported 15000)" 0:dumps=1 0:exit=0 sleep=60000
    is "an earlier summary of all ranks stays, and the report goes further" \
        "$(total field,E,flush) $(figures bytes)" "4,12000,2 18000"
fi

done_testing
