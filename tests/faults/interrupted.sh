#!/bin/sh
# A signal handler may call exit(), at whichever instruction the signal arrives.
# shellcheck source=tests/faults/lib.sh
. "$(dirname "$0")/lib.sh"

if have sanitizer || [ "$(uname -m)" != x86_64 ]; then
    skip "exit() at every instruction" "needs x86-64, and no sanitizer"
    done_testing
    exit
fi

# Only the exit writes, and no instructions go into looking up symbols.
export IOTIMES_FLUSH_MS=100000 LD_BIND_NOW=1

# The time of a sweep is the square of its length, so the long ones are dense only under IOT_LARGE.
if have IOT_LARGE; then sparse=1; else sparse=7; fi

# sweep NAME JOB STRIDE COMMAND... checks that several runs were interrupted, and that all ended.
sweep() {
    name=$1 job=$2 stride=$3
    shift 3
    with IOT_TIMEOUT=300 "$job" "sweep=$stride" "$@"
    like "$name: no exit hangs, crashes or warns" "$status $stdout$stderr" '^0 ([3-9]|[0-9][0-9]+) 43$'
    runs=${stdout% *}
}

# Each different audit of the runs' traces, once.
audits() {
    for each in iotimes-out/[0-9]*/trace.0.txt; do audit "$each"; done | sort -u
}

# count PATTERN FILE prints in how many runs that file has a match.
count() {
    grep -lE "$1" iotimes-out/[0-9]*/"$2" | grep -c .
}

# whole NAME [STATES] checks the runs of a sweep after dumps=3.
whole() {
    is "$1: every run has its whole trace, its totals and its end" \
        "$(audits) $(count field,E,flush,3,9000,1 summary.csv) $(count run,,output,3, summary.csv) $(
            count "\"(${2:-exited})\"" run.json)" \
        "events=21 dropped=0 finished $runs $runs $runs"
}

for case in 1,allocate 1,list-libraries $((3 * sparse)),read-total; do
    command=${case#*,}
    sweep "$command" job "${case%,*}" init flush dumps=3 "interrupt=$command"
    whole "$command"
done

sweep "phase calls" job $sparse init flush dumps=3 interrupt=dumps=1
is "phase calls: an event is in the trace whole, or not at all" "$(audits)" \
    "$(seq -f 'events=%g dropped=0 finished' 21 28)"

sweep level=0 job 7 init flush dumps=3 interrupt=level=0
whole level=0
sweep finalize job $((151 * sparse)) init flush dumps=3 interrupt=finalize
whole finalize 'exited|finished'

# Stepping ends with SIGTRAP in pthread_create, which blocks it. By then no handler can run.
with IOT_TIMEOUT=300 job sweep=1009 dumps=3 interrupt=init
like "init: no exit hangs, crashes or warns" "$status $stdout$stderr" '^0 [0-9][0-9]+ 133$'
runs=$((${stdout% *} - 1))
whole init

sweep "malloc after a summary" faulty_job 70 init lone-summary interrupt=allocate
is "malloc after a summary: every run has its end" "$(audits) $(count '"exited"' run.json)" \
    "events=0 dropped=0 finished $runs"

export MALLOC_ARENA_MAX=1
sweep "one heap for all threads" job 3 init flush dumps=3 interrupt=allocate
whole "one heap for all threads"
sweep "malloc before the run has started" job 3 idle-thread dumps=3 interrupt=allocate
is "malloc before the run has started: every run has its totals and its end" \
    "$(count field,E,flush,3,9000,1 summary.csv) $(count '"exited"' run.json)" "$runs $runs"

done_testing
