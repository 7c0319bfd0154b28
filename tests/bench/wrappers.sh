#!/bin/sh
# Runs wrappers.c under `iotimes run`, and checks that every call that it timed was recorded.
# shellcheck source=tests/preload/lib.sh
. "$(dirname "$0")/../preload/lib.sh"

"${IOT_COMMAND:-$iotimes}" run "$IOT_BUILD/tests/bench/wrappers"
met=$?
writes=$("$iotimes" export | awk -F , '$6 == "flush" && $9 == 64 * $14 { sum += $14 } END { print sum }')
recorded="$(total mpi,request,total calls) $writes"
if [ "$recorded" != "$(cat expected)" ]; then
    echo "MPI calls and writes: $recorded were recorded, of $(cat expected)"
    exit 1
fi
rm -rf iotimes-out
exit $met
