#!/bin/sh
# The wrappers of libc only watch, whenever and from wherever they are called.
# shellcheck source=tests/files/lib.sh
. "$(dirname "$0")/lib.sh"

# as_held DESCRIPTION PROGRAM SCENARIO... checks each data file's bytes against its size.
as_held() {
    held_description=$1
    shift
    scenario "$@"
    is "$held_description" "$(told) $(stored)" "0 $(sizes ./*.dat)"
}

# recovers DESCRIPTION PROGRAM SCENARIO expects the two files that it writes last as outermost calls.
recovers() {
    scenario "$2" "$3"
    is "$1" "$(told) $(stored 'after.*') $(sums file 'after.*' flush calls bytes)" \
        "0 after.#.dat 200000 after.#.dat 2 200000"
}

# as_bare DESCRIPTION SCENARIO compares its status, output and files with those without iotimes.
as_bare() {
    afresh
    run "$programs/results" "$2"
    { echo "0 $stdout" && cksum ./*.dat; } >../expected
    scenario results "$2"
    { echo "$status $stdout" && cksum ./*.dat; } >../got
    ok "$1" alike ../expected ../got
}

as_bare "the low descriptors stay the program's" numbers
as_bare "results, errno and files are as without it" results
like "in calls that fail" "$stdout" '^write\(reading, block, 1\) = -1, errno 9$'
like "and in those that do not" "$stdout" '^write\(fd, block, BLOCK\) = 100000, errno 4242$'
is "a call that fails has no bytes" "$(stored posix.dat)" "posix.dat 200002"

if have thread_sanitizer; then
    skip "handlers may write, and calls be left by siglongjmp or cancellation" "ThreadSanitizer loses its own state there"
else
    if have sanitizer; then
        skip "signal handlers may open files" "a sanitized build uses malloc, which a handler must not enter"
    else
        as_held "signal handlers may open and write in the middle of anything, and their bytes count" signals storm
    fi
    recovers "after handlers have jumped out of writes, later files are whole" signals jumps
    recovers "also after jumps out of many calls that wait" signals timeouts
    # AddressSanitizer leaves cancelled frames marked, and trips on them as it drops its signal stack.
    ASAN_OPTIONS=$ASAN_OPTIONS:use_sigaltstack=0 \
        recovers "and after threads were cancelled in them, which leave no stream locked" threads cancels
fi

as_held "what a vforked child does to its descriptors leaves its parent's alone" results vforks

scenario results early
is "calls work before any constructor, and what they open is followed" "$(told) $(stored 'early(_stream)?.dat' | sed 's|.*/||')" \
    "0 $(sizes early.dat early_stream.dat)"
is "a destructor's calls count too" "$(stored late.dat) $(size earliest.dat)" "late.dat 100000 100000"

if have thread_sanitizer; then
    skip "a process may fork while its threads write" "ThreadSanitizer allows such a child no thread"
    skip "a close may race with writes" "ThreadSanitizer reports the program's own race"
else
    if have sanitizer; then
        skip "a process may fork while its threads write" "a sanitizer's allocator stays locked in the child"
    else
        as_held "a process may fork while its threads write" threads busy-forks
    fi
    as_held "or flush all streams" threads flushing-forks
    recovers "a close may race with writes" threads races
    is "all of whose bytes go to the program's files" "$(size left.dat right.dat)" "$stdout"
    below "and none is counted twice" "$(sum api '(left|right).dat' 'posix write' bytes)" $((stdout + 1))
fi

if have sanitizer; then
    skip "bad pointers, small stacks, other allocators and other tools" "a sanitizer has its own say in these"
    done_testing
    exit
fi

as_bare "a bad pointer is an error, as without it, and no crash" bad-pointers
as_held "a signal handler's small stack is enough for a process's first calls" signals handler-stack
as_held "and so is the smallest of a thread" threads thread-stack
as_held "or a coroutine's" signals coroutine-stack

if $IOT_CC -D_GNU_SOURCE -fsanitize=thread -o ../checked "$sources/dumps.c" "$sources/scenario.c" 2>/dev/null &&
    afresh && ../checked numbered 2>/dev/null; then
    traced ../checked numbered
    is "ThreadSanitizer in the program finds no race of ours" \
        "$(told) $(total job,,output calls bytes) $(total job,,read bytes) $(grep -c iotimes-out $latest/summary.csv)" \
        "0 4 400000 0 0"
else
    skip "ThreadSanitizer in the program finds no race of ours" "needs ThreadSanitizer"
fi

scenario frugal transfers
is "reads and writes never call the allocator, and take no lock after a thread's first" \
    "$(told)$stderr $(stored) $(loaded)" "0 data.dat 10990000 data.dat 10990000"

afresh
$IOT_CC -D_GNU_SOURCE -U_FORTIFY_SOURCE -shared -fPIC -o ../tool.so "$sources/tool.c" -ldl
LD_PRELOAD=$IOT_SCRATCH/tool.so traced "$programs/descriptors" both-apis
is "another preloaded tool gets every call once" "$(told) $(xargs <tool.log)" "0 open write fopen fwrite"
is "and its own calls leave the program's as they are" "$(stored | xargs) $(dumps bytes | tr , '\n' | awk '{ n += $1 } END { print n }')" \
    "posix.dat 100000 stdio.dat 100000 200000"

if LD_PRELOAD=libjemalloc.so.2 grep -q libjemalloc /proc/self/maps 2>/dev/null; then
    # It reads files of /proc and /sys while it starts, and holds its lock.
    export LD_PRELOAD=libjemalloc.so.2 MALLOC_CONF=background_thread:true
    as_held "under jemalloc, signal handlers may write" signals storm
    as_held "and so may threads and forked children" stdio threads fork-buffers
    scenario results early
    is "and the earliest calls work" "$(told) $(size earliest.dat) $(stored late.dat)" "0 100000 late.dat 100000"
    unset LD_PRELOAD MALLOC_CONF
else
    skip "programs run under jemalloc" "needs jemalloc"
fi
done_testing
