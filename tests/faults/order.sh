#!/bin/sh
# Any call is safe in any order, with any argument.
# shellcheck source=tests/faults/lib.sh
. "$(dirname "$0")/lib.sh"

job dumps=2 steps=2 init dumps=1 finalize
is "events from before iotimes_init belong to the run" "$(audit) $(total step,step,total)$stderr" \
    "events=21 dropped=0 finished 2,0,1"
job notes=200000 init
is "even more of them than a buffer holds" "$(audit)$stderr" "events=200000 dropped=0 finished"
job dumps=2 level=0 init finalize
is "and also when the level has dropped to 0 since" "$(audit)" "events=14 dropped=0 finished"
job short-threads=4200 init
like "beyond 64 MiB they are counted, with one warning" "$(audit) $(warnings) $stderr" \
    '^events=28[0-9]{3} dropped=[1-9][0-9]* finished 1 .*iotimes_init has not been called'
job dumps=2
is "without any init or finalize, they are written at exit" "$(audit)" "events=14 dropped=0 finished"
job finalize flush init dumps=1
is "finalizing before anything has begun does nothing" "$(audit)" "events=7 dropped=0 finished"

job init dumps=1 init dumps=1 finalize finalize dumps=1 init level=2 dumps=1 flush print-dumps
is "a second init or finalize does nothing, nor does a call after the end" \
    "$status $stdout $(find iotimes-out -name 'trace.*' | grep -c .) $(audit)$stderr" \
    "0 2 1 events=14 dropped=0 finished"
job init finalize every-call=x every-call=NULL threads=2,10 late-clock
is "every call may come after the end, on any thread" "$status $(audit)" \
    "0 events=0 dropped=0 finished"

job init ends-first dumps=1
is "phases out of order are written as they come" "$status $(audit)" "0 events=14 dropped=0 finished"
is "and the next dump is right" "$(total field,E,flush)" 1,3000,1
job init every-call=NULL every-call=NULL dumps=1
is "NULL is survived, and no warning is repeated" "$status $(echo "$stderr" | sort | uniq -d)" "0 "
like "and the call is named" "$stderr" 'iotimes_field_begin was given NULL'
with IOTIMES_LEVEL=2 job init every-call=HUGE
like "names of 1 MiB are cut, with a warning" "$status $(audit) $stderr" \
    '^0 events=[0-9]+ dropped=0 finished iotimes: names and notes are cut to 4095 bytes'
is "to 4,095 bytes" "$(sed -n 's/.*Begin write species //p' $trace | awk '{ print length }')" 4095

harmed='' sound=no
for seed in $(seq 1 "${IOT_SEEDS:-6}"); do
    set -- IOTIMES_FLUSH_MS=$((seed % 3)) IOTIMES_STALL_S=0.001
    with "$@" faulty_job random-calls="$seed"
    result="$status $(audit)"
    case $result in
    "0 events="*" dropped=0 finished") answer iotimes report >/dev/null 2>&1 && sound=yes || harmed="$harmed $seed: no report" ;;
    *) harmed="$harmed $seed: $result $(printf '%s\n' "$stderr" | grep -v '^iotimes:')" ;;
    esac
done
is "random calls on three threads leave a sound trace, which the report reads" "$sound$harmed" yes

# is_whole DESCRIPTION EVENTS TOTAL checks rank 0's trace and the summary of field E.
is_whole() {
    is "$1" "$status $(audit) $(total field,E,flush)" "0 events=$2 dropped=0 finished $3"
}

if have mpi; then
    mpi_job 2 dumps=1 summary refused-mpi-init MPI_Init refused-mpi-init=null mpi-init mpi-init \
        dumps=1 MPI_Finalize dumps=1 summary finalize refused-mpi-init every-call=x
    is_whole "calls before MPI_Init and after MPI_Finalize are safe" 14 4,12000,2
    like "and an init that cannot work says why" "$stderr" 'between MPI_Init and MPI_Finalize'
    mpi_job 2 MPI_Init mpi-init dumps=1 finalize 1:finalize 0:summary 1:mpi-init MPI_Finalize
    is_whole "after the end, no call is collective any more" 7 2,6000,2
    mpi_job 3 MPI_Init 1:init mpi-init dumps=1 MPI_Finalize
    is_whole "a rank that called iotimes_init first joins the others" 7 3,9000,3
    with IOTIMES_RANKS=0 mpi_job 3 MPI_Init dumps=1 1:finalize mpi-init dumps=1 summary MPI_Finalize
    is_whole "so does one that has finalized already" 14 5,15000,3
    mpi_job 3 MPI_Init 1:level=0 mpi-init dumps=1 MPI_Finalize
    is_whole "and one that is switched off" 7 2,6000,2
    mpi_job 2 MPI_Init inside-init=finalize mpi-init dumps=1 MPI_Finalize
    is_whole "a call from inside iotimes_mpi_init does not wait for itself" 7 2,6000,2
    mpi_job 2 MPI_Init at-exit=MPI_Finalize mpi-init dumps=1
    is_whole "MPI_Finalize may come from an exit handler" 7 2,6000,2

    # MPI_Finalize runs its callbacks newest first.
    mpi_job 2 MPI_Init inside-finalize=barrier inside-finalize=dumps=4 mpi-init \
        inside-finalize=barrier inside-finalize=dumps=2 dumps=1 MPI_Finalize
    is_whole "a library that writes inside MPI_Finalize is recorded, whenever it was started" \
        49 14,42000,2
    # Each rank's barrier would meet the other's iotimes, if that waited in its place.
    IOT_TIMEOUT=30 mpi_job 2 MPI_Init 0:inside-finalize=barrier mpi-init 1:inside-finalize=barrier dumps=1 \
        MPI_Finalize
    is_whole "its callback may come first on one rank and last on another" 7 2,6000,2
    for rank in 0 1 2; do
        IOT_TIMEOUT=30 mpi_job 3 MPI_Init mpi-init dumps=1 $rank:finalize MPI_Finalize
        is_whole "rank $rank alone may call iotimes_finalize before MPI_Finalize" 7 3,9000,3
        IOT_TIMEOUT=30 mpi_job 3 MPI_Init 1:inside-finalize=sleep=1 mpi-init dumps=1 $rank:finalize MPI_Finalize
        is_whole "also where another library's callback is older" 7 3,9000,3
    done
fi

if have mpi && have hdf5 && [ -f "$IOT_BUILD/.libs/libiotimes-preload-hdf5.so" ]; then
    for order in "" hdf5-first; do
        rm -rf iotimes-out
        run mpi_run 2 "$IOT_BUILD/tools/iotimes" run "$programs/unclosed" $order
        like "HDF5 may write and close its files inside MPI_Finalize ${order:+($order)}" \
            "$status $(warnings) $(audit) $(total dataset,/values,flush)" \
            "^0 0 events=[0-9]+ dropped=0 finished 4,256,2\$"
    done
fi

done_testing
