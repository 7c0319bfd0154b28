#!/bin/sh
# Runs files.c under `iotimes run`, and checks that every call that it timed was recorded.
# shellcheck source=tests/preload/lib.sh
. "$(dirname "$0")/../preload/lib.sh"

"${IOT_COMMAND:-$iotimes}" run "$IOT_BUILD/tests/bench/files"
met=$?
for row in posix.dat,flush posix.dat,read stdio.dat,flush mpi.dat,flush; do
    if [ "$(total "file,$row" bytes)" != "$(cat expected)" ]; then
        echo "$row: $(total "file,$row" bytes) bytes were recorded, of $(cat expected)"
        exit 1
    fi
done
exit $met
