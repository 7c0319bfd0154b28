#!/bin/sh
# The calls of HDF5 1.14 and later: several datasets at once, event sets, and references.
# shellcheck source=tests/preload/lib.sh
. "$(dirname "$0")/lib.sh"
need_modules
have sanitizer && skip_all "these programs have no sanitizer"
# shellcheck disable=SC2086 # lists of flags
compile_newer modern modern.c ||
    { have hdf5 && compile modern modern.c $IOT_HDF5_CFLAGS $IOT_MPI_CFLAGS $IOT_HDF5_LIBS $IOT_MPI_LIBS &&
        ./modern several; } || skip_all "needs HDF5 1.14 or later"

traced ./modern several
is "each dataset of a write has its own bytes" "$(told) $(moved flush | xargs)" "0 /one 1600 /texts 7 /two 400"
is "and so has each of a read" "$(moved read | xargs)" "/one 800 /two 400"

traced ./modern references
is "what is opened by reference or token is in its file, without a name" \
    "$(told) $(moved flush) $(events | grep -c unknown)" "0 (unnamed) 1600 0"
is "a file closes with the last reference to it" \
    "$(events | grep -E '^(Opening file|File closed)' | sed 3q | paste -s -d , -)" \
    "Opening file a.h5,File closed,Opening file marker.h5"

traced ./modern queued
is "asynchronous calls count" "$(told) $(moved flush | xargs) $(total job,,output calls bytes)" \
    "0 /g/one 1600 /g/two 400 1 2000"

compile spy.so spy.c -shared -fPIC -DSPY_ON_EVENTS -ldl
spied ./modern queued
is "nothing is asked while they are pending" "$(told) $stdout" "0 (waited)"
is "their bytes count once, in one dump" "$(moved flush | xargs) $(total job,,output calls bytes)" \
    "/g/one 1600 /g/two 400 1 2000"
at_least "the wait is output time" "$(total job,,output mean_s)" 0.59
at_least "and is shared by those bytes" "$(total dataset,/g/one,flush mean_s)" 0.47
at_least "among all datasets" "$(total dataset,/g/two,flush mean_s)" 0.11
SPY_FAILS=1 spied ./modern queued
is "an operation that fails in the background is a failure" "$(told) $(events | grep -c '^Failed$')" "0 1"

spied ./modern unsized
is "an extent that no argument gives is asked for after the wait" "$(told) $stdout $(moved read)" \
    "0 (waited) H5Dget_create_plist H5Dget_type H5Dget_space /g/two 400"
at_least "and a wait for reads is reading" "$(total job,,read mean_s)" 0.59
SPY_CONNECTOR=async spied ./modern unsized
is "another connector is never asked" "$status $stdout" "0 (waited)"
like "and the user is told what is missing" "$(told)" '^0 an HDF5 call on /g/two counts as 0 bytes'
done_testing
