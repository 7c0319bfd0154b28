#!/bin/sh
# Whatever runs out, the job finishes with its own status, after one warning.
# shellcheck source=tests/faults/lib.sh
. "$(dirname "$0")/lib.sh"

work='dumps=200 steps=3 finalize print-dumps exit=3'

# survives DESCRIPTION PATTERN checks a job that did $work.
survives() {
    is "$1: the job finishes, with exact totals and one warning" "$status $stdout $(warnings)" \
        "3 200 1"
    like "$1: the warning names the path and the cause" "$stderr" "$2"
}

# shellcheck disable=SC2086 # $work is a list of commands
{
    faulty_job fail=write,ENOSPC init $work
    survives "a full disk" '/iotimes-out/.*/trace\.0\.txt: No space left on device'
    is "and no empty or half-written summary is left" "$(ls -A $folder/)" trace.0.txt
    faulty_job init flush fail=write,ENOSPC notes=200000 $work
    survives "a disk that fills up" 'trace\.0\.txt: No space left on device'
    like "and the earlier run.json stays whole" "$(tail -n 1 $folder/run.json)" '^}$'
    faulty_job fail=open,EDQUOT init $work
    survives "a quota on files" 'cannot create /.*trace\.0\.txt: .*[Qq]uota exceeded'
    faulty_job init flush fail=close,EDQUOT $work
    survives "a quota that shows on closing" 'cannot write /.*: .*[Qq]uota exceeded'
    faulty_job fail=mkdir,EROFS init $work
    survives "a read-only file system" '/iotimes-out: Read-only file system'

    job limit-size=9999 init $work
    survives "a file-size limit" 'trace\.0\.txt: File too large'
    like "and the trace ends with a whole line" "$(audit) $(tail -c 1 $trace | wc -l)" \
        '^events=[1-9][0-9]* dropped=0 unfinished +1$'
    job limit-size=0 init every-call=NULL dumps=1 finalize exit=3
    is "a warning that passes the file-size limit raises no signal" "$status" 3
    job spoil-stderr=closed init every-call=NULL exit=3
    is "nor does one into a closed pipe" "$status" 3

    mkdir -m 555 locked
    with IOTIMES_OUTPUT=locked/out job drop-root init $work
    survives "an unwritable folder" '/locked/out: Permission denied'
    : >plain
    with IOTIMES_OUTPUT=plain job init $work
    survives "a file in the folder's place" '/plain/.*: Not a directory'
    job init flush 'until=rm -rf iotimes-out 2>/dev/null' $work
    survives "a deleted folder" '/iotimes-out/.*: No such file or directory'
    mkdir gone
    job chdir=gone 'sh=rmdir ../gone' init $work
    survives "a deleted working directory" 'iotimes-out: No such file or directory'

    job limit-descriptors=3 init dumps=200 finalize print-dumps limit-descriptors=64 exit=3
    survives "no descriptors" 'trace\.0\.txt: Too many open files'
    job init flush reuse-descriptors=data $work
    survives "a descriptor that the program took over" 'trace\.0\.txt: Bad file descriptor'
    is "and the program's file gets none of the trace" "$status $(cat data 2>&1)" "3 "
    job close-stdout init flush say=hello dumps=1
    is "a program without stdout does not print into the trace" "$(audit)" \
        "events=7 dropped=0 finished"

    faulty_job fail=thread,EAGAIN init notes=100000 $work
    survives "no thread" 'cannot start a thread .*/iotimes-out: Resource temporarily unavailable'
    is "and the program's own calls write everything" "$(audit) $(total field,E,flush)" \
        "events=101400 dropped=0 finished 200,600000,1"
    faulty_job fail=thread,EAGAIN limit-size=9999 init $work
    is "and survive the file-size limit" "$status" 3

    faulty_job init dumps=1 flush no-memory=1 dumps=199 notes=100000 steps=3 finalize print-dumps exit=3
    survives "no memory" 'out of memory: .*/iotimes-out'
    is "and the buffers in hand carry the whole trace" "$(audit)" "events=101400 dropped=0 finished"
}

if have sanitizer; then
    skip "a real limit on memory" "sanitizers need address space"
else
    job exhaust-memory init dumps=3 steps=3 finalize exit=3
    like "a real limit on memory from the start is survived" "$status $stderr" '^3 .*out of memory'
    job init dumps=1 flush exhaust-memory dumps=2 steps=3 exit=3
    is "and one that comes later spares the trace" "$status $(audit)" "3 events=21 dropped=0 finished"
fi

# Each allocation of a whole run fails in turn, alone and with all that follow.
set -- dumps=1 init steps=2 threads=2,1 describe-output=. every-call=name finalize
faulty_job "$@" print-allocations
count=$stdout
ok "a run makes enough allocations to be worth failing" test "$count" -gt 50
stride=1
have sanitizer && stride=5
for how in no-memory no-memory-once; do
    harmed='' tried=no
    for nth in $(seq 1 $stride "$count"); do
        tried=yes
        start faulty-job "$how=$nth" "$@" exit=3 >/dev/null 2>log
        [ $? -eq 3 ] && [ "$(grep -c 'out of memory' log)" -le 1 ] || harmed="$harmed $nth: $(cat log)"
    done
    is "$how: no allocation's failure harms the job, or is warned of twice" "$tried$harmed" yes
done

if have mpi; then
    with IOTIMES_RANKS=2 mpi_job 4 MPI_Init 1:fail=open,ENOSPC 2:fail=open,ENOSPC \
        3:fail=thread,EAGAIN mpi-init dumps=2 summary MPI_Finalize
    like "only the rank that writes a file warns" "$(warnings) $stderr" \
        '^1 iotimes: rank 2: cannot create .*trace\.2\.txt: No space'
    is "and it still joins the collectives" "$status $(total field,E,flush)" "0 8,24000,4"
    mpi_job 3 MPI_Init 0:fail=mkdir,EROFS 0:fail=open,EROFS 1:fail=thread,EAGAIN mpi-init dumps=2 MPI_Finalize
    is "the job also finishes when rank 0 can write nothing" "$status $(echo "$stderr" | grep -c 'rank 0')" "0 1"
    with IOTIMES_RANKS=slowest IOTIMES_PER_RANK=1 mpi_job 4 MPI_Init 2:no-memory=1 mpi-init dumps=2 \
        summary MPI_Finalize
    like "a rank without memory still joins them, and says what is lost" \
        "$status $(warnings) $stderr" '^0 1 iotimes: rank 2: out of memory'
    is "and the summary says how many ranks it covers" "$(total field,E,flush)" 4,12000,2
    with IOTIMES_RANKS=node mpi_job 3 MPI_Init mpi-init dumps=2 summary 0:no-memory=1 MPI_Finalize
    is "rank 0 without memory keeps the earlier summary" "$status $(total field,E,flush)" "0 6,18000,3"
fi

done_testing
