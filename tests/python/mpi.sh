#!/bin/sh
# mpi4py's communicators, on this build's MPI or on another, and the manual's example.
# shellcheck source=tests/python/lib.sh
. "$(dirname "$0")/lib.sh"
find_python mpi4py || skip_all "needs mpi4py"

IOT_MPIEXEC=$launcher run mpi_run 4 "$python" "$IOT_SRC/tests/python/ensemble.py"
is "the job ends cleanly" "$status $stderr" "0 "
if ! have tracer; then
    is "compiled out, any MPI will do" "$stdout$(existing iotimes-out)" none
elif shares_mpi; then
    is "each communicator gets its run" "$(grep -h '^region' iotimes-out/[!l]*/summary.csv | cut -d , -f 2,6 | sort | xargs)" \
        "half 0,2 half 1,2"
else
    like "another MPI is refused, is not loaded, and the job goes on" "$stdout" \
        '^iotimes.mpi_init: .*(mpi4py uses .* another MPI|built without MPI).* False 4'
fi
check_python_example "$IOT_SRC/docs/examples/waves.py" "$IOT_BUILD/tools/iotimes"
done_testing
