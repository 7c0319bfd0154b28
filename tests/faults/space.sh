#!/bin/sh
# A run's traces and steps.csv stop before they take a tenth of the space that was free.
# shellcheck source=tests/faults/lib.sh
. "$(dirname "$0")/lib.sh"

used() {
    cat $folder/trace.*.txt $folder/steps.csv 2>/dev/null | wc -c
}

# told ARGUMENT... prints what the tool says, on one line.
told() {
    answer iotimes "$@" | tr -s ' \n' '  '
}

# figures ARGUMENT...
figures() {
    answer iotimes report --format json "$@" |
        sed -En 's/^  "(source|dumps|unfinished_dumps|bytes)": (.*),$/\2/p' | xargs
}

faulty_job free-space=1000000 init dumps=2000 steps=5000 finalize print-dumps exit=3
is "the job finishes, with one warning" "$status $stdout $(warnings)" "3 2000 1"
like "which names the folder" "$stderr" 'traces and steps\.csv in /.*/iotimes-out/.* stop '
ok "the files stay under a tenth" test "$(used)" -gt 50000 -a "$(used)" -lt 100000
like "the trace has whole lines, a mark and its end" "$(audit) $(tail -n 2 $trace | xargs)" \
    '^events=[1-9][0-9]* dropped=0 finished # stop reason=space limit=50000 # end '
is "steps.csv has whole rows" "$(awk -F , '{ print NF }' $folder/steps.csv | uniq | wc -l)" 1
is "totals stay exact" "$(total field,E,flush) $(total step,step,total)" '2000,6000000,1 5000,0,1'
is "and the report has them" "$(figures $folder), $(figures --name E $folder)" \
    'summary 2000 0 6000000, summary 2000 0 6000000'
like "it says that the traces stop" "$(told report $folder)" 'The traces stop early on rank 0'
unlike "which is no finding" "$(told report $folder)" incomplete
like "unless the figures are theirs" "$(told report $trace)" 'incomplete The traces stop early'
unlike "and the job was not killed" "$(told report $folder; told report $trace)" 'killed|did not end'
like "status knows that it has ended" "$(told status $folder)" 'The job has ended\. rank 0 finished'
run iotimes diff $folder $folder
is "diff has no complaint" "$status $stderr" '0 '
run iotimes export $folder
like "but the export has" "$status $stderr" '^0 .*The traces stop early'

# Without node files, which would know the place.
IOTIMES_LOG=metadata faulty_job free-space=1000000 init dumps=2000 enter-flush flush kill=9
like "the last line of a stopped trace is not where its rank is" "$(told status $folder)" \
    'rank 0 at an unknown place, since the trace has stopped early[^;]*$'
like "but a killed job is still called that" "$(told report $folder)" 'killed or is still running'
echo 'iotimes: stall: rank=0 host=n seconds=30.0 writes=1 iteration=5 phase=flush kind=field part=0 name=E' >job.log
like "and a stall line tells the place" "$(told status $folder job.log)" 'rank 0 in flush of field E'

faulty_job free-space=0 init dumps=2 steps=2 finalize
is "without any space a trace has only its frame" "$status $(warnings) $(audit) $(existing $folder/steps.csv)" \
    '0 1 events=0 dropped=0 finished none'
faulty_job free-space=1000000 init dumps=2 steps=2 finalize
is "a run that fits leaves no mark" "$status $(warnings) $(audit) $(existing $folder/.stopped)" \
    '0 0 events=14 dropped=0 finished none'
with IOTIMES_FLUSH_MS=0 faulty_job free-space=100000 init threads=4,100000 finalize
like "threads that wait for each line go on too" "$status $(warnings) $(audit)" '^0 1 events=[1-9][0-9]* dropped=0 finished$'

if have mpi; then
    mpi_job 4 free-space=1000000 MPI_Init mpi-init dumps=2000 steps=5000 MPI_Finalize
    is "many ranks give one warning, and exact totals" "$status $(warnings) $(total field,E,flush)" '0 1 8000,24000000,4'
    ok "and stay under a tenth together" test "$(used)" -gt 50000 -a "$(used)" -lt 100000
    is "their report has the whole job" "$(figures $folder)" 'summary 2000 0 24000000'
else
    skip "many ranks give one warning, and exact totals" "needs MPI"
fi

if have_files 1000000; then
    rm -rf iotimes-out
    for rank in $(seq 0 19); do
        with PMIX_RANK="$rank" PMIX_NAMESPACE=one start faulty-job free-space=1000000 init dumps=2000 steps=5000
    done 2>stderr
    is "so do ranks that do not know how many they are" \
        "$(grep -l '^# stop' $folder/trace.*.txt | wc -l) $(wc -l <stderr) $(($(used) < 100000))" '20 1 1'
else
    skip "so do ranks that do not know how many they are" "needs N=all"
fi
done_testing
