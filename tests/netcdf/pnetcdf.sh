#!/bin/sh
# PnetCDF on two ranks: blocking, nonblocking and buffered calls.
# shellcheck source=tests/netcdf/lib.sh
. "$(dirname "$0")/lib.sh"
[ -f "$IOT_NETCDF/include/pnetcdf.h" ] || skip_all "needs PnetCDF in IOT_NETCDF"
build "$IOT_CC" pnetcdf.c -lpnetcdf -lmpi

for way in iput bput mput put files; do
    rm -f ./*.nc
    slowly traced_job 2 ./program $way
    is "$way: the variables have their bytes" "$(job_told) $(moved flush | xargs)" "0 /narrow 1200000 /wide 4800000"
    is "in three dumps of both ranks" "$(dumps bytes ranks)" "2000000 2,2000000 2,2000000 2"
    as_timed "the output time is the program's"
    [ $way = put ] || within "and is shared by the bytes" \
        "$(sum dataset /narrow flush mean_s | awk '{ print 4 * $1 }')" "$(sum dataset /wide flush mean_s)" 1
    [ "$IOT_N" = 1 ] || as_traced "the traces tell the same"
    [ $way != iput ] || as_untraced "the file is the same as without iotimes" mpi_run 2 ../program $way
    [ $way != put ] || ! have mpi || is "MPI-IO and POSIX are layers" "$(layers /wide)" "mpi-io pnetcdf posix"
done

slowly traced_job 2 ./program idle
is "a rank that only waits has the same dumps" "$(job_told) $(dumps bytes ranks)" "0 1000000 2,1000000 2,1000000 2"

rm -f ./*.nc
traced_job 2 ./program forms
is "every form of write has its bytes, and a cancelled request has none" "$(job_told) $(moved flush | xargs)" \
    "0 /alone 40 /grown 2 /later 80 /listed 96 /mapped 80 /typed 24 /waited 160"
is "so has every read" "$(moved read | xargs)" "/grown 400000 /listed 40 /mapped 80 /waited 160"
is "a wait that is refused fails no dump" "$(figure dumps) $(figure failed_dumps)" "1 0"

slowly traced_job 2 ./program fill
at_least "filling is charged to the variable that asked for it" "$(ms /filled)" 35
is "and to no other" "$(job_told) $(sums dataset /unfilled flush mean_s)" "0 none"
slowly traced_job 2 ./program lengthen
at_least "data that a longer header pushes back are charged to their variables" "$(ms /unfilled)" 35

traced_job 2 --apis mpi-io,posix ./program iput
is "left out of the APIs, PnetCDF is seen as a file" "$(job_told) $(moved flush | cut -d ' ' -f 1)" "0 out#.nc"

nm -D --defined-only "$IOT_BUILD/.libs/libiotimes-preload-hdf5.so" | awk '{ print $3 }' >wrapped
for library in netcdf pnetcdf; do
    is "every function of $library that moves a variable's data is wrapped" \
        "$(nm -D --defined-only "$IOT_NETCDF/lib/lib$library.so" |
            awk '$3 ~ /^nc(mpi)?_[ibm]?(put|get)_var/ && $3 !~ /chunk_cache/ { print $3 }' | outside wrapped)" none
done
done_testing
