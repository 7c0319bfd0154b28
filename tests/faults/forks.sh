#!/bin/sh
# Children and short-lived threads come and go without a trace of harm, and errno stays.
# shellcheck source=tests/faults/lib.sh
. "$(dirname "$0")/lib.sh"

# With this, the events before a fork are still in memory at the fork.
export IOTIMES_FLUSH_MS=100000

# leaves DESCRIPTION EVENTS checks that there is one run, with just so many events.
leaves() {
    is "$1" "$status $(find iotimes-out -name 'trace.*' | grep -c .) $(audit)" \
        "0 1 events=$2 dropped=0 finished"
}

if have thread_sanitizer; then
    skip "children that record" "ThreadSanitizer allows them no thread"
else
    # A sanitizer's own locks are not safe across a fork, so these wait until the writer is idle.
    job init flush notes=10 fork child:notes=100000 child:dumps=5 child:flush reap notes=10 dumps=1
    leaves "a child that records, flushes and exits adds no line, and doubles none" 27
    is "the summary has its dumps, as its rank's" "$(total field,E,flush) $(total job,,children)" "6,18000,1 1,0,1"
    job init flush notes=10 fork child:finalize child:init child:level=2 child:every-call=x reap notes=10
    leaves "a child can neither end its parent's run nor start one" 20
    job notes=10 fork child:init child:dumps=1 reap init notes=10
    leaves "the same holds for a fork before iotimes_init" 20
    job init flush notes=10 enter-flush=B fork child:leave-flush reap leave-flush
    leaves "and for one in the middle of a write" 17
fi
job init notes=10 sh=true notes=10
leaves "running another program changes nothing" 20

if have sanitizer; then
    skip "children that skip the fork handlers, or have threaded parents" "sanitizers cannot follow them"
else
    job init flush notes=10 fork=raw child:notes=100000 child:flush reap notes=10
    leaves "a child that skips the fork handlers neither hangs nor writes" 20
    job init notes=10 vfork-and-exit notes=10 finalize
    leaves "exit() in a child of vfork does not end the parent's run" 20
    with IOTIMES_FLUSH_MS=1 IOTIMES_STALL_S=100 job init background=4 forks=100
    like "100 forks, while other threads record and take the lock, leave no child hanging" \
        "$status $(audit)" '^0 events=[0-9]+ dropped=0 finished'
fi
unset IOTIMES_FLUSH_MS

# The first 3,000 fill the list of spans.
faulty_job init short-threads=3000 print-heap short-threads=3000 print-heap
is "short-lived threads lose no event" "$(audit)" "events=42000 dropped=0 finished"
is "and no total" "$(total field,E,flush) $(total region,task,total)" "6000,18000000,1 6000,0,1"
# shellcheck disable=SC2086 # two numbers
set -- $stdout
ok "and 3,000 more of them take less than 16 bytes each" test $((${2:?no heap sizes} - $1)) -lt 47
with IOTIMES_RANKS=none faulty_job init short-threads=3000 print-heap short-threads=3000 print-heap
# shellcheck disable=SC2086 # two numbers
set -- $stdout
ok "also on a rank that is not traced" test $((${2:?no heap sizes} - $1)) -lt 47
job short-threads=100 init
leaves "threads that ended before iotimes_init are kept" 700
with IOTIMES_FLUSH_MS=0 job cancelled=dumps=1 cancelled=init cancelled=dumps=1 cancelled=level=9 \
    cancelled=finalize finalize
leaves "no call is a point at which a thread is cancelled" 14

# In faulty-job, libc changes errno even where it succeeds.
set -- every-call=first keeping-errno=init every-call=NULL every-call=HUGE keeping-errno=finalize \
    every-call=last
faulty_job "$@"
is "every call keeps errno" "$status" 0
faulty_job init keeping-errno=notes=100000
is "also one that waits for room" "$status" 0
faulty_job no-memory=1 "$@"
is "also without memory" "$status" 0
with IOTIMES_FLUSH_MS=0 faulty_job fail=thread,EAGAIN fail=write,ENOSPC "$@"
is "and when the call itself writes to a full disk" "$status" 0

done_testing
