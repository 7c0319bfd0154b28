#!/bin/sh
# Real MPI jobs in which nothing must be found. Other tests' jobs would slow them in earnest, so
# this file runs alone, after them.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/report/lib.sh
. "$IOT_SRC/tests/report/lib.sh"
need tracer mpi hdf5

# What those tests wrote would otherwise hold up a close.
timeout 60 sync -f . || :

launch healthy 4 "$planted"
is "a healthy job has no finding" "$(outcome healthy)" "0 3 none"
launch kernel 2 "$dump" --cells 32x32x32 --particles 40000 --slice 20000 --iterations 3
is "nor has iotimes-dump" "$(outcome kernel)" "0 3 none"
done_testing
