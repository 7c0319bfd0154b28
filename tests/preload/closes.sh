#!/bin/sh
# The call that really closes an HDF5 file is its close, whichever that is.
# shellcheck source=tests/preload/lib.sh
. "$(dirname "$0")/lib.sh"
need_modules
need hdf5

closing() {
    events | grep -E '^(Opening file|Flushing file|Closing file|File closed)' | sed "${1:-\$}q" | paste -s -d , -
}

check() {
    for way in group object count attribute type type-of-dataset file-id reopened; do
        traced "$1" $way
        is "$2: a file closes with its last identifier: $way" "$(told) $(closing 5)" \
            "0 Opening file a.h5,Flushing file,Closing file,File closed,Opening file marker.h5"
    done

    for way in dataset strong shutdown exit; do
        traced "$1" $way
        is "$2: a file with a cached chunk closes once: $way" \
            "$(told) $(closing | sed 's/Flushing file,//') $(total job,,output calls bytes)" \
            "0 Opening file a.h5,Closing file,File closed 1 800"
        at_least "$2: and has that chunk's time" "$(total iteration,,close mean_s)" 0.19
    done
    at_least "$2: a later exit handler is in the run" "$(total job,,total mean_s)" 2.1
    below "$2: but not in the close" "$(total iteration,,close mean_s)" 1.9

    traced "$1" refused
    is "$2: a close that is refused for an open dataset fails no dump" \
        "$(told) $(events | grep -c '^Failed$') $(total job,,output calls bytes)" "0 1 1 800"

    traced "$1" twice
    at_least "$2: a dataset's last close has its time, though another identifier wrote" \
        "$(total dataset,/values,other mean_s)" 0.19

    traced "$1" many
    is "$2: any number of datasets may be open" \
        "$(told) $(total dataset,/values,flush calls bytes) $(total dataset,/values,other calls)" "0 5001 4000800 5001"
}

check "$programs/closes" "this HDF5"
if ! have sanitizer && compile_newer newer closes.c; then
    check ./newer "a newer HDF5"
else
    skip "a newer HDF5" "needs a second HDF5, and no sanitizer"
fi
done_testing
