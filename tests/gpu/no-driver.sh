#!/bin/sh
# A machine without a GPU, with the toolkit's real libraries or in a build without CUDA.
# shellcheck source=tests/gpu/lib.sh
. "$(dirname "$0")/lib.sh"

run "$unedited" open
[ "$status" -ne 0 ] || skip_all "needs a machine without a GPU"
like "opening a GPU is a clear error" "$stderr" 'no NVIDIA driver|no usable GPU|built without CUDA'

if ! have tracer; then
    afresh env IOTIMES_GPU=1 "$linked" init add print finalize
    is "compiled out, nothing is counted or written" "$status $stdout$stderr$(ls)" "0 "
    done_testing
    exit
fi

afresh "$linked" init add finalize
is "a program can keep its own counts" "$status $stderr$(copies)" "0  total,2,64"

case $("$unedited" open 2>&1) in
*"no usable GPU"*)
    skip "counts are unavailable" "there is a driver"
    done_testing
    exit
    ;;
esac

why='(no NVIDIA driver|iotimes was built without CUDA)'
afresh env IOTIMES_GPU=1 IOTIMES_GPU_SYNC=1 "$linked" init region print finalize
is "asking for counts does not fail the program" "$status" 0
is "one warning says why there are none" "$(echo "$stderr" | grep -Ec "unavailable: $why")" 1
is "all six counters are unavailable, with no figures" \
    "$(row '[a-z-]*' | grep -Ec "^\"?unavailable: $why.*,,\$")" 6
unlike "none reads 0" "$(row '[a-z-]*')" '^total'
like "the printed table gives the reason" "$stdout" "host-to-device.*unavailable: $why"
like "regions are timed as ever" "$(cat iotimes-out/latest/summary.csv)" '^region,kernel,total,1,'
is "run.json names no GPU" "$(fact state)$(fact gpu)$(fact gpu_driver)$(fact cuda)" finished
run "$iotimes" report
like "the report gives the reason" "$(echo "$stdout" | tr -s '\n ' ' ')" "host-to-device.*$why"

if have cuda && have "$IOT_NSYS" && ! have sanitizer; then
    afresh env IOTIMES_GPU=1 "$IOT_NSYS" profile -t cuda -s none --cpuctxsw none "$linked" init
    like "under Nsight Systems, CUPTI is left to it" "$(row host-to-device)" 'unavailable: .*Nsight'
else
    skip "under Nsight Systems, CUPTI is left to it" "needs cuda and nsys, and no sanitizer"
fi

prefix=$(sed -n 's/^CUDA_PREFIX = //p' "$IOT_BUILD/Makefile")
stub=$(find "$prefix/lib64/" "$prefix/lib/" -path '*/stubs/libcuda.so' 2>/dev/null | head -n 1)
if have cuda && [ -n "$stub" ]; then
    ln -s "$stub" libcuda.so.1
    export LD_LIBRARY_PATH="$PWD${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
    run "$unedited" open
    like "the toolkit's stub is no GPU" "$stderr" 'no usable GPU: .*stub'
    afresh env IOTIMES_GPU=1 IOTIMES_GPU_SYNC=1 "$linked" init region finalize
    like "over it, the real CUPTI gives no counts" "$status $(row host-to-device)" \
        '^0 "?unavailable: .*(CUPTI|libcupti).*,,$'
    diag "$(row host-to-device)"
else
    skip "the toolkit's stub is no GPU" "needs the stub"
fi
done_testing
