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
traced text
like "a file that is not on PATH gives 127" "$(told)" '^127 cannot run text: it is not on PATH; .* write ./text$'
echo '#!/missing' >text
chmod +x text
traced ./text
like "and so does a missing interpreter" "$(told | xargs)" '^127 .*cannot run ./text: its interpreter is missing$'
# A shell that is not built with ThreadSanitizer cannot run the thread that would end its run.
! have thread_sanitizer || export IOTIMES_LEVEL=0
echo 'exit 5' >text
traced ./text
is "a script needs no #! line" "$status" 5
traced --level 3 true
is "a wrong value is answered with the right ones" "$(told)" "2 --level cannot be '3': give 0, 1 or 2"
traced --ranks 5-3 true
like "values are checked as the library checks them" "$(told)" "^2 --ranks cannot be '5-3'"
traced --max-files 1000000 sh -c 'exit 4'
is "but a cap above the build's stops no job" "$status" 4
unset IOTIMES_LEVEL
is "iotimes help run is its help" "$("$iotimes" help run)" "$("$iotimes" run --help)"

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
rm -r 'my runs'

# shellcheck disable=SC2016 # a function as bash exports it
environment() {
    env -i z=1 PATH="$PATH" PWD=/elsewhere OLDPWD=/gone SHLVL=7 _=last IFS=x my.setting=1 'a b=2' \
        'BASH_FUNC_module%%=() { echo "$2"
}' LANG=POSIX "$@" env | grep -Ev '^(LD_PRELOAD|[AT]SAN_OPTIONS|IOT_[A-Z_]*|IOTIMES_OUTPUT)='
}
is "the rest of the environment is the user's, in its order" \
    "$(environment "$iotimes" run 2>/dev/null)" "$(environment)"
inherited() (
    trap '' HUP PIPE CHLD
    env "$@" grep '^Sig[IB]' /proc/self/status
    "$@" ls /proc/self/fd <&- 7</dev/null
)
is "so are ignored signals and descriptors" "$(inherited "$iotimes" run 2>/dev/null)" "$(inherited env)"
traced "$iotimes" run printenv LD_PRELOAD
is "a second iotimes run adds no module again" "$(echo "$stdout" | grep -o preload-hdf5)" preload-hdf5

mkdir -p moved/bin moved/lib/iotimes
cp "$iotimes" moved/bin
cp "$IOT_BUILD"/.libs/libiotimes-preload-*.so moved/lib/iotimes
like "an installation that was moved uses its own modules" \
    "$(moved/bin/iotimes run printenv LD_PRELOAD 2>/dev/null)" "^$(pwd -P)/moved/lib/iotimes/libiotimes-preload-hdf5.so"

traced -- printf '<%s>' --level '' 'a b' '*'
is "arguments arrive as they were" "$stdout" '<--level><><a b><*>'
is "so does standard input" "$(echo text | "$iotimes" run cat 2>/dev/null)" text
traced sh -c 'ls | cat; exit 7'
is "the exit status is the program's" "$status" 7
is "a run in which nothing was seen has its folder" "$status $(runs) $(cd iotimes-out/latest && echo .[!.]* *)" \
    "7 1 .[!.]* run.json summary.csv"
traced cat /proc/self/maps
like "a program loads the module" "$stdout" libiotimes-preload-hdf5
unlike "but neither MPI nor HDF5" "$stdout" '/lib(mpi|hdf5|iotimes-mpi)'
traced true
like "a program that shows nothing is told why" "$(told)" '^0 nothing was traced: neither true nor a child'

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
    like "a static copy of the core stays the only one at work" "$(existing iotimes-out/latest/trace.0.txt) $(told)" \
        '^iotimes-out/latest/trace.0.txt 0 .* linked statically with libiotimes'
else
    skip "a static copy of the core stays the only one at work" "needs static libraries"
fi

soname=$(cd "$IOT_BUILD/.libs" && echo libiotimes.so.[0-9])
echo 'const char *iotimes_version(void) { return ""; } int iotimes_init(void) { return 0; }' >off.c
$IOT_CC -shared -fPIC "-Wl,-soname,$soname" -o "$soname" off.c
$IOT_CC -o own own.c "./$soname" "-Wl,-rpath,$PWD"
traced ./own
like "a program with a compiled-out core runs" "$(runs) $(told)" '^1 0 .* compiled out'

echo 'int MPI_Initialized(int *flag) { return *flag = 0; }' >stub.c
$IOT_CC -shared -fPIC -o libstub.so stub.c
compile weak weak.c -fPIE -pie -L. -lstub "-Wl,-rpath,$PWD"
traced ./weak
is "a function that only our wrapper has is not offered" "$status $stdout" "0 0 small"
done_testing
