#!/bin/sh
# A working disk gets every event. A stalled one holds up neither the program nor its exit.
# shellcheck source=tests/faults/lib.sh
. "$(dirname "$0")/lib.sh"

# A thread's buffer holds about 52,000 of these notes.
for operation in mkdir open write; do
    aside $operation start faulty-job stall=$operation init await-stall=$operation notes=200000 \
        dumps=50 print-dumps print-heap recover "until=grep -qs '^# gap' $trace" finalize exit=3
done
aside killed start faulty-job init flush stall=write notes=200000 recover \
    "until=grep -qs '^# gap' $trace" kill=9
aside resumed start faulty-job init flush stall=write notes=200000 recover \
    "until=grep -qs '^# gap' $trace" flush notes=10 enter-flush=B
aside dead with IOTIMES_EXIT_WAIT_S=0.2 start faulty-job init flush stall=write dumps=1 exit=3
aside dead-close with IOTIMES_EXIT_WAIT_S=0.2 start faulty-job init flush stall=close finalize exit=3
aside direct with IOTIMES_FLUSH_MS=0 start faulty-job init stall=write dumps=1000 recover
aside slow start faulty-job init flush stall=write,100 notes=120000 recover
aside starved with IOTIMES_EXIT_WAIT_S=0.2 start faulty-job init flush starve=1500 notes=120000 \
    flush starve=2600
aside crawling with IOTIMES_EXIT_WAIT_S=0.2 start faulty-job threads=4,100000 stall=write,120 init
aside orphans start faulty-job init flush stall=write notes=1 await-stall=write short-threads=1100 \
    print-dumps print-heap recover
aside log with IOTIMES_EXIT_WAIT_S=0.1 IOTIMES_STALL_S=0.01 start faulty-job init flush \
    spoil-stderr=full stall=write dumps=1 sleep=100 exit=3
have mpi && aside ranks with IOTIMES_EXIT_WAIT_S=1 IOTIMES_RANKS=1 mpi_run 3 "$programs/mpi-job" \
    MPI_Init 1:stall=open mpi-init dumps=2 MPI_Finalize
have mpi && aside stuck with IOTIMES_EXIT_WAIT_S=1 IOTIMES_RANKS=1 mpi_run 3 "$programs/mpi-job" \
    MPI_Init 1:stall=open 0:level=0 mpi-init 1:await-stall=open barrier 0:level=1 dumps=2 MPI_Finalize
wait

# sum prints the events that a trace has or counts as dropped.
sum() {
    audit | awk -F '[= ]' '/^events=/ && $4 > 0 { $0 = $2 + $4 } { print }'
}

for operation in mkdir open write; do
    collect $operation
    is "stalled in $operation: the program goes on, and its totals stay exact" \
        "$status $(echo "$stdout" | head -n 1) $(total field,E,flush)" "3 50 50,150000,1"
    is "stalled in $operation: every event is written or counted" "$(sum)" 200350
    like "stalled in $operation: one warning names the folder" "$(warnings) $stderr" \
        "^1 iotimes: the disk under /.*/$operation/iotimes-out has stalled .* dropped"
done
ok "the buffer stays at its cap of 2 MiB" test "$(echo "$stdout" | tail -n 1)" -lt 2400

collect killed
is "a job that is killed after a stall shows the gap, though no event follows" "$(sum)" 200000
collect resumed
is "recording resumes when the disk recovers" "$(sum) $(last_event)" "200014 Component 2 flush"
for name in dead dead-close; do
    collect $name
    like "$name disk: the end of the run gives up, and says so" "$status $(warnings) $stderr" \
        '^3 1 iotimes: the disk under /.*/iotimes-out has stalled.*IOTIMES_EXIT_WAIT_S'
done
collect crawling
like "a disk that only just answers cannot stretch the exit either" "$status $stderr" \
    '^0 iotimes: the disk under .* has stalled'
collect direct
is "with IOTIMES_FLUSH_MS=0, a stall is waited for once, and what fits the buffer is kept" \
    "$status $(audit)" "0 events=7000 dropped=0 finished"
collect slow
is "a slow disk is waited for, and gets every event" "$(audit)$stderr" \
    "events=120000 dropped=0 finished"
collect starved
is "so is a writer that lacks only a processor, also at the exit" "$(audit)$stderr" \
    "events=120000 dropped=0 finished"
collect orphans
is "threads that end during a stall are counted too" "$(echo "$stdout" | head -n 1) $(sum)" "1100 7701"
ok "and leave at most 16 MiB behind" test "$(echo "$stdout" | tail -n 1)" -lt 18000
dropped=$(audit | sed 's/.*dropped=\([0-9]*\).*/\1/')
like "the report tells how many events were dropped" "$(iotimes report | tr -d ,)" \
    "$dropped.*dropped|dropped.*$dropped"
like "so does run.json" "$(cat $folder/run.json)" "\"dropped\": $dropped}"
collect log
is "a job log that has stalled as well does not hold up the exit" "$status" 3
if have mpi; then
    collect ranks
    is "a rank whose disk has stalled still joins the summary" "$status $(total field,E,flush)" \
        "0 6,18000,3"
    collect stuck
    is "also if it was entering the folder for its node" "$status $(total field,E,flush)" "0 6,18000,3"
fi
cd "$IOT_SCRATCH" || exit

job init dumps=30000
is "one thread at full speed loses nothing" "$(audit)$stderr" "events=210000 dropped=0 finished"
job init threads=4,70000
is "nor do 4 that overrun their buffers" "$(audit)$stderr" "events=280028 dropped=0 finished"
job init threads=300,300
is "nor do 300 at once" "$(audit)$stderr" "events=92100 dropped=0 finished"
job init steps=50000
is "nor is a step lost" "$(($(wc -l <$folder/steps.csv)))$stderr" 50001

done_testing
