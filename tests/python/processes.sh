#!/bin/sh
# A Python process has one core, and its children count into its run.
# shellcheck source=tests/python/lib.sh
. "$(dirname "$0")/lib.sh"
need tracer

tool=$IOT_BUILD/tools/iotimes
figures='*(report[key] for key in ["dumps", "bytes", "read_bytes", "stored_bytes"])'

runs() {
    find iotimes-out -name run.json | wc -l
}

scenario serial
is "a program without init and finalize has its run" "$(reported "$figures")" "3 300000 0 None"

scenario serial "$tool" run
is "under iotimes run nothing counts twice, and a read of 0 bytes takes its calls'" \
    "$(runs) $(total field,u,flush bytes) $(total field,u,read bytes) $(total 'files,part.#.dat,output' bytes count)" \
    "1 300000 100000 300000 3"

# Another installation, laid out as a build folder. Its modules still have the run path of this one.
mkdir -p other/tools other/.libs
cp "$tool" other/tools
cp -P "$IOT_BUILD"/.libs/libiotimes.so* "$IOT_BUILD"/.libs/libiotimes-preload-*.so other/.libs
scenario serial env LD_PRELOAD="$(echo "$PWD"/other/.libs/libiotimes.so.?)" other/tools/iotimes run
like "the core of another installation's iotimes run is the only one" "$stdout" "^$(pwd -P)/other/[^ ]*\$"
is "and has the calls" "$(runs) $(total field,u,flush bytes) $(total 'api,u,posix write' bytes)" "1 300000 300000"

for command in env "$tool run"; do
    # shellcheck disable=SC2086 # a command
    scenario children $command
    is "forked, spawned and pooled children count, after ${command##*/}" \
        "$(runs) $(total job,,output calls) $(total field,u,flush bytes) $(total region,after,total calls)" "1 6 600000 6"
done
done_testing
