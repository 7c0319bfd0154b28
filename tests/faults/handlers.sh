#!/bin/sh
# exit() from a signal handler uses no malloc on any thread, and does not blame the disk for a lock.
# shellcheck source=tests/faults/lib.sh
. "$(dirname "$0")/lib.sh"

if have sanitizer; then
    skip "exit() from a signal handler" "sanitizers defer signals, and replace malloc"
    done_testing
    exit
fi

# ends NAME [STATE] checks a job that has made 3 dumps.
ends() {
    is "$1: the exit is silent, and leaves the trace, the totals and the end" \
        "$status $stderr$(audit) $(total field,E,flush) $(grep -c "\"${2:-exited}\"" $folder/run.json)" \
        "42 events=21 dropped=0 finished 3,9000,1 1"
}

export IOTIMES_STALL_S=100
for handler in posix sysv; do
    job init dumps=3 exit-without-malloc=$handler
    ends "$handler, in a run"
    job dumps=3 exit-without-malloc=$handler
    ends "$handler, before the run has started"
done
job dumps=3 at-exit=finalize exit-without-malloc
ends "with an exit handler that finalizes" finished
job init dumps=3 at-exit=steps=300 exit-without-malloc
is "an exit handler may record new names" "$status $stderr$(total region,kernel,total)" "42 300,0,1"

with IOTIMES_PRINT=stdout job dumps=3 exit-without-malloc
ends "with IOTIMES_PRINT"
like "and the table is printed" "$stdout" '^Output'
with IOTIMES_PRINT=stdout job dumps=3 say=first exit-without-malloc
is "after what the program has printed" "$(echo "$stdout" | head -n 1)" first

# libc frees a stack that is too large for its cache when the thread is joined.
rm -rf iotimes-out
run sh -c 'ulimit -s 100000 2>/dev/null; exec "$@"' sh "$programs/job" init dumps=3 exit-without-malloc
ends "with large stacks"

long=$(printf '%0200d' 0)
long=$long/$long/$long/$long/$long/$long
mkdir -p "$long"
with "IOTIMES_OUTPUT=$long" job dumps=3 exit-without-malloc
is "under a long path" "$status $stderr$(audit "$long/latest/trace.0.txt")" "42 events=21 dropped=0 finished"

: >file
with IOTIMES_OUTPUT=file/out job dumps=3 exit-without-malloc
like "trouble with the folder is still explained" "$status $stderr" '^42 iotimes: cannot .*Not a directory'

if have cuda && have shared; then
    with "LD_PRELOAD=$IOT_BUILD/tests/doubles/.libs/libcuda.so.1" job dumps=3 exit-without-malloc
    ends "with a CUDA driver"
else
    skip "with a CUDA driver" "needs cuda and shared"
fi

faulty_job init flush stall=write,400 dumps=3 exit-after=200 lone-summary sleep=60000
ends "inside a summary"
if have mpi; then
    for call in summary finalize; do
        mpi_job 2 MPI_Init mpi-init 1:dumps=3 1:sleep=60000 "$(until_reported 9000)" dumps=3 exit-after=1000 $call
        is "inside a $call that waits for another rank: rank 0 ends its trace, and leaves the node's totals" \
            "$(audit) $(figures summary_ranks bytes)" "events=21 dropped=0 finished 2 18000"
    done
else
    skip "inside a call that waits for another rank" "needs mpi"
fi

lock='^iotimes: the thread that writes into /.* waits for a lock'
with IOT_TIMEOUT=20 IOTIMES_EXIT_WAIT_S=1000 faulty_job init flush hold-write-lock dumps=3 exit-inside=malloc
like "a handler soon gives up on a writer that waits for another tool's lock" "$stderr" "$lock"
is "and ends with its own status" "$status" 42
with IOTIMES_EXIT_WAIT_S=0.2 faulty_job init flush hold-write-lock notes=200000 exit=3
is "outside a handler too, neither a full buffer nor the exit calls that a stalled disk" \
    "$status $(echo "$stderr" | grep -c "$lock") $(echo "$stderr" | grep -c disk)" "3 2 0"
with IOTIMES_EXIT_WAIT_S=0.2 faulty_job init flush stall=write dumps=3 exit-inside=malloc
like "and a stalled disk is not called a lock" "$status $stderr" '^42 iotimes: the disk under .* has stalled'

done_testing
