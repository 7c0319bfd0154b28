# shellcheck shell=sh disable=SC2154
# What the GPU tests share: reading a run's files, and the checks that hold on any driver.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

iotimes=$IOT_BUILD/tools/iotimes
linked=$IOT_BUILD/tests/gpu/program
unedited=$IOT_BUILD/tests/gpu/unedited
unset CUDA_INJECTION64_PATH

# afresh COMMAND... is `run` with no earlier run's files.
afresh() {
    rm -rf iotimes-out
    run "$@"
}

# row COUNTER prints its rows of summary.csv, from the phase to the bytes.
row() {
    sed -n "s/^gpu,$1,\\(\"[^\"]*\",[0-9]*,[0-9]*\\),.*/\\1/p
            s/^gpu,$1,\\([^,]*,[0-9]*,[0-9]*\\),.*/\\1/p" iotimes-out/latest/summary.csv
}

copies() {
    echo "$(row host-to-device) $(row device-to-host)"
}

# fact KEY prints a string from run.json.
fact() {
    sed -n "s/.*\"$1\": *\"\\([^\"]*\\)\".*/\\1/p" iotimes-out/latest/run.json
}

# counted DESCRIPTION passes if the last run had the figures of one `copy`, and no complaint.
counted() {
    is "$1" "$status $stderr$(copies)" "0 total,3,3000 total,1,500"
}

# check_runs PATTERN: it matches "GPU / driver release / CUDA version".
check_runs() {
    afresh env IOTIMES_GPU=1 "$linked" init uninitialised open copy finalize print
    counted "known copies give their calls and bytes, and counting does not initialise CUDA"
    like "the printed table has them" "$stdout" '^ *3 +- +3000 +gpu host-to-device'
    like "run.json names the GPU" "$(fact gpu) / $(fact gpu_driver) / $(fact cuda)" "$1"
    run "$iotimes" report
    like "the report has the counts" "$stdout" '^ *host-to-device +3 '

    afresh env IOTIMES_GPU=1 "$linked" open copy init finalize
    counted "copies before iotimes_init are counted"
    afresh env IOTIMES_GPU=1 "$linked" init open copy
    counted "so are those of a program that never finalizes"
    afresh env IOTIMES_GPU=1 "$linked" region open copy fork
    counted "or never initialises, and forks"
    afresh env IOTIMES_GPU=1 "$linked" init open copy reset-device finalize
    counted "or resets its device"
    like "whose GPU is still named" "$(fact gpu) / $(fact gpu_driver) / $(fact cuda)" "$1"
    afresh "$linked" ask init open copy finalize
    counted "a program can ask for counts itself"
    afresh "$linked" open copy ask init copy finalize
    is "if it asks late, they begin then" "$(copies)" "total,3,3000 total,1,500"
    like "with a warning" "$stderr" '^iotimes: .*earlier transfers are not counted'

    afresh env IOTIMES_GPU=1 IOTIMES_GPU_SYNC=1 "$linked" init region print finalize uninitialised
    is "a program that uses no GPU gets no context, and true zeros" \
        "$status $(copies) $(fact gpu)" "0 total,0,0 total,0,0 "
    afresh env IOTIMES_GPU=1 "$linked" init
    is "nor is a GPU named at its exit" "$status $(fact state)$(fact gpu)$(fact cuda)" "0 exited"
    afresh env IOTIMES_GPU=1 "$linked" init initialise
    is "one that initialises CUDA and makes no context exits cleanly" "$status $(copies)" \
        "0 total,0,0 total,0,0"

    afresh "$linked" init open copy finalize
    is "without the request there are no counts" "$status $(fact state)$(copies)" "0 finished "
    like "but the GPU is named" "$(fact gpu) / $(fact gpu_driver) / $(fact cuda)" "$1"
    afresh "$linked" init open copy
    like "also at exit" "$(fact gpu) / $(fact gpu_driver) / $(fact cuda)" "$1"
    afresh "$linked" init open output die
    like "and when the job is killed during its output" \
        "$(fact gpu) / $(fact gpu_driver) / $(fact cuda)" "$1"

    if have sanitizer; then
        skip "an unedited program is counted" "a sanitizer cannot be preloaded into shells"
        return
    fi
    # shellcheck disable=SC2016 # for the inner shell
    afresh "$iotimes" run --gpu sh -c 'env true; "$0" open copy; true' "$unedited"
    counted "an unedited program is counted from its start"
    is "the shells around it leave no run" "$(find iotimes-out -name run.json | wc -l)" 1
    like "its GPU is named" "$(fact gpu) / $(fact gpu_driver) / $(fact cuda)" "$1"
    afresh "$iotimes" run --gpu "$linked" open copy init finalize
    counted "a linked program under iotimes run is counted once"
}
