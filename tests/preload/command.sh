#!/bin/sh
# `iotimes run` becomes the program, whatever that is, and explains what it cannot do.
# shellcheck source=tests/preload/lib.sh
. "$(dirname "$0")/lib.sh"

like "the help has an example" "$("$iotimes" run --help)" 'mpirun .* iotimes run'
traced
is "a program is needed" "$(told)" "2 name the program to run"
for wrong in --bogus --level=3 --ranks=last '--ranks=1,' --precision=s --max-files=-1 --flush-ms=x \
    --stall=1s --run-id=../x --output= --gpu=1; do
    traced "$wrong" touch started
    like "$wrong is refused" "$(told)" "^2 .*${wrong%%=*}"
done
is "and the program is not started" "$status $(existing started)" "2 none"
traced --level
is "an option needs its value" "$(told)" "2 --level needs a value"
traced ./missing
is "a missing program gives 127" "$(told)" "127 cannot run ./missing: no such program"
: >text
traced ./text
is "a file that cannot be run gives 126" "$(told)" "126 cannot run ./text: it is not an executable file"

if ! have tracer; then
    traced --ranks spread sh -c 'echo ran; exit 3'
    like "compiled out, it says that nothing is traced" "$(told)" '^3 nothing is traced: .* compiled out'
    is "and runs the program" "$stdout" ran
fi
if have sanitizer || [ ! -f "$IOT_BUILD/.libs/libiotimes-preload-hdf5.so" ]; then
    done_testing
    exit
fi

traced -o 'my runs' --run-id=a.1 --ranks 0,4-5 --max-files 2 --level 2 --precision us \
    --flush-ms 0 --stall 0.5 --per-rank --gpu --no-collectives env
is "options become settings" "$(echo "$stdout" | sed -n 's/^IOTIMES_//p' | sort | tr '\n' ' ')" \
    "COLLECTIVE=0 FLUSH_MS=0 GPU=1 LEVEL=2 MAX_FILES=2 OUTPUT=$PWD/my runs PER_RANK=1 PRECISION=us RANKS=0,4-5 RUN_ID=a.1 STALL_S=0.5 "
if [ -f "$IOT_BUILD/.libs/gpu.so" ]; then
    like "--gpu names its module to CUDA" "$stdout" '^CUDA_INJECTION64_PATH=/.*/gpu.so$'
fi

environment() {
    env -i PATH="$PATH" PWD="$PWD" LANG=POSIX command=1 data=2 output=3 version=4 "$@" env |
        grep -Ev '^(_|SHLVL|LD_PRELOAD|ASAN_OPTIONS|IOT_RUN_PID|IOTIMES_OUTPUT)=' | sort
}
is "the rest of the environment is the user's" "$(environment "$iotimes" run 2>/dev/null)" "$(environment)"

traced -- printf '<%s>' --level '' 'a b' '*'
is "arguments arrive as they were" "$stdout" '<--level><><a b><*>'
is "so does standard input" "$(echo text | "$iotimes" run cat 2>/dev/null)" text
traced sh -c 'ls | cat; exit 7'
is "the exit status is the program's" "$status" 7
is "a shell and its children leave no files" "$status $(existing iotimes-out)" "7 none"
traced cat /proc/self/maps
like "a program loads the module" "$stdout" libiotimes-preload-hdf5
unlike "but neither MPI nor HDF5" "$stdout" '/lib(mpi|hdf5|iotimes-mpi)'
traced true
like "a program that shows nothing is told why" "$(told)" '^0 nothing was traced: true called no shared HDF5'

mkfifo ready
"$iotimes" run sh -c 'trap "exit 9" TERM; echo >ready; while :; do sleep 0.1; done' &
cat ready >/dev/null
kill -TERM $!
wait $!
is "a signal reaches the program" $? 9

if compile static loader.c -static; then
    traced ./static
    like "a static program is run, and told that it is" "$(told)" '^0 nothing is traced: ./static is linked statically'
else
    skip "a static program is told that it is" "needs a static C library"
fi

printf '%s\n' 'int iotimes_init(void);' 'int main(void) { return iotimes_init(); }' >own.c
if $IOT_CC -pthread -o own own.c "$IOT_BUILD/.libs/libiotimes.a" -ldl -lm 2>compile.log; then
    traced ./own
    like "a static copy of the core stays the only one at work" "$(runs) $(told)" '^1 0 .* linked statically with libiotimes'
else
    skip "a static copy of the core stays the only one at work" "needs static libraries"
fi

soname=$(cd "$IOT_BUILD/.libs" && echo libiotimes.so.[0-9])
echo 'const char *iotimes_version(void) { return ""; } int iotimes_init(void) { return 0; }' >off.c
$IOT_CC -shared -fPIC "-Wl,-soname,$soname" -o "$soname" off.c
$IOT_CC -o own own.c "./$soname" "-Wl,-rpath,$PWD"
traced ./own
like "a program with a compiled-out core runs" "$(runs) $(told)" '^0 0 .* compiled out'

echo 'int MPI_Initialized(int *flag) { return *flag = 0; }' >stub.c
$IOT_CC -shared -fPIC -o libstub.so stub.c
compile weak weak.c -fPIE -pie -L. -lstub "-Wl,-rpath,$PWD"
traced ./weak
is "a function that only our wrapper has is not offered" "$status $stdout" "0 0 small"
done_testing
