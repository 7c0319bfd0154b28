#!/bin/sh
# The disk fails beneath the real MPI-IO: the job gets the error or ends with it, and leaves no file.
# A disk that is only slow ends nothing.
# shellcheck source=tests/openpmd/lib.sh
. "$(dirname "$0")/lib.sh"
need shared
! have sanitizer || skip_all "a sanitizer must be loaded first"

# job NAME 'VARIABLE=VALUE...' [OPTION...] dumps in the background, in a folder of its own. Its
# fields take several rounds of MPI-IO's buffer.
job() {
    mkdir "$1"
    (
        cd "$1" || exit
        settings=$2
        shift 2
        # shellcheck disable=SC2086,SC2163 # a list of assignments
        export $settings LD_PRELOAD="$IOT_BUILD/tests/openpmd/.libs/bad-disk.so"
        mpi_run 4 "$dump" --cells 16x16x16 --particles 100 --iterations 1 --verify \
            --hint cb_buffer_size=16384 "$@" >output 2>&1
        echo $? >status
    ) &
}

# outcome NAME prints whether a write was hit, whether the job failed in time, and what it left.
outcome() {
    case $(cat "$1/status") in
    0) ending=succeeded ;;
    124 | 137) ending=hung ;;
    *) ending=failed ;;
    esac
    echo "$(existing "$1/hit") $ending [$(ls -A "$1/dump-out")]"
}

# failed NAME CAUSE DESCRIPTION
failed() {
    is "$3: the job fails, and leaves no file" "$(outcome "$1")" "$1/hit failed []"
    like "with the cause" "$(cat "$1/output")" "^iotimes(-dump)?: rank [0-3]: .*($2)"
}

survived() {
    is "$2 ends nothing" "$(outcome "$1")" "$1/hit succeeded [simData_000000.h5]"
    like "and the values are right" "$(cat "$1/output")" '^verified'
}

full='No space left on device'
broken='Input/output error'
metadata='BAD_BELOW=1 BAD_WRITE=1'

# These two outlast a roll call, so they run beside the others.
job short-metadata "BAD_WAY=short $metadata"
long_jobs=$!
job slow-metadata "BAD_WAY=slow BAD_SECONDS=40 $metadata BAD_FALLOCATE=hollow"
long_jobs="$long_jobs $!"

# in_turn NAME ... is `job`, and waits for it.
in_turn() {
    job "$@"
    wait $!
}

in_turn absent 'BAD_WAY=full BAD_WRITE=2 BAD_FALLOCATE=absent'
failed absent "$full" "a disk without fallocate fills up"
in_turn hollow 'BAD_WAY=full BAD_WRITE=2 BAD_RANK=2 BAD_FALLOCATE=hollow' \
    --hint 'cb_config_list=*:*' --hint cb_nodes=4
failed hollow "$full" "one of several writers finds that fallocate reserved nothing"
in_turn once 'BAD_WAY=once BAD_WRITE=2 BAD_RANK=2' --particles 10000
failed once "$broken" "a single write fails on one rank"
in_turn short 'BAD_WAY=short BAD_WRITE=1 BAD_RANK=1' --independent
failed short "$full|only a part was written" "a write stores only a part"
in_turn metadata "BAD_WAY=once $metadata"
failed metadata "$broken" "the metadata fails on one rank"
in_turn close 'BAD_WAY=close BAD_WRITE=1 BAD_RANK=2'
failed close 'quota' "only closing tells of the failure"
in_turn slow 'BAD_WAY=slow BAD_SECONDS=8 BAD_WRITE=2 BAD_RANK=0 BAD_FALLOCATE=absent'
survived slow "a slow write"

# shellcheck disable=SC2086 # a list
wait $long_jobs
failed short-metadata "$full|all the metadata" "only a part of the metadata is stored"
survived slow-metadata "slow metadata"
done_testing
