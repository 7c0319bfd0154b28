#!/bin/sh
# The HDF5 module only watches: a program does what it would do without it.
# shellcheck source=tests/preload/lib.sh
. "$(dirname "$0")/lib.sh"
need_modules
need hdf5
serial=$programs/serial

mkdir bare
(cd bare && "$serial" errors >out 2>err; echo $? >>out)
traced "$serial" errors
is "results, errno, the error stack, its handler and the status are as without it" \
    "$stdout
$status$stderr" "$(cat bare/out bare/err)"
like "in calls that fail" "$stdout" '^closed space: failed, errno [0-9]+, [1-9][0-9]* errors stacked'
like "and in those that do not" "$stdout" '^copy: done'
ok "and so is the file" cmp a.h5 bare/a.h5
like "a failure is noted in the trace" "$(events)" '^Failed$'

(cd bare && "$programs/bytes" copies)
traced "$programs/bytes" copies
ok "measuring a copy leaves its file as it was" cmp copies.h5 bare/copies.h5

if have mpi; then
    traced_job 2 "$programs/referenced"
    is "a rank may write alone to what all opened by reference" "$(told) $(moved flush)" "0 (unnamed) 800"
fi

if have sanitizer; then
    done_testing
    exit
fi

compile spy.so spy.c -shared -fPIC -ldl
spied "$serial" own-file
is "nothing is asked about a file and a dataset that the program creates" "$(told) $stdout" "0 (write)"
spied "$serial" series
is "nor about openPMD's attributes" "$(told) $(echo "$stdout" | tr ' ' '\n' | uniq -c | xargs)" "0 8 (write)"
spied "$programs/bytes" ways
like "a dataset that is opened is asked for its type" "$(told) $stdout" '^0 .*H5Dget_type .*\(write\)$'
unlike "but never for its name" "$stdout" 'get_name'
spied "$programs/bytes" virtual
is "a virtual dataset is not asked for its extent" "$status $stdout" "0 H5Dget_create_plist"
done_testing
