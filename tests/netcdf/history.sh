#!/bin/sh
# A history file that two ranks write through netCDF.
# shellcheck source=tests/netcdf/lib.sh
. "$(dirname "$0")/lib.sh"
build "$IOT_CC" history.c -lnetcdf -lmpi

for way in netcdf4 classic; do
    slowly traced_job 2 ./program $way
    is "$way: the variables have their bytes" "$(job_told) $(moved flush | xargs)" \
        "0 /ice 2400000 /salt 4800000 /time 24"
    is "each record is a dump of both ranks" "$(dumps bytes ranks)" "2400008 2,2400008 2,2400008 2"
    is "reading a whole variable has all its records" "$(moved read)" "/time 48"
    as_timed "the output time is the program's"
    if ! have mpi; then
        skip "the libraries beneath are layers" "needs the module for MPI"
    elif [ $way = netcdf4 ]; then
        is "the libraries beneath are layers" "$(layers /salt)" "hdf5 mpi-io netcdf posix"
    else
        is "the libraries beneath are layers" "$(layers /salt)" "mpi-io netcdf pnetcdf posix"
    fi
    [ "$IOT_N" = 1 ] || as_traced "the traces tell the same"
    as_untraced "the file is the same as without iotimes" mpi_run 2 ../program $way
done

traced_job 2 env HDF5_MPI_OPT_TYPES=0 ./program netcdf4
is "HDF5's reason for not writing collectively names the variable" \
    "$(job_told) $(sums not-collective '/(ice|salt)' '.*' calls | xargs)" "0 /ice 6 /salt 6"

# A question that communicates would leave this job hanging.
rm -rf iotimes-out
run mpi_run 1 "$iotimes" run ./program netcdf4 : -n 1 ./program netcdf4
is "one rank alone may be traced" "$(job_told) $(figure bytes) $(figure read_bytes)" "0 3600024 24"
done_testing
