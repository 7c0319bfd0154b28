#!/bin/sh
# The plugin and iotimes-dump take their data from GPU memory. The driver is a double.
# shellcheck source=tests/openpmd/lib.sh
. "$(dirname "$0")/lib.sh"

# Some MPI libraries would take the double for a GPU of their own to use.
export MPIR_CVAR_ENABLE_GPU=0 OMPI_MCA_accelerator=null UCX_MODULES=^cuda

device_dump() {
    run mpi_run 2 "$dump" --device --cells 5x4x3 --particles 50 --slice 20 --iterations 2 "$@"
}

if have cuda && have shared; then
    relay plugin 2 device
    export LD_LIBRARY_PATH="$IOT_BUILD/tests/doubles/.libs${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
    device_dump --ids --imbalance 1.5 --verify
    like "iotimes-dump --device reads back" "$stdout" '^verified'
    device_dump --imbalance 0 --independent --verify
    like "also with a rank that has no particles" "$stdout" '^verified'
    export IOT_DOUBLE_FAIL=copy
    device_dump
    like "its data comes from the device" "$(complaint)" '^1 iotimes-dump: rank 0: field E: '
    export IOT_DOUBLE_FAIL=allocate
    device_dump
    like "a GPU that is too small is an error" "$(complaint)" '^1 iotimes-dump: rank 0: field E: '
    unset IOT_DOUBLE_FAIL
fi

export IOT_DOUBLE_GPUS=0
device_dump --output unwritten
like "no GPU is an error" "$(complaint)" '^1 iotimes-dump: rank 0: --device needs a CUDA GPU: .'
is "and nothing is written" "$status $(existing unwritten)" "1 none"
done_testing
