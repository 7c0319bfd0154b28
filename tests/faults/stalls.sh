#!/bin/sh
# With IOTIMES_STALL_S, any rank that stands still says where.
# shellcheck source=tests/faults/lib.sh
. "$(dirname "$0")/lib.sh"

export IOTIMES_STALL_S=0.3

# stalls prints the lines without what varies. A busy machine may add stalls at other places.
stalls() {
    printf '%s\n' "$stderr" | sed -n 's/^iotimes: stall: \(.*\) host=[^ ]* seconds=[0-9.]* /\1 /p'
}

in_flush='until=grep -q phase=flush stderr'
aside twice start job init dumps=2 enter-flush=B "$in_flush" sleep=1000 leave-flush \
    'until=grep -q "99 phase=between" stderr' sleep=700
aside early with IOTIMES_RANKS=none IOTIMES_LOG=none start job init 'until=test -s stderr'
aside off with IOTIMES_STALL_S=off start job init enter-flush=B sleep=700
aside long with IOTIMES_STALL_S=100 start job init enter-flush=B sleep=700
aside paused with IOTIMES_STALL_S=1.5 start job level=0 init level=1 level=0 sleep=2500 finalize sleep=2000
aside dead with IOTIMES_EXIT_WAIT_S=0.1 start faulty-job stall=write init dumps=1 \
    enter-flush='a b
c' no-memory=1 "$in_flush"
aside threads start job init enter-flush=B idle-thread 'until=grep -q "stall.*name=." stderr'
aside no-thread with IOTIMES_RANKS=none IOTIMES_LOG=none start faulty-job fail=thread,EAGAIN init
# Rank 4 is stuck in an earlier field than the one in which the others wait for it.
have mpi && aside ranks with IOTIMES_RANKS=0 mpi_run 5 "$programs/mpi-job" MPI_Init mpi-init \
    dumps=2 0:dumps=1 1:dumps=1 2:dumps=1 3:dumps=1 4:enter-flush=rho 0:enter-flush=B 1:enter-flush=B \
    2:enter-flush=B 3:enter-flush=B "0:until=test \$(grep -c 'iteration=99 phase=flush' stderr) = 5" \
    barrier MPI_Finalize
wait

collect twice
is "a rank says once where it stalls, in a phase or between dumps, and how many writes it has done" \
    "$(stalls | grep -E 'iteration=99 phase=(flush|between)')" \
    "rank=0 writes=3 iteration=99 phase=flush kind=field part=2 name=B
rank=0 writes=3 iteration=99 phase=between kind=iteration part=- name="
unlike "and never too early" "$stderr" 'seconds=0\.[012] '
collect early
is "so does a rank that writes no file, before its first dump" "$(stalls)" \
    "rank=0 writes=0 iteration=- phase=between kind=iteration part=- name="
for name in off long paused; do
    collect $name
    is "$name: there is no line" "$status$stderr" 0
done
collect dead
like "a dead disk and no memory do not stop the line, and a name cannot break it" "$(stalls)" \
    'phase=flush kind=field part=2 name=a b\\nc$'
collect threads
like "a thread in a flush is named before one that has done its share" "$(stalls)" 'name=B$'
collect no-thread
like "without a thread, a warning says that nothing watches" "$stderr" 'IOTIMES_STALL_S has no effect'

if have mpi; then
    collect ranks
    like "a rank that is not traced says where it is" "$(stalls)" \
        '^rank=4 writes=3 iteration=99 phase=flush kind=field part=2 name=rho$'
    grep 'iteration=99 phase=flush' stderr >job.log
    like "iotimes status puts the odd rank first, and groups those that wait" \
        "$(iotimes status job.log | tr '\n' ' ')" 'rank 4 .* field rho.* ranks 0-3 .* field B'
fi

done_testing
