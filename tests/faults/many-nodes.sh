#!/bin/sh
# The report and the status of a killed job of 100,000 ranks on 1,000 nodes, by simulation.
# shellcheck source=tests/faults/lib.sh
. "$(dirname "$0")/lib.sh"
need IOT_LARGE
! have sanitizer || skip_all "too slow under a sanitizer"

mkdir -p $folder
run "$programs/many-nodes" "$PWD/$folder"
is "the job makes 20 writes a second" "$status $stdout" "0 20"
diag "$(files | wc -w) files, $(cat $folder/* | wc -c) bytes"

# measured COMMAND runs it, and checks its memory.
measured() {
    if [ -x /usr/bin/time ] && /usr/bin/time -o cost -f '%e %M' true 2>/dev/null; then
        run /usr/bin/time -o cost -f '%e %M' "$IOT_BUILD/tools/iotimes" "$1" --format json
        read -r seconds kb <cost
        diag "$1 takes $seconds s and $kb KiB"
        ok "$1 needs under 500 MB" test "$kb" -lt 488000
    else
        run iotimes "$1" --format json
    fi
    stdout=$(echo "$stdout" | tr -d ' \n')
}

measured report
like "the report has every rank" "$stdout" '"ranks":100000,.*"summary_ranks":100000,"dumps":100,.*"bytes":10000000000,'
like "and names the late one" "$stdout" '"id":"late-rank","rank":77777,'
measured status
like "status names the hung one" "$stdout" '"groups":\[\{"rank_list":"54321",.*"rank_list":"0-54320,54322-99999"'
done_testing
